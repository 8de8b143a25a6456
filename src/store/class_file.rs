//! What a class file means, without line numbers, debug data and the order of its constants.

use std::collections::BTreeSet;

use cafebabe::attributes::{AttributeData, AttributeInfo, BootstrapMethodEntry, CodeData};
use cafebabe::bytecode::Opcode;
use cafebabe::constant_pool::{BootstrapArgument, Loadable, MemberKind, NameAndType, ObjectArrayType};
use cafebabe::{ClassFile, MethodInfo};

use super::print::{Print, Printer};
use crate::jvm::Part;

#[derive(Debug, Default)]
pub(super) struct Class {
    /// Of all but the bodies of its methods.
    pub shape: Print,
    pub supertypes: Vec<String>,
    pub methods: Vec<Method>,
    /// Its fields and methods by simple name, with their types and constant values.
    pub declarations: Vec<(String, Print)>,
}

/// A method, with the lambdas that are written in any method of its name.
#[derive(Clone, Debug, Default)]
pub(super) struct Method {
    pub name: String,
    pub descriptor: String,
    pub body: Print,
    /// The classes that it names.
    pub classes: BTreeSet<String>,
    /// What it may call, as [`signature`]s.
    pub calls: BTreeSet<String>,
}

/// What a call has in common with every method that may answer it.
pub(super) fn signature(class: &str, name: &str, descriptor: &str) -> String {
    let owner = if name == "<init>" { class } else { "" };
    format!("{owner}.{name}{descriptor}")
}

impl Class {
    /// A file that cannot be parsed is all shape, so any change to it counts.
    pub(super) fn read(bytes: &[u8]) -> Self {
        let Ok(file) = cafebabe::parse_class(bytes) else {
            return Self { shape: Print::of_bytes(bytes), ..Self::default() };
        };
        let supertypes = file.super_class.iter().chain(&file.interfaces).map(ToString::to_string).collect();
        let mut class = Self { supertypes, ..Self::default() };
        let mut shape = Printer::default();
        shape.add((file.major_version, file.access_flags, &file.this_class, &class.supertypes));
        shape.add(Self::attributes(&file, &file.attributes));
        for field in &file.fields {
            let declared = (field.access_flags, &field.descriptor, Self::attributes(&file, &field.attributes));
            class.declarations.push((field.name.to_string(), Print::of(declared)));
        }

        let (unprobed, probed): (Vec<_>, Vec<_>) = file.methods.iter().partition(|method| has_no_probe(&method.name));
        for method in probed {
            let declared = (method.access_flags, &method.descriptor, Self::attributes(&file, &method.attributes));
            class.declarations.push((method.name.to_string(), Print::of(declared)));
            class.methods.push(Method::read(&file, method));
        }
        for inner in unprobed.into_iter().map(|method| Method::read(&file, method)) {
            let home =
                Part::lambda_home(&inner.name).filter(|home| class.methods.iter().any(|method| method.name == *home));
            if home.is_none() {
                shape.add((&inner.name, &inner.descriptor, inner.body));
            }
            for method in class.methods.iter_mut().filter(|method| home.is_none_or(|home| method.name == home)) {
                method.body = Print::of((method.body, &inner.descriptor, inner.body));
                method.classes.extend(inner.classes.iter().cloned());
                method.calls.extend(inner.calls.iter().cloned());
            }
        }
        class.shape = shape.add(&class.declarations).finish();
        class
    }

    /// Prints the attributes that say what something is.
    fn attributes(file: &ClassFile<'_>, attributes: &[AttributeInfo<'_>]) -> Print {
        use AttributeData::*;
        let mut printer = Printer::default();
        for attribute in attributes {
            match &attribute.data {
                Code(_) | BootstrapMethods(_) | SourceDebugExtension(_) | NestMembers(_) => {}
                // The table also has every nested class that a method happens to use.
                InnerClasses(entries) => {
                    let this = &*file.this_class;
                    let own = entries.iter().filter(|entry| {
                        entry.inner_class_info == this || entry.outer_class_info.as_deref() == Some(this)
                    });
                    own.map(|entry| format!("{entry:?}"))
                        .collect::<BTreeSet<_>>()
                        .iter()
                        .for_each(|it| _ = printer.add(it));
                }
                other => _ = printer.add(other),
            }
        }
        printer.finish()
    }
}

