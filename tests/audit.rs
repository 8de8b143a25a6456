//! `mutility audit`, and `mutility train` on a project's own kill matrix.

mod common;

use common::{Project, mutants};
use serde_json::{Value, json};

const CLASSES: [&str; 5] = ["Ale", "Brie", "Cod", "Dill", "Egg"];

/// No test can kill the boundary mutant of `larger`, so a well-tested class has an AUC.
fn write_class(project: &Project, name: &str, price: usize) {
    let source = format!(
        "package shop;
public class {name} {{
    static int cost(int count, int fee) {{ return count * {price} + fee; }}
    static boolean fits(int size) {{ return size < {price}; }}
    static int larger(int a, int b) {{ return a > b ? a : b; }}
}}"
    );
    project.write(format!("src/shop/{name}.java"), source);
}

/// The first `kept` of the three tests of a class, beside one that checks nothing of it.
fn write_tests(project: &Project, name: &str, kept: usize) {
    let price = 10 + CLASSES.iter().position(|class| *class == name).unwrap();
    let tests = [
        format!("fits() {{ assertTrue({name}.fits({price} - 1)); assertFalse({name}.fits({price})); }}"),
        format!("costs() {{ assertEquals(3 * {price} + 4, {name}.cost(3, 4)); }}"),
        format!("picks() {{ assertEquals(7, {name}.larger(7, 2)); assertEquals(5, {name}.larger(3, 5)); }}"),
    ];
    let tests: String = tests[..kept].iter().map(|test| format!("@org.junit.Test public void {test}\n")).collect();
    let head = format!("package shop;\nimport static org.junit.Assert.*;\npublic class {name}Test");
    project.write(
        format!("test/shop/{name}Test.java"),
        format!("{head} {{\n{tests}@org.junit.Test public void idle() {{}} }}"),
    );
}

fn shop() -> Project {
    let project = Project::empty();
    for (name, price) in CLASSES.into_iter().zip(10..) {
        write_class(&project, name, price);
        write_tests(&project, name, 3);
    }
    // A budget and a format that are meant for `run` must not reach the other commands.
    let keys = "sources = 'src'\ntests = 'test'\nstate-dir = 'state'\nbudget = '1'\nformat = 'csv'";
    project.write("mutility.toml", format!("{keys}\nclasspath = '{}'\n", *common::JUNIT));
    project
}

fn flagged(audit: &Value) -> Vec<&Value> {
    audit["classes"].as_array().unwrap().iter().filter(|class| class["flags"] != json!([])).collect()
}

#[test]
fn a_class_is_flagged_while_it_lacks_tests_and_a_kill_matrix_refines_the_model() {
    let project = shop();
    project.mutility("audit --last-run").refuses(2, "there is no stored run", "leave out --last-run");
    project.mutility("train -o my.model").refuses(2, "there is no stored run", "run --matrix");
    project.mutility("audit --format sarif").refuses(2, "has no `sarif` format", "text, json, html");

    let run = project.json("run --matrix --budget 100%");
    let intact = project.json("audit --last-run");
    assert_eq!((intact["classes"].as_array().unwrap().len(), flagged(&intact).len()), (5, 0), "{intact:#}");

    write_tests(&project, "Brie", 1);
    write_tests(&project, "Dill", 0);
    let text = project.mutility("audit --format json=audit.json --format html=audit.html").exits(0);
    text.prints("2. shop.Brie").prints("Brie#cost").prints("2 of 5 classes").prints("undefined  shop.Dill");
    let weakened: Value = serde_json::from_slice(&project.read("audit.json")).unwrap();
    let [dill, brie] = flagged(&weakened)[..] else { panic!("{weakened:#}") };
    assert_eq!(
        (&dill["class"], &dill["auc"], &dill["flags"]),
        (&json!("shop.Dill"), &Value::Null, &json!(["shortfall"]))
    );
    let suspects = brie["suspects"].as_array().unwrap();
    let before = |suspect: &Value| &mutants(&run).iter().find(|it| it["id"] == suspect["id"]).unwrap()["status"];
    let lost: Vec<&Value> = suspects.iter().filter(|suspect| before(suspect) == "killed").collect();
    assert!(brie["auc"].is_number() && 2 * lost.len() > suspects.len(), "{brie:#}");
    assert!(lost.iter().all(|suspect| suspect["status"] == "no_coverage"), "{brie:#}");
    assert!(String::from_utf8(project.read("audit.html")).unwrap().contains("shop.Brie"));

    write_tests(&project, "Brie", 3);
    write_tests(&project, "Dill", 3);
    assert_eq!(project.json("audit"), intact);

    // The audits have left the matrix in place.
    let trained = project.json("train -o my.model");
    assert_eq!((&trained["refined_on"][0]["classes"], &trained["refined_on"][0]["faults"]), (&json!(5), &json!(0)));
    assert_eq!(trained["expectations"]["measured_on"], json!({"projects": 1}));
    // A hundred mutants are too few for a tree to split on, and the verdict must not flatter that.
    let validation = &trained["cross_validation"];
    assert!(validation["verdict"] == "unclear" && validation["killable_auc"]["after"] == 1.0, "{validation:#}");
    project
        .mutility("train -o again.model")
        .exits(0)
        .prints("Cross-validation on 5 classes")
        .prints("The refined model");
    assert_eq!(project.read("my.model"), project.read("again.model"));
    let own = project.json("rank --model my.model --completeness 80% --budget 100%");
    assert!(own["summary"]["expected"]["completeness"].as_f64() >= Some(0.8), "{:#}", own["summary"]);

    project.mutility("run --budget 10").exits(0);
    project.mutility("train -o my.model").refuses(2, "has no kill matrix", "run --matrix");
    project
        .mutility("audit --last-run")
        .exits(0)
        .warns("this audit sees a part")
        .prints("not compared: too few mutants were run")
        .prints("a comparison takes 3 classes");
}
