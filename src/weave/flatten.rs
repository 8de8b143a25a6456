//! Puts Java code on one line, so that a copy of it does not move the lines after it.

/// The same tokens without comments or line breaks, or `None` if the code holds a text block.
pub(super) fn flatten(code: &str) -> Option<String> {
    let mut flat = String::with_capacity(code.len());
    let mut rest = code;
    while let Some(first) = rest.chars().next() {
        let (length, keep) = if rest.starts_with("\"\"\"") {
            return None;
        } else if rest.starts_with("//") {
            (rest.find(['\n', '\r']).unwrap_or(rest.len()), false)
        } else if let Some(comment) = rest.strip_prefix("/*") {
            (comment.find("*/")? + 4, false)
        } else if first == '"' || first == '\'' {
            (literal_length(rest, first)?, true)
        } else {
            (first.len_utf8(), !first.is_ascii_whitespace())
        };
        if keep {
            flat.push_str(&rest[..length]);
        } else if !flat.ends_with(' ') {
            flat.push(' ');
        }
        rest = &rest[length..];
    }
    Some(flat)
}

fn literal_length(code: &str, quote: char) -> Option<usize> {
    let mut characters = code.char_indices().skip(1);
    while let Some((at, character)) = characters.next() {
        if character == quote {
            return Some(at + 1);
        }
        if character == '\\' {
            characters.next();
        }
    }
    None
}
