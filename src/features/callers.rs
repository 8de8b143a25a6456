//! Which members of a file call which, going by names alone.

use rustc_hash::FxHashMap;

use crate::java::flow::Outline;
use crate::java::{Field, Kind, Node};

/// Counting stops here, which keeps the work linear.
const MOST: usize = 16;

/// For each callable that is a member, how much of its file leads to it.
#[derive(Clone, Copy, Default)]
pub(super) struct Callers {
    /// The other members that call it.
    pub direct: u32,
    /// Those, their callers, and so on.
    pub all: u32,
}

impl Callers {
    pub(super) fn of(root: Node, outline: &Outline) -> Vec<Self> {
        let mut by_signature: FxHashMap<(&str, usize), Vec<usize>> = FxHashMap::default();
        for call in root.descendants().filter(|node| node.kind() == Kind::MethodInvocation) {
            let is_own = call.field(Field::Object).is_none_or(|object| object.kind() == Kind::This);
            if let Some((called, from)) = signature(call, Field::Arguments).zip(outline.callable_of(call)) {
                let (callers, member) = (by_signature.entry(called).or_default(), outline.callables[from].member);
                if is_own && callers.len() <= MOST && !callers.contains(&member) {
                    callers.push(member);
                }
            }
        }
        let direct: Vec<&[usize]> = (outline.callables.iter())
            .map(|it| by_signature.get(&signature(it.body.parent()?, Field::Parameters)?))
            .map(|callers| callers.map_or(&[][..], Vec::as_slice))
            .collect();
        let mut found = Vec::new();
        let count = |member: usize| {
            found.clear();
            found.push(member);
            let mut next = 0;
            while next < found.len() && found.len() <= MOST {
                for &caller in direct[found[next]] {
                    if !found.contains(&caller) {
                        found.push(caller);
                    }
                }
                next += 1;
            }
            let others = direct[member].iter().filter(|&&caller| caller != member).count();
            Self { direct: others.min(MOST) as u32, all: (found.len() - 1).min(MOST) as u32 }
        };
        (0..direct.len()).map(count).collect()
    }
}

/// The name of a call or a declaration, and the length of its `list`.
fn signature<'t>(node: Node<'t>, list: Field) -> Option<(&'t str, usize)> {
    let has_one = matches!(node.kind(), Kind::MethodInvocation | Kind::MethodDeclaration).then_some(node)?;
    Some((has_one.field(Field::Name)?.text(), has_one.field(list)?.named_children().count()))
}
