//! Tells whether a build has rewritten classes after compiling them, as AspectJ and Hibernate's enhancer do.
//!
//! A woven class has all of its source's code. So whatever the build's class declares or uses beyond that was put there
//! by another tool. The classes cannot just be compared, since an IDE or the build may have used another compiler.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use cafebabe::attributes::{AttributeData, AttributeInfo};
use cafebabe::bytecode::Opcode;
use cafebabe::{ClassAccessFlags, ClassFile, MethodAccessFlags, MethodInfo};

use super::risky_methods::instructions;

/// The beginnings of the names of members that compilers add, each in its own way. JaCoCo's change no behaviour.
const GENERATED: [&str; 11] = [
    "lambda$",
    "access$",
    "this$",
    "val$",
    "$SwitchMap$",
    "$SWITCH_TABLE$",
    "$VALUES",
    "$values",
    "ENUM$VALUES",
    "$assertionsDisabled",
    "$jacoco",
];
/// The same for methods with none of the source's code in them.
const HELPERS: [&str; 3] = ["$deserializeLambda$", "$SWITCH_TABLE$", "$jacoco"];
/// The JDK's members that compilers use for boxing, concatenation, switches, assertions, resources and checks for null.
const IMPLIED: [&str; 13] = [
    "valueOf",
    "append",
    "toString",
    "hashCode",
    "equals",
    "getClass",
    "requireNonNull",
    "desiredAssertionStatus",
    "addSuppressed",
    "getMessage",
    "clone",
    "TYPE",
    "java/lang/StringBuilder",
];

/// Whether the build's classes of one source file have anything that the `woven` ones lack. Those are given by their
/// paths in `folder`, and `built` finds the build's file for such a path.
pub(super) fn is_rewritten(woven: &[&Path], folder: &Path, built: impl Fn(&Path) -> Option<PathBuf>) -> bool {
    let ours = contents(woven.iter().map(|file| folder.join(file)));
    let theirs = contents(woven.iter().filter_map(|file| built(file)));
    ours.zip(theirs).is_some_and(|(ours, theirs)| !theirs.is_subset(&ours))
}

/// What some class files declare and use, unless one cannot be read.
fn contents(files: impl Iterator<Item = PathBuf>) -> Option<BTreeSet<String>> {
    let mut all = BTreeSet::new();
    for file in files {
        let bytes = fs::read(file).ok()?;
        let class = cafebabe::parse_class(&bytes).ok()?;
        all.extend(declarations(&class).into_iter().chain(uses(&class)));
    }
    Some(all)
}

fn starts_with_any(name: &str, starts: &[&str]) -> bool {
    starts.iter().any(|start| name.starts_with(start))
}

/// Anonymous and local classes are numbered, and weaving may copy them.
pub(crate) fn is_numbered(class: &str) -> bool {
    class.split('$').skip(1).any(|part| part.starts_with(|c: char| c.is_ascii_digit()))
}

/// Without bridges, an enum's `values`, and the other methods that a compiler writes on its own.
fn written_methods<'c>(class: &'c ClassFile<'c>) -> impl Iterator<Item = &'c MethodInfo<'c>> {
    class.methods.iter().filter(|method| match &*method.name {
        "<init>" => !method.access_flags.contains(MethodAccessFlags::SYNTHETIC),
        "values" => !class.access_flags.contains(ClassAccessFlags::ENUM),
        name => !method.access_flags.contains(MethodAccessFlags::BRIDGE) && !starts_with_any(name, &HELPERS),
    })
}

/// A class's supertypes, members and annotations.
fn declarations<'c>(class: &'c ClassFile<'c>) -> Vec<String> {
    if is_numbered(&class.this_class) {
        return Vec::new();
    }
    let methods = written_methods(class).filter(|method| method.name != "<clinit>");
    let methods = methods.map(|method| (format!("{}{}", method.name, method.descriptor), &method.attributes));
    let fields = class.fields.iter().map(|field| (field.name.to_string(), &field.attributes));
    let members = methods.chain(fields).filter(|(name, _)| !starts_with_any(name, &GENERATED));
    let mut found = Vec::from_iter(class.super_class.iter().chain(&class.interfaces).map(ToString::to_string));
    for (name, attributes) in members.chain([(String::new(), &class.attributes)]) {
        found.extend(annotations(attributes).map(|annotation| format!("{name} {annotation}")));
        found.push(name);
    }
    found.into_iter().map(|declared| format!("{} {declared}", class.this_class)).collect()
}

fn annotations(attributes: &[AttributeInfo<'_>]) -> impl Iterator<Item = String> {
    let visible = attributes.iter().filter_map(|attribute| match &attribute.data {
        AttributeData::RuntimeVisibleAnnotations(all) => Some(all),
        _ => None,
    });
    visible.flatten().map(|annotation| annotation.type_descriptor.to_string())
}

/// The names of the members that a class's code uses, and of the classes that it instantiates. Compilers differ in the
/// class that they name as a member's owner.
fn uses<'c>(class: &'c ClassFile<'c>) -> Vec<String> {
    use Opcode::*;
    let used = written_methods(class).flat_map(instructions).filter_map(|instruction| {
        let (Invokevirtual(it)
        | Invokespecial(it)
        | Invokestatic(it)
        | Invokeinterface(it, _)
        | Getfield(it)
        | Putfield(it)
        | Getstatic(it)
        | Putstatic(it)) = instruction
        else {
            return None;
        };
        let name = if it.name_and_type.name == "<init>" { &*it.class_name } else { &*it.name_and_type.name };
        let is_implied = it.class_name.starts_with("java/") && (IMPLIED.contains(&name) || name.ends_with("Error"))
            || it.class_name == "java/lang/MatchException"
            || name.ends_with("Value") && it.class_name.starts_with("java/lang/")
            || ["values", "ordinal"].contains(&name);
        (!is_implied && !is_numbered(name) && !starts_with_any(name, &GENERATED)).then(|| name.to_owned())
    });
    used.collect()
}
