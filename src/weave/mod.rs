//! Weaves changes into a source file behind switches, keeping every line where it was. For fault localization,
//! `probes` record its statements and `assertions` let its tests go on.

mod anchor;
mod assertions;
mod draft;
mod flatten;
mod job;
mod loops;
mod probes;
mod render;
#[cfg(test)]
mod tests;
mod watch;

use std::collections::BTreeMap;
use std::iter::once;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use anchor::Form;
pub(crate) use assertions::with_soft_assertions;
pub(crate) use draft::Draft;
#[doc(hidden)]
pub use job::Job;
use loops::Loop;
pub use probes::Statement;
pub(crate) use probes::with_probes;
pub(crate) use render::Woven;

use crate::java::{Field, Kind, Node, NodeId, SourceFile, Span, Tree};
use crate::{Error, Result};

/// A place in woven code that records visits and may hold mutants. It is numbered after its first job.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Site(pub u32);

/// How one job appears in woven code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Placement {
    /// Behind the switch at this site.
    Switched(Site),
    /// Not woven, but this site is visited whenever the changed code is.
    Probed(Site),
    /// Not woven, and nothing says when it runs.
    Absent,
}

/// A job on its way into a file. Compile errors move it down, from switch to probe to nothing.
struct Entry<'a> {
    index: usize,
    job: Job<'a>,
    anchor: Option<(NodeId, Form)>,
    /// The anchor's text with the change in it, on one line.
    copy: String,
    /// The outermost member around the change, which is the unit of javac's flow and size checks.
    member: Span,
}

/// One file with the jobs that change it.
pub(crate) struct Weaver<'a> {
    source: &'a SourceFile,
    tree: Tree,
    entries: Vec<Entry<'a>>,
    loops: Vec<Loop>,
    retreats: Vec<Vec<usize>>,
}

