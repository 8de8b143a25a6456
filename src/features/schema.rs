//! The names of the features and their columns.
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
    ($($name:ident: $shape:expr;)*) => {
        #[derive(Clone, Copy)]
        pub(super) enum Feature {
            $($name,)*
        }

        fn definitions() -> Vec<(&'static str, Shape, Feature)> {
            use Shape::{Flag, Number, PerFamily};
            vec![$((stringify!($name), $shape, Feature::$name),)*]
        }
    };
}

features! {
    // Table 1 of Chekam et al., "Predicting the Fault Revelation Utility of Mutants".
    Complexity: Number;
    CfgDepth: Number;
    CfgPredNum: Number;
    CfgSuccNum: Number;
    AstNumParents: Number;
    NumOutDataDeps: Number;
    NumInDataDeps: Number;
    NumOutCtrlDeps: Number;
    NumInCtrlDeps: Number;
    NumTieDeps: Number;
    AstParentsNumOutDataDeps: Number;
    AstParentsNumInDataDeps: Number;
    AstParentsNumOutCtrlDeps: Number;
    AstParentsNumInCtrlDeps: Number;
    AstParentsNumTieDeps: Number;
    TypeAstParent: one_hot::<StatementKind>();
    TypeMutant: one_hot::<TypeMutant>();
    TypeStmntBB: one_hot::<BlockKind>();
    AstParentMutantType: PerFamily;
    OutDataDepMutantType: PerFamily;
    InDataDepMutantType: PerFamily;
    OutCtrlDepMutantType: PerFamily;
    InCtrlDepMutantType: PerFamily;
    AstChildHasIdentifier: Flag;
    AstChildHasLiteral: Flag;
    AstChildHasOperator: Flag;
    DataTypesOfOperands: one_hot::<TypeClass>();
    DataTypeOfValue: one_hot::<TypeClass>();
    // Program context.
    MutantFamily: one_hot::<Family>();
    StatementKind: one_hot::<StatementKind>();
    NodeKind: one_hot::<ExpressionKind>();
    ParentNodeKind: one_hot::<ExpressionKind>();
    ChildNodeKinds: one_hot::<ExpressionKind>();
    OperandTypes: one_hot::<TypeClass>();
    ResultType: one_hot::<TypeClass>();
    ExpressionMutants: Number;
    ExpressionDepth: Number;
    ExpressionSize: Number;
    LoopDepth: Number;
    // The method, or other callable.
    CallableKind: one_hot::<CallableKind>();
    MethodVisibility: one_hot::<Visibility>();
    MethodIsStatic: Flag;
    MethodParameters: Number;
    MethodStatements: Number;
    MethodMutants: Number;
    MethodComplexity: Number;
    MethodNesting: Number;
    PositionInMethod: Number;
    // The shipped patterns of bug fixes.
    MatchesFix: Flag;
    FixSupport: Number;
    // How many inputs reach the change and notice it.
    RunChance: Number;
    ChangeChance: Number;
    NoticeChance: Number;
    TrueChance: Number;
    Guards: one_hot::<StatementKind>();
    Callers: Number;
    AllCallers: Number;
}

struct Schema {
    features: Vec<(&'static str, Shape, Feature)>,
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
    /// The feature that a column belongs to.
    fn locate(&self, column: usize) -> &(&'static str, Shape, Feature) {
        &self.features[self.starts.partition_point(|&start| start <= column) - 1]
    }
}

/// The name of each column, such as `CfgDepth` or `TypeMutant=lt_to_le`.
pub fn names() -> &'static [String] {
    &SCHEMA.names
}

/// The feature that a column belongs to, such as `TypeMutant`.
pub(crate) fn group(column: usize) -> &'static str {
    SCHEMA.locate(column).0
}

impl Feature {
    pub(super) fn of(column: usize) -> Self {
        SCHEMA.locate(column).2
    }

    /// Its value in `row`, if it is a number or a flag.
    pub(super) fn value(self, row: &[f32]) -> f32 {
        row[SCHEMA.starts[self as usize]]
    }

    /// The words for those of its values that apply in `row`, if it is a category.
    pub(super) fn labels(self, row: &[f32]) -> Vec<&'static str> {
        let Shape::OneHot(labels) = &SCHEMA.features[self as usize].1 else { return Vec::new() };
        let columns = labels.iter().zip(&row[SCHEMA.starts[self as usize]..]);
        columns.filter(|(_, value)| **value > 0.0).map(|((_, words), _)| *words).collect()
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
