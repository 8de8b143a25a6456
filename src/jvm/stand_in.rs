//! A module that stands in for the project's own while a file is compiled.
//!
//! Mutants are compiled on the class path, where a sealed class may permit only classes of its own package. The stand-in
//! has the same classes as the project's module, and reads the libraries from the class path.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use cafebabe::attributes::AttributeData;

/// javac's key for the error that calls for a stand-in.
pub(super) const SEALED_OUTSIDE_MODULE: &str =
    "compiler.err.class.in.unnamed.module.cant.extend.sealed.in.diff.package";
const NAME: &str = "mutility.compiled";

pub(super) struct StandIn {
    /// The text of its `module-info.java`.
    pub descriptor: String,
    /// What javac needs besides that.
    pub options: Vec<String>,
}

impl StandIn {
    /// For the module whose classes are in this `folder`.
    pub(super) fn for_classes(folder: &Path) -> Self {
        let mut required = BTreeSet::from(["java.se".to_owned()]);
        let bytes = fs::read(folder.join("module-info.class")).unwrap_or_default();
        for attribute in cafebabe::parse_class(&bytes).into_iter().flat_map(|class| class.attributes) {
            if let AttributeData::Module(module) = attribute.data {
                required
                    .extend(module.requires.iter().map(|it| it.name.to_string()).filter(|it| it.starts_with("jdk.")));
            }
        }
        let requires = String::from_iter(required.iter().map(|name| format!("requires {name}; ")));
        let (patch, reads) = (format!("{NAME}={}", folder.display()), format!("{NAME}=ALL-UNNAMED"));
        Self {
            descriptor: format!("module {NAME} {{ {requires}}}"),
            options: vec!["--patch-module".to_owned(), patch, "--add-reads".to_owned(), reads],
        }
    }
}
