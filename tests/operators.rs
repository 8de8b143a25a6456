//! `mutility operators`.

mod common;

use common::{Project, mutants};

#[test]
fn every_listed_name_is_one_that_the_flags_accept() {
    let project = Project::sources();
    let listing = project.mutility("operators list").exits(0).out;
    let names = |table: &str| -> Vec<String> {
        table.lines().skip(1).filter_map(|line| line.split_whitespace().next()).map(String::from).collect()
    };
    let (operators, filters) = listing.split_once("\n\n").unwrap();
    let (operators, filters) = (names(operators), names(filters));
    let all = project.json(&format!("rank --operators {} --no-filter {}", operators.join(","), filters.join(",")));
    assert_eq!(all, project.json("rank --operators all --no-filter all"));
    let learned = names(&project.mutility("operators list --learned").exits(0).out);
    assert!(
        mutants(&all).iter().all(|mutant| operators.iter().chain(&learned).any(|name| mutant["operator"] == **name))
    );
    assert_eq!(
        project.json(&format!("rank --operators {}", learned[..40].join(","))),
        project.json("rank --operators learned:40")
    );
}
