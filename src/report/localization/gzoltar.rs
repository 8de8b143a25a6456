//! The `gzoltar` format: the files that repair tools read from GZoltar. Its unit is the line.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use crate::Result;
use crate::error::IoContext;
use crate::localize::{Formula, Localization, Place, Tally};
use crate::report::style::printable;

impl Localization {
    /// Writes `matrix.txt`, `spectra.csv`, `tests.csv` and two rankings into `folder`: `ochiai.ranking.csv`, which
    /// follows from the matrix, and `mutility.ranking.csv`, which is this result's.
    pub(crate) fn write_gzoltar(&self, folder: &Path) -> Result<()> {
        fs::create_dir_all(folder).at("create", folder)?;
        let write = |name: &str, content: &dyn Fn(&mut dyn Write) -> io::Result<()>| {
            let path = folder.join(name);
            let written =
                File::create(&path).map(BufWriter::new).and_then(|mut out| content(&mut out).and(out.flush()));
            written.at("write", &path)
        };
        // The statements of one line share a column, and the best of them gives its score.
        let mut lines: BTreeMap<(&str, u32, &str), Vec<usize>> = BTreeMap::new();
        for (at, place) in self.statements.iter().enumerate() {
            lines.entry((&place.file, place.line, &place.method)).or_default().push(at);
        }
        let mut column_of = vec![0; self.statements.len()];
        lines.values().enumerate().for_each(|(column, places)| places.iter().for_each(|&at| column_of[at] = column));
        let best: Vec<usize> = lines.values().map(|places| places[0]).collect();
        let names: Vec<String> = best.iter().map(|&at| name(&self.statements[at])).collect();

        let (mut reach, mut total) = (vec![Tally::default(); names.len()], Tally::default());
        let mut rows = Vec::new();
        for test in &self.tests {
            let one = Tally { failing: test.stack_trace.is_some().into(), passing: test.stack_trace.is_none().into() };
            let mut columns: Vec<usize> = test.covered.iter().map(|&at| column_of[at]).collect();
            columns.sort_unstable();
            columns.dedup();
            columns.iter().for_each(|&column| reach[column] += one);
            total += one;
            rows.push((columns, if one.failing > 0 { "-\n" } else { "+\n" }));
        }
        write("matrix.txt", &|out| {
            rows.iter().try_for_each(|(columns, verdict)| {
                let mut row = b"0 ".repeat(names.len());
                columns.iter().for_each(|column| row[2 * column] = b'1');
                out.write_all(&row).and_then(|()| out.write_all(verdict.as_bytes()))
            })
        })?;
        write("spectra.csv", &|out| {
            std::iter::once("name").chain(names.iter().map(String::as_str)).try_for_each(|it| writeln!(out, "{it}"))
        })?;
        write("tests.csv", &|out| {
            writeln!(out, "name,outcome,runtime,stacktrace")?;
            self.tests.iter().try_for_each(|test| {
                let (outcome, trace) = test.stack_trace.as_deref().map_or(("PASS", ""), |trace| ("FAIL", trace));
                let name = printable(&test.name).replace(',', " ");
                writeln!(out, "{name},{outcome},{},{}", test.duration.as_nanos(), printable(trace))
            })
        })?;
        let ranking = |file: &str, score: &dyn Fn(usize) -> f64| {
            let mut order: Vec<usize> = (0..names.len()).collect();
            order.sort_by(|&a, &b| score(b).total_cmp(&score(a)).then(best[a].cmp(&best[b])));
            write(file, &|out| {
                writeln!(out, "name;suspiciousness_value")?;
                order.iter().try_for_each(|&column| writeln!(out, "{};{:?}", names[column], score(column)))
            })
        };
        ranking("ochiai.ranking.csv", &|column| Formula::Ochiai.score(reach[column], total))?;
        ranking("mutility.ranking.csv", &|column| self.statements[best[column]].score)
    }
}

/// `a.b$C#run(int):12`. A constructor has its class's name, and a field that of its own.
fn name(place: &Place) -> String {
    let (class, member) = place.method.split_once('#').unwrap_or((&place.method, ""));
    let (package, class) = class.rsplit_once('.').unwrap_or(("", class));
    let brackets = if member.ends_with(')') { "" } else { "()" };
    printable(&format!("{package}${class}#{}{brackets}:{}", member.replace("<init>", class), place.line)).into_owned()
}
