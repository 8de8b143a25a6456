//! Measures how the CPU time and memory of `mutility rank` grow when generated code is made ten times as large.

#[expect(dead_code, reason = "each child is measured by itself")]
mod common;

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, io, mem};

use clap::Parser;
use common::Usage;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// What `@` stands for.
const METHOD: &str = "int f(int a, int b, int c, StringBuilder s) {\n";

/// A name, and the members of a class: a start, a part that is repeated with its number for `#`, and an end.
const SHAPES: [(&str, [&str; 3]); 12] = [
    ("methods", ["", "int f#(int a, int b) { if (a < b) return a + #; return b; }\n", ""]),
    ("statements that share variables", ["@", "a = a * b + #;\n", "return a; }"]),
    ("statements with branches", ["@", "if (a < #) b += a;\n", "return b; }"]),
    ("local variables", ["@", "int v# = a + #; a = v#;\n", "return a; }"]),
    ("links of `else if`", ["@", "if (a == #) b++; else\n", "b--; return b; }"]),
    ("cases in a loop", ["@while (c-- > 0) switch (a) {\n", "case #: a = b + #; break;\n", "} return a; }"]),
    ("labels of one case", ["@switch (a) {\n", "case #:\n", "return b; default: return c; } }"]),
    ("calls in a `try`", ["@try {\n", "a = f(a, #, c, s);\n", "} catch (Exception e) { b = a; } return b; }"]),
    ("terms of a sum", ["@return a", " + b * #", "; }"]),
    ("terms of a condition", ["@return a < b", " || a == #", " ? b : c; }"]),
    ("calls in a chain", ["@return s", ".append(#)", ".length(); }"]),
    ("elements of an array", ["int[] table = {", "#, ", "};"]),
];

/// Ranks each shape of code at two sizes, and prints a table. Growth leaves out the cost of starting; 10 is linear.
#[derive(Parser)]
struct Args {
    /// The program to measure
    #[arg(long, default_value = env!("CARGO_BIN_EXE_mutility"))]
    mutility: PathBuf,
    /// The smaller size
    #[arg(long, default_value_t = 500)]
    size: usize,
    /// How often each is ranked; the quickest run counts
    #[arg(long, default_value_t = 7)]
    runs: usize,
    /// Cargo passes it.
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result<()> {
    let args = Args::parse();
    let start = measure(SHAPES[0].1, 1, &args)?;
    println!("one method: {:.0} CPU ms, {:.0} MB", start[0], start[1]);
    println!("| {} → {} | CPU ms | Growth | Peak MB | Growth | JSON MB | Growth |", args.size, 10 * args.size);
    println!("|---|{}", "---:|".repeat(6));
    for (name, shape) in SHAPES {
        let (small, large) = (measure(shape, args.size, &args)?, measure(shape, 10 * args.size, &args)?);
        let cells = [(0, 0), (1, 0), (2, 1)].map(|(at, decimals)| {
            let growth = (large[at] - start[at]) / (small[at] - start[at]);
            format!("{:.decimals$} → {:.decimals$} | {growth:.1}", small[at], large[at])
        });
        println!("| {name} | {} |", cells.join(" | "));
    }
    Ok(())
}

/// CPU milliseconds, and megabytes of memory and of output.
fn measure([start, part, end]: [&str; 3], size: usize, args: &Args) -> Result<[f64; 3]> {
    let work = tempfile::tempdir()?;
    let (source, output) = (work.path().join("A.java"), work.path().join("ranking.json"));
    let parts: String = (2..size + 2).map(|number| part.replace('#', &number.to_string())).collect();
    fs::write(&source, format!("class A {{\n{}{parts}{end}\n}}\n", start.replace('@', METHOD)))?;
    let runs = (0..args.runs).map(|_| rank(&args.mutility, &source, &output)).collect::<Result<Vec<_>>>()?;
    let Usage { cpu, peak_bytes } = runs.into_iter().min_by_key(|run| run.cpu).ok_or("--runs must be at least 1")?;
    Ok([cpu.as_secs_f64() * 1e3, peak_bytes as f64 / 1e6, fs::metadata(output)?.len() as f64 / 1e6])
}

fn rank(mutility: &Path, source: &Path, output: &Path) -> Result<Usage> {
    let mut command = Command::new(mutility);
    command.arg("rank").arg(source).args(["--jobs", "1", "--format", "json", "--output"]).arg(output);
    let child = command.spawn().map_err(|error| format!("{}: {error}", mutility.display()))?.id();
    // SAFETY: `rusage` holds only integers, so zeros are a valid value.
    let (mut status, mut usage) = (0, unsafe { mem::zeroed::<libc::rusage>() });
    // SAFETY: the pointers are to a live integer and a live `rusage`. No other wait tells one child's peak memory.
    if unsafe { libc::wait4(child as libc::pid_t, &mut status, 0, &mut usage) } < 0 {
        return Err(io::Error::last_os_error().into());
    }
    if status == 0 { Ok(usage.into()) } else { Err("rank failed".into()) }
}
