//! Says, for each Java construct, in which order its parts run and where control goes next.

use super::builder::Task::{Add, Edge, Enter, Leave, Lower, MayThrow, Start, Test, Within};
use super::builder::{Builder, Frame, Jump};
use super::graph::Step::{Bind, Run};
use super::graph::{BlockKind, Blocks};
use crate::java::{Field, Kind, Node};

impl<'t> Builder<'t> {
    pub(super) fn lower(&mut self, node: Node<'t>) {
        use Kind::*;
        let label = || node.child(Identifier).map(Node::text);
        match node.kind() {
            Block | ConstructorBody => self.parts(node),
            IfStatement | TernaryExpression => self.choice(node),
            WhileStatement | DoStatement | ForStatement | EnhancedForStatement => self.repetition(node),
            SwitchExpression => self.switch(node),
            TryStatement | TryWithResourcesStatement => self.attempt(node),
            LabeledStatement => self.labelled(node),
            BreakStatement => self.plan([Add(Run(node)), Leave(Jump::Break(label()))]),
            ContinueStatement => self.plan([Add(Run(node)), Leave(Jump::Continue(label()))]),
            ReturnStatement => self.abrupt(node, Jump::Return),
            YieldStatement => self.abrupt(node, Jump::Yield),
            ThrowStatement => self.abrupt(node, Jump::Throw),
            // Lowered by itself, the list of resources stands for closing them.
            ResourceSpecification => self.plan([Add(Run(node)), MayThrow]),
            ExpressionStatement | LocalVariableDeclaration | SynchronizedStatement | FinallyClause => {
                self.plan([Add(Run(node))]);
                self.parts(node);
            }
            VariableDeclarator | Resource if node.field(Field::Value).is_some() => {
                self.parts(node);
                self.plan([Add(Run(node))].into_iter().chain(node.field(Field::Name).map(|name| Add(Bind(name)))));
            }
            BinaryExpression if matches!(operator(node), "&&" | "||") => {
                let end = self.block(BlockKind::Join);
                self.plan([Test(node, end, end), Start(end)]);
            }
            // Their code runs later, in graphs of its own; here they capture variables.
            LambdaExpression | ClassBody | ClassDeclaration => self.plan([Add(Run(node))]),
            RecordDeclaration | EnumDeclaration | InterfaceDeclaration | Modifiers | Annotation | MarkerAnnotation => {}
            Identifier if !node.is_expression() => {}
            _ => {
                self.parts(node);
                self.plan([Add(Run(node))]);
                if node.kind() == InstanceofExpression {
                    self.bindings(node);
                } else if self.frame.is_some() && may_throw(node) {
                    self.plan([MayThrow]);
                }
            }
        }
    }

    pub(super) fn test(&mut self, condition: Node<'t>, yes: usize, no: usize) {
        let part = |field| condition.field(field);
        match (condition.kind(), operator(condition)) {
            (Kind::ParenthesizedExpression | Kind::Guard, _) => {
                self.plan([Add(Run(condition))]);
                self.plan(condition.named_children().map(|inner| Test(inner, yes, no)));
            }
            (Kind::UnaryExpression, "!") => {
                self.plan([Add(Run(condition))]);
                self.plan(part(Field::Operand).map(|operand| Test(operand, no, yes)));
            }
            (Kind::BinaryExpression, connector @ ("&&" | "||")) => {
                let second = self.block(BlockKind::ShortCircuit);
                let (left_yes, left_no) = if connector == "&&" { (second, no) } else { (yes, second) };
                self.plan([Add(Run(condition))]);
                self.plan(part(Field::Left).map(|left| Test(left, left_yes, left_no)));
                self.plan([Start(second)]);
                self.plan(part(Field::Right).map(|right| Test(right, yes, no)));
            }
            _ => self.plan([Lower(condition), Add(Run(condition)), Edge(yes), Edge(no)]),
        }
    }

    fn parts(&mut self, node: Node<'t>) {
        self.plan(node.named_children().map(Lower));
    }

