//! The workflows for GitHub Actions.

use std::io::{Cursor, Write};

use serde_json::json;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::common::{Ended, Project, git};
use crate::mock::{Mock, Request, Response, Service};
use crate::{MARKER, ODD, archive, assert_tells_of_the_lost_kill, bash, repository, script, weaken};

const BOT: &str = "github-actions[bot]";
/// Git allows all of this in the name of a branch.
const BRANCH: &str = "fix/a&state=all#$(touch${IFS}hit)+\"";
const FOOTER: &str =
    "This is about c0ffee. [Download the HTML report](https://example.com/a/b/actions/runs/5/artifacts/9).";

/// The repository `a/b`. Pull request 7 comes from a fork, and run 5 has tested it.
#[derive(Default)]
struct GitHub {
    archive: Vec<u8>,
    has_newer_commit: bool,
    artifact: Option<Vec<u8>>,
    /// Each with its author. Their positions are their ids.
    comments: Vec<(&'static str, String)>,
}

impl Service for GitHub {
    fn answer(&mut self, request: &Request) -> Response {
        let path = request.path.trim_start_matches("/repos/a/b/");
        match (&*request.method, &Vec::from_iter(path.split('/'))[..]) {
            ("GET", ["", "archive"]) => Response::Bytes(self.archive.clone()),
            ("GET", ["", "storage"]) => Response::Bytes(self.artifact.clone().unwrap()),
            _ if !request.has_token("secret") => Response::Status(401),
            ("GET", ["pulls"]) => {
                let own = if self.has_newer_commit { "facade" } else { "c0ffee" };
                // Anyone can open a pull request for the same commit.
                let pulls = [(8, "other:copy".to_owned(), "c0ffee"), (7, format!("fork:{BRANCH}"), own)];
                let wanted = pulls.iter().filter(|pull| ["", &*pull.1].contains(&request.parameter("head")));
                request.page(wanted.map(|(number, _, commit)| json!({"number": number, "head": {"sha": commit}})), 30)
            }
            ("GET", ["actions", "runs", "5", "artifacts"]) => {
                let all = self.artifact.iter().map(|_| (9, "mutility")).chain([(10, "other")]);
                let wanted = all.filter(|(_, name)| ["", *name].contains(&request.parameter("name")));
                Response::Json(
                    json!({"artifacts": Vec::from_iter(wanted.map(|(id, name)| json!({"id": id, "name": name})))}),
                )
            }
            ("GET", ["actions", "artifacts", "9", "zip"]) => Response::Redirect("/storage".to_owned()),
            ("GET", ["issues", "7", "comments"]) => {
                let all = self.comments.iter().enumerate();
                request.page(all.map(|(id, (user, body))| json!({"id": id, "user": {"login": user}, "body": body})), 30)
            }
            ("POST" | "PATCH", _) if request.text().chars().count() > 65_536 => Response::Status(422),
            ("POST", ["issues", "7", "comments"]) => {
                self.comments.push((BOT, request.text()));
                Response::Status(201)
            }
            // A token that may write can edit anyone's comment.
            ("PATCH", ["issues", "comments", id]) => {
                self.comments[id.parse::<usize>().unwrap()].1 = request.text();
                Response::Status(200)
            }
            _ => Response::Status(404),
        }
    }
}

/// Runs the workflow that comments, after a run that has uploaded this `text`.
fn comment(github: &Mock<GitHub>, text: Option<&[u8]>, token: &str) -> Ended {
    github.state().artifact = text.map(|text| {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, content) in [("hit", &b"Only the comment is to be unpacked."[..]), ("comment.md", text)] {
            zip.start_file(name, SimpleFileOptions::default()).unwrap();
            zip.write_all(content).unwrap();
        }
        zip.finish().unwrap().into_inner()
    });
    let (folder, fork) = (Project::empty(), json!({"owner": {"login": "fork"}}));
    let run =
        json!({"id": 5, "head_sha": "c0ffee", "head_branch": BRANCH, "head_repository": fork, "pull_requests": []});
    folder.write("event.json", json!({"workflow_run": run}).to_string());
    let variables = [
        ("TOKEN", token),
        ("GITHUB_API_URL", &github.url),
        ("GITHUB_SERVER_URL", "https://example.com"),
        ("GITHUB_REPOSITORY", "a/b"),
        ("GITHUB_EVENT_PATH", "event.json"),
    ];
    bash(&script("github/mutility-comment.yml", "name: Post or update"), &folder, &variables)
}

