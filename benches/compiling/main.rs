//! Checks how many mutants of real libraries compile, by giving a sample of each to javac.
//!
//! `cargo bench --bench compiling -- [--sample N] [--classic | --operator-file FILE] GROUP:ARTIFACT:VERSION…`

use std::collections::BTreeSet;
use std::error::Error;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::Command;

use clap::Parser;
use mutility::java::{Declarations, FileTypes, SourceFile, Tree, TypeIndex};
use mutility::mutate::{self, Config, Mutant, Pattern};
use mutility::project::{self, Dependencies};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

#[derive(Parser)]
struct Args {
    #[arg(required = true)]
    libraries: Vec<String>,
    /// How many mutants of each library to compile
    #[arg(long, default_value_t = 200)]
    sample: usize,
    /// Check these patterns in place of the shipped ones
    #[arg(long)]
    operator_file: Option<PathBuf>,
    /// Check the built-in operators in place of the learned ones
    #[arg(long, conflicts_with = "operator_file")]
    classic: bool,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result<()> {
    let args = Args::parse();
    let patterns = args.operator_file.as_deref().map_or(Ok(Pattern::shipped().to_vec()), Pattern::load)?;
    let (config, least_share) = match args.classic {
        true => (Config::default(), 97.0),
        false => (Config { operators: BTreeSet::new(), patterns, ..Config::default() }, 90.0),
    };
    let (mut tried, mut compiled, mut used) = (0, 0, BTreeSet::new());
    for library in &args.libraries {
        let sources = sources(library)?;
        let mut mutants = mutants(&sources, &config);
        let made = mutants.len();
        used.extend(mutants.iter().filter_map(|(_, mutant)| mutant.pattern.clone()));
        // Ids are hashes, so the lowest are a random sample, and the same one every time.
        mutants.sort_by_key(|(_, mutant)| mutant.id);
        mutants.truncate(args.sample);
        let errors = compile(library, &mutants)?;
        for ((source, mutant), error) in mutants.iter().zip(&errors).filter(|(_, error)| !error.is_empty()) {
            let (line, original) = (source.line(mutant.span.start), &source.text()[mutant.span.range()]);
            let change =
                format!("{original} → {}", mutant.replacement).split_whitespace().collect::<Vec<_>>().join(" ");
            println!("  {}:{line} {}: {change:.200}: {error}", source.path(), mutant.operator_name());
        }
        let good = errors.iter().filter(|error| error.is_empty()).count();
        println!("{library}: {made} mutants; of {} sampled, {good} compile", mutants.len());
        (tried, compiled) = (tried + mutants.len(), compiled + good);
    }
    let share = 100.0 * compiled as f64 / tried.max(1) as f64;
    if !args.classic {
        println!("{} of {} patterns make mutants", used.len(), config.patterns.len());
    }
    println!("{compiled} of {tried} compile: {share:.1}% (at least {least_share}%)");
    if share < least_share { Err("the target was missed".into()) } else { Ok(()) }
}

fn sources(library: &str) -> Result<Vec<SourceFile>> {
    let jars = project::resolve(&[format!("{library}:sources")], Dependencies::None)?;
    let mut jar = zip::ZipArchive::new(File::open(jars.first().ok_or("Maven found no sources")?)?)?;
    let mut sources = Vec::new();
    for index in 0..jar.len() {
        let mut entry = jar.by_index(index)?;
        if let Some(path) = entry.enclosed_name().filter(|path| path.extension().is_some_and(|end| end == "java")) {
            let mut bytes = Vec::new();
            entry.read_to_end(&mut bytes)?;
            sources.push(SourceFile::decode(path.to_string_lossy(), bytes, None)?);
        }
    }
    Ok(sources)
}

fn mutants<'s>(sources: &'s [SourceFile], config: &Config) -> Vec<(&'s SourceFile, Mutant)> {
    let parsed: Vec<_> = sources.iter().filter_map(|source| Some((source, Tree::parse(source).ok()?))).collect();
    let index = TypeIndex::new(parsed.iter().map(|(source, tree)| Declarations::of(tree.root(source))).collect());
    let mut all = Vec::new();
    for (source, tree) in &parsed {
        let root = tree.root(source);
        let generated = mutate::generate(root, &FileTypes::new(&index, root), "", config);
        all.extend(generated.mutants.into_iter().map(|mutant| (*source, mutant)));
    }
    all
}

/// The first error of each mutant, compiled against the library's jar; empty if it has none.
fn compile(library: &str, mutants: &[(&SourceFile, Mutant)]) -> Result<Vec<String>> {
    let work = tempfile::tempdir()?;
    let mut java = Command::new("java");
    java.arg("-XX:TieredStopAtLevel=1").arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/compiling/Check.java"));
    java.arg(std::env::join_paths(project::resolve(&[library.to_owned()], Dependencies::Test)?)?).arg(work.path());
    for (number, (source, mutant)) in mutants.iter().enumerate() {
        let path = work.path().join(number.to_string()).join(source.path());
        fs::create_dir_all(path.parent().unwrap_or(work.path()))?;
        fs::write(&path, source.spliced(mutant.span, &mutant.replacement))?;
        java.arg(path);
    }
    let ended = java.output()?;
    let errors: Vec<String> = String::from_utf8_lossy(&ended.stdout).lines().map(String::from).collect();
    if errors.len() == mutants.len() { Ok(errors) } else { Err(String::from_utf8_lossy(&ended.stderr).into()) }
}
