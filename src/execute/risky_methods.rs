//! Finds the project's methods whose effects or inputs a worker cannot see or undo, by what they call.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use cafebabe::attributes::AttributeData;
use cafebabe::bytecode::Opcode;
use cafebabe::constant_pool::MemberRef;
use cafebabe::{ClassFile, MethodInfo};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::jvm::{Input, Part};
use crate::project::Project;

/// How the names of methods that change something start.
const CHANGES: [&str; 16] = [
    "set",
    "add",
    "put",
    "insert",
    "register",
    "install",
    "bind",
    "configure",
    "readConfiguration",
    "enable",
    "disable",
    "remove",
    "unregister",
    "deregister",
    "clear",
    "reset",
];
/// A worker puts these settings back by itself.
const RESTORED: [&str; 3] = ["java/lang/System", "java/util/Locale", "java/util/TimeZone"];
/// The objects of these types are kept by the JDK or a library, and handed to whoever asks.
const SHARED_TYPES: [&str; 8] = [
    "java/util/logging/Logger",
    "java/util/logging/LogManager",
    "java/util/logging/Handler",
    "java/util/prefs/Preferences",
    "javax/management/MBeanServer",
    "ch/qos/logback/classic/Logger",
    "org/apache/log4j/Logger",
    "org/apache/logging/log4j/core/Logger",
];
/// A static method that takes one of these and more, such as `Arrays.setAll`, changes its argument.
const TARGETS: [&str; 4] = ["[", "Ljava/lang/Object;", "Ljava/lang/reflect/", "Ljava/util/"];
const ARCHUNIT: &[u8] = b"com/tngtech/archunit/";

#[derive(Default)]
pub(super) struct RiskyMethods {
    /// Those of the main code that set state in the JDK or in a library, where it outlasts the project's classes.
    pub global_writers: FxHashSet<Part>,
    /// The binary names of the top-level classes around those.
    pub writing_classes: FxHashSet<String>,
    /// Those that register a JDBC driver. The JDK hides it from the classes of any other loader.
    pub driver_registrars: FxHashSet<Part>,
    /// Those that make a class loader, which may read the project's classes from their folder.
    pub loader_makers: FxHashSet<Part>,
    /// The binary names of the classes that use ArchUnit, which reads class files.
    pub inspectors: BTreeSet<String>,
    /// Those that read something which the sandbox does not see.
    pub hidden_inputs: FxHashMap<Part, Input>,
}

impl RiskyMethods {
    pub(super) fn of(project: &Project) -> Self {
        let main: Vec<&PathBuf> = project.modules.iter().filter_map(|it| Some(&it.main.as_ref()?.classes)).collect();
        let suites = project.suites();
        let folders: FxHashSet<&PathBuf> = suites.flat_map(|suite| &suite.classpath).filter(|it| it.is_dir()).collect();
        let is_own = |class: &str| folders.iter().any(|folder| folder.join(format!("{class}.class")).is_file());
        let files = folders.iter().flat_map(|folder| class_files(folder).map(|file| (file, main.contains(folder))));
        let scan = |(file, is_main): (PathBuf, bool)| {
            let bytes = fs::read(file).unwrap_or_default();
            let Ok(class) = cafebabe::parse_class(&bytes) else { return Self::default() };
            let inspects = bytes.windows(ARCHUNIT.len()).any(|window| window == ARCHUNIT);
            let inspectors = inspects.then(|| class.this_class.replace('/', ".")).into_iter().collect();
            Self { inspectors, ..Self::in_class(&class, is_main, &is_own) }
        };
        files.collect::<Vec<_>>().into_par_iter().map(scan).reduce(Self::default, |mut all, more| {
            all.global_writers.extend(more.global_writers);
            all.writing_classes.extend(more.writing_classes);
            all.driver_registrars.extend(more.driver_registrars);
            all.loader_makers.extend(more.loader_makers);
            all.inspectors.extend(more.inspectors);
            all.hidden_inputs.extend(more.hidden_inputs);
            all
        })
    }

    pub(super) fn is_empty(&self) -> bool {
        [&self.global_writers, &self.driver_registrars, &self.loader_makers].iter().all(|all| all.is_empty())
    }

    fn in_class(class: &ClassFile<'_>, is_main: bool, is_own: &impl Fn(&str) -> bool) -> Self {
        let mut found = Self::default();
        for method in &class.methods {
            // A lambda has no probe, and counts as part of the method that it is written in.
            let home = Part::lambda_home(&method.name);
            let is_meant = |it: &&MethodInfo<'_>| home.map_or(std::ptr::eq(*it, method), |home| it.name == home);
            let meant = || class.methods.iter().filter(is_meant);
            let parts = || meant().map(|it| Part::method(&class.this_class, &it.name, &it.descriptor.to_string()));
            if is_main && instructions(method).any(|it| writes_global(it, method, is_own)) {
                found.global_writers.extend(parts());
                found.writing_classes.extend(class.this_class.split('$').next().map(|top| top.replace('/', ".")));
            }
            if is_main && instructions(method).any(registers_driver) {
                found.driver_registrars.extend(parts());
            }
            if instructions(method).any(makes_loader) {
                found.loader_makers.extend(parts());
            }
            if let Some(input) = instructions(method).filter_map(hidden_input).max() {
                for part in parts() {
                    let known = found.hidden_inputs.entry(part).or_insert(Input::Date);
                    *known = input.clone().max(known.clone());
                }
            }
        }
        found
    }
}

