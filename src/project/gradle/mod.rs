//! Builds a project with Gradle, while an init script of ours records what the build resolves.

#[cfg(test)]
mod tests;

use std::path::Path;
use std::{env, fs};

use super::exchange::Exchange;
use super::process::Finished;
use super::recording::{self, Built};
use super::{BuildOptions, Dependencies, Jdk, Layout, maven, paths, process};
use crate::error::IoContext;
use crate::{Error, ErrorKind, Result, Stop};

/// The parts of the init script. The plug-in compiles the classes too, so they name a package, which a script cannot.
const SCRIPT: [&str; 4] = [
    include_str!("BuiltProject.groovy"),
    include_str!("MainCode.groovy"),
    include_str!("TestRun.groovy"),
    include_str!("record.gradle"),
];
/// No daemon stays behind, and no cache gets to store the test task's environment.
const FLAGS: [&str; 8] = [
    "--no-daemon",
    "--no-configuration-cache",
    "--no-configure-on-demand",
    "-Dorg.gradle.unsafe.isolated-projects=false",
    "-Dorg.gradle.isolated-projects=false",
    "--console=plain",
    "--warning-mode=none",
    "--quiet",
];
/// What is printed when the wrapper cannot download Gradle, or its own jar was not checked in.
const WRAPPER_FAILURES: [&str; 2] = ["org.gradle.wrapper.", "gradle-wrapper.jar"];

/// Compiles the code and the tests in one run of Gradle.
pub(super) fn build(layout: &Layout, options: &BuildOptions, stop: &Stop) -> Result<Built> {
    let jdk = Jdk::find()?;
    let wrapper = Some(layout.root.join("gradlew")).filter(|wrapper| wrapper.is_file());
    let installed = paths::program("gradle", env::var_os("PATH").as_deref());
    let program = wrapper.as_ref().or(installed.as_ref()).ok_or_else(|| {
        Error::input(
            "Gradle is needed, but there is no gradle on PATH and no gradlew in the project",
            "Install Gradle 8 or later, or do without it: --sources DIR --tests DIR --classpath CP.",
        )
    })?;
    let exchange = Exchange::new()?;
    let (mut run, mut answers) = record(program, layout, options, &exchange, stop)?;
    let wrapper_failed = !run.success && WRAPPER_FAILURES.iter().any(|sign| run.output.contains(sign));
    let stand_in = installed.as_ref().filter(|_| wrapper.is_some() && wrapper_failed);
    if let Some(installed) = stand_in {
        (run, answers) = record(installed, layout, options, &exchange, stop)?;
    }
    if !run.success {
        let name = if wrapper.is_some() { "./gradlew" } else { "gradle" };
        return Err(Error::project(
            format_args!("the Gradle build failed:\n{}", failure(&run.output)),
            jdk.remedy_for_build(&format!("{name} testClasses"), &layout.root),
        ));
    }
    let fetch = |jars: &[String], _: Option<&_>| maven::resolve_until(jars, Dependencies::None, stop);
    let mut built = recording::project(&answers, layout, options, &fetch, stop)?;
    if stand_in.is_some() {
        built.project.warnings.push("`./gradlew --version` fails, so the Gradle on PATH built the project".into());
    }
    Ok(built)
}

fn record(
    program: &Path,
    layout: &Layout,
    options: &BuildOptions,
    exchange: &Exchange,
    stop: &Stop,
) -> Result<(Finished, Vec<String>)> {
    let script = exchange.file("record.gradle");
    fs::write(&script, SCRIPT.concat().replace("package mutility.gradle", "")).at("write", &script)?;
    let mut command = process::script(program);
    command.current_dir(&layout.root).args(FLAGS).arg("--init-script").arg(&script);
    command.args(&options.build_args).arg("mutilityRecord");
    // Only this variable reaches the JVM that Gradle forks without replacing the build's own options.
    process::start_quickly(&mut command, "JAVA_TOOL_OPTIONS");
    exchange.run(&mut command, stop).inspect_err(|error| {
        if error.kind() == ErrorKind::Interrupted {
            end_build_jvm(exchange);
        }
    })
}

/// Gradle builds in a JVM with a process group of its own, which would otherwise finish its task first.
fn end_build_jvm(exchange: &Exchange) {
    if let Some(leader) = fs::read_to_string(exchange.file("pid")).ok().and_then(|pid| pid.parse().ok()) {
        crate::sys::process::kill_group(leader);
    }
}

/// The lines of Gradle's output that say why it failed.
fn failure(output: &str) -> String {
    let Some((before, report)) = output.split_once("* What went wrong:") else { return process::quote_end(output) };
    let report = report.split("* Try:").next().unwrap_or_default();
    // Gradle 8.11 and later repeat the compiler's errors in the report.
    let compiler = before.lines().skip_while(|line| !line.contains(": error: ") || report.contains(": error: "));
    process::quote(report.lines().chain(compiler.take_while(|line| !line.starts_with("FAILURE:"))))
}
