//! The project's compiled code as parts, each with its print and the parts that it leads to.

use std::collections::BTreeMap;

use fixedbitset::FixedBitSet;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::class_file::{Class, signature};
use super::folders::{Entry, Folders};
use super::print::Print;
use crate::Result;
use crate::execute::is_numbered;
use crate::jvm::{Part, Parts, sorted};

#[derive(Default)]
struct Node {
    print: Print,
    /// What counts whenever this does: a method's classes, and a class's supertypes and initializer.
    needs: Vec<Part>,
    /// Positions in [`Code::answers`].
    calls: Vec<usize>,
    /// What stands for the list of tests in its class, if there are any.
    tests: Option<Part>,
}

#[derive(Default)]
pub(super) struct Code {
    nodes: FxHashMap<Part, Node>,
    /// For each signature, the methods that have it.
    answers: Vec<Vec<Part>>,
    /// Each class's methods, by their bare names.
    classes: BTreeMap<String, Vec<(String, Part)>>,
    /// Of all in the main code that another file can be compiled against.
    pub interfaces: Print,
}

/// What the tests were seen to run.
#[derive(Default)]
pub(super) struct Habits {
    /// Without mutants.
    pub seen: FxHashSet<Part>,
    /// What some test ran with fresh classes, but not again with the same ones, or ran only with a mutant.
    pub once: FxHashSet<Part>,
}

/// The names of a class's tests that one of its supertypes has a method of.
fn overriding_tests<'c>(class: &'c Class, all: &FxHashMap<&str, &Class>) -> Vec<&'c str> {
    let mut tests = Vec::from_iter(class.methods.iter().filter(|it| it.is_test).map(|it| &*it.name));
    let (mut pending, mut seen, mut inherited) = (vec![class], FxHashSet::default(), FxHashSet::default());
    while let Some(next) = pending.pop().filter(|_| !tests.is_empty()) {
        for &above in next.supertypes.iter().filter(|name| seen.insert(*name)).filter_map(|name| all.get(&**name)) {
            inherited.extend(above.methods.iter().map(|it| &*it.name));
            pending.push(above);
        }
    }
    tests.retain(|name| inherited.contains(name));
    tests
}

impl Code {
    pub(super) fn read(folders: &Folders, entries: &[Entry]) -> Result<Self> {
        let files = entries.par_iter().filter_map(|entry| Some((entry.class_name()?, entry)));
        let classes = files.map(|(name, entry)| Ok((name, entry, Class::read(&folders.read(entry)?))));
        let (mut code, classes) = (Self::default(), classes.collect::<Result<Vec<_>>>()?);
        let mut signatures = FxHashMap::default();
        let by_name = FxHashMap::from_iter(classes.iter().map(|(name, _, class)| (*name, class)));
        for (name, entry, class) in &classes {
            if entry.folder < folders.main {
                code.declare(name, class);
            }
            code.add(name, class, &mut signatures);
            // Whatever ran the inherited method now runs another.
            code.mix(Part::named(name), Print::of(overriding_tests(class, &by_name)));
        }
        // Whoever lists a package may read any class in it, or below it.
        let packages = code.classes.keys().flat_map(|name| name.match_indices('/').map(|(at, _)| &name[..=at]));
        let wholes = sorted(packages.chain(["/"]).map(Part::named).chain([Part::UNKNOWN]));
        let all = code.print(Part::ALL_CODE);
        wholes.iter().for_each(|&part| code.nodes.entry(part).or_default().print = all);
        Ok(code)
    }

    fn declare(&mut self, name: &str, class: &Class) {
        let simple_name = name.rsplit(['/', '$']).next().unwrap_or(name);
        self.mix(Part::declared_as(simple_name), Print::of((name, &class.supertypes)));
        self.mix(Part::ALL_DECLARATIONS, class.shape);
        if !is_numbered(name) {
            self.interfaces = Print::of((self.interfaces, class.interface));
        }
        for (member, print) in &class.declarations {
            self.mix(Part::declared_as(member), Print::of((name, print)));
        }
    }

