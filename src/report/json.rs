//! The `json` format: one mutant a line, written as it goes.

use std::io::{self, Write};

use serde::Serialize;

use super::Report;
use super::style::printable;

impl Report {
    /// Writes the `json` format.
    pub(crate) fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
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

pub(super) fn list(out: &mut dyn Write, name: &str, items: impl Iterator<Item = impl Serialize>) -> io::Result<()> {
    write!(out, ",\n\"{name}\":")?;
    write_array(out, items)
}

/// Writes an array with one item a line.
pub(super) fn write_array(out: &mut dyn Write, items: impl Iterator<Item = impl Serialize>) -> io::Result<()> {
    write!(out, "[")?;
    for (position, item) in items.enumerate() {
        out.write_all(if position == 0 { b"\n" } else { b",\n" })?;
        write_value(out, &item)?;
    }
    write!(out, "\n]")
}

/// Writes JSON that cannot steer a terminal. The text stays exact, as a Java escape is a JSON escape too.
pub(super) fn write_value(out: &mut dyn Write, value: &impl Serialize) -> io::Result<()> {
    out.write_all(printable(&serde_json::to_string(value)?).as_bytes())
}
