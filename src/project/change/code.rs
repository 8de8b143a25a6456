//! What a change did to the main code, as far as tests could notice it.

use std::collections::BTreeSet;
use std::path::Path;

use super::folders::with_resources;
use super::inputs::is_build_file;
use super::outline::{Outline, Part};
use super::{Change, is_java, text_of};
use crate::java::SourceFile;
use crate::project::{Layout, paths};

/// How a main source differs from its old version, apart from layout and comments.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Edit {
    /// The bare names of the methods with a body that were changed, removed or added.
    pub methods: BTreeSet<String>,
    /// Whether anything else differs, such as a field, a constructor or what an import stands for.
    pub whole: bool,
    /// Whether a constant may differ, which javac copies into the files that use it.
    pub constants: bool,
}

impl Edit {
    /// Between `old` and the file of that path in the project at `root`. `None` if there is none.
    pub(crate) fn of(root: &Path, old: &SourceFile) -> Option<Self> {
        let path = root.join(old.path());
        Self::between(&path, old.text(), &text_of(&path).unwrap_or_default())
    }

    fn between(path: &Path, old: &str, new: &str) -> Option<Self> {
        let [before, after] = (old != new).then(|| [old, new].map(|text| Outline::of(path, text)))?;
        let with_body = |part: &&Part| part.code.contains('{');
        let differs = |name: &&String| {
            let [old, new] = [&before, &after].map(|it| it.methods.get(*name).filter(with_body).map(|part| &part.code));
            old != new
        };
        let methods: BTreeSet<String> =
            before.methods.keys().chain(after.methods.keys()).filter(differs).cloned().collect();
        let is_rebound = before.rebound_in(&after).iter().any(|name| after.uses(name) && before.uses(name));
        let is_lost = |field: &str| {
            (field.contains("static final") || old.contains("interface ")) && !after.rest.code.contains(field)
        };
        let constants = before.rest.code.split([';', '{', '}']).any(|field| field.contains('=') && is_lost(field));
        let whole = before.rest.code != after.rest.code || is_rebound;
        (whole || !methods.is_empty()).then_some(Self { methods, whole, constants })
    }
}

impl Change {
    /// Whether tests that are as they were could behave differently.
    pub(crate) fn alters_behaviour(&self, layout: &Layout) -> bool {
        let alters = |(path, old): (&Path, Option<&str>)| {
            let is_own = layout.source_folders().iter().any(|folder| path.starts_with(paths::real(folder)));
            let edit = || Edit::between(path, old.unwrap_or_default(), &text_of(path).unwrap_or_default());
            is_build_file(path) || is_own && is_java(path) && edit().is_some()
        };
        self.has_main_resource(layout)
            || self.files.iter().map(|(path, file)| (&**path, file.old.as_deref())).any(alters)
    }

    /// Whether it changed a file that is shipped with the classes, or main code in another language.
    pub(crate) fn has_main_resource(&self, layout: &Layout) -> bool {
        // A folder that holds the whole project also holds its docs and reports.
        let folders = layout.source_folders().iter().filter(|folder| !layout.root.starts_with(folder));
        let folders = Vec::from_iter(folders.flat_map(|folder| with_resources(folder)).map(|it| paths::real(&it)));
        let is_note =
            |path: &Path| paths::is_hidden(path) || path.iter().any(|it| it == "javadoc" || it == "package.html");
        self.files.keys().any(|path| !is_java(path) && !is_note(path) && folders.iter().any(|it| path.starts_with(it)))
    }
}

#[test]
fn an_edit_names_what_differs_besides_layout_and_comments() {
    const OLD: &str =
        "import a.B; abstract class A { static final int N = 1; int n; int f() { return B.g(); } abstract void h(); }";
    let edit = |from, to| {
        let Edit { methods, whole, constants } = Edit::between(Path::new("A.java"), OLD, &OLD.replace(from, to))?;
        Some((Vec::from_iter(methods).join(" "), whole, constants))
    };
    assert_eq!(
        [
            edit("return ", "return /* why */\n"),
            edit("h()", "h(int k)"),
            edit("import a.B;", "import a.B; import a.C;")
        ],
        [None, None, None]
    );
    assert_eq!(edit("B.g()", "0"), Some(("f".to_owned(), false, false)));
    assert_eq!([edit("int n", "long n"), edit("a.B", "c.B")], [0, 1].map(|_| Some((String::new(), true, false))));
    assert_eq!(edit("N = 1", "N = 2"), Some((String::new(), true, true)));
}
