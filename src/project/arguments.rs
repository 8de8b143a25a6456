//! Keeps those of a build's javac and JVM arguments that hold outside the build.

/// Options of javac that say where files go or what to warn about, and take a value.
const JAVAC_DROPPED_WITH_VALUE: [&str; 13] = [
    "-d",
    "-s",
    "-h",
    "-encoding",
    "-cp",
    "-classpath",
    "--class-path",
    "-sourcepath",
    "--source-path",
    "-Xmaxerrs",
    "-Xmaxwarns",
    "-Xstdout",
    "--module-version",
];
/// The beginnings of such options with no value, and of those for lint plug-ins and a forked compiler's JVM.
const JAVAC_DROPPED: [&str; 15] = [
    "-Werror",
    "-Xlint",
    "-Xdoclint",
    "-nowarn",
    "-deprecation",
    "-verbose",
    "-implicit:",
    "-proc:only",
    "-J",
    "-Xplugin:ErrorProne",
    "-Xplugin:semanticdb",
    "-Xep",
    "-XDcompilePolicy",
    "-XDshould-stop",
    "--should-stop",
];
/// Options that only make sense on the module path. They take a value.
const MODULE_PATH_ONLY: [&str; 5] = ["--module-path", "-p", "--patch-module", "--add-reads", "--module-source-path"];
/// The beginnings of JVM options that make every JVM wait for a debugger on the same port.
const DEBUGGERS: [&str; 3] = ["-agentlib:jdwp", "-Xrunjdwp", "-Xdebug"];

/// The options that decide what the code means.
pub(super) fn for_javac(arguments: &[String]) -> Vec<String> {
    let mut kept = Vec::new();
    let mut arguments = for_class_path(arguments).into_iter();
    while let Some(argument) = arguments.next() {
        if JAVAC_DROPPED_WITH_VALUE.contains(&name(&argument)) {
            value(&argument, &mut arguments);
        } else if !JAVAC_DROPPED.iter().any(|start| argument.starts_with(start)) {
            kept.push(argument);
        }
    }
    kept
}

/// The arguments without coverage agents, debuggers and the listing of tests. Other agents stay.
pub(super) fn for_jvm(arguments: &[String]) -> Vec<String> {
    let is_jacoco = |argument: &str| {
        let agent = argument.strip_prefix("-javaagent:").and_then(|agent| name(agent).rsplit('/').next());
        agent.is_some_and(|jar| jar.contains("jacoco"))
    };
    let mut kept = for_class_path(arguments);
    kept.retain(|argument| !is_jacoco(argument) && !DEBUGGERS.iter().any(|start| argument.starts_with(start)));
    // GraalVM's plug-in asks for this, which would write a file in each run.
    kept.retain(|argument| !argument.starts_with("-Djunit.platform.listeners.uid.tracking."));
    kept
}

/// Rewrites module options for the class path, where only the JDK's own modules have names.
fn for_class_path(arguments: &[String]) -> Vec<String> {
    let in_jdk = |module: &&str| module.starts_with("java.") || module.starts_with("jdk.");
    let mut kept = Vec::new();
    let mut arguments = arguments.iter().filter(|argument| !argument.is_empty()).cloned();
    while let Some(argument) = arguments.next() {
        match name(&argument) {
            option @ ("--add-opens" | "--add-exports") => {
                let value = value(&argument, &mut arguments);
                kept.extend(Some(name(&value)).filter(in_jdk).map(|package| format!("{option}={package}=ALL-UNNAMED")));
            }
            "--add-modules" => {
                let value = value(&argument, &mut arguments);
                let modules: Vec<_> = value.split(',').filter(|m| in_jdk(m) || *m == "ALL-SYSTEM").collect();
                kept.extend((!modules.is_empty()).then(|| format!("--add-modules={}", modules.join(","))));
            }
            option if MODULE_PATH_ONLY.contains(&option) => drop(value(&argument, &mut arguments)),
            _ => kept.push(argument),
        }
    }
    kept
}

fn name(argument: &str) -> &str {
    argument.split_once('=').map_or(argument, |(name, _)| name)
}

/// An option's value, which follows either its `=` or the option.
fn value(option: &str, rest: &mut impl Iterator<Item = String>) -> String {
    option.split_once('=').map(|(_, value)| value.to_owned()).or_else(|| rest.next()).unwrap_or_default()
}

/// Splits a line of arguments as Surefire does: at white space outside quotes, with no escapes.
pub(super) fn split(line: &str) -> Vec<String> {
    let (mut arguments, mut current, mut quote) = (Vec::new(), String::new(), None);
    for c in line.chars() {
        match quote {
            Some(open) if c == open => quote = None,
            None if c == '"' || c == '\'' => quote = Some(c),
            None if c.is_whitespace() => arguments.push(std::mem::take(&mut current)),
            _ => current.push(c),
        }
    }
    arguments.push(current);
    arguments.retain(|argument| !argument.is_empty());
    arguments
}

/// The first `@{name}` or `${name}` in `argument`.
pub(super) fn placeholder(argument: &str) -> Option<&str> {
    let start = ["@{", "${"].iter().filter_map(|open| argument.find(open)).min()?;
    Some(&argument[start..=start + argument[start..].find('}')?])
}
