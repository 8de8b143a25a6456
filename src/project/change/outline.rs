//! A main or test source as its methods and the rest, each with the words that it uses.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use crate::java::{Field, Kind, Node, SourceFile, Tree};

/// A method with its overloads, or all else in a file.
#[derive(Default)]
pub(super) struct Part {
    /// Without layout and comments.
    pub code: String,
    /// Those in strings too, which is how annotations name methods.
    pub words: BTreeSet<String>,
    pub annotated: bool,
}

impl Part {
    fn add(&mut self, text: &str) {
        self.code.extend([text, " "]);
        self.words.extend(words(text).map(str::to_owned));
    }

    fn absorb(&mut self, other: Self) {
        self.code += &other.code;
        self.words.extend(other.words);
        self.annotated |= other.annotated;
    }
}

#[derive(Default)]
pub(super) struct Outline {
    /// The binary name of the class that the file is named after.
    pub class: String,
    pub methods: BTreeMap<String, Part>,
    /// Without the imports, which change with every test that is added.
    pub rest: Part,
    /// Each import as what it imports from, and the name or `*`.
    imports: BTreeSet<(String, String)>,
    /// Every word of the file, imports included.
    pub words: BTreeSet<String>,
}

impl Outline {
    pub(super) fn of(path: &Path, text: &str) -> Self {
        let package = text.lines().find_map(|line| line.trim().strip_prefix("package ")?.split(';').next());
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let class = package.map_or(name.to_string(), |package| format!("{}.{name}", package.trim()));
        let mut outline = Self { class, words: words(text).map(str::to_owned).collect(), ..Self::default() };
        let source = SourceFile::from_text("", text);
        let Ok(tree) = Tree::parse(&source) else {
            outline.rest.add(text);
            return outline;
        };
        let is_own_part = |node: Node| matches!(node.kind(), Kind::MethodDeclaration | Kind::ImportDeclaration);
        for node in tree.root(&source).walk(|node| !is_own_part(node)).skip(1) {
            if let (Kind::MethodDeclaration, Some(name)) = (node.kind(), node.field(Field::Name)) {
                let method = outline.methods.entry(name.text().to_owned()).or_default();
                node.tokens().for_each(|token| method.add(token.text()));
                method.annotated |= node.child(Kind::Modifiers).is_some_and(|it| it.text().contains('@'));
            } else if node.kind() == Kind::ImportDeclaration {
                let tokens = node.tokens().map(Node::text).filter(|text| !["import", "static", ";"].contains(text));
                let name: String = tokens.collect();
                outline.imports.extend(name.rsplit_once('.').map(|(from, name)| (from.to_owned(), name.to_owned())));
            } else if node.children().next().is_none() {
                outline.rest.add(node.text());
            }
        }
        outline
    }

    pub(super) fn simple_name(&self) -> &str {
        self.class.rsplit('.').next().unwrap_or_default()
    }

    /// Whether a name occurs outside the imports.
    pub(super) fn uses(&self, name: &str) -> bool {
        self.methods.values().chain([&self.rest]).any(|part| part.words.contains(name))
    }

    /// The names that `other`, a later version of this file, imports from somewhere else. Another `Test` can switch
    /// a test off without touching it. If one `*` replaces another, that may be any word of the file.
    pub(super) fn rebound_in(&self, other: &Self) -> BTreeSet<String> {
        let (before, after) = (self.origins("*"), other.origins("*"));
        if !before.is_subset(&after) && !after.is_subset(&before) {
            return self.words.clone();
        }
        let names = self.imports.symmetric_difference(&other.imports).map(|(_, name)| name);
        names.filter(|name| self.origins(name).is_disjoint(&other.origins(name))).cloned().collect()
    }

    /// Where the imports may take `name` from.
    fn origins(&self, name: &str) -> BTreeSet<&str> {
        let of = |name: &str| BTreeSet::from_iter(self.imports.iter().filter(|it| it.1 == name).map(|it| &*it.0));
        Some(of(name)).filter(|named| !named.is_empty()).unwrap_or_else(|| of("*"))
    }

    /// Adds another version of the same file.
    pub(super) fn absorb(&mut self, other: Self) {
        for (name, method) in other.methods {
            self.methods.entry(name).or_default().absorb(method);
        }
        self.rest.absorb(other.rest);
        self.words.extend(other.words);
    }
}

/// The names and numbers in a text.
pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}