    fn add(&mut self, name: &str, class: &Class, signatures: &mut FxHashMap<String, usize>) {
        let mut position = |signature: &str| match signatures.get(signature) {
            Some(&position) => position,
            None => {
                signatures.insert(signature.to_owned(), signatures.len());
                signatures.len() - 1
            }
        };
        let (shape, tests) = (Part::named(name), class.tests.map(|print| (Part::named(&format!("{name}#")), print)));
        if let Some((part, print)) = tests {
            self.mix(part, print);
        }
        let mut methods = Vec::new();
        for method in &class.methods {
            let part = Part::method(name, &method.name, &method.descriptor);
            let node = self.mix(part, method.body);
            node.needs.extend(method.classes.iter().map(|class| Part::named(class)).chain([shape]));
            node.calls.extend(method.calls.iter().map(|call| position(call)));
            let own = position(&signature(name, &method.name, &method.descriptor));
            self.answers.resize(self.answers.len().max(own + 1), Vec::new());
            self.answers[own].push(part);
            methods.push((method.name.clone(), part));
        }
        self.answers.resize(signatures.len(), Vec::new());
        let initializer = methods.iter().filter(|(name, _)| name == "<clinit>").map(|&(_, part)| part);
        self.mix(shape, class.shape).needs.extend(class.supertypes.iter().map(|it| Part::named(it)).chain(initializer));
        for part in methods.iter().map(|&(_, part)| part).chain([shape]).filter(|_| tests.is_some()) {
            self.nodes.entry(part).or_default().tests = tests.map(|(part, _)| part);
        }
        let whole = Print::of((class.shape, class.methods.iter().map(|method| method.body).collect::<Vec<_>>()));
        self.mix(Part::named(&format!("{name}.class")), whole);
        self.mix(Part::ALL_CODE, whole);
        self.classes.entry(name.to_owned()).or_default().extend(methods);
    }

    /// Modules may have classes of one name. They then make one part.
    fn mix(&mut self, part: Part, print: Print) -> &mut Node {
        let node = self.nodes.entry(part).or_default();
        node.print = Print::of((node.print, print));
        node
    }

    pub(super) fn print(&self, part: Part) -> Print {
        self.nodes.get(&part).map_or_else(Print::default, |node| node.print)
    }

    /// The part that changes when a class gains or loses a test, for that class or any of its methods.
    pub(super) fn tests(&self, part: Part) -> Option<Part> {
        self.nodes.get(&part)?.tests
    }

    /// The methods of a class that have this name.
    pub(super) fn methods(&self, class: &str, name: &str) -> Parts {
        sorted(self.classes.get(class).into_iter().flatten().filter(|(own, _)| own == name).map(|&(_, part)| part))
    }

    /// A top-level class and those inside it.
    pub(super) fn nest(&self, top: &str) -> impl Iterator<Item = Part> {
        let below = self.classes.range(top.to_owned()..format!("{top}%"));
        below.map(|(name, _)| Part::named(name))
    }

    /// `touched`, and what a new JVM might have run as well: warm classes skip initializers, and whatever fills a
    /// cache. So calls are followed into code that runs once, and all the way from code that no test is known to run.
    pub(super) fn widen(&self, touched: impl IntoIterator<Item = Part>, habits: &Habits) -> Parts {
        let mut pending: Vec<(Part, bool)> = touched.into_iter().map(|part| (part, false)).collect();
        let mut reached: FxHashMap<Part, bool> = FxHashMap::default();
        let mut followed = [0; 2].map(|_| FixedBitSet::with_capacity(self.answers.len()));
        while let Some((part, unexplored)) = pending.pop() {
            let unexplored = unexplored || !habits.seen.contains(&part);
            if reached.get(&part).is_some_and(|&before| before || !unexplored) {
                continue;
            }
            reached.insert(part, unexplored);
            let Some(node) = self.nodes.get(&part) else { continue };
            let own = |part: &&Part| self.nodes.contains_key(part);
            pending.extend(node.needs.iter().filter(own).map(|&needed| (needed, false)));
            for &call in node.calls.iter().filter(|&&call| !followed[usize::from(unexplored)].put(call)) {
                let callees = self.answers[call].iter().filter(|callee| unexplored || habits.once.contains(callee));
                pending.extend(callees.map(|&callee| (callee, unexplored)));
            }
        }
        sorted(reached.into_keys())
    }
}
