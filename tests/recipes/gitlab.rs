//! The pipelines for GitLab CI.

use serde_json::{Value, json};

use crate::common::{Ended, Project, git};
use crate::mock::{Mock, Request, Response, Service};
use crate::{MARKER, ODD, archive, assert_tells_of_the_lost_kill, bash, repository, script, weaken};

const BOT: u32 = 40;
const FOOTER: &str = "This is about c0ffee. \
    [Open the HTML report](https://example.com/fork/-/jobs/9/artifacts/file/mutility-report/report.html).";

/// Project 1. Merge request 5 has no pipeline, and that of 6 is in a private fork. That of 7 is in the fork with the id 2.
#[derive(Default)]
struct GitLab {
    archive: Vec<u8>,
    verdicts: Option<Vec<u8>>,
    is_running: bool,
    is_locked: bool,
    text: Vec<u8>,
    /// Each with its author. Their positions are their ids.
    notes: Vec<(u32, String)>,
    writes: usize,
    /// The quick actions that notes have set off.
    commands: Vec<String>,
}

impl GitLab {
    /// The note that a request makes.
    fn note(&mut self, request: &Request) -> (u32, String) {
        let text = request.text().replace('\r', "");
        self.commands.extend(text.lines().filter(|line| line.trim_start().starts_with("/close")).map(str::to_owned));
        self.writes += 1;
        (BOT, text.trim_end().to_owned())
    }
}

impl Service for GitLab {
    fn answer(&mut self, request: &Request) -> Response {
        let pipeline = |project: u32| Response::Json(json!({"head_pipeline": {"id": 3, "project_id": project}}));
        let is_job = request.parameter("job_token") == "of-the-job" && request.parameter("job") == "mutility-verdicts";
        match (&*request.method, request.path.trim_start_matches("/projects/1/")) {
            ("GET", "/archive") => Response::Bytes(self.archive.clone()),
            ("GET", "jobs/artifacts/main/raw/verdicts.tar") if is_job => {
                self.verdicts.clone().map_or(Response::Status(404), Response::Bytes)
            }
            _ if !request.has_token("secret") => Response::Status(401),
            ("GET", "/user") => Response::Json(json!({"id": BOT})),
            ("GET", "merge_requests") if request.parameter("state") == "opened" => {
                request.page((5..=7).map(|iid| json!({"id": 100 + iid, "iid": iid})), 20)
            }
            ("GET", "merge_requests/5") => Response::Json(json!({"head_pipeline": null})),
            ("GET", "merge_requests/6") => pipeline(4),
            ("GET", "merge_requests/7") => pipeline(2),
            ("GET", "/projects/2/pipelines/3/jobs") => {
                let (status, url) =
                    (if self.is_running { "running" } else { "failed" }, "https://example.com/fork/-/jobs/9");
                let own =
                    json!({"id": 9, "name": "mutility", "status": status, "commit": {"id": "c0ffee"}, "web_url": url});
                request
                    .page((10..120).map(|id| json!({"id": id, "name": "test", "status": "success"})).chain([own]), 20)
            }
            ("GET", "/projects/2/jobs/9/artifacts/mutility-report/comment.md") => Response::Bytes(self.text.clone()),
            ("GET", "merge_requests/7/notes") => {
                let newest_first = self.notes.iter().enumerate().rev();
                request.page(
                    newest_first.map(|(id, (user, body))| json!({"id": id, "author": {"id": user}, "body": body})),
                    20,
                )
            }
            ("POST" | "PUT", _) if self.is_locked => Response::Status(403),
            ("POST", "merge_requests/7/notes") => {
                let note = self.note(request);
                self.notes.push(note);
                Response::Status(201)
            }
            ("PUT", path) => match path.strip_prefix("merge_requests/7/notes/").and_then(|id| id.parse::<usize>().ok())
            {
                Some(id) if self.notes[id].0 == BOT => {
                    self.notes[id] = self.note(request);
                    Response::Status(200)
                }
                _ => Response::Status(403),
            },
            _ => Response::Status(404),
        }
    }
}

/// Runs the pipeline that comments, after a job that has uploaded this `text`.
fn comment(gitlab: &Mock<GitLab>, text: &[u8], token: &str) -> Ended {
    gitlab.state().text = text.to_vec();
    let variables = [("TOKEN", token), ("CI_API_V4_URL", &gitlab.url), ("PROJECT_ID", "1")];
    bash(&script("gitlab/mutility-comment.yml", "  script:"), &Project::empty(), &variables)
}

