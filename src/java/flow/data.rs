//! Data dependence: finds the reads and writes of variables in a graph, and the values that switches yield.

use rustc_hash::FxHashMap;

use super::graph::{Block, Step};
use super::reaching::{self, Access, Effect};
use super::{Dependence, Outline};
use crate::java::{Field, FileTypes, Kind, Node, NodeId};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Variable<'t> {
    /// A local, a parameter or a field, by the name in its declaration.
    Declared(NodeId),
    /// A field that another file declares. Within one callable its name is enough, since nothing hides it.
    Inherited(&'t str),
}

struct Collector<'a, 't> {
    outline: &'a Outline<'t>,
    types: &'a FileTypes<'a>,
    callable: usize,
    /// The classes around the callable, whose names can qualify their static fields.
    classes: Vec<&'t str>,
    variables: FxHashMap<Variable<'t>, usize>,
    accesses: Vec<Access>,
    block: usize,
}

/// Adds the data dependences that begin in `blocks`, the graph of the callable with index `callable`.
pub(super) fn find<'t>(
    blocks: &[Block<'t>],
    callable: usize,
    outline: &Outline<'t>,
    types: &FileTypes,
    found: &mut Vec<Dependence>,
) {
    use Kind::{ClassDeclaration, EnumDeclaration, RecordDeclaration};
    let around = outline.callables[outline.callables[callable].member].body.ancestors();
    let classes = around.filter(|above| matches!(above.kind(), ClassDeclaration | EnumDeclaration | RecordDeclaration));
    let classes = classes.filter_map(|class| class.field(Field::Name)).map(Node::text).collect();
    let mut collector = Collector {
        outline,
        types,
        callable,
        classes,
        variables: FxHashMap::default(),
        accesses: Vec::new(),
        block: 0,
    };
    for (index, block) in blocks.iter().enumerate() {
        collector.block = index;
        for &step in &block.steps {
            match step {
                Step::Bind(name) => collector.add(Variable::Declared(name.id()), Effect::Write, name),
                Step::Run(node) => {
                    collector.run(node);
                    found.extend(yielded(node, outline));
                }
            }
        }
    }
    reaching::find(blocks, collector.accesses, found);
}

impl<'t> Collector<'_, 't> {
    fn run(&mut self, node: Node<'t>) {
        match node.kind() {
            Kind::Identifier | Kind::FieldAccess => {
                if let Some(variable) = self.variable(node)
                    && let Some(effect) = kind_of_read(node)
                {
                    self.add(variable, effect, node);
                }
            }
            Kind::AssignmentExpression | Kind::UpdateExpression => {
                let Some(mut target) = node.named_children().next().map(Node::unparenthesized) else { return };
                let mut effect = Effect::Write;
                while let Some(array) = target.field(Field::Array) {
                    (target, effect) = (array.unparenthesized(), Effect::WriteElement);
                }
                if let Some(variable) = self.variable(target) {
                    self.add(variable, effect, node);
                }
            }
            Kind::LambdaExpression | Kind::ClassBody | Kind::ClassDeclaration => self.capture(node),
            _ => {}
        }
    }

    /// Nested code reads the locals it captures as they are now. Fields it reads at some unknown time.
    fn capture(&mut self, nested: Node<'t>) {
        for name in nested.descendants().filter(|name| name.kind() == Kind::Identifier && name.is_expression()) {
            if let Some(variable @ Variable::Declared(declaration)) = self.variable(name)
                && self.outline.callable_of(name.node(declaration)) == Some(self.callable)
            {
                self.add(variable, Effect::Read, name);
            }
        }
    }

    /// The variable that `node` names. A field of another object is none: which object it is cannot be told.
    fn variable(&self, node: Node<'t>) -> Option<Variable<'t>> {
        let name = match node.kind() {
            Kind::Identifier => node,
            Kind::FieldAccess => {
                let object = node.field(Field::Object)?;
                let is_own = match object.kind() {
                    Kind::This | Kind::Super => true,
                    Kind::Identifier => self.classes.contains(&object.text()),
                    // `Outer.this.x`
                    _ => object.field(Field::Field).is_some_and(|last| last.kind() == Kind::This),
                };
                node.field(Field::Field).filter(|_| is_own)?
            }
            _ => return None,
        };
        Some(match self.types.declaration(node).map(|id| node.node(id)) {
            Some(declaration) => {
                let name = declaration.field(Field::Name).or_else(|| declaration.child(Kind::Identifier));
                Variable::Declared(name.unwrap_or(declaration).id())
            }
            None => Variable::Inherited(name.text()),
        })
    }

    fn add(&mut self, variable: Variable<'t>, effect: Effect, at: Node) {
        if let Some(statement) = self.outline.statement_of(at) {
            let next = self.variables.len();
            let variable = *self.variables.entry(variable).or_insert(next);
            self.accesses.push(Access { variable, effect, block: self.block, statement });
        }
    }
}

/// How a mention of a variable reads it. The target of a plain assignment is not read.
fn kind_of_read(mention: Node) -> Option<Effect> {
    let (mut target, mut indexed) = (mention, false);
    for above in mention.ancestors() {
        let is = |field, text| above.field(field).is_some_and(|part| part.text() == text);
        match (above.kind(), target.role()) {
            (Kind::ParenthesizedExpression, _) => {}
            (Kind::ArrayAccess, Some(Field::Array)) => indexed = true,
            (Kind::FieldAccess, _) if !indexed && is(Field::Field, "length") => return Some(Effect::ReadReference),
            (Kind::AssignmentExpression, Some(Field::Left)) if is(Field::Operator, "=") => {
                return indexed.then_some(Effect::ReadReference);
            }
            _ => break,
        }
        target = above;
    }
    Some(Effect::Read)
}

/// If `node` gives a switch expression its value, the dependence on it of the statement that holds the switch.
fn yielded(node: Node, outline: &Outline) -> Option<Dependence> {
    let mut switches = node.ancestors().filter(|above| above.kind() == Kind::SwitchExpression);
    let switch = match node.kind() {
        Kind::YieldStatement => switches.find(|switch| switch.is_expression())?,
        Kind::ExpressionStatement if node.parent()?.kind() == Kind::SwitchRule => {
            switches.next().filter(|switch| switch.is_expression())?
        }
        _ => return None,
    };
    Some(Dependence { from: outline.statement_of(node)?, to: outline.statement_of(switch)? })
}
