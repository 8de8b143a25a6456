//! Reading Gradle's output.

use super::failure;

#[test]
fn a_failure_is_quoted_with_the_compilers_errors_once() {
    let error = "A.java:1: error: bad\n1 error\n";
    let output = |repeated: &str| {
        format!(
            "noise\n{error}\nFAILURE: Build failed.\n\n* What went wrong:\nIt failed.\n{repeated}\n* Try:\n> Run again"
        )
    };
    for output in [output(""), output(error)] {
        assert_eq!(failure(&output), "  It failed.\n  A.java:1: error: bad\n  1 error");
    }
}