#[test]
fn a_merge_request_that_loses_a_kill_fails_and_gets_a_comment_with_a_test() {
    let (project, temp, (archive, sum)) = (repository(), Project::empty(), archive());
    let gitlab = Mock::start(GitLab { archive, ..GitLab::default() });
    let (url, temp) = (format!("{}/archive", gitlab.url), temp.path("").display().to_string());
    let job = |name: &str, more: &[(&str, &str)]| {
        let variables = [
            ("PROGRAM", env!("CARGO_BIN_EXE_mutility")),
            ("MUTILITY_URL", &url),
            ("MUTILITY_SHA256", &sum),
            ("TMPDIR", &temp),
            ("CI_API_V4_URL", &gitlab.url),
            ("CI_DEFAULT_BRANCH", "main"),
            ("CI_JOB_TOKEN", "of-the-job"),
        ];
        let scripts = ["before_script:", name].map(|start| script("gitlab/mutility.yml", start));
        bash(&scripts.concat(), &project, &[&variables, more].concat())
    };
    job("\nmutility-verdicts:", &[("CI_PROJECT_ID", "1")]).exits(0).prints("starts without any");
    gitlab.state().verdicts = Some(project.read("verdicts.tar"));
    git(&project, "clean -qdxf");
    job("\nmutility-verdicts:", &[("CI_PROJECT_ID", "1")]).exits(0).warns("reusing");
    git(&project, "clean -qdxf");

    let base = String::from_utf8(git(&project, "rev-parse HEAD")).unwrap();
    weaken(&project);
    let fork =
        [("CI_PROJECT_ID", "2"), ("CI_MERGE_REQUEST_PROJECT_ID", "1"), ("CI_MERGE_REQUEST_DIFF_BASE_SHA", base.trim())];
    assert!(!job("\nmutility:", &fork).exits(1).out.contains("starts without any"));
    let quality: Value = serde_json::from_slice(&project.read("mutility-report/quality.json")).unwrap();
    assert_eq!(quality[0]["location"], json!({"path": "src/demo/Gauge.java", "lines": {"begin": 10}}));
    assert!(project.path("mutility-report/report.html").is_file());

    comment(&gitlab, &project.read("mutility-report/comment.md"), "secret").exits(0);
    assert_tells_of_the_lost_kill(&gitlab.state().notes[0].1);
}

#[test]
fn it_posts_once_and_then_updates_only_its_own_comment_on_any_page_if_that_differs() {
    let others = vec![(BOT, format!("Another job's\n{MARKER}")), (41, format!("{MARKER}\nA copy"))];
    let gitlab = Mock::start(GitLab { notes: others.clone(), ..GitLab::default() });
    comment(&gitlab, b"First", "secret").exits(0).prints("5 has no report").prints("6 has no report");
    let later = vec![(41, format!("{MARKER}\nAnother copy")); 230];
    gitlab.state().notes.extend(later.clone());
    for _ in 0..2 {
        comment(&gitlab, format!("{MARKER}\r\n{ODD}").as_bytes(), "secret").exits(0);
    }
    let (state, own) = (gitlab.state(), (BOT, format!("{MARKER}\n{ODD}\n\n{FOOTER}")));
    assert_eq!((&state.notes, state.writes), (&[others, vec![own], later].concat(), 2));
}

#[test]
fn any_bytes_become_a_comment_that_sets_off_no_quick_action() {
    let gitlab = Mock::start(GitLab::default());
    let text = [b"/close\n\r/close\n\0/close\n  /close \xff\n// code\n", &[b'x'; 300_000][..]].concat();
    comment(&gitlab, &text, "secret").exits(0);
    let state = gitlab.state();
    assert_eq!(state.commands, [""; 0]);
    assert!(state.notes[0].1.contains("\n// code\n") && state.notes[0].1.ends_with(FOOTER));
}

#[test]
fn it_waits_for_the_job_to_end_and_fails_if_it_is_refused() {
    let gitlab = Mock::start(GitLab { is_running: true, is_locked: true, ..GitLab::default() });
    comment(&gitlab, b"Text", "secret").exits(0).prints("7 has no report");
    comment(&gitlab, b"Text", "wrong").exits(22).warns("401");
    gitlab.state().is_running = false;
    comment(&gitlab, b"Text", "secret").exits(1).warns("403");
}
