//! The static analysis of whole files, from bytes to features.

use std::fs;
use std::path::Path;

use mutility::analyze::{Analyzer, FileAnalysis};
use mutility::java::SourceFile;
use mutility::mutate::Config;

const PRICES: &str = "class Prices {
    // Größe
    int total(int[] sizes, int limit) {
        int sum = 0;
        for (int size : sizes) {
            if (size > limit && sum < 100) sum += size * 2;
            System.out.println(\"größe \" + (size + 1));
        }
        return sum;
    }
}
";

fn analyze(source: &SourceFile, config: &Config) -> FileAnalysis {
    Analyzer::new(std::slice::from_ref(source)).analyze(source, "", config).unwrap()
}

fn changes(text: &str) -> Vec<String> {
    let source = SourceFile::from_text("A.java", text);
    let mutants = analyze(&source, &Config::default()).mutants;
    mutants.iter().map(|mutant| format!("{} → {}", &text[mutant.span.range()], mutant.replacement)).collect()
}

#[test]
fn every_awkward_file_is_analysed_or_named_as_skipped() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/java-syntax");
    let read = |entry: fs::DirEntry| {
        SourceFile::decode(entry.file_name().to_str().unwrap(), fs::read(entry.path()).unwrap(), None)
    };
    let sources: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| read(entry.unwrap()).unwrap()).collect();
    assert_eq!(sources.len(), 42);
    let analyzer = Analyzer::new(&sources);
    let mut skipped: Vec<_> =
        analyzer.unparsable().iter().map(|(index, error)| (sources[*index].path(), error.line)).collect();
    skipped.sort_unstable();
    assert_eq!(skipped, [("unicode_identifier.java", 4), ("unicode_operator.java", 4)]);
    for source in sources.iter().filter(|source| skipped.iter().all(|(path, _)| *path != source.path())) {
        let analysis = analyzer.analyze(source, "", &Config::default()).unwrap();
        assert_eq!([analysis.features.rows().len(), analysis.loci.len()], [analysis.mutants.len(); 2]);
        assert!(analysis.features.values().iter().all(|value| value.is_finite()), "{}", source.path());
    }
}

#[test]
fn a_difference_that_looks_like_a_cast_is_mutated_as_a_difference() {
    let changes = changes("class A { int b; int f(A a, int c) { return (a.b) - c; } }");
    assert!(changes.contains(&"(a.b) - c → (a.b) + c".to_owned()), "{changes:?}");
    assert!(!changes.iter().any(|change| change.starts_with("- c")), "{changes:?}");
}

#[test]
fn encodings_line_ends_and_tabs_change_no_mutant_line_or_feature() {
    let seen = |bytes: Vec<u8>| {
        let source = SourceFile::decode("Prices.java", bytes, None).unwrap();
        let FileAnalysis { mutants, features, .. } = analyze(&source, &Config::default());
        (mutants.iter().map(|mutant| (mutant.id, source.line(mutant.span.start))).collect::<Vec<_>>(), features)
    };
    let plain = seen(PRICES.into());
    assert!(plain.0.len() > 10);
    for bytes in [
        format!("\u{feff}{PRICES}").into(),
        PRICES.chars().map(|character| character as u8).collect(),
        format!("\u{feff}{PRICES}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        PRICES.replace('\n', "\r\n").into(),
        PRICES.replace('\n', "\r").into(),
        PRICES.replace("    ", "\t").into(),
    ] {
        assert_eq!(seen(bytes), plain);
    }
}

#[test]
fn operators_and_filters_shift_no_feature() {
    let source = SourceFile::from_text("Prices.java", PRICES);
    let default = analyze(&source, &Config::default());
    for (operators, disabled_filters) in
        [(&["pit"][..], &[][..]), (&["left-operand"], &[]), (&[], &["all"]), (&["learned"], &[])]
    {
        let other = analyze(&source, &Config::parse(operators, disabled_filters).unwrap());
        assert_ne!(other.mutants.len(), default.mutants.len());
        let mut compared = 0;
        for (mutant, row) in other.mutants.iter().zip(other.features.rows()) {
            if let Some(index) = default.mutants.iter().position(|same| same.id == mutant.id) {
                assert_eq!(row, default.features.row(index));
                compared += 1;
            }
        }
        assert!(compared > 0);
    }
}

#[test]
fn an_edited_version_of_an_indexed_file_is_analysed_as_it_now_reads() {
    let source = SourceFile::from_text("Prices.java", PRICES);
    let edited = source.with_text(PRICES.replace("size > limit", "size + 7 >= limit"));
    let analysis = Analyzer::new(&[source]).analyze(&edited, "", &Config::default()).unwrap();
    assert_eq!(analysis.features, analyze(&edited, &Config::default()).features);
}

#[test]
fn thousands_of_terms_and_statements_are_analysed_on_a_small_stack() {
    let bodies =
        [format!("return n{};", " + n".repeat(5_000)), "if (n > 1) n++; else ".repeat(2_000) + "n--; return n;"];
    for body in bodies {
        let source = SourceFile::from_text("A.java", format!("class A {{ int f(int n) {{ {body} }} }}"));
        assert!(analyze(&source, &Config::default()).mutants.len() >= 5_000);
    }
}
