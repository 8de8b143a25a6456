//! Real libraries from Maven Central, laid out as the Maven projects that they were built from.

use std::error::Error;
use std::fs::{self, File};
use std::path::Path;

use mutility::project::{self, Dependencies};

pub type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

/// What the libraries' own poms need in order to build from the published jars.
pub const BUILD_ARGS: [&str; 9] = [
    // The poms check licence headers, style and the Java API in use, and copy files that the jars do not hold.
    "-Drat.skip",
    "-Dcheckstyle.skip",
    "-Danimal.sniffer.skip",
    "-Dmaven.antrun.skip",
    "-Dremoteresources.skip",
    // Some name a plug-in, a language level and a Mockito from before JDK 17. No host name resolves, since a
    // mutant may reach for the network.
    "-Dmaven.compiler.source=8",
    "-Dmaven.compiler.target=8",
    "-Dcommons.felix.version=5.1.9",
    "-DargLine=--add-opens=java.base/java.io=ALL-UNNAMED --add-opens=java.base/java.lang=ALL-UNNAMED \
     -Djdk.net.hosts.file=/dev/null",
];

/// [`BUILD_ARGS`] as flags of `mutility run`.
pub fn build_flags() -> [String; 9] {
    BUILD_ARGS.map(|argument| format!("--build-arg={argument}"))
}

/// Writes the release `group:artifact:version` into `root`, unless it is there.
pub fn unpack(coordinates: &str, root: &Path) -> Result<()> {
    if root.join("pom.xml").exists() {
        return Ok(());
    }
    let jars = ["", ":sources", ":test-sources"].map(|classifier| format!("{coordinates}{classifier}"));
    let jars = project::resolve(&jars, Dependencies::Runtime)?;
    for (jar, part) in jars[1..].iter().zip(["main", "test"]) {
        let mut jar = zip::ZipArchive::new(File::open(jar)?)?;
        for index in 0..jar.len() {
            let mut entry = jar.by_index(index)?;
            let Some(name) = entry.enclosed_name().filter(|_| entry.is_file()) else { continue };
            let kind = if name.extension().is_some_and(|extension| extension == "java") { "java" } else { "resources" };
            let path = root.join("src").join(part).join(kind).join(name);
            fs::create_dir_all(path.parent().unwrap_or(root))?;
            std::io::copy(&mut entry, &mut File::create(path)?)?;
        }
    }
    fs::copy(jars[0].with_extension("pom"), root.join("pom.xml"))?;
    Ok(())
}
