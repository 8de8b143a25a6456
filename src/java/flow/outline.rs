//! Divides a file into callables, and those into the statements between which dependence runs.

use crate::java::{Field, Kind, Node};

/// What sort of code a [`Callable`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CallableKind {
    Method,
    Constructor,
    Lambda,
    /// A static or instance initializer block.
    Initializer,
    /// A field's initial value, or an enum constant's arguments.
    FieldValue,
}

/// Code with a control-flow graph of its own.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Callable<'t> {
    pub kind: CallableKind,
    pub body: Node<'t>,
    /// The index of the method, constructor or initializer that holds a lambda; for any other callable, its own.
    pub member: usize,
}

/// A statement without the statements nested in it, or a part of one that runs at a time of its own: the
/// initializer or update of a `for`, a resource, a guard, a `catch`, a `finally`, or a body that is an expression.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Statement<'t> {
    pub node: Node<'t>,
    /// The index of the enclosing statement, which is lower than this one's. Blocks and labels are passed over.
    pub parent: Option<usize>,
    /// The index of its callable.
    pub callable: usize,
}

/// The callables and statements of a file, in source order.
#[derive(Debug, Default)]
pub(crate) struct Outline<'t> {
    pub callables: Vec<Callable<'t>>,
    pub statements: Vec<Statement<'t>>,
    places: Vec<Place>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Place {
    callable: Option<u32>,
    statement: Option<u32>,
}

impl<'t> Outline<'t> {
    pub(super) fn of(root: Node<'t>) -> Self {
        let mut outline = Self { places: vec![Place::default()], ..Self::default() };
        for node in root.descendants() {
            if let Some(parent) = node.parent() {
                let place = outline.place(node, parent);
                outline.places.push(place);
            }
        }
        outline
    }

    /// The index of the innermost statement that holds `node`.
    pub(crate) fn statement_of(&self, node: Node) -> Option<usize> {
        self.places[node.id().index()].statement.map(|index| index as usize)
    }

    /// The index of the innermost callable that holds `node`.
    pub(crate) fn callable_of(&self, node: Node) -> Option<usize> {
        self.places[node.id().index()].callable.map(|index| index as usize)
    }

    fn place(&mut self, node: Node<'t>, parent: Node<'t>) -> Place {
        let mut place = self.places[parent.id().index()];
        match node.kind() {
            Kind::Token => return place,
            Kind::ClassBody | Kind::EnumBody | Kind::InterfaceBody => return Place::default(),
            _ => {}
        }
        let begun = callable_kind(node, parent);
        if let Some(kind) = begun {
            let index = self.callables.len();
            let holder = place.callable.filter(|_| kind == CallableKind::Lambda);
            let member = holder.map_or(index, |holder| self.callables[holder as usize].member);
            self.callables.push(Callable { kind, body: node, member });
            place.callable = Some(index as u32);
        }
        let groups = matches!(node.kind(), Kind::Block | Kind::ConstructorBody | Kind::LabeledStatement);
        if let Some(callable) = place.callable
            && !groups
            && (begun.is_some() || node.is_statement() || runs_apart(node))
        {
            let parent = place.statement.replace(self.statements.len() as u32).map(|index| index as usize);
            self.statements.push(Statement { node, parent, callable: callable as usize });
        }
        place
    }
}

/// The sort of callable whose body `node` is.
fn callable_kind(node: Node, parent: Node) -> Option<CallableKind> {
    use Kind::*;
    let is_body = node.role() == Some(Field::Body);
    let has_value = || node.field(Field::Value).is_some();
    // A compact source file declares its fields at the top level, where the grammar takes them for locals.
    let at_top = || parent.parent().is_some_and(|above| above.kind() == Program);
    Some(match (parent.kind(), node.kind()) {
        (MethodDeclaration, _) if is_body => CallableKind::Method,
        (ConstructorDeclaration | CompactConstructorDeclaration, _) if is_body => CallableKind::Constructor,
        (LambdaExpression, _) if is_body => CallableKind::Lambda,
        (StaticInitializer | ClassBody | EnumBodyDeclarations, Block) => CallableKind::Initializer,
        (FieldDeclaration | ConstantDeclaration, VariableDeclarator) if has_value() => CallableKind::FieldValue,
        (LocalVariableDeclaration, VariableDeclarator) if at_top() && has_value() => CallableKind::FieldValue,
        (EnumConstant, ArgumentList) => CallableKind::FieldValue,
        _ => return None,
    })
}

fn runs_apart(node: Node) -> bool {
    matches!(
        node.kind(),
        Kind::Resource | Kind::Guard | Kind::CatchClause | Kind::FinallyClause | Kind::ClassDeclaration
    ) || matches!(node.role(), Some(Field::Init | Field::Update))
}
