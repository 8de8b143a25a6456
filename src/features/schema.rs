//! The names of the features and their columns, and how to say a value in words.
//!
//! Models refer to columns by name. A name, once released, keeps its meaning and is never removed.

use std::sync::LazyLock;

use super::category::{Category, ExpressionKind, Family, StatementKind, Visibility};
use crate::java::TypeClass;
use crate::java::flow::{BlockKind, CallableKind};
use crate::mutate::TypeMutant;

/// The name and the words of each value of a category.
type Labels = Vec<(&'static str, &'static str)>;

/// How a feature is laid out in columns.
enum Shape {
    /// One column with a count or a share.
    Number,
    /// One column with 0 or 1.
    Flag,
    /// A column for each value of a category, with 1 for those that apply.
    OneHot(Labels),
    /// A column for each family of mutants, with their count.
    PerFamily,
}

fn one_hot<C: Category>() -> Shape {
    Shape::OneHot(C::labels())
}

macro_rules! features {
    ($($name:ident: $shape:expr, $words:literal;)*) => {
        #[derive(Clone, Copy)]
        pub(super) enum Feature {
            $($name,)*
        }

        fn definitions() -> Vec<(&'static str, Shape, &'static str)> {
            use Shape::{Flag, Number, PerFamily};
            vec![$((stringify!($name), $shape, $words),)*]
        }
    };
}

features! {
    // Table 1 of Chekam et al., "Predicting the Fault Revelation Utility of Mutants".
    Complexity: Number, "mutants on the statement and those nested in it";
    CfgDepth: Number, "basic blocks between the method's start and this one";
    CfgPredNum: Number, "ways into the basic block";
    CfgSuccNum: Number, "ways on from the basic block";
    AstNumParents: Number, "statements around this one";
    NumOutDataDeps: Number, "mutants on statements that use what this one computes";
    NumInDataDeps: Number, "mutants on statements that compute what this one uses";
    NumOutCtrlDeps: Number, "mutants on statements that this one controls";
    NumInCtrlDeps: Number, "mutants on statements that control this one";
    NumTieDeps: Number, "mutants on the same statement";
    AstParentsNumOutDataDeps: Number, "mutants on statements that use what the enclosing one computes";
    AstParentsNumInDataDeps: Number, "mutants on statements that compute what the enclosing one uses";
    AstParentsNumOutCtrlDeps: Number, "mutants on statements that the enclosing one controls";
    AstParentsNumInCtrlDeps: Number, "mutants on statements that control the enclosing one";
    AstParentsNumTieDeps: Number, "mutants on the enclosing statement";
    TypeAstParent: one_hot::<StatementKind>(), "enclosing statement";
    TypeMutant: one_hot::<TypeMutant>(), "change";
    TypeStmntBB: one_hot::<BlockKind>(), "basic block";
    AstParentMutantType: PerFamily, "mutants on the enclosing statement";
    OutDataDepMutantType: PerFamily, "mutants on statements that use what this one computes";
    InDataDepMutantType: PerFamily, "mutants on statements that compute what this one uses";
    OutCtrlDepMutantType: PerFamily, "mutants on statements that this one controls";
    InCtrlDepMutantType: PerFamily, "mutants on statements that control this one";
    AstChildHasIdentifier: Flag, "the statement names a variable";
    AstChildHasLiteral: Flag, "the statement has a literal";
    AstChildHasOperator: Flag, "the statement has an operator";
    DataTypesOfOperands: one_hot::<TypeClass>(), "operand types of the statement";
    DataTypeOfValue: one_hot::<TypeClass>(), "type of the statement's value";
    // Program context.
    MutantFamily: one_hot::<Family>(), "family of the change";
    StatementKind: one_hot::<StatementKind>(), "statement";
    NodeKind: one_hot::<ExpressionKind>(), "changed code";
    ParentNodeKind: one_hot::<ExpressionKind>(), "code around the change";
    ChildNodeKinds: one_hot::<ExpressionKind>(), "operands of the changed code";
    OperandTypes: one_hot::<TypeClass>(), "operand types of the changed code";
    ResultType: one_hot::<TypeClass>(), "type of the changed code";
    ExpressionMutants: Number, "mutants on the same expression";
    ExpressionDepth: Number, "expressions around the changed one";
    ExpressionSize: Number, "syntax nodes in the changed code";
    LoopDepth: Number, "loops around the statement";
    // The method, or other callable.
    CallableKind: one_hot::<CallableKind>(), "part of";
    MethodVisibility: one_hot::<Visibility>(), "visibility of the method";
    MethodIsStatic: Flag, "the method is static";
    MethodParameters: Number, "parameters of the method";
    MethodStatements: Number, "statements in the method";
    MethodMutants: Number, "mutants in the method";
    MethodComplexity: Number, "cyclomatic complexity of the method";
    MethodNesting: Number, "deepest nesting in the method";
    PositionInMethod: Number, "share of the method's statements before this one";
    // The shipped patterns of bug fixes.
    MatchesFix: Flag, "the code has a shape that people have had to fix";
    FixSupport: Number, "fixes of code with this shape";
    // How many inputs reach the change and notice it.
    RunChance: Number, "guessed chance that a call of the method comes here";
    ChangeChance: Number, "guessed chance that the change gives another value";
    NoticeChance: Number, "guessed chance that a call comes here and gets another value";
    TrueChance: Number, "guessed chance that the changed condition holds";
    Guards: one_hot::<StatementKind>(), "first statement inside this one";
    Callers: Number, "members of the file that call the method";
    AllCallers: Number, "members of the file that lead to the method";
}

