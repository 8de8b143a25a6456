//! Observed values as Java source.

use crate::jvm::{Value, ValueKind};

/// `None` for what has no literal. A constant or an exception keeps its qualified name.
pub(super) fn literal(Value { kind, text }: &Value) -> Option<String> {
    use ValueKind::*;
    let is_finite = || text.parse::<f64>().is_ok_and(f64::is_finite);
    Some(match kind {
        Null | Boolean | Integer | Constant | Throws => text.clone(),
        Long => format!("{text}L"),
        Byte => format!("(byte) {text}"),
        Short => format!("(short) {text}"),
        Float if is_finite() => format!("{text}f"),
        Double if is_finite() => text.clone(),
        Character => quoted(text, '\''),
        String => quoted(text, '"'),
        Float | Double | Same | Calls | Object | Completes | Breaks => return None,
    })
}

/// All in ASCII, so that any encoding can hold it.
pub(super) fn quoted(text: &str, quote: char) -> String {
    let escape = |unit: u16| match char::from_u32(unit.into()).unwrap_or_default() {
        c if c == quote || c == '\\' => format!("\\{c}"),
        '\n' => "\\n".to_owned(),
        '\r' => "\\r".to_owned(),
        '\t' => "\\t".to_owned(),
        c @ ' '..='~' => c.to_string(),
        _ => format!("\\u{unit:04x}"),
    };
    format!("{quote}{}{quote}", String::from_iter(text.encode_utf16().map(escape)))
}

#[test]
fn a_text_stays_one_literal_whatever_it_holds() {
    assert_eq!(quoted("a\"\\u0022\r\n\u{1b}é😀'", '"'), r#""a\"\\u0022\r\n\u001b\u00e9\ud83d\ude00'""#);
    let of = |kind, text: &str| literal(&Value { kind, text: text.to_owned() });
    assert_eq!((of(ValueKind::Long, "-3"), of(ValueKind::Double, "NaN")), (Some("-3L".to_owned()), None));
}
