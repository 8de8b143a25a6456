//! What the code around an expression asks of its type.

use crate::java::written::has_modifier;
use crate::java::{Callee, Field, FileTypes, Kind, Node, Primitive, Type};
use crate::mutate::hazards::Hazards;
use crate::mutate::shape::{Binary, arguments, is_switch_value, last_name, name, operator, with_parentheses};

/// A changed type is followed through only so many enclosing expressions.
const MOST_STEPS: u32 = 24;

/// What is known of the places of one file.
pub(super) struct Places<'a> {
    pub types: &'a FileTypes<'a>,
    pub hazards: &'a Hazards,
}

impl Places<'_> {
    /// The type of an expression. A condition is a boolean, whatever else is unknown about it.
    pub(super) fn known(&self, node: Node) -> Option<Type> {
        let outer = with_parentheses(node);
        match self.types.type_of(node) {
            Type::Unknown => {
                let user = outer.parent()?;
                let is_tested = outer.role() == Some(Field::Condition) && user.kind() != Kind::SwitchExpression;
                (is_tested || matches!(operator(user), "!" | "&&" | "||")).then_some(Type::BOOLEAN)
            }
            ty => Some(ty.clone()),
        }
    }

    /// Whether the file still compiles if the expression `node` has the type `new`.
    pub(crate) fn accepts(&self, node: Node, new: &Type) -> bool {
        self.follow(node, new, MOST_STEPS).unwrap_or(false)
    }

    fn follow(&self, node: Node, new: &Type, steps: u32) -> Option<bool> {
        use Kind::*;
        let (types, parent, steps) = (self.types, node.parent()?, steps.checked_sub(1)?);
        let is_dropped = parent.kind() == ExpressionStatement && !is_switch_value(parent)
            || parent.kind() == ForStatement && node.role() != Some(Field::Condition);
        if is_dropped || self.known(node).as_ref() == Some(new) {
            return Some(true);
        }
        let ty = |part: Node| if part == node { Some(new.clone()) } else { self.known(part) };
        let goes_into = |holder: Node| Some(types.is_assignable(new, types.type_of(holder)));
        let result = match (parent.kind(), node.role()) {
            (ParenthesizedExpression, _) => new.clone(),
            (SwitchExpression, _) => return None,
            (_, Some(Field::Condition)) => return Some(new.unboxed() == Some(Primitive::Boolean)),
            (VariableDeclarator | TernaryExpression, _) => return goes_into(parent),
            (ReturnStatement, _) => return goes_into(node.node(self.hazards.at(node).callable?)),
            (ThrowStatement, _) => return Some(types.is_unchecked(new)),
            (CastExpression, _) => return Some(types.is_castable(new, types.type_of(parent))),
            (DimensionsExpr, _) | (ArrayAccess, Some(Field::Index)) => {
                return Some(types.is_assignable(new, &Type::INT));
            }
            (EnhancedForStatement, _) => {
                return Some(types.is_assignable(&types.element(new), types.type_of(parent.field(Field::Name)?)));
            }
            (UpdateExpression, _) => new.numeric().map(|_| new.clone())?,
            (UnaryExpression, _) => types.unary(operator(parent), new)?,
            (BinaryExpression | AssignmentExpression, _) => {
                let binary = Binary::of(parent)?;
                let (left, right) = (ty(binary.left)?, ty(binary.right)?);
                match parent.kind() {
                    BinaryExpression => types.binary(&left, binary.operator(), &right)?,
                    _ => self.stores(&left, binary.operator(), &right).then_some(left)?,
                }
            }
            (FieldAccess, Some(Field::Object)) => types.field(new, last_name(parent))?.0,
            (MethodInvocation, Some(Field::Object)) => self.call_with(parent, ty)?,
            (ArgumentList, _) => {
                let call = parent.parent()?;
                return self.follow(call, &self.call_with(call, ty)?, steps);
            }
            _ => return None,
        };
        self.follow(parent, &result, steps)
    }

    /// The result of an existing call or creation, if its parts had the types that `ty` gives.
    fn call_with<'t>(&self, call: Node<'t>, ty: impl Fn(Node<'t>) -> Option<Type>) -> Option<Type> {
        let given: Vec<Type> = arguments(call).map(&ty).collect::<Option<_>>()?;
        let receiver = call.field(Field::Object).map(|object| ty(object).or(self.types.qualifier(object).cloned()));
        let callee = match (call.kind(), &receiver) {
            (Kind::MethodInvocation, Some(receiver)) => Callee::Method(receiver.as_ref()?, name(call)),
            (Kind::MethodInvocation, None) => Callee::Own(call, name(call)),
            (Kind::ObjectCreationExpression, _) => Callee::Constructor(self.types.type_of(call)),
            _ => return None,
        };
        self.call(callee, &given, &[call])
    }

    /// The result of a call that takes the place of `old`. It may throw only what that code could.
    pub(super) fn call(&self, callee: Callee, arguments: &[Type], old: &[Node]) -> Option<Type> {
        let (result, thrown) = self.types.call(callee, arguments)?;
        let is_handled = |ty: &Type| {
            let mut before = old.iter().flat_map(|node| node.descendants()).filter_map(|node| self.types.throws(node));
            self.types.is_unchecked(ty) || before.any(|thrown| thrown.contains(ty))
        };
        thrown.iter().all(is_handled).then_some(result)
    }

    /// Whether `target operator value` is a valid assignment.
    pub(super) fn stores(&self, target: &Type, operator: &str, value: &Type) -> bool {
        match operator.strip_suffix('=').filter(|compound| !compound.is_empty()) {
            None => self.types.is_assignable(value, target),
            Some(compound) => {
                self.types.binary(target, compound, value).is_some_and(|result| self.types.is_castable(&result, target))
            }
        }
    }

    /// Whether the code is certain to throw no checked exception.
    pub(crate) fn throws_nothing_checked(&self, code: Node) -> bool {
        code.descendants().all(|node| match node.kind() {
            Kind::MethodInvocation | Kind::ObjectCreationExpression => {
                self.types.throws(node).is_some_and(|thrown| thrown.iter().all(|ty| self.types.is_unchecked(ty)))
            }
            Kind::ThrowStatement => node.named_children().all(|it| self.types.is_unchecked(self.types.type_of(it))),
            kind => kind != Kind::Resource,
        })
    }
}

/// Whether an expression is assigned or incremented.
pub(super) fn is_written_to(node: Node) -> bool {
    let outer = with_parentheses(node);
    outer.parent().is_some_and(|user| match user.kind() {
        Kind::AssignmentExpression => outer.role() == Some(Field::Left),
        kind => kind == Kind::UpdateExpression,
    })
}

/// Whether `this` means nothing at `node`.
pub(super) fn is_static_context(node: Node) -> bool {
    use Kind::*;
    let decides = |above: Node| match above.kind() {
        MethodDeclaration | FieldDeclaration => Some(has_modifier(above, "static")),
        StaticInitializer | ExplicitConstructorInvocation | ConstantDeclaration | EnumConstant => Some(true),
        ClassBody => Some(false),
        _ => None,
    };
    node.ancestors().find_map(decides).unwrap_or(true)
}