struct Schema {
    features: Vec<(&'static str, Shape, &'static str)>,
    /// The first column of each feature.
    starts: Vec<usize>,
    names: Vec<String>,
}

static SCHEMA: LazyLock<Schema> = LazyLock::new(|| {
    let mut schema = Schema { features: definitions(), starts: Vec::new(), names: Vec::new() };
    for (name, shape, _) in &schema.features {
        schema.starts.push(schema.names.len());
        let columns = |labels: &Labels| labels.iter().map(|(label, _)| format!("{name}={label}")).collect();
        schema.names.append(&mut match shape {
            Shape::Number | Shape::Flag => vec![name.to_string()],
            Shape::OneHot(labels) => columns(labels),
            Shape::PerFamily => columns(&Family::labels()),
        });
    }
    schema
});

impl Schema {
    /// The feature that a column belongs to, and its position among that feature's columns.
    fn locate(&self, column: usize) -> (&(&'static str, Shape, &'static str), usize) {
        let feature = self.starts.partition_point(|&start| start <= column) - 1;
        (&self.features[feature], column - self.starts[feature])
    }
}

/// The name of each column, such as `CfgDepth` or `TypeMutant=lt_to_le`.
pub fn names() -> &'static [String] {
    &SCHEMA.names
}

/// The feature that a column belongs to, such as `TypeMutant`.
pub(crate) fn group(column: usize) -> &'static str {
    SCHEMA.locate(column).0.0
}

/// What a value in a column says, in plain words.
pub(crate) fn describe(column: usize, value: f32) -> String {
    let ((_, shape, words), position) = SCHEMA.locate(column);
    match shape {
        Shape::Number => format!("{words}: {}", (value * 100.0).round() / 100.0),
        Shape::Flag => format!("{words}: {}", if value > 0.0 { "yes" } else { "no" }),
        Shape::OneHot(labels) => format!("{words}: {}{}", if value > 0.0 { "" } else { "not " }, labels[position].1),
        Shape::PerFamily => format!("{} {words}: {value}", Family::labels()[position].1),
    }
}

/// One mutant's row, which starts as zeros.
pub(super) struct FeatureRow<'a> {
    values: &'a mut [f32],
    starts: &'static [usize],
}

impl<'a> FeatureRow<'a> {
    pub(super) fn new(values: &'a mut [f32]) -> Self {
        Self { values, starts: &SCHEMA.starts }
    }

    pub(super) fn set(&mut self, feature: Feature, value: f32) {
        self.values[self.starts[feature as usize]] = value;
    }

    pub(super) fn count(&mut self, feature: Feature, value: impl Into<u32>) {
        self.set(feature, value.into() as f32);
    }

    pub(super) fn counts(&mut self, feature: Feature, values: &[u32]) {
        let columns = &mut self.values[self.starts[feature as usize]..];
        columns.iter_mut().zip(values).for_each(|(column, &value)| *column = value as f32);
    }

    pub(super) fn mark(&mut self, feature: Feature, value: impl Category) {
        self.values[self.starts[feature as usize] + value.position()] = 1.0;
    }
}
