//! The `json` format: one mutant a line, written as it goes.

use std::io::{self, Write};

use serde::Serialize;

use super::Report;

impl Report {
    /// Writes the `json` format.
    pub fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        write!(out, "{{\"schema\":{},\n\"summary\":", self.schema)?;
        serde_json::to_writer(&mut *out, &self.summary())?;
        if let Some(tests) = &self.tests {
            list(out, "tests", tests.iter())?;
        }
        list(out, "mutants", self.mutants())?;
        writeln!(out, "}}")
    }
}

fn list(out: &mut dyn Write, name: &str, items: impl Iterator<Item = impl Serialize>) -> io::Result<()> {
    write!(out, ",\n\"{name}\":[")?;
    // The serializer makes many tiny writes, which are far quicker into a vector.
    let mut line = Vec::new();
    for (position, item) in items.enumerate() {
        line.clear();
        line.extend_from_slice(if position == 0 { b"\n" } else { b",\n" });
        serde_json::to_writer(&mut line, &item)?;
        out.write_all(&line)?;
    }
    write!(out, "\n]")
}
