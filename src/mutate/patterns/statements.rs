//! Whether new statements compile in the place of old ones: their types, their variables and what can be reached.

use super::Term;
use super::typing::{Typer, require};
use crate::java::{Field, Kind, Node, Type};
use crate::mutate::shape::{first_child, has_parent, is_loop, is_switch_value};

impl Typer<'_, '_> {
    pub(crate) fn statements_fit(&self) -> Option<()> {
        let (old, new, kept) = (&self.instance.old, self.instance.new.parts(), self.instance.kept());
        let declares = |node: &Node| matches!(node.kind(), Kind::LocalVariableDeclaration | Kind::ClassDeclaration);
        require(!old.iter().chain(&kept).any(declares))?;
        require(old.iter().all(|statement| {
            self.places.hazards.at(*statement).can_drop()
                && !is_switch_value(*statement)
                && !has_parent(*statement, Kind::LabeledStatement)
        }))?;
        let is_kept = |node: Node| kept.iter().any(|part| part.contains(node));
        let is_lost = |node: Node| old.iter().any(|part| part.contains(node)) && !is_kept(node);
        for node in old.iter().flat_map(|statement| statement.descendants()) {
            let left = self.places.hazards.at(node).breakable.map(|id| node.node(id));
            let fits = match (node.kind(), is_kept(node)) {
                (Kind::ExplicitConstructorInvocation, _) | (Kind::YieldStatement, false) => false,
                (Kind::BreakStatement | Kind::ContinueStatement, true) => !left.is_some_and(is_lost),
                (Kind::BreakStatement, false) => left.is_some_and(|left| is_lost(left) || !self.is_endless(left)),
                (Kind::CatchClause, false) => kept.iter().all(|part| self.places.throws_nothing_checked(*part)),
                (Kind::Identifier, true) => {
                    !self.places.types.declaration(node).is_some_and(|id| is_lost(node.node(id)))
                }
                _ => true,
            };
            require(fits)?;
        }
        let last = *old.last()?;
        match (self.completes(last), self.list(new)?) {
            (true, false) => require(self.may_end(last, false)),
            (false, true) => require(self.may_end(last, true)),
            _ => Some(()),
        }
    }

    /// Checks new statements, and says whether they can complete normally.
    fn list(&self, statements: &[Term]) -> Option<bool> {
        statements.iter().try_fold(true, |is_reached, statement| self.statement(statement).filter(|_| is_reached))
    }

    fn statement(&self, term: &Term) -> Option<bool> {
        use Kind::*;
        if let Some(original) = self.instance.statement(term) {
            return Some(self.completes(original));
        }
        let (site, types) = (self.site(), self.places.types);
        let place = self.places.hazards.at(site);
        let jump = |fits: bool| fits.then_some(false);
        match (term.kind()?, term.parts()) {
            (Block, statements) => self.list(statements),
            (ExpressionStatement, [expression, _]) => {
                require(self.can_stand_alone(expression))?;
                (self.instance.node(expression).is_some() || self.value(expression).is_some()).then_some(true)
            }
            (IfStatement, [_, condition, body]) => self.condition(condition).and(self.statement(body)).map(|_| true),
            (IfStatement, [_, condition, yes, _, no]) => {
                self.condition(condition).and(Some(self.statement(yes)? | self.statement(no)?))
            }
            (WhileStatement, [_, condition, body]) => {
                require(!self.is_constant(condition))?;
                self.condition(condition).and(self.statement(body)).map(|_| true)
            }
            (SynchronizedStatement, [_, lock, body]) => {
                require(self.value(lock)?.is_reference()).and(self.statement(body))
            }
            (ReturnStatement, [_, _]) => jump(self.returns_nothing(site)),
            (ReturnStatement, [_, value, _]) => {
                jump(types.is_assignable(&self.value(value)?, types.type_of(site.node(place.callable?))))
            }
            (ThrowStatement, [_, value, _]) => jump(types.is_unchecked(&self.value(value)?)),
            (BreakStatement | ContinueStatement, [_, _]) => {
                let left = site.node(place.breakable?);
                let is_inside = place.callable.is_none_or(|callable| callable < left.id());
                jump(
                    is_inside
                        && (is_loop(left) && !self.is_endless(left) || term.is(BreakStatement) && left.is_statement()),
                )
            }
            _ => None,
        }
    }

    fn returns_nothing(&self, at: Node) -> bool {
        self.places.hazards.at(at).callable.map(|id| at.node(id)).is_some_and(|callable| {
            callable.kind() == Kind::ConstructorDeclaration || *self.places.types.type_of(callable) == Type::Void
        })
    }

    fn is_endless(&self, statement: Node) -> bool {
        is_loop(statement)
            && statement.kind() != Kind::EnhancedForStatement
            && statement.field(Field::Condition).is_none_or(|condition| self.places.types.is_constant(condition))
    }

    /// Whether an existing statement can complete normally. A `break` anywhere inside is taken to leave it.
    fn completes(&self, statement: Node) -> bool {
        use Kind::*;
        let part = |field| statement.field(field).is_none_or(|part| self.completes(part));
        let breaks = || statement.descendants().any(|node| node.kind() == BreakStatement);
        let last = || statement.named_children().last().is_none_or(|last| self.completes(last));
        match statement.kind() {
            ReturnStatement | ThrowStatement | BreakStatement | ContinueStatement | YieldStatement => false,
            Block | ConstructorBody | SwitchBlock | SwitchBlockStatementGroup | SwitchRule => last(),
            IfStatement => part(Field::Consequence) || part(Field::Alternative),
            SynchronizedStatement | CatchClause => part(Field::Body),
            TryStatement | TryWithResourcesStatement => {
                part(Field::Body) || statement.children().any(|it| it.kind() == CatchClause && self.completes(it))
            }
            SwitchExpression => breaks() || part(Field::Body) || statement.tokens().all(|it| it.text() != "default"),
            _ => !self.is_endless(statement) || breaks(),
        }
    }

    /// Whether the code after `last` stays valid if `last` starts or ceases to complete normally.
    fn may_end(&self, last: Node, completes: bool) -> bool {
        let Some(list) = last.parent() else { return false };
        let is_listed = matches!(list.kind(), Kind::Block | Kind::ConstructorBody);
        let body = if is_listed { list } else { last };
        let Some(holder) = body.parent() else { return false };
        if last.next_sibling().is_some_and(Node::is_statement) {
            return false;
        }
        match holder.kind() {
            Kind::MethodDeclaration | Kind::ConstructorDeclaration => !completes || self.returns_nothing(last),
            Kind::IfStatement => {
                holder.field(Field::Alternative).is_none() && self.places.hazards.at(holder).can_drop()
            }
            Kind::SwitchBlockStatementGroup => {
                let switch = holder.ancestors().nth(1).filter(|switch| switch.is_statement());
                last.kind() == Kind::BreakStatement
                    && first_child(last).is_none()
                    && completes
                    && switch.is_some_and(|switch| self.places.hazards.at(switch).can_drop())
            }
            kind => matches!(kind, Kind::WhileStatement | Kind::ForStatement | Kind::EnhancedForStatement),
        }
    }
}