#[test]
fn a_pull_request_that_loses_a_kill_fails_and_gets_a_comment_with_a_test() {
    let (project, runner, (archive, sum)) = (repository(), Project::empty(), archive());
    let github = Mock::start(GitHub { archive, ..GitHub::default() });
    let [temp, added, summary] = ["", "path", "summary"].map(|name| runner.path(name).display().to_string());
    let step = |name: &str, sum: &str| {
        let first = std::fs::read_to_string(&added).unwrap_or_default();
        let variables = [
            ("PATH", &*format!("{}:{}", first.trim(), std::env::var("PATH").unwrap())),
            ("PROGRAM", env!("CARGO_BIN_EXE_mutility")),
            ("MUTILITY_URL", &format!("{}/archive", github.url)),
            ("MUTILITY_SHA256", sum),
            ("RUNNER_TEMP", &temp),
            ("GITHUB_PATH", &added),
            ("GITHUB_STEP_SUMMARY", &summary),
            ("GITHUB_BASE_REF", "main"),
        ];
        bash(&script("github/mutility.yml", name), &project, &variables)
    };
    step("Install mutility", &"0".repeat(64)).exits(1).prints("FAILED");
    step("Install mutility", &sum).exits(0);
    step("Add to the verdicts", &sum).exits(0);
    git(&project, "update-ref refs/remotes/origin/main HEAD");
    weaken(&project);
    step("Judge the pull request", &sum).exits(1).prints("::warning file=src/demo/Gauge.java,line=10,");
    assert!(runner.path("report/report.html").is_file());
    assert_eq!(runner.read("summary"), runner.read("report/comment.md"));

    comment(&github, Some(&runner.read("report/comment.md")), "secret").exits(0);
    assert_tells_of_the_lost_kill(&github.state().comments[0].1);
}

#[test]
fn it_posts_once_and_then_updates_only_its_own_comment_on_any_page() {
    let mut others = vec![("reader", format!("{MARKER}\nA copy")), (BOT, format!("Another job's\n{MARKER}"))];
    others.resize(230, ("reader", "Thanks".to_owned()));
    let github = Mock::start(GitHub { comments: others.clone(), ..GitHub::default() });
    for text in ["First", ODD] {
        comment(&github, Some(format!("{MARKER}\n{text}").as_bytes()), "secret").exits(0);
        let own = (BOT, format!("{MARKER}\n{text}\n\n{FOOTER}"));
        assert_eq!(github.state().comments, [others.clone(), vec![own]].concat());
    }
}

#[test]
fn any_bytes_become_a_comment_that_fits_and_can_be_found_again() {
    let github = Mock::start(GitHub::default());
    comment(&github, Some(&[b"no\0 marker \xff", &[b'x'; 300_000][..]].concat()), "secret").exits(0);
    let body = &github.state().comments[0].1;
    assert!(body.starts_with(&format!("{MARKER}\nno marker \u{fffd}x")) && body.ends_with(FOOTER), "{body:.60}");
}

#[test]
fn it_posts_nothing_without_a_report_or_for_an_old_commit_and_fails_if_it_is_refused() {
    let github = Mock::start(GitHub::default());
    comment(&github, None, "secret").exits(0).prints("no report");
    comment(&github, Some(b"Text"), "wrong").exits(22).warns("401");
    github.state().has_newer_commit = true;
    comment(&github, Some(b"Text"), "secret").exits(0).prints("newer commits");
    assert_eq!(github.state().comments, []);
}
