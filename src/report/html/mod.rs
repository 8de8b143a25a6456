//! The `html` format: one file that holds its data, its styles and the script that draws them.
//!
//! The script draws only what is in sight, and keeps its state in the address. Building it needs no JavaScript tools.

mod audit;
mod localize;
mod methods;
mod run;
mod state;
mod table;

use std::io::{self, Write};

use serde::Serialize;

use super::MutantRow;
use super::diff::Change;
use super::position::Position;
use super::style::{escaping, steers};
use crate::java::SourceFile;

const STYLES: [&str; 7] = [
    include_str!("css/theme.css"),
    include_str!("css/layout.css"),
    include_str!("css/parts.css"),
    include_str!("css/code.css"),
    include_str!("css/chart.css"),
    include_str!("css/tree.css"),
    include_str!("css/map.css"),
];

/// The modules that every page has, each after those that it imports.
const SHARED: [&str; 12] = [
    include_str!("js/dom.js"),
    include_str!("js/words.js"),
    include_str!("js/names.js"),
    include_str!("js/address.js"),
    include_str!("js/shell.js"),
    include_str!("js/filters.js"),
    include_str!("js/list.js"),
    include_str!("js/parts.js"),
    include_str!("js/java.js"),
    include_str!("js/code.js"),
    include_str!("js/diff.js"),
    include_str!("js/chart.js"),
];

/// The page loads nothing, and its script cannot turn a string into markup.
const POLICY: &str =
    "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; require-trusted-types-for 'script'";

/// Writes a page whose own `modules` draw `data`. The user's text is nowhere but in `data`.
fn write_page(modules: &[&str], data: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    write!(
        out,
        r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{POLICY}">
<title>mutility</title>
<style>
{}</style>
</head>
<body>
<noscript>This report needs JavaScript. If a CI server blocks it, download the file and open that.</noscript>
<script type="application/json" id="data">"#,
        STYLES.concat()
    )?;
    // Without a `<`, nothing in the data can end its element or start a comment.
    out.write_all(escaping(&serde_json::to_string(data)?, |c| c == '<' || steers(c)).as_bytes())?;
    writeln!(out, "</script>\n<script type=\"module\">")?;
    // One file cannot import from another, so the modules become one, and share a scope.
    let lines = SHARED.iter().chain(modules).flat_map(|module| module.lines());
    for line in lines.filter(|line| !line.starts_with("import ")) {
        writeln!(out, "{}", line.strip_prefix("export ").unwrap_or(line))?;
    }
    writeln!(out, "</script>\n</body>\n</html>")
}

#[derive(Serialize)]
struct File<'a> {
    path: &'a str,
    text: &'a str,
}

impl<'a> File<'a> {
    fn of(source: &'a SourceFile) -> Self {
        Self { path: source.path(), text: source.text() }
    }
}

/// The line and column where a mutant's least change starts and ends, and the new text.
#[derive(Serialize)]
struct Edit<'a>(u32, u32, u32, u32, &'a str);

impl<'a> Edit<'a> {
    fn of(row: &MutantRow<'a>) -> Self {
        let Change { span, new, .. } = Change::of(row);
        let [start, end] = [span.start, span.end].map(|offset| Position::of(row.source, offset));
        Self(start.line, start.column, end.line, end.column, new)
    }
}
