//! Follows the README and the guides as a reader would, on a copy of the example, and checks the manual's links.
//!
//! The lines of a page's `sh` blocks are run in order, and must succeed unless they end in `# exits with 1`. A `text` or
//! `markdown` block is an excerpt of what the block before it printed. A `diff` block is an edit to the project.

mod common;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use common::{Ended, Project, files, selected};

/// These install or test mutility itself. `tests/plugins` runs the goal for Maven.
const LEFT_OUT: [&str; 3] = [".ci/", "cargo install ", "mvn "];
/// `run` finds as many causes as it has time for.
const OF_CAUSES: [&str; 4] = ["not checked: ", "never differs: ", "lost on the way: ", "extend "];

fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// A page's prose, and its blocks of code, each with its language.
fn read(page: &Path) -> (String, Vec<(String, String)>) {
    let (mut prose, mut blocks, mut open) = (String::new(), Vec::new(), None::<(usize, String, String)>);
    for line in fs::read_to_string(page).unwrap().lines() {
        let fence = &line[..line.len() - line.trim_start_matches('`').len()];
        match &mut open {
            None if fence.len() >= 3 => open = Some((fence.len(), line[fence.len()..].to_owned(), String::new())),
            None => prose += &format!("{line}\n"),
            Some((length, ..)) if fence.len() >= *length => blocks.extend(open.take().map(|it| (it.1, it.2))),
            Some((.., code)) => *code += &format!("{line}\n"),
        }
    }
    (prose, blocks)
}

/// Someone who starts in a clone of mutility.
struct Reader {
    home: Project,
    folder: PathBuf,
    /// What the last block of commands printed, and whether `run` was among them.
    out: String,
    has_run: bool,
}

impl Reader {
    fn of(page: &str) -> Self {
        let home = Project::example();
        let folder = home.path("mutility");
        fs::create_dir(&folder).and_then(|()| fs::rename(home.path("examples"), folder.join("examples"))).unwrap();
        let mut reader = Self { home, folder, out: String::new(), has_run: false };
        let (prose, blocks) = read(&checkout().join(page));
        assert!(!prose.contains("`mutility "), "{page} has a command outside a block, where it is not tested");
        for (language, code) in blocks {
            match &*language {
                "sh" => {
                    (reader.out, reader.has_run) = (String::new(), false);
                    code.lines().for_each(|line| reader.run(line));
                }
                "text" | "markdown" => reader.compare(&code),
                "diff" => reader.edit(&code),
                other => panic!("{page} has a block of `{other}`, which is not tested"),
            }
        }
        reader
    }

    fn run(&mut self, line: &str) {
        let line = line.replace("cargo run --release --", "mutility");
        if let Some(folder) = line.strip_prefix("cd ") {
            self.folder.push(folder);
        } else if !LEFT_OUT.iter().any(|start| line.starts_with(start)) {
            let program = Path::new(env!("CARGO_BIN_EXE_mutility")).parent().unwrap();
            let mut bash = Command::new("bash");
            bash.args(["-eo", "pipefail", "-c", &line]).current_dir(&self.folder);
            bash.env("PATH", format!("{}:{}", program.display(), env::var("PATH").unwrap()));
            // A CI service's variables would change the links in a comment.
            bash.env_remove("CLICOLOR_FORCE").env_remove("GITHUB_SHA").env_remove("CI_COMMIT_SHA");
            self.home.write("git-config", "[user]\nname = Test\nemail = test@example.com\n");
            bash.env("GIT_CONFIG_GLOBAL", self.home.path("git-config"));
            let code = line.split_once("# exits with ").map_or(0, |(_, code)| code.parse().unwrap());
            self.out += &Ended::from(bash.output().unwrap()).exits(code).out;
            self.has_run |= line.starts_with("mutility run");
        }
    }

    fn compare(&self, excerpt: &str) {
        // Gaps that are known to be killable go first, so their numbers depend on the causes too.
        let lines =
            excerpt.lines().map(|line| line.trim_start().trim_start_matches(char::is_numeric).trim_matches(['.', '…']));
        for line in lines.filter(|line| !(self.has_run && OF_CAUSES.iter().any(|start| line.starts_with(start)))) {
            assert!(self.out.contains(line), "no `{line}` in:\n{}", self.out);
        }
    }

    fn edit(&self, diff: &str) {
        let side =
            |sign| String::from_iter(diff.split_inclusive('\n').filter_map(|line| line.strip_prefix([' ', sign])));
        let mut sources = files(&self.folder.join("src"));
        sources.retain(|file| fs::read_to_string(file).unwrap().contains(&side('-')));
        let [file] = &sources[..] else { panic!("{sources:?} have the old lines of:\n{diff}") };
        fs::write(file, fs::read_to_string(file).unwrap().replace(&side('-'), &side('+'))).unwrap();
    }
}

#[test]
fn the_readme_finds_a_gap_in_the_example_and_leaves_its_sources_alone() {
    let Reader { home, .. } = Reader::of("README.md");
    let sources =
        |root: &Path| Vec::from_iter(files(&root.join("examples/checkout/src")).iter().map(|it| fs::read(it).unwrap()));
    assert!(sources(&home.path("mutility")) == sources(checkout()));
    assert!(home.path("mutility/examples/checkout/target/mutility/report.html").is_file());
}

#[test]
fn the_guide_to_testing_closes_two_gaps_and_accepts_another() {
    let Reader { home, .. } = Reader::of("docs/what-to-test.md");
    let last = home.json("report checkout");
    assert_eq!([&last["summary"]["survived"], &last["summary"]["accepted"]], [1, 2]);
    assert_eq!(selected(&last), selected(&home.json("rank checkout --budget 10%")));
}

#[test]
fn the_guide_to_ci_fails_a_change_that_weakens_a_test() {
    let base = &Reader::of("docs/ci.md").home.json("report checkout")["summary"]["base"];
    assert!(base["new"] == 0 && base["lost"].as_u64() > Some(0), "{base}");
}

#[test]
fn the_guide_to_faults_leads_to_the_planted_one() {
    let first = Reader::of("docs/finding-a-fault.md").out.lines().find(|line| line.contains(" 1. ")).map(str::to_owned);
    assert!(first.as_ref().is_some_and(|line| line.contains("Cart#remove")), "{first:?}");
}

/// As GitHub makes them from the headings.
fn anchors(page: &Path) -> Vec<String> {
    let anchor = |heading: &str| {
        let kept = heading.trim_start_matches('#').trim().chars().filter(|&c| c.is_alphanumeric() || " -_".contains(c));
        String::from_iter(kept).to_lowercase().replace(' ', "-")
    };
    read(page).0.lines().filter(|line| line.starts_with('#')).map(anchor).collect()
}

#[test]
fn every_link_leads_to_a_file_and_a_heading_and_the_readme_links_every_page() {
    let docs = files(&checkout().join("docs"));
    let others = ["README.md", "CHANGELOG.md", "examples/checkout/README.md"].map(|name| checkout().join(name));
    let mut broken = Vec::new();
    for page in docs.iter().chain(&others).filter(|file| file.extension().is_some_and(|it| it == "md")) {
        for link in read(page).0.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0)) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let file = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let exists = || file.exists() && (anchor.is_empty() || anchors(&file).iter().any(|it| it == anchor));
            if !link.starts_with("https://") && !exists() {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
    let readme = read(&others[0]).0;
    for page in docs.iter().filter(|file| file.extension().is_some_and(|it| it == "md")) {
        assert!(readme.contains(&format!("](docs/{}", page.file_name().unwrap().display())), "{}", page.display());
    }
}