pub(super) fn class_files(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = ignore::WalkBuilder::new(folder).standard_filters(false).build().flatten();
    entries.map(ignore::DirEntry::into_path).filter(|path| path.extension().is_some_and(|kind| kind == "class"))
}

pub(super) fn instructions<'c>(method: &'c MethodInfo<'c>) -> impl Iterator<Item = &'c Opcode<'c>> {
    let code = method.attributes.iter().filter_map(|attribute| match &attribute.data {
        AttributeData::Code(code) => code.bytecode.as_ref(),
        _ => None,
    });
    code.flat_map(|bytecode| &bytecode.opcodes).map(|(_, opcode)| opcode)
}

fn registers_driver(instruction: &Opcode<'_>) -> bool {
    matches!(instruction, Opcode::Invokestatic(call) if call.class_name == "java/sql/DriverManager" && call.name_and_type.name == "registerDriver")
}

fn makes_loader(instruction: &Opcode<'_>) -> bool {
    use Opcode::{Invokespecial, Invokestatic, Invokevirtual};
    let (Invokespecial(call) | Invokestatic(call) | Invokevirtual(call)) = instruction else { return false };
    matches!(
        (&*call.class_name, &*call.name_and_type.name),
        ("java/net/URLClassLoader", "<init>" | "newInstance")
            | ("java/lang/module/ModuleFinder", "of")
            | (_, "defineClass")
    )
}

fn hidden_input(instruction: &Opcode<'_>) -> Option<Input> {
    use Opcode::{Invokeinterface, Invokespecial, Invokestatic, Invokevirtual};
    let (Invokespecial(call) | Invokestatic(call) | Invokevirtual(call) | Invokeinterface(call, _)) = instruction
    else {
        return None;
    };
    let (class, descriptor) = (&*call.class_name, &*call.name_and_type.descriptor);
    match (class, &*call.name_and_type.name) {
        // The fingerprints of methods leave out their lines.
        ("java/lang/StackTraceElement" | "java/lang/StackWalker$StackFrame", "getLineNumber") => Some(Input::Untracked),
        ("java/lang/System", "currentTimeMillis")
        | ("java/util/Calendar" | "java/util/GregorianCalendar", "getInstance")
        | ("java/time/Clock" | "java/time/InstantSource", "system" | "systemUTC" | "systemDefaultZone") => {
            Some(Input::Date)
        }
        ("java/util/Date" | "java/util/GregorianCalendar", "<init>")
            if !descriptor.starts_with("(I") && !descriptor.starts_with("(J") =>
        {
            Some(Input::Date)
        }
        (_, "now") if class.contains("/time/") && !descriptor.contains("Clock") => Some(Input::Date),
        _ => None,
    }
}

fn writes_global(instruction: &Opcode<'_>, method: &MethodInfo<'_>, is_own: &impl Fn(&str) -> bool) -> bool {
    let changes = |call: &MemberRef<'_>| {
        let rest = |verb| call.name_and_type.name.strip_prefix(verb);
        CHANGES.into_iter().filter_map(rest).any(|rest| !rest.starts_with(char::is_lowercase))
    };
    // `Fraction.ONE.add(x)` makes a new value.
    let has_no_result = |call: &MemberRef<'_>| {
        call.name_and_type.descriptor.ends_with(")V") || call.name_and_type.name.contains("register")
    };
    match instruction {
        Opcode::Putstatic(field) => !is_own(&field.class_name),
        Opcode::Invokestatic(call) if changes(call) && !registers_driver(instruction) => {
            let parameters = call.name_and_type.descriptor.trim_start_matches('(');
            let has_more = parameters.split_once(';').is_none_or(|(_, rest)| !rest.starts_with(')'));
            let changes_argument = has_more && TARGETS.iter().any(|target| parameters.starts_with(target));
            let is_foreign = !RESTORED.contains(&&*call.class_name) && !is_own(&call.class_name);
            is_foreign && !changes_argument && (has_no_result(call) || call.class_name == "java/security/Security")
        }
        Opcode::Invokevirtual(call) | Opcode::Invokeinterface(call, _) if changes(call) => {
            let hands_it_out = |other| hands_out(other, &call.class_name).is_some_and(|owner| !is_own(owner));
            SHARED_TYPES.contains(&&*call.class_name) || has_no_result(call) && instructions(method).any(hands_it_out)
        }
        _ => false,
    }
}

/// The class from which an instruction gets a library's one instance of `kind`, as `Registry.getDefault()` does.
fn hands_out<'c>(instruction: &'c Opcode<'_>, kind: &str) -> Option<&'c str> {
    let (member, descriptor) = match instruction {
        Opcode::Getstatic(field) => (field, format!("L{kind};")),
        Opcode::Invokestatic(call) if call.name_and_type.name.starts_with("get") => (call, format!("()L{kind};")),
        _ => return None,
    };
    (member.name_and_type.descriptor == descriptor && !member.class_name.starts_with("java"))
        .then_some(&*member.class_name)
}