impl<'a> Weaver<'a> {
    /// `jobs` are numbered across all files, and all change `source`.
    pub(crate) fn new(source: &'a SourceFile, jobs: impl IntoIterator<Item = (usize, Job<'a>)>) -> Result<Self> {
        let tree = Tree::parse(source)
            .map_err(|error| Error::input(format_args!("{}: {error}", source.path()), "Fix the syntax error."))?;
        let root = tree.root(source);
        let loops: Vec<Loop> = root.descendants().filter_map(|node| Loop::at(node, source.path())).collect();
        let entry = |(index, job): (usize, Job<'a>)| {
            let switched = anchor::anchor(root, &job).and_then(|(node, form)| {
                let copy = render::copy(source, node.span(), &job, &loops)?;
                Some((Some((node.id(), form)), copy))
            });
            let (anchor, copy) = switched.unwrap_or_else(|| (probe(root, &job), String::new()));
            Entry { index, job, anchor, copy, member: member(root.covering(job.span)).span() }
        };
        let entries = jobs.into_iter().map(entry).collect();
        Ok(Self { source, tree, entries, loops, retreats: Vec::new() })
    }

    pub(crate) fn source(&self) -> &'a SourceFile {
        self.source
    }

    /// The binary names of the file's top-level classes.
    pub(crate) fn class_names(&self) -> Vec<String> {
        let root = self.tree.root(self.source);
        let package = root.child(Kind::PackageDeclaration).and_then(|declaration| declaration.named_children().last());
        let prefix = package.map_or(String::new(), |name| name.tokens().map(Node::text).chain(["."]).collect());
        // A compact source file's class is named after the file.
        let stem = self.source.path().rsplit('/').next().and_then(|name| name.strip_suffix(".java"));
        let declared = root.named_children().filter_map(|node| node.field(Field::Name)).map(Node::text);
        declared.chain(stem).map(|name| format!("{prefix}{name}")).collect()
    }

    /// The name of the method that a job changes, if it is in one.
    pub(crate) fn method_name(&self, job: &Job<'_>) -> Option<&str> {
        let member = member(self.tree.root(self.source).covering(job.span));
        (member.kind() == Kind::MethodDeclaration).then(|| member.field(Field::Name).map(Node::text)).flatten()
    }

    /// The positions in `entries` that share each anchor.
    fn sites(&self) -> BTreeMap<(NodeId, Form), Vec<usize>> {
        let mut sites: BTreeMap<_, Vec<usize>> = BTreeMap::new();
        for (position, entry) in self.entries.iter().enumerate() {
            if let Some(anchor) = entry.anchor {
                sites.entry(anchor).or_default().push(position);
            }
        }
        sites
    }

    fn site(&self, members: &[usize]) -> Site {
        Site(members.first().map_or(0, |&first| self.entries[first].index as u32))
    }

    /// Each job's number and how it is woven now.
    pub(crate) fn placements(&self) -> Vec<(usize, Placement)> {
        let mut placements: Vec<_> = self.entries.iter().map(|entry| (entry.index, Placement::Absent)).collect();
        for ((_, form), members) in self.sites() {
            let site = self.site(&members);
            for position in members {
                placements[position].1 =
                    if form == Form::Probe { Placement::Probed(site) } else { Placement::Switched(site) };
            }
        }
        placements
    }

    /// Of the file, its jobs and its woven text.
    pub(crate) fn fingerprint(&self) -> blake3::Hash {
        let job = |Entry { index, job, .. }: &Entry<'a>| (*index, job.span, job.replacement, job.keeps_type);
        let jobs = Vec::from_iter(self.entries.iter().map(job));
        blake3::hash(format!("{jobs:?}{}{}", self.source.text(), self.weave().text).as_bytes())
    }

    /// The errors of each call of [`Self::retreat`] so far.
    pub(crate) fn retreats(&self) -> &[Vec<usize>] {
        &self.retreats
    }

    /// Whether the woven text is the original text.
    pub(crate) fn is_bare(&self) -> bool {
        self.loops.is_empty() && self.entries.iter().all(|entry| entry.anchor.is_none())
    }

    /// Takes out what is likeliest to have caused errors at these offsets in `woven`: the mutant
    /// there, else those of the site, else some of the member's, else all of the file's. Every call
    /// takes something out, so calls end with [`Self::is_bare`].
    pub(crate) fn retreat(&mut self, woven: &Woven, errors: &[usize]) {
        self.retreats.push(errors.to_vec());
        let mut guilty: Vec<usize> = errors.iter().flat_map(|&offset| woven.suspects(offset)).collect();
        // An error inside a copy also upsets the flow analysis around it, so vague errors wait their turn.
        if guilty.is_empty() {
            let mut members: Vec<Span> = errors.iter().map(|&offset| self.member_at(woven.origin(offset))).collect();
            members.sort();
            members.dedup();
            guilty = members.into_iter().flat_map(|member| self.likeliest_in(member)).collect();
        }
        if guilty.is_empty() {
            guilty = (0..self.entries.len()).filter(|&position| self.is_switched(position)).collect();
        }
        if guilty.is_empty() {
            guilty = (0..self.entries.len()).collect();
            self.loops.clear();
        }
        guilty.sort_unstable();
        guilty.dedup();
        for position in guilty {
            let root = self.tree.root(self.source);
            let lower = self.is_switched(position).then(|| probe(root, &self.entries[position].job)).flatten();
            self.entries[position].anchor = lower;
        }
    }

    fn is_switched(&self, position: usize) -> bool {
        self.entries[position].anchor.is_some_and(|(_, form)| form != Form::Probe)
    }

    fn member_at(&self, offset: u32) -> Span {
        member(self.tree.root(self.source).covering(Span { start: offset, end: offset })).span()
    }

    /// Half of a member's mutants: first those that remove code, which upsets definite assignment,
    /// then the longest, which overfill the method.
    fn likeliest_in(&self, member: Span) -> Vec<usize> {
        // javac reports an overfull initializer at the class's first field, whichever is to blame.
        let root = self.tree.root(self.source);
        let initializes = |span: Span| {
            let kind = self::member(root.covering(span)).kind();
            !matches!(
                kind,
                Kind::MethodDeclaration | Kind::ConstructorDeclaration | Kind::CompactConstructorDeclaration
            )
        };
        let anywhere = initializes(member);
        let inside = |position: &usize| {
            let own = self.entries[*position].member;
            self.entries[*position].anchor.is_some() && (own == member || anywhere && initializes(own))
        };
        let mut suspects: Vec<usize> = (0..self.entries.len()).filter(inside).collect();
        if suspects.iter().any(|&position| self.is_switched(position)) {
            suspects.retain(|&position| self.is_switched(position));
        }
        suspects.sort_by_key(|&position| {
            let entry = &self.entries[position];
            let removes = matches!(entry.job.replacement.trim(), "" | ";" | "{}");
            (!removes, std::cmp::Reverse(entry.copy.len()))
        });
        suspects.truncate(suspects.len().div_ceil(2));
        suspects
    }
}

fn probe(root: Node<'_>, job: &Job<'_>) -> Option<(NodeId, Form)> {
    anchor::probe(root, job).map(|statement| (statement.id(), Form::Probe))
}

/// The member of a named class that holds `node`.
fn member(node: Node<'_>) -> Node<'_> {
    use Kind::*;
    let is_code = |node: &Node<'_>| {
        let is_type = matches!(
            node.kind(),
            Program
                | ClassDeclaration
                | InterfaceDeclaration
                | EnumDeclaration
                | RecordDeclaration
                | EnumBodyDeclarations
        );
        anchor::is_member(*node) && !is_type
    };
    once(node).chain(node.ancestors()).filter(is_code).last().unwrap_or(node)
}

/// A stretch of woven text that is not in the original, and the entries it stands for.
struct Insert {
    range: Range<usize>,
    origin: u32,
    entries: Vec<usize>,
}
