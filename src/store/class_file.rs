//! What a class file means, without line numbers, debug data and the order of its constants.

use std::collections::BTreeSet;

use cafebabe::attributes::{AttributeData, AttributeInfo, BootstrapMethodEntry, CodeData};
use cafebabe::bytecode::Opcode;
use cafebabe::constant_pool::{BootstrapArgument, Loadable, MemberKind, NameAndType, ObjectArrayType};
use cafebabe::{ClassFile, FieldAccessFlags, MethodAccessFlags, MethodInfo};

use super::print::{Print, Printer};
use crate::jvm::Part;

/// The annotations of a method that only a test framework calls.
const TESTS: [&str; 5] = [
    "Lorg/junit/Test;",
    "Lorg/junit/jupiter/api/Test;",
    "Lorg/junit/jupiter/api/RepeatedTest;",
    "Lorg/junit/jupiter/params/ParameterizedTest;",
    "Lorg/testng/annotations/Test;",
];

#[derive(Debug, Default)]
pub(super) struct Class {
    /// Of all but its tests and the bodies of its other methods.
    pub shape: Print,
    /// Of what other classes are compiled against: the same without its private members.
    pub interface: Print,
    /// Of the declarations of its tests, if it has any.
    pub tests: Option<Print>,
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
    /// That of a test covers its declaration too.
    pub body: Print,
    pub is_test: bool,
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

/// Whether code that is compiled against one of these class files would be the same with the other.
pub(crate) fn have_same_interface(one: &[u8], other: &[u8]) -> bool {
    Class::read(one).interface == Class::read(other).interface
}

impl Class {
    /// A file that cannot be parsed is all shape, so any change to it counts.
    pub(super) fn read(bytes: &[u8]) -> Self {
        let Ok(file) = cafebabe::parse_class(bytes) else {
            return Self { shape: Print::of_bytes(bytes), interface: Print::of_bytes(bytes), ..Self::default() };
        };
        let supertypes = file.super_class.iter().chain(&file.interfaces).map(ToString::to_string).collect();
        let mut class = Self { supertypes, ..Self::default() };
        let header = (file.major_version, file.access_flags, &file.this_class, &class.supertypes);
        let header = Print::of((header, Self::attributes(&file, &file.attributes)));
        let (mut shape, mut visible, mut tests) = (Printer::default(), Vec::new(), Vec::new());
        for field in &file.fields {
            let declared = (field.access_flags, &field.descriptor, Self::attributes(&file, &field.attributes));
            let declared = (field.name.to_string(), Print::of(declared));
            visible.extend((!field.access_flags.contains(FieldAccessFlags::PRIVATE)).then(|| declared.clone()));
            class.declarations.push(declared);
        }

        let (unprobed, probed): (Vec<_>, Vec<_>) = file.methods.iter().partition(|method| has_no_probe(&method.name));
        for method in probed {
            let declared = (method.access_flags, &method.descriptor, Self::attributes(&file, &method.attributes));
            let (declared, mut read) = ((method.name.to_string(), Print::of(declared)), Method::read(&file, method));
            if read.is_test {
                read.body = Print::of((read.body, &declared));
                tests.push(declared);
            } else {
                visible.extend((!method.access_flags.contains(MethodAccessFlags::PRIVATE)).then(|| declared.clone()));
                class.declarations.push(declared);
            }
            class.methods.push(read);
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
        class.shape = shape.add((header, &class.declarations, tests.is_empty())).finish();
        class.interface = Print::of((header, visible, tests.is_empty()));
        class.tests = (!tests.is_empty()).then(|| Print::of(tests));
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
            match &attribute.data {
                AttributeData::Code(code) => method.code(file, code, &mut printer),
                AttributeData::RuntimeVisibleAnnotations(annotations) => {
                    let mut names = annotations.iter().map(|it| it.type_descriptor.to_string());
                    let is_life_cycle = names.clone().any(|name| name.contains("/Before") || name.contains("/After"));
                    method.is_test = !is_life_cycle && names.any(|name| TESTS.contains(&&*name));
                }
                _ => {}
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
