//! The closed lists of operators, filters and mutant types, with their names.

use std::fmt::{self, Display};

/// Declares an enum from rows of variant, name and description.
macro_rules! catalog {
    ($(#[$doc:meta])* $type:ident { $($variant:ident $name:literal $description:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum $type {
            $(#[doc = $description] $variant,)*
        }

        impl $type {
            /// Every value, in the order of `value as usize`.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// Its name in flags and reports.
            pub fn name(self) -> &'static str {
                [$($name),*][self as usize]
            }

            /// What it stands for, in a few words.
            pub(crate) fn description(self) -> &'static str {
                [$($description),*][self as usize]
            }

            /// The value with this name.
            pub fn named(name: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|value| value.name() == name)
            }
        }

        impl Display for $type {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(self.name())
            }
        }

        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_str(self.name())
            }
        }
    };
}

catalog! {
    /// A rule that makes mutants. When two give the same program, the earlier one keeps it.
    Operator {
        ConditionalsBoundary "conditionals-boundary" "Move the boundary of a comparison",
        Increments "increments" "Swap ++ and --",
        InvertNegs "invert-negs" "Remove a minus sign",
        Math "math" "Replace an arithmetic, bitwise or shift operator",
        NegateConditionals "negate-conditionals" "Negate a comparison or a condition",
        VoidMethodCalls "void-method-calls" "Remove a call that returns nothing",
        EmptyReturns "empty-returns" "Return an empty string, collection or Optional, or a boxed zero",
        FalseReturns "false-returns" "Return false",
        TrueReturns "true-returns" "Return true",
        NullReturns "null-returns" "Return null",
        PrimitiveReturns "primitive-returns" "Return zero",
        RemoveConditionals "remove-conditionals" "Make a condition always true or always false",
        ConstructorCalls "constructor-calls" "Replace a new object with null",
        InlineConstant "inline-constant" "Change a number, character or boolean literal",
        NonVoidMethodCalls "non-void-method-calls" "Replace a call with zero, false or null",
        ReturnValues "return-values" "Return a different number or the opposite boolean",
        RemoveIncrements "remove-increments" "Remove ++ or --",
        MemberVariable "member-variable" "Leave a field unassigned",
        Switch "switch" "Swap the first case with the default",
        ArgumentPropagation "argument-propagation" "Replace a call with its argument or receiver",
        RemoveSwitch "remove-switch" "Remove one case of a switch",
        StatementDeletion "statement-deletion" "Remove an assignment or a jump",
        OperandSwap "operand-swap" "Swap the operands of an operator",
        LeftOperand "left-operand" "Keep only the left operand",
        RightOperand "right-operand" "Keep only the right operand",
        LogicalConnector "logical-connector" "Swap && and ||",
        AbsoluteValue "absolute-value" "Take the absolute value of a number",
        UnaryInsertion "unary-insertion" "Negate or increment the value of a variable",
        UnaryRemoval "unary-removal" "Remove ! or ~",
        ConstantReplacement "constant-replacement" "Change a string, a named constant, or an integer the other way",
        ArgumentShuffle "argument-shuffle" "Swap two arguments of the same type",
        CaseShuffle "case-shuffle" "Swap the labels of two neighbouring cases",
        ChainStep "chain-step" "Drop one step of a call chain",
        EnumConstant "enum-constant" "Take another constant of the same enum",
        OtherVariable "other-variable" "Take another variable or field of the same type",
        SiblingMethod "sibling-method" "Call the opposite method, or the overload without the last argument",
        Learned "learned" "Undo a real bug fix, by one of the patterns that `operators list --learned` shows",
    }
}

impl Operator {
    /// All but [`Self::Learned`], which stands for many patterns.
    pub(crate) const BUILT_IN: &[Self] = Self::ALL.split_at(Self::Learned as usize).0;

    /// The names of the sets that hold it.
    pub fn sets(self) -> &'static [&'static str] {
        match self {
            Self::Learned => &["learned"],
            _ if self <= Self::PrimitiveReturns => &["pit", "classic"],
            Self::OtherVariable | Self::SiblingMethod => &["mix-ups"],
            _ => &["classic"],
        }
    }
}

catalog! {
    /// A reason to drop a mutant. A mutant counts under the first enabled filter that applies.
    Filter {
        Generated "generated" "Code marked as generated",
        ConstantField "constant-field" "Compile-time constant fields, which javac copies into other classes",
        Logging "logging" "Logging calls, and the code that only feeds or guards them",
        Metrics "metrics" "Calls that record a metric, and the code that only feeds them",
        Capacity "capacity" "Capacity hints for collections and buffers",
        ExceptionMessage "exception-message" "The text of exception messages",
        Assertion "assertion" "Assert statements",
        Equivalent "equivalent" "Mutants that plainly behave like the original",
        SameAsDefault "same-as-default" "Mutants that trade a switch case for a default, or another case, that does the same",
        Duplicate "duplicate" "Mutants that give the same program as another",
    }
}

