//! Tells whether a mutant changes what its classes refer to, which is all that ArchUnit sees of a method's code.

use std::fs;
use std::path::{Path, PathBuf};

use cafebabe::attributes::AttributeData;
use cafebabe::bytecode::Opcode;
use cafebabe::constant_pool::Loadable;

use super::risky_methods::{class_files, instructions};

/// Whether each class in the folder `mutated` refers to the same as the one on the `classpath`, in the same methods.
pub(super) fn keeps_dependencies(mutated: &Path, classpath: &[PathBuf]) -> bool {
    class_files(mutated).all(|file| {
        let original = file
            .strip_prefix(mutated)
            .ok()
            .and_then(|name| classpath.iter().map(|entry| entry.join(name)).find(|original| original.is_file()));
        original.and_then(|it| dependencies(&it)).is_some_and(|original| Some(original) == dependencies(&file))
    })
}

fn dependencies(file: &Path) -> Option<Vec<String>> {
    use Opcode::*;
    let bytes = fs::read(file).ok()?;
    let class = cafebabe::parse_class(&bytes).ok()?;
    let mut found = Vec::new();
    for method in &class.methods {
        found.push(format!("{}{}", method.name, method.descriptor));
        found.extend(instructions(method).filter_map(|instruction| match instruction {
            Ldc(Loadable::ClassInfo(class)) | LdcW(Loadable::ClassInfo(class)) => Some(format!("{class:?}")),
            Invokevirtual(_) | Invokespecial(_) | Invokestatic(_) | Invokeinterface(..) | Invokedynamic(_)
            | Getfield(_) | Putfield(_) | Getstatic(_) | Putstatic(_) | New(_) | Anewarray(_) | Multianewarray(..)
            | Checkcast(_) | Instanceof(_) => Some(format!("{instruction:?}")),
            _ => None,
        }));
    }
    for attribute in class.methods.iter().flat_map(|method| &method.attributes).chain(&class.attributes) {
        match &attribute.data {
            AttributeData::Code(code) => {
                found.extend(code.exception_table.iter().map(|it| format!("{:?}", it.catch_type)))
            }
            // These name the methods that lambdas and method references stand for.
            AttributeData::BootstrapMethods(methods) => found.push(format!("{methods:?}")),
            _ => {}
        }
    }
    Some(found)
}