impl Method {
    fn read(file: &ClassFile<'_>, info: &MethodInfo<'_>) -> Self {
        let mut method =
            Self { name: info.name.to_string(), descriptor: info.descriptor.to_string(), ..Self::default() };
        let mut printer = Printer::default();
        for attribute in &info.attributes {
            if let AttributeData::Code(code) = &attribute.data {
                method.code(file, code, &mut printer);
            }
        }
        method.body = printer.finish();
        method
    }

    fn code(&mut self, file: &ClassFile<'_>, code: &CodeData<'_>, printer: &mut Printer) {
        use Opcode::*;
        printer.add(&code.exception_table);
        self.classes
            .extend(code.exception_table.iter().filter_map(|entry| Some(entry.catch_type.as_ref()?.to_string())));
        for (_, opcode) in code.bytecode.iter().flat_map(|bytecode| &bytecode.opcodes) {
            match opcode {
                // These name their bootstrap method by a number, which moves.
                Invokedynamic(call) => self.bootstrap(file, call.attr_index, printer.add(&call.name_and_type)),
                Ldc(Loadable::Dynamic(it)) | LdcW(Loadable::Dynamic(it)) | Ldc2W(Loadable::Dynamic(it)) => {
                    self.bootstrap(file, it.attr_index, printer.add(&it.name_and_type));
                }
                _ => _ = printer.add(opcode),
            }
            match opcode {
                Invokevirtual(it) | Invokespecial(it) | Invokestatic(it) | Invokeinterface(it, _) => {
                    self.call(&it.class_name, &it.name_and_type);
                }
                Getfield(it) | Putfield(it) | Getstatic(it) | Putstatic(it) => {
                    self.classes.insert(it.class_name.to_string());
                }
                Checkcast(ObjectArrayType::BinaryName(class))
                | Instanceof(ObjectArrayType::BinaryName(class))
                | Anewarray(ObjectArrayType::BinaryName(class))
                | Ldc(Loadable::ClassInfo(class))
                | LdcW(Loadable::ClassInfo(class)) => _ = self.classes.insert(class.to_string()),
                _ => {}
            }
        }
    }

    fn bootstrap(&mut self, file: &ClassFile<'_>, position: u16, printer: &mut Printer) {
        let entry = file.attributes.iter().find_map(|attribute| match &attribute.data {
            AttributeData::BootstrapMethods(entries) => entries.get(usize::from(position)),
            _ => None,
        });
        let Some(BootstrapMethodEntry { method, arguments }) = entry else { return };
        printer.add(method);
        for argument in arguments {
            match argument {
                // Lambdas are numbered through the whole class.
                BootstrapArgument::MethodHandle(handle) if Part::lambda_home(&handle.member_ref.name).is_some() => {
                    printer.add((handle.kind, &handle.member_ref.descriptor));
                }
                BootstrapArgument::MethodHandle(handle) if !matches!(handle.member_kind, MemberKind::Field) => {
                    printer.add(handle);
                    self.call(&handle.class_name, &handle.member_ref);
                }
                other => _ = printer.add(other),
            }
        }
    }

    fn call(&mut self, class: &str, method: &NameAndType<'_>) {
        self.classes.insert(class.to_owned());
        self.calls.insert(signature(class, &method.name, &method.descriptor));
    }
}

/// As `EntryProbes.java` has it.
fn has_no_probe(method: &str) -> bool {
    method.starts_with("lambda$") || method.starts_with("access$")
}
