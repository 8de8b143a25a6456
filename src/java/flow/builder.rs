//! Builds a callable's control-flow graph from a stack of tasks, and routes jumps through `catch` and `finally`.
//!
//! Lowering a node only lists the tasks for its parts, so the depth of the syntax costs no call stack.

use super::graph::{self, Block, BlockKind, Blocks, ENTRY, EXIT, Step};
use crate::java::{Kind, Node};

/// A `finally` is copied for each way out, as javac does, so that the ways do not mix. Copies of copies
/// multiply, so one that lies within more than this many others is on the normal path only.
const MAX_NESTED_COPIES: usize = 3;

pub(super) enum Task<'t> {
    /// Lower a statement or an expression.
    Lower(Node<'t>),
    /// Lower a condition that leads to the first block when true, and to the second when false.
    Test(Node<'t>, usize, usize),
    /// Add a step to the current block.
    Add(Step<'t>),
    /// Add an edge from the current block.
    Edge(usize),
    /// Make a block the current one, with no edge to it.
    Start(usize),
    /// Add an edge to a block, and make it the current one.
    Enter(usize),
    /// The last step may throw.
    MayThrow,
    /// Leave abruptly. What follows is unreachable.
    Leave(Jump<'t>),
    /// Make a frame the innermost one.
    Within(Option<usize>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Jump<'t> {
    Break(Option<&'t str>),
    Continue(Option<&'t str>),
    Yield,
    Return,
    Throw,
    /// An exception from a call or an operator. It is followed only to a `catch` or `finally`, or nearly
    /// every statement would be a branch.
    Exception,
}

/// A construct that ends or intercepts jumps from inside it.
pub(super) enum Frame<'t> {
    Loop {
        statement: Node<'t>,
        next: usize,
        end: usize,
    },
    Label {
        name: &'t str,
        end: usize,
    },
    Switch {
        is_expression: bool,
        end: usize,
    },
    Catches(Blocks),
    /// A `finally` clause or the resources to close, with the first block of its copy for each jump.
    Cleanup {
        code: Node<'t>,
        copies: Vec<(Jump<'t>, usize)>,
    },
}

pub(super) struct Builder<'t> {
    pub blocks: Vec<Block<'t>>,
    current: usize,
    /// Each frame with the one around it.
    frames: Vec<(Frame<'t>, Option<usize>)>,
    pub frame: Option<usize>,
    /// The next task is the last.
    stack: Vec<Task<'t>>,
    /// What the node being lowered asks for, in order.
    planned: Vec<Task<'t>>,
    /// Copies of cleanup code, built after the normal path.
    postponed: Vec<Task<'t>>,
}

/// The basic blocks of the callable with this body.
pub(super) fn build(body: Node) -> Vec<Block> {
    let mut builder = Builder {
        blocks: vec![Block::new(BlockKind::Entry), Block::new(BlockKind::Join)],
        current: ENTRY,
        frames: Vec::new(),
        frame: None,
        stack: vec![Task::Edge(EXIT), Task::Lower(body)],
        planned: Vec::new(),
        postponed: Vec::new(),
    };
    while let Some(task) = builder.stack.pop() {
        builder.perform(task);
        builder.stack.extend(builder.planned.drain(..).rev());
        if builder.stack.is_empty() {
            builder.stack.extend(builder.postponed.drain(..).rev());
        }
    }
    graph::simplify(builder.blocks)
}

impl<'t> Builder<'t> {
    /// Adds tasks to do after those already planned for the node being lowered.
    pub(super) fn plan(&mut self, tasks: impl IntoIterator<Item = Task<'t>>) {
        self.planned.extend(tasks);
    }

    pub(super) fn block(&mut self, kind: BlockKind) -> usize {
        self.blocks.push(Block::new(kind));
        self.blocks.len() - 1
    }

    /// A new frame inside `outer`.
    pub(crate) fn nest(&mut self, frame: Frame<'t>, outer: Option<usize>) -> Option<usize> {
        self.frames.push((frame, outer));
        Some(self.frames.len() - 1)
    }

    /// The frame inside `outer` for code that must run on every way out, and the tasks that run it on the normal one.
    pub(crate) fn cleanup(&mut self, code: Node<'t>, outer: Option<usize>) -> (Option<usize>, [Task<'t>; 3]) {
        let normal = self.block(BlockKind::Finally);
        let too_deep = code.ancestors().filter(|above| above.kind() == Kind::FinallyClause).nth(MAX_NESTED_COPIES);
        let frame = match too_deep {
            Some(_) => outer,
            None => self.nest(Frame::Cleanup { code, copies: Vec::new() }, outer),
        };
        (frame, [Task::Within(outer), Task::Enter(normal), Task::Lower(code)])
    }

    fn perform(&mut self, task: Task<'t>) {
        match task {
            Task::Lower(node) => self.lower(node),
            Task::Test(condition, yes, no) => self.test(condition, yes, no),
            Task::Add(step) => self.blocks[self.current].steps.push(step),
            Task::Edge(to) => self.blocks[self.current].successors.push(to),
            Task::Start(block) => self.current = block,
            Task::Enter(block) => self.plan([Task::Edge(block), Task::Start(block)]),
            Task::Within(frame) => self.frame = frame,
            Task::MayThrow => {
                let handlers = self.targets(Jump::Exception);
                if !handlers.is_empty() {
                    let rest = self.block(BlockKind::Try);
                    self.plan(handlers.into_iter().map(Task::Edge).chain([Task::Enter(rest)]));
                }
            }
            Task::Leave(jump) => {
                let mut targets = self.targets(jump);
                if targets.is_empty() {
                    targets.push(EXIT);
                }
                let dead = self.block(BlockKind::Join);
                self.plan(targets.into_iter().map(Task::Edge).chain([Task::Start(dead)]));
            }
        }
    }

    /// The blocks of this callable that `jump` can lead to from the innermost frame.
    fn targets(&mut self, jump: Jump<'t>) -> Blocks {
        let throws = matches!(jump, Jump::Throw | Jump::Exception);
        let mut targets = Blocks::new();
        let mut next_frame = self.frame;
        while let Some(index) = next_frame {
            next_frame = self.frames[index].1;
            let last = match (&self.frames[index].0, jump) {
                (Frame::Catches(handlers), _) if throws => {
                    targets.extend_from_slice(handlers);
                    continue;
                }
                (Frame::Cleanup { code, .. }, _) if !throws || code.kind() == Kind::FinallyClause => {
                    targets.extend(self.copy(index, jump));
                    return targets;
                }
                (Frame::Loop { end, .. } | Frame::Switch { is_expression: false, end }, Jump::Break(None)) => *end,
                (Frame::Switch { is_expression: true, end }, Jump::Yield) => *end,
                (Frame::Label { name, end }, Jump::Break(Some(label))) if *name == label => *end,
                (Frame::Loop { statement, next, .. }, Jump::Continue(label))
                    if label.is_none_or(|label| has_label(*statement, label)) =>
                {
                    *next
                }
                _ => continue,
            };
            targets.push(last);
            return targets;
        }
        if jump == Jump::Throw {
            targets.push(EXIT);
        }
        targets
    }

    /// The first block of the copy of a frame's cleanup code that goes on with `jump`.
    fn copy(&mut self, frame: usize, jump: Jump<'t>) -> Option<usize> {
        let fresh = self.blocks.len();
        let (Frame::Cleanup { code, copies }, outer) = &mut self.frames[frame] else { return None };
        if let Some(&(_, copy)) = copies.iter().find(|(known, _)| *known == jump) {
            return Some(copy);
        }
        copies.push((jump, fresh));
        self.postponed.extend([Task::Within(*outer), Task::Start(fresh), Task::Lower(*code), Task::Leave(jump)]);
        Some(self.block(BlockKind::Finally))
    }
}

fn has_label(statement: Node, label: &str) -> bool {
    let mut labelled = statement.ancestors().take_while(|above| above.kind() == Kind::LabeledStatement);
    labelled.any(|above| above.child(Kind::Identifier).is_some_and(|name| name.text() == label))
}
