//! The `json` format: one mutant a line, written as it goes.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::{Formatter, Serializer};

use super::Report;
use super::style::{escaping, steers};

impl Report {
    /// Writes the `json` format.
    pub fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        write!(out, "{{\"schema\":{},\n\"summary\":", self.schema)?;
        write_value(out, &self.summary())?;
        if let Some(tests) = &self.tests {
            list(out, "tests", tests.iter())?;
        }
        list(out, "mutants", self.mutants())?;
        if let Some(report) = self.for_merging() {
            write!(out, ",\n\"merge\":")?;
            write_value(out, &report)?;
        }
        writeln!(out, "}}")
    }
}

fn list(out: &mut dyn Write, name: &str, items: impl Iterator<Item = impl Serialize>) -> io::Result<()> {
    write!(out, ",\n\"{name}\":")?;
    write_array(out, items)
}

/// Writes an array with one item a line.
pub(super) fn write_array(out: &mut dyn Write, items: impl Iterator<Item = impl Serialize>) -> io::Result<()> {
    write!(out, "[")?;
    // The serializer makes many tiny writes, which are far quicker into a vector.
    let mut line = Vec::new();
    for (position, item) in items.enumerate() {
        line.clear();
        line.extend_from_slice(if position == 0 { b"\n" } else { b",\n" });
        item.serialize(&mut Serializer::with_formatter(&mut line, Escaping(steers)))?;
        out.write_all(&line)?;
    }
    write!(out, "\n]")
}

/// Writes JSON that cannot steer a terminal.
pub(super) fn write_value(out: &mut dyn Write, value: &impl Serialize) -> io::Result<()> {
    write_escaping(out, value, steers)
}

/// Writes JSON in which the characters that `escapes` picks, of the first 65,536, are spelled with `\u`.
pub(super) fn write_escaping(
    out: &mut dyn Write,
    value: &impl Serialize,
    escapes: impl Fn(char) -> bool,
) -> io::Result<()> {
    let mut text = Vec::new();
    value.serialize(&mut Serializer::with_formatter(&mut text, Escaping(escapes)))?;
    out.write_all(&text)
}

struct Escaping<F>(F);

impl<F: Fn(char) -> bool> Formatter for Escaping<F> {
    fn write_string_fragment<W: ?Sized + Write>(&mut self, writer: &mut W, fragment: &str) -> io::Result<()> {
        writer.write_all(escaping(fragment, &self.0).as_bytes())
    }
}
