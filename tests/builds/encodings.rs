//! Sources with bytes that are not valid in the build's encoding, which Maven compiles all the same.

use std::fs;

use crate::common::{Encode, mutant, spliced};
use crate::scratch::{Scratch, assert_killed, ended};

const SOURCE: &str = "src/main/java/shop/Price.java";
const TEST: &str = "src/test/java/shop/PriceTest.java";
const ENCODING: &str = "<project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>";

#[test]
fn latin_1_in_a_comment_and_a_literal_is_compiled_as_the_build_compiles_it() {
    let latin1: Encode = |text| text.chars().map(|c| u8::try_from(c).unwrap()).collect();
    // With no encoding in the POM, mutility detects a Western one, but javac takes the platform's.
    for line in [ENCODING, ""] {
        let scratch = Scratch::of("shop");
        scratch.edit("pom.xml", ENCODING, line);
        let label = "// By René Müller.\npublic static String label(int n) { return \"àéîõüàéîõü\" + n * 2; }\n";
        scratch.edit(SOURCE, "public static int", &format!("{label}public static int"));
        scratch.edit(TEST, "assertEquals", "assertEquals(\"àéîõüàéîõü6\", Price.label(3)); assertEquals");
        let [stored, _] = [SOURCE, TEST].map(|name| {
            let bytes = latin1(&fs::read_to_string(scratch.root.join(name)).unwrap());
            fs::write(scratch.root.join(name), &bytes).unwrap();
            bytes
        });

        let result = assert_killed(ended(&mut scratch.mutility("run --operators=math")));
        assert_eq!(mutant(&result, "n / 2")["status"], "killed");
        assert_eq!(fs::read(scratch.root.join(SOURCE)).unwrap(), stored);
        let expected =
            latin1(&String::from_iter(stored.iter().map(|&it| char::from(it))).replace("net + tax", "net - tax"));
        assert_eq!(spliced(&stored, mutant(&result, "net - tax"), latin1), expected);
    }
}
