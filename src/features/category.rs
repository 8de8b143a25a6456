//! The closed sets of values that categorical features take.

use crate::java::flow::{BlockKind, CallableKind};
use crate::java::{Field, Kind, Node, TypeClass};
use crate::mutate::TypeMutant;

/// A closed set with one column for each value.
pub(super) trait Category: Copy {
    /// For each value in order, its name in columns and its description.
    fn labels() -> Vec<(&'static str, &'static str)>;

    /// This value's place among the labels.
    fn position(self) -> usize;
}

/// Labels an enum's variants, and with `enum` declares it too.
macro_rules! category {
    ($(#[$doc:meta])* enum $type:ident { $($variant:ident $name:literal $words:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(super) enum $type {
            $($variant,)*
        }

        category!($type { $($variant $name $words,)* });
    };
    ($type:ident { $($variant:ident $name:literal $words:literal,)* }) => {
        impl Category for $type {
            fn labels() -> Vec<(&'static str, &'static str)> {
                vec![$(($name, $words),)*]
            }

            fn position(self) -> usize {
                enum Order {
                    $($variant,)*
                }
                match self {
                    $(Self::$variant => Order::$variant as usize,)*
                }
            }
        }
    };
}

impl Category for TypeMutant {
    fn labels() -> Vec<(&'static str, &'static str)> {
        Self::ALL.iter().map(|kind| (kind.name(), kind.description())).collect()
    }

    fn position(self) -> usize {
        self as usize
    }
}

impl Category for TypeClass {
    fn labels() -> Vec<(&'static str, &'static str)> {
        Self::ALL.iter().map(|class| (class.name(), class.name())).collect()
    }

    fn position(self) -> usize {
        self as usize
    }
}

category! {
    BlockKind {
        Entry "entry" "the method's first",
        Then "then" "taken when a condition holds",
        Else "else" "taken when a condition fails",
        Join "join" "after a branch",
        LoopCondition "loop_condition" "a loop's condition",
        LoopBody "loop_body" "a loop's body",
        LoopUpdate "loop_update" "a loop's update",
        AfterLoop "after_loop" "after a loop",
        Case "case" "a case of a switch",
        Try "try" "after something that may throw",
        Catch "catch" "a catch clause",
        Finally "finally" "a finally clause",
        ShortCircuit "short_circuit" "the right side of && or ||",
    }
}

category! {
    CallableKind {
        Method "method" "a method",
        Constructor "constructor" "a constructor",
        Lambda "lambda" "a lambda",
        Initializer "initializer" "an initializer block",
        FieldValue "field" "a field's initial value",
    }
}

category! {
    enum Visibility {
        Public "public" "public",
        Protected "protected" "protected",
        Package "package" "package",
        Private "private" "private",
    }
}

category! {
    /// A coarse group of mutant types, which keeps the sums over neighbours narrow.
    enum Family {
        Boundary "boundary" "boundary",
        Negation "negation" "negation",
        Condition "condition" "condition",
        Arithmetic "arithmetic" "arithmetic",
        Unary "unary" "unary",
        Constant "constant" "constant",
        Return "return" "return-value",
        Call "call" "call",
        Deletion "deletion" "deletion",
    }
}

impl Family {
    pub(super) const COUNT: usize = Self::Deletion as usize + 1;

    pub(super) fn of(kind: TypeMutant) -> Self {
        use TypeMutant::*;
        match kind {
            LtToLe | LeToLt | GtToGe | GeToGt => Self::Boundary,
            LtToGe | LeToGt | GtToLe | GeToLt | EqToNe | NeToEq | DropNot | InsertNot => Self::Negation,
            AndToOr | OrToAnd | ConditionTrue | ConditionFalse | KeepLeftCondition | KeepRightCondition | SwapCases
            | SwapDefault | ChangeCondition => Self::Condition,
            AddToSub | SubToAdd | MulToDiv | DivToMul | RemToMul | BitwiseSwap | ShiftSwap | SwapOperands
            | KeepLeft | KeepRight | KeepPart | ChangeExpression => Self::Arithmetic,
            IncToDec | DecToInc | DropIncrement | DropMinus | DropComplement | InsertMinus | PlusOne | InsertAbs
            | WrapValue => Self::Unary,
            FlipBoolean | ZeroToOne | OneToZero | ConstantUp | ConstantDown | ConstantOther | ChangeChar
            | ChangeString | ReplaceValue => Self::Constant,
            ReturnTrue | ReturnFalse | ReturnZero | ReturnNull | ReturnEmpty | ReturnOther => Self::Return,
            NewToNull | CallToDefault | CallToArgument | CallToReceiver | SwapArguments | ChangeCall | ChangeType
            | Reword => Self::Call,
            DeleteCall
            | DeleteAssignment
            | DeleteFieldAssignment
            | DeleteJump
            | DeleteCase
            | DeleteStatements
            | ChangeStatements
            | ChangeModifier => Self::Deletion,
        }
    }
}