impl Filter {
    /// Whether it belongs to the group `arid`: code that nobody would write a test for.
    pub(crate) fn is_arid(self) -> bool {
        matches!(self, Self::Logging | Self::Metrics | Self::Capacity | Self::ExceptionMessage | Self::Assertion)
    }
}

catalog! {
    /// The code pattern that a mutant matched, and its replacement. Models use these names: only append.
    TypeMutant {
        LtToLe "lt_to_le" "a < b → a <= b",
        LeToLt "le_to_lt" "a <= b → a < b",
        GtToGe "gt_to_ge" "a > b → a >= b",
        GeToGt "ge_to_gt" "a >= b → a > b",
        LtToGe "lt_to_ge" "a < b → a >= b",
        LeToGt "le_to_gt" "a <= b → a > b",
        GtToLe "gt_to_le" "a > b → a <= b",
        GeToLt "ge_to_lt" "a >= b → a < b",
        EqToNe "eq_to_ne" "a == b → a != b",
        NeToEq "ne_to_eq" "a != b → a == b",
        AddToSub "add_to_sub" "a + b → a - b",
        SubToAdd "sub_to_add" "a - b → a + b",
        MulToDiv "mul_to_div" "a * b → a / b",
        DivToMul "div_to_mul" "a / b → a * b",
        RemToMul "rem_to_mul" "a % b → a * b",
        BitwiseSwap "bitwise_swap" "a & b → a | b, or the like",
        ShiftSwap "shift_swap" "a << b → a >> b, or the like",
        AndToOr "and_to_or" "a && b → a || b",
        OrToAnd "or_to_and" "a || b → a && b",
        IncToDec "inc_to_dec" "a++ → a--",
        DecToInc "dec_to_inc" "a-- → a++",
        DropIncrement "drop_increment" "a++ → a",
        DropMinus "drop_minus" "-a → a",
        DropNot "drop_not" "!a → a",
        DropComplement "drop_complement" "~a → a",
        InsertNot "insert_not" "a → !a",
        InsertMinus "insert_minus" "a → -a",
        PlusOne "plus_one" "a → a + 1",
        InsertAbs "insert_abs" "a → Math.abs(a)",
        ConditionTrue "condition_true" "if (a) → if (true)",
        ConditionFalse "condition_false" "if (a) → if (false)",
        SwapOperands "swap_operands" "a - b → b - a",
        KeepLeft "keep_left" "a + b → a",
        KeepRight "keep_right" "a + b → b",
        KeepLeftCondition "keep_left_condition" "a && b → a",
        KeepRightCondition "keep_right_condition" "a && b → b",
        ReturnTrue "return_true" "return a → return true",
        ReturnFalse "return_false" "return a → return false",
        ReturnZero "return_zero" "return a → return 0",
        ReturnNull "return_null" "return a → return null",
        ReturnEmpty "return_empty" "return a → return an empty value",
        ReturnOther "return_other" "return a → return another number",
        FlipBoolean "flip_boolean" "true → false, or the reverse",
        ZeroToOne "zero_to_one" "0 → 1",
        OneToZero "one_to_zero" "1 → 0",
        ConstantUp "constant_up" "n → n + 1",
        ConstantDown "constant_down" "n → n - 1",
        ConstantOther "constant_other" "a constant → another constant",
        ChangeChar "change_char" "'a' → 'b'",
        ChangeString "change_string" "\"a\" → \"\", or the reverse",
        NewToNull "new_to_null" "new A() → null",
        CallToDefault "call_to_default" "f(a) → 0, false or null",
        CallToArgument "call_to_argument" "f(a) → a",
        CallToReceiver "call_to_receiver" "a.f() → a",
        SwapArguments "swap_arguments" "f(a, b) → f(b, a)",
        DeleteCall "delete_call" "f(a); → nothing",
        DeleteAssignment "delete_assignment" "a = b; → nothing",
        DeleteFieldAssignment "delete_field_assignment" "this.a = b; → nothing",
        DeleteJump "delete_jump" "break, continue, return or throw → nothing",
        DeleteCase "delete_case" "case A: … → nothing",
        SwapCases "swap_cases" "case A: … case B: → case B: … case A:",
        SwapDefault "swap_default" "case A: … default: → default: … case A:",
        WrapValue "wrap_value" "a → an expression around a",
        KeepPart "keep_part" "an expression → a part of it",
        ReplaceValue "replace_value" "an expression → a fixed value",
        ChangeCondition "change_condition" "a condition → another one on its operands",
        ChangeCall "change_call" "f(a) → g(a), or other arguments",
        ChangeExpression "change_expression" "an expression → another one on its parts",
        DeleteStatements "delete_statements" "statements → nothing",
        ChangeStatements "change_statements" "statements → other statements",
        ChangeType "change_type" "a type → another type",
        ChangeModifier "change_modifier" "a modifier added or removed",
        Reword "reword" "code → the same in other words",
    }
}