    fn part(&mut self, node: Node<'t>, field: Field) {
        self.plan(node.fields(field).filter(|part| part.kind() != Kind::Token).map(Lower));
    }

    fn abrupt(&mut self, node: Node<'t>, jump: Jump<'t>) {
        self.plan([Add(Run(node))]);
        self.parts(node);
        self.plan([Add(Run(node)), Leave(jump)]);
    }

    /// Gives values to the variables that the patterns of an `instanceof` or a `case` declare.
    fn bindings(&mut self, node: Node<'t>) {
        let is_pattern = |part: &Node| matches!(part.kind(), Kind::Pattern | Kind::RecordPattern);
        let nested = node.children().filter(is_pattern).flat_map(Node::descendants);
        let declaring = nested.filter(|part| matches!(part.kind(), Kind::TypePattern | Kind::RecordPatternComponent));
        let names = declaring.filter_map(|part| part.child(Kind::Identifier)).chain(node.field(Field::Name));
        self.plan(names.map(|name| Add(Bind(name))));
    }

    fn choice(&mut self, node: Node<'t>) {
        let [then, otherwise, end] = [BlockKind::Then, BlockKind::Else, BlockKind::Join].map(|kind| self.block(kind));
        let no = if node.field(Field::Alternative).is_some() { otherwise } else { end };
        self.plan([Add(Run(node))]);
        self.plan(node.field(Field::Condition).map(|condition| Test(condition, then, no)));
        self.plan([Start(then)]);
        self.part(node, Field::Consequence);
        self.plan([Edge(end), Start(otherwise)]);
        self.part(node, Field::Alternative);
        self.plan([Enter(end)]);
    }

    fn repetition(&mut self, node: Node<'t>) {
        use BlockKind::{AfterLoop, LoopBody, LoopCondition, LoopUpdate};
        let [head, body, next, end] = [LoopCondition, LoopBody, LoopUpdate, AfterLoop].map(|kind| self.block(kind));
        let outer = self.frame;
        let inner = self.nest(Frame::Loop { statement: node, next, end }, outer);
        self.part(node, Field::Init);
        self.part(node, Field::Value);
        self.plan([Edge(if node.kind() == Kind::DoStatement { body } else { head }), Start(head), Add(Run(node))]);
        match node.field(Field::Condition) {
            Some(condition) if condition.unparenthesized().kind() != Kind::True => {
                self.plan([Test(condition, body, end)])
            }
            None if node.kind() == Kind::EnhancedForStatement => {
                self.plan([MayThrow, Add(Run(node)), Edge(body), Edge(end)])
            }
            _ => {
                self.blocks[head].endless = true;
                self.plan([Edge(body)]);
            }
        }
        self.plan([Start(body), Within(inner)]);
        self.plan(node.field(Field::Name).map(|name| Add(Bind(name))));
        self.part(node, Field::Body);
        self.plan([Within(outer), Enter(next)]);
        self.part(node, Field::Update);
        self.plan([Edge(head), Start(end)]);
    }

