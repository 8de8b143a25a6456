//! Decoding, lines and stored offsets.

use super::*;

const TEXT: &str = "class Café {\r\n\tint größe = 1 + 2;\r}\n";

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect()
}

/// `text` in each form that is recognised without being named.
fn stored_forms(text: &str) -> [Vec<u8>; 5] {
    [
        text.into(),
        format!("\u{feff}{text}").into(),
        text.chars().map(|character| u8::try_from(character).unwrap()).collect(),
        utf16(text, u16::to_le_bytes),
        utf16(text, u16::to_be_bytes),
    ]
}

fn named(bytes: &[u8], name: &str) -> Result<SourceFile> {
    SourceFile::decode("A.java", bytes, Some(Encoding::named(name)?))
}

#[test]
fn every_stored_form_gives_the_same_text_and_is_spliced_in_place() {
    let start = TEXT.find('+').unwrap() as u32;
    let before = stored_forms(&TEXT[..start as usize]);
    let after = stored_forms(&TEXT.replace('+', "-"));
    for (index, bytes) in stored_forms(TEXT).iter().enumerate() {
        let file = SourceFile::decode("A.java", bytes, None).unwrap();
        assert_eq!(file.text(), TEXT);
        assert_eq!(file.stored_offset(start) as usize, before[index].len());
        assert_eq!(file.stored_offset(TEXT.len() as u32) as usize, bytes.len());
        assert_eq!(file.encode(&file.spliced(Span { start, end: start + 1 }, "-")), after[index]);
    }
}

#[test]
fn lines_end_at_lf_crlf_and_lone_cr() {
    let file = SourceFile::from_text("A.java", TEXT);
    let lines: Vec<_> = (1..=5).map(|line| &TEXT[file.line_span(line).range()]).collect();
    assert_eq!(lines, ["class Café {", "\tint größe = 1 + 2;", "}", "", ""]);
    assert_eq!(["c", "\n", "\t", "}"].map(|part| file.line(TEXT.find(part).unwrap() as u32)), [1, 1, 2, 3]);
}

#[test]
fn bytes_that_are_not_valid_are_read_as_javac_does_and_stay_as_they_are() {
    let forms: [(&str, &[u8], &str); 8] = [
        ("UTF-8", b"Ren\xe9 M\xfcller", "Ren\u{fffd} M\u{fffd}ller"),
        ("UTF-8", b"\xe9\xe9\x80\xc3\xa9\xef\xbf\xbd\xf0\x9f", "\u{fffd}\u{fffd}é\u{fffd}\u{fffd}"),
        ("US-ASCII", b"\xc3\xa9", "\u{fffd}\u{fffd}"),
        ("Shift_JIS", b"\x93\xfa\xe9", "日\u{fffd}"),
        // Shift_JIS has this character at 81E0 too, which is how it would be written anew.
        ("Shift_JIS", b"\x87\x90", "≒"),
        ("GB18030", b"\xe91", "\u{fffd}1"),
        ("GB18030", b"\xe91\xc8\xd5", "\u{fffd}1日"),
        ("EUC-KR", b"\xff", "\u{fffd}"),
    ];
    for (name, odd, read) in forms {
        let stored = |sign: &[u8]| [b"/* ", odd, b" */ 1 ", sign, b" 2 // ", odd, b"\n"].concat();
        let file = named(&stored(b"+"), name).unwrap();
        assert_eq!(file.text(), format!("/* {read} */ 1 + 2 // {read}\n"));
        let (start, in_bytes) = (file.text().find('+').unwrap() as u32, odd.len() as u32 + 9);
        assert_eq!((file.stored_offset(start), file.text_offset(in_bytes)), (in_bytes, start), "{name}");
        assert_eq!(file.stored_offset(file.text().len() as u32) as usize, stored(b"+").len());
        assert_eq!(file.encode(&file.spliced(Span { start, end: start + 1 }, "<<")), stored(b"<<"));
    }
}

#[test]
fn an_encoding_that_is_not_named_is_detected() {
    let forms = [("windows-1251", "Возвращает цену товара с учётом налога"), ("Shift_JIS", "税込みの価格を返します")];
    for (name, comment) in forms {
        let text = format!("/** {comment} */\nclass A {{}}\n");
        let bytes = encoding_rs::Encoding::for_label(name.as_bytes()).unwrap().encode(&text).0;
        let file = SourceFile::decode("A.java", bytes, None).unwrap();
        assert_eq!((file.text(), file.encoding().name()), (&*text, name));
    }
}

#[test]
fn encodings_go_by_their_java_names() {
    assert_eq!(named(b"\x80", "Cp1252").unwrap().text(), "€");
    assert_eq!(named(b"\x80", "ISO8859_1").unwrap().text(), "\u{80}");
    assert_eq!(named(b"\x93\xfa+", "MS932").unwrap().stored_offset(3), 2);
    assert_eq!(Encoding::named("utf8").unwrap(), Encoding::UTF_8);
    assert!(Encoding::named("klingon").unwrap_err().cause().contains("`klingon`"));
}

#[test]
fn a_character_that_the_encoding_lacks_is_written_as_an_escape() {
    assert_eq!(named(b"", "ISO-8859-1").unwrap().encode("'é' '€'"), b"'\xe9' '\\u20ac'");
}

#[test]
fn a_file_over_the_size_limit_is_an_error() {
    let error = SourceFile::decode("A.java", vec![0; MAX_BYTES + 1], None).unwrap_err();
    assert_eq!(error.cause(), "A.java is larger than 16 MiB");
}
