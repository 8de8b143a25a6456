//! A mutant's offsets and texts splice it into the file as stored, and out again.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::generated;
use super::programs::Programs;
use crate::java::{Encoding, SourceFile};
use crate::mutate::Config;

/// Encodings, each with a byte-order mark or none, and letters of each width that it has.
const FORMS: &[(&str, &[u8], &str)] = &[
    ("UTF-8", b"", "é日𝒳"),
    ("UTF-8", b"\xEF\xBB\xBF", "é日𝒳"),
    ("UTF-16LE", b"\xFF\xFE", "é日𝒳"),
    ("UTF-16BE", b"\xFE\xFF", "é日𝒳"),
    ("ISO-8859-1", b"", "éß"),
    ("windows-1252", b"", "éŠ"),
    // The second byte of the last is a backslash in ASCII.
    ("Shift_JIS", b"", "ｱ日表"),
    ("GB18030", b"", "é日𝒳"),
];

/// As an editor would save it, without the code under test.
fn saved(text: &str, encoding: &str) -> Vec<u8> {
    match encoding {
        "UTF-16LE" => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        "UTF-16BE" => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        _ => encoding_rs::Encoding::for_label(encoding.as_bytes()).unwrap().encode(text).0.into(),
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn splicing_a_mutant_and_undoing_it_restores_the_bytes(
        seed: u64,
        (encoding, mark, letters) in prop::sample::select(FORMS),
        line_end in prop::sample::select(&["\n", "\r\n", "\r"][..]),
    ) {
        let text = format!("class A {{ // größe\n{}}}", Programs::new(seed).method("f"));
        let text = text.replace("größe", letters).replace("see", letters).replace('\n', line_end);
        let stored = [mark, &saved(&text, encoding)].concat();
        let decode = |bytes: &[u8]| SourceFile::decode("A.java", bytes, Some(Encoding::named(encoding).unwrap())).unwrap();
        let source = decode(&stored);
        let mutants = generated(&source, &Config::default()).mutants;
        prop_assert!(!mutants.is_empty());
        for mutant in mutants.iter().step_by(3) {
            let [start, end] = [mutant.span.start, mutant.span.end].map(|at| source.stored_offset(at) as usize);
            let (original, replacement) = (&source.text()[mutant.span.range()], saved(&mutant.replacement, encoding));
            let mut bytes = stored.clone();
            bytes.splice(start..end, replacement.iter().copied());
            let mutated = source.spliced(mutant.span, &mutant.replacement);
            prop_assert_ne!(&bytes, &stored);
            prop_assert_eq!(&bytes, &source.encode(&mutated));
            prop_assert_eq!(decode(&bytes).text().to_owned(), mutated);

            bytes.splice(start..start + replacement.len(), saved(original, encoding));
            prop_assert_eq!(&bytes, &stored);
        }
    }
}