    fn switch(&mut self, node: Node<'t>) {
        let (outer, end) = (self.frame, self.block(BlockKind::Join));
        let is_expression = node.is_expression();
        let inner = self.nest(Frame::Switch { is_expression, end }, outer);
        let cases = node.field(Field::Body).into_iter().flat_map(Node::named_children);
        let cases: Vec<_> = cases.map(|case| (case, self.block(BlockKind::Case))).collect();
        let is_label = |part: &Node| part.kind() == Kind::SwitchLabel;

        self.plan([Add(Run(node))]);
        self.part(node, Field::Condition);
        let mut choosing = self.block(BlockKind::Join);
        self.plan([Enter(choosing), Add(Run(node))]);
        let mut exhaustive = is_expression;
        for &(case, body) in &cases {
            for label in case.children().filter(is_label) {
                exhaustive |= label
                    .children()
                    .any(|part| matches!(part.kind(), Kind::Pattern | Kind::NullLiteral) || part.text() == "default");
                let matched = self.block(BlockKind::Case);
                self.plan([Enter(matched)]);
                self.bindings(label);
                match label.child(Kind::Guard) {
                    // A guard that fails leaves the choice to the later labels.
                    Some(guard) => {
                        let later = self.block(BlockKind::Case);
                        self.plan([Test(guard, body, later), Start(choosing), Enter(later), Add(Run(node))]);
                        choosing = later;
                    }
                    None => self.plan([Edge(body), Start(choosing)]),
                }
            }
        }
        if !exhaustive || cases.is_empty() {
            self.plan([Edge(end)]);
        }

        let unreached = self.block(BlockKind::Join);
        self.plan([Within(inner), Start(unreached)]);
        for (case, body) in cases {
            self.plan([if case.kind() == Kind::SwitchRule { Start(body) } else { Enter(body) }]);
            self.plan(case.named_children().filter(|part| !is_label(part)).map(Lower));
            self.plan((case.kind() == Kind::SwitchRule).then_some(Edge(end)));
        }
        self.plan([Within(outer), Enter(end)]);
    }

    fn attempt(&mut self, node: Node<'t>) {
        let end = self.block(BlockKind::Join);
        let catches = node.children().filter(|part| part.kind() == Kind::CatchClause);
        let handlers: Blocks = catches.clone().map(|_| self.block(BlockKind::Catch)).collect();
        let (in_catch, finally) = match node.child(Kind::FinallyClause) {
            Some(clause) => {
                let (frame, tasks) = self.cleanup(clause, self.frame);
                (frame, Some(tasks))
            }
            None => (self.frame, None),
        };
        let in_try = self.nest(Frame::Catches(handlers.clone()), in_catch);

        self.plan([Add(Run(node)), Within(in_try)]);
        if let Some(resources) = node.field(Field::Resources) {
            let (in_body, closing) = self.cleanup(resources, in_try);
            self.parts(resources);
            self.plan([Within(in_body)]);
            self.part(node, Field::Body);
            self.plan(closing);
        } else if let Some(body) = node.field(Field::Body) {
            // A `catch` is there for something, even if it is nothing that we take to throw.
            let hidden = !handlers.is_empty()
                && !body.descendants().any(|part| may_throw(part) || part.kind() == Kind::ThrowStatement);
            self.plan(hidden.then_some(MayThrow).into_iter().chain([Lower(body)]));
        }
        self.plan([Within(in_catch)]);
        for (clause, handler) in catches.zip(handlers) {
            let name = clause.child(Kind::CatchFormalParameter).and_then(|parameter| parameter.field(Field::Name));
            self.plan([Edge(end), Start(handler), Add(Run(clause))]);
            self.plan(name.map(|name| Add(Bind(name))));
            self.part(clause, Field::Body);
        }
        self.plan([Enter(end)]);
        self.plan(finally.into_iter().flatten());
    }

    fn labelled(&mut self, node: Node<'t>) {
        let (outer, end) = (self.frame, self.block(BlockKind::Join));
        let name = node.child(Kind::Identifier).map_or("", Node::text);
        let inner = self.nest(Frame::Label { name, end }, outer);
        self.plan([Within(inner)]);
        self.parts(node);
        self.plan([Within(outer), Enter(end)]);
    }
}

fn operator(node: Node<'_>) -> &str {
    node.field(Field::Operator).map_or("", Node::text)
}

fn may_throw(node: Node) -> bool {
    use Kind::*;
    match node.kind() {
        MethodInvocation | ObjectCreationExpression | ExplicitConstructorInvocation => true,
        ArrayAccess | ArrayCreationExpression | CastExpression | AssertStatement | EnhancedForStatement => true,
        FieldAccess => node.field(Field::Object).is_some_and(|object| !matches!(object.kind(), This | Super)),
        BinaryExpression | AssignmentExpression => matches!(operator(node), "/" | "%" | "/=" | "%="),
        _ => false,
    }
}
