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
        let constants = !constants(&before).is_subset(&constants(&after));
        let whole = before.rest.code != after.rest.code || is_rebound;
        (whole || !methods.is_empty()).then_some(Self { methods, whole, constants })
    }
}

/// The declarations that may be those of constants.
fn constants(outline: &Outline) -> BTreeSet<&str> {
    let may_be =
        |field: &&str| field.contains('=') && (field.contains("final ") || outline.rest.words.contains("interface"));
    outline.rest.code.split([';', '{', '}']).filter(may_be).collect()
}

/// Whether a file says how the project is built, or which tests run.
fn is_of_build(path: &Path, root: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let mut folders = path.strip_prefix(root).into_iter().flatten();
    is_build_file(path)
        || [".gradle", ".gradle.kts"].iter().any(|end| name.ends_with(end))
        || folders.any(|folder| ["buildSrc", "build-logic", ".mvn"].iter().any(|it| folder == *it))
}

fn is_testng_suite(path: &Path) -> bool {
    paths::has_extension(path, "xml") && text_of(path).is_some_and(|text| text.contains("<suite "))
}

impl Change {
    pub(crate) fn alters_build(&self, layout: &Layout) -> bool {
        self.files.keys().any(|path| is_of_build(path, &layout.root))
    }

    /// Whether tests that are as they were could behave differently.
    pub(crate) fn alters_behaviour(&self, layout: &Layout) -> bool {
        let alters = |(path, old): (&Path, Option<&str>)| {
            let is_own = layout.source_folders().iter().any(|folder| path.starts_with(paths::real(folder)));
            let edit = || Edit::between(path, old.unwrap_or_default(), &text_of(path).unwrap_or_default());
            is_of_build(path, &layout.root) || is_own && is_java(path) && edit().is_some()
        };
        self.alters_all_tests(layout)
            || self.files.iter().map(|(path, file)| (&**path, file.old.as_deref())).any(alters)
    }

    /// Whether it changed a file that may matter to any test: a resource or code in another language that is shipped with the
    /// classes, or a suite of TestNG's.
    pub(crate) fn alters_all_tests(&self, layout: &Layout) -> bool {
        // A folder that holds the whole project also holds its docs and reports.
        let folders = layout.source_folders().iter().filter(|folder| !layout.root.starts_with(folder));
        let folders = Vec::from_iter(folders.flat_map(|folder| with_resources(folder)).map(|it| paths::real(&it)));
        let is_note =
            |path: &Path| paths::is_hidden(path) || path.iter().any(|it| it == "javadoc" || it == "package.html");
        let is_shipped =
            |path: &Path| !is_java(path) && !is_note(path) && folders.iter().any(|it| path.starts_with(it));
        self.files.keys().any(|path| is_shipped(path) || is_testng_suite(path))
    }
}

#[test]
fn an_edit_names_what_differs_besides_layout_and_comments() {
    const OLD: &str =
        "import a.B; abstract class A { final static int N = 1; int n; int f() { return B.g(); } abstract void h(); }";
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
    assert_eq!(edit("N = 1", "N = 1 * 60"), Some((String::new(), true, true)));
}