category! {
    enum StatementKind {
        Declaration "declaration" "a declaration",
        Assignment "assignment" "an assignment",
        Call "call" "a call",
        Return "return" "a return",
        Throw "throw" "a throw",
        Jump "jump" "a break or continue",
        If "if" "an if",
        Loop "loop" "a loop",
        Switch "switch" "a switch",
        Try "try" "a try",
        Handler "handler" "a catch or finally",
        Other "other" "of a rarer kind",
    }
}

impl StatementKind {
    pub(super) fn of(statement: Node) -> Self {
        use Kind::*;
        let inner = statement.named_children().next().filter(|_| statement.kind() == ExpressionStatement);
        match inner.unwrap_or(statement).kind() {
            LocalVariableDeclaration | VariableDeclarator | Resource => Self::Declaration,
            AssignmentExpression | UpdateExpression => Self::Assignment,
            MethodInvocation | ObjectCreationExpression | ExplicitConstructorInvocation | ArgumentList => Self::Call,
            ReturnStatement | YieldStatement => Self::Return,
            ThrowStatement => Self::Throw,
            BreakStatement | ContinueStatement => Self::Jump,
            IfStatement | Guard => Self::If,
            WhileStatement | DoStatement | ForStatement | EnhancedForStatement => Self::Loop,
            SwitchExpression => Self::Switch,
            TryStatement | TryWithResourcesStatement => Self::Try,
            CatchClause | FinallyClause => Self::Handler,
            // The value of a lambda or of a switch rule.
            _ if inner.unwrap_or(statement).is_expression() => Self::Return,
            _ => Self::Other,
        }
    }
}

category! {
    enum ExpressionKind {
        Variable "variable" "a variable",
        Literal "literal" "a literal",
        Null "null" "null",
        Element "element" "an array element",
        Call "call" "a call",
        Creation "creation" "a new object or array",
        Arithmetic "arithmetic" "arithmetic",
        Bitwise "bitwise" "a bitwise operation",
        Ordering "ordering" "a comparison of order",
        Equality "equality" "a test of equality or type",
        Logical "logical" "a logical operation",
        Conditional "conditional" "a conditional expression",
        Assignment "assignment" "an assignment or increment",
        Other "other" "an expression of a rarer kind",
        Statement "statement" "a statement",
    }
}

impl ExpressionKind {
    pub(super) fn of(node: Node) -> Self {
        use Kind::*;
        match node.kind() {
            Identifier | FieldAccess | This => Self::Variable,
            NullLiteral => Self::Null,
            kind if kind.is_literal() => Self::Literal,
            ArrayAccess => Self::Element,
            MethodInvocation | ExplicitConstructorInvocation | ArgumentList => Self::Call,
            ObjectCreationExpression | ArrayCreationExpression | ArrayInitializer => Self::Creation,
            BinaryExpression | UnaryExpression => match node.field(Field::Operator).map_or("", Node::text) {
                "+" | "-" | "*" | "/" | "%" => Self::Arithmetic,
                "<" | "<=" | ">" | ">=" => Self::Ordering,
                "==" | "!=" => Self::Equality,
                "&&" | "||" | "!" => Self::Logical,
                _ => Self::Bitwise,
            },
            InstanceofExpression => Self::Equality,
            TernaryExpression => Self::Conditional,
            AssignmentExpression | UpdateExpression => Self::Assignment,
            _ if node.is_expression() => Self::Other,
            _ => Self::Statement,
        }
    }
}
