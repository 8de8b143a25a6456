//! Features of small methods, against values worked out on paper.
//!
//! The mutants are listed by hand, so that the values do not move when an operator does.

use std::collections::BTreeSet;

use super::*;
use crate::java::{Declarations, FileTypes, SourceFile, Span, Tree, TypeIndex};
use crate::mutate::TypeMutant::{self, *};
use crate::mutate::{Mutant, MutantId, Operator};

/// Features and places for mutants of the first occurrence of each text.
fn features_of(code: &str, changes: &[(&str, TypeMutant)]) -> (FeatureTable, Vec<Locus>) {
    let source = SourceFile::from_text("A.java", code);
    let tree = Tree::parse(&source).unwrap();
    let root = tree.root(&source);
    let index = TypeIndex::new(vec![Declarations::of(root)]);
    let mutant = |(id, &(text, kind)): (u64, &(&str, TypeMutant))| {
        let start = code.find(text).unwrap() as u32;
        let span = Span { start, end: start + text.len() as u32 };
        let (node, operator) = (root.covering(span).id(), Operator::Math);
        Mutant {
            id: MutantId(id),
            span,
            replacement: "".into(),
            keeps_type: false,
            operator,
            pattern: None,
            node,
            kind,
            method: "".into(),
        }
    };
    let mutants: Vec<_> = (0..).zip(changes).map(mutant).collect();
    extract(root, &FileTypes::new(&index, root), &mutants, &mutants)
}

/// The columns in a range of features that are not zero, each with its value unless that is one.
fn set_columns(row: &[f32], first: &str, last: &str) -> String {
    let start = (0..row.len()).find(|&column| group(column) == first).unwrap();
    let end = (0..row.len()).rfind(|&column| group(column) == last).unwrap();
    let columns = (start..=end).filter(|&column| row[column] != 0.0).map(|column| match row[column] {
        1.0 => names()[column].clone(),
        value => format!("{}:{value}", names()[column]),
    });
    columns.collect::<Vec<_>>().join(" ")
}

fn table_1(row: &[f32]) -> String {
    set_columns(row, "Complexity", "DataTypeOfValue")
}

/// Blocks: entry (A, B) → loop condition (C) → body (D, E) → then (F) → update (G); after the loop, H.
///
/// Control: C → D, E, G; E → F.
/// Data: A → F, H; B → C, D, G; D → E, F; F → H; G → C, D.
const SUM: &str = "
class Sums {
    public static long sum(int[] values, int limit) {
        long total = 0L;                              // A
        for (int i = 1; i < values.length; i++) {     // B; C; G
            int value = values[i] * 2;                // D
            if (value > limit) {                      // E
                total += value;                       // F
            }
        }
        return total;                                 // H
    }
}";

/// A: 1, B: 2, C: 2, D: 3, E: 4, F: 2, G: 1, H: 1.
fn sum() -> FeatureTable {
    let changes = [
        ("0L", ZeroToOne),
        ("1", OneToZero),
        ("1", ConstantUp),
        ("i < values.length", LtToLe),
        ("i < values.length", LtToGe),
        ("values[i] * 2", MulToDiv),
        ("values[i] * 2", KeepLeft),
        ("2", ConstantUp),
        ("value > limit", GtToGe),
        ("value > limit", GtToLe),
        ("value > limit", ConditionTrue),
        ("(value > limit)", ConditionFalse),
        ("total += value", AddToSub),
        ("total += value;", DeleteAssignment),
        ("i++", IncToDec),
        ("return total;", ReturnZero),
    ];
    features_of(SUM, &changes).0
}

#[test]
fn table_1_for_a_condition_in_a_loop() {
    assert_eq!(
        table_1(sum().row(8)),
        "Complexity:6 CfgDepth:2 CfgPredNum CfgSuccNum:2 AstNumParents \
         NumInDataDeps:3 NumOutCtrlDeps:2 NumInCtrlDeps:2 NumTieDeps:4 \
         AstParentsNumInDataDeps:3 AstParentsNumOutCtrlDeps:8 AstParentsNumTieDeps:2 \
         TypeAstParent=loop TypeMutant=gt_to_ge TypeStmntBB=loop_body \
         AstParentMutantType=boundary AstParentMutantType=negation \
         InDataDepMutantType=arithmetic:2 InDataDepMutantType=constant \
         OutCtrlDepMutantType=arithmetic OutCtrlDepMutantType=deletion \
         InCtrlDepMutantType=boundary InCtrlDepMutantType=negation \
         AstChildHasIdentifier AstChildHasOperator DataTypesOfOperands=int DataTypeOfValue=boolean"
    );
}

#[test]
fn table_1_for_an_assignment_under_that_condition() {
    assert_eq!(
        table_1(sum().row(12)),
        "Complexity:2 CfgDepth:3 CfgPredNum CfgSuccNum AstNumParents:2 \
         NumOutDataDeps NumInDataDeps:4 NumInCtrlDeps:4 NumTieDeps:2 \
         AstParentsNumInDataDeps:3 AstParentsNumOutCtrlDeps:2 AstParentsNumInCtrlDeps:2 AstParentsNumTieDeps:4 \
         TypeAstParent=if TypeMutant=add_to_sub TypeStmntBB=then \
         AstParentMutantType=boundary AstParentMutantType=negation AstParentMutantType=condition:2 \
         OutDataDepMutantType=return InDataDepMutantType=arithmetic:2 InDataDepMutantType=constant:2 \
         InCtrlDepMutantType=boundary InCtrlDepMutantType=negation InCtrlDepMutantType=condition:2 \
         AstChildHasIdentifier AstChildHasOperator \
         DataTypesOfOperands=int DataTypesOfOperands=long DataTypeOfValue=long"
    );
}

#[test]
fn table_1_for_a_loop_condition() {
    assert_eq!(
        table_1(sum().row(3)),
        "Complexity:14 CfgDepth CfgPredNum:2 CfgSuccNum:2 NumInDataDeps:3 NumOutCtrlDeps:8 NumTieDeps:2 \
         TypeMutant=lt_to_le TypeStmntBB=loop_condition InDataDepMutantType=unary InDataDepMutantType=constant:2 \
         OutCtrlDepMutantType=boundary OutCtrlDepMutantType=negation OutCtrlDepMutantType=condition:2 \
         OutCtrlDepMutantType=arithmetic:2 OutCtrlDepMutantType=unary OutCtrlDepMutantType=constant \
         AstChildHasIdentifier AstChildHasOperator DataTypesOfOperands=int DataTypeOfValue=boolean"
    );
}

#[test]
fn table_1_for_a_first_declaration() {
    assert_eq!(
        table_1(sum().row(0)),
        "Complexity CfgSuccNum NumOutDataDeps:3 NumTieDeps TypeMutant=zero_to_one TypeStmntBB=entry \
         OutDataDepMutantType=arithmetic OutDataDepMutantType=return OutDataDepMutantType=deletion \
         AstChildHasLiteral DataTypesOfOperands=long DataTypeOfValue=long"
    );
}

#[test]
fn a_parent_that_writes_a_variable_has_data_dependents() {
    let code = "class A { void f(int[] all) { for (int x : all) { g(x + 1); h(); } } }";
    let (table, _) = features_of(code, &[("h();", DeleteCall), ("x + 1", AddToSub), ("1", OneToZero)]);
    assert_eq!(
        set_columns(table.row(0), "NumOutDataDeps", "AstParentsNumTieDeps"),
        "NumTieDeps AstParentsNumOutDataDeps:2 AstParentsNumOutCtrlDeps:3"
    );
}

#[test]
fn context_describes_the_changed_expression_and_its_method() {
    let table = sum();
    assert_eq!(
        set_columns(table.row(5), "MutantFamily", "PositionInMethod"),
        "MutantFamily=arithmetic StatementKind=declaration NodeKind=arithmetic ParentNodeKind=statement \
         ChildNodeKinds=literal ChildNodeKinds=element OperandTypes=int ResultType=int \
         ExpressionMutants:2 ExpressionSize:8 LoopDepth CallableKind=method MethodVisibility=public MethodIsStatic \
         MethodParameters:2 MethodStatements:8 MethodMutants:16 MethodComplexity:3 MethodNesting:2 PositionInMethod:0.5"
    );
    assert_eq!(
        set_columns(table.row(7), "NodeKind", "ExpressionSize"),
        "NodeKind=literal ParentNodeKind=arithmetic ResultType=int ExpressionMutants ExpressionDepth ExpressionSize"
    );
}

#[test]
fn a_lambda_is_a_callable_but_shares_the_place_of_its_method() {
    let code = "class A { int k = 7; private void f() { g(1); h((x, y) -> x + 2); } }";
    let changes =
        [("g(1);", DeleteCall), ("g(1)", CallToDefault), ("1", OneToZero), ("x + 2", AddToSub), ("7", ConstantUp)];
    let (table, loci) = features_of(code, &changes);
    assert_eq!(
        set_columns(table.row(3), "CallableKind", "PositionInMethod"),
        "CallableKind=lambda MethodVisibility=private MethodParameters:2 MethodStatements MethodMutants MethodComplexity"
    );
    let shared = |other: Locus| {
        [other.expression == loci[0].expression, other.statement == loci[0].statement, other.method == loci[0].method]
    };
    let shared: Vec<_> = loci[1..].iter().copied().map(shared).collect();
    assert_eq!(shared, [[true, true, true], [false, true, true], [false, false, true], [false, false, false]]);
}

#[test]
fn statements_share_a_branch_only_if_one_block_holds_them() {
    let code = "class A { void f(boolean b) { g(2); if (b) { g(3); g(4); } else { g(5); } g(6); } }";
    let (_, loci) = features_of(code, &["2", "3", "4", "5", "6"].map(|text| (text, ConstantUp)));
    let first_alike = |own: &Locus| loci.iter().position(|other| other.branch == own.branch).unwrap();
    assert_eq!(Vec::from_iter(loci.iter().map(first_alike)), [0, 1, 1, 3, 0]);
}

#[test]
fn the_arguments_of_an_enum_constant_are_a_static_field_value() {
    let (table, _) = features_of("enum E { X(1, 2) }", &[("X(1, 2)", SwapArguments), ("2", ConstantUp)]);
    assert_eq!(
        set_columns(table.row(0), "CallableKind", "MethodMutants"),
        "CallableKind=field MethodVisibility=public MethodIsStatic MethodStatements MethodMutants:2"
    );
}

#[test]
fn chances_fall_behind_guards_and_callers_are_counted_through_the_file() {
    let code = "class A {
        int f(int a, int b) {
            if (a == 0) { return 1; }
            while (a < b && b != 3) { a += g(a); }
            return a;
        }
        int g(int x) { return x * 2; }
        int h(A other) { return f(1, 2) + other.g(3); }
    }";
    let changes = [("a == 0", ConditionTrue), ("a < b", LtToLe), ("b != 3", ConditionFalse), ("x * 2", MulToDiv)];
    let (table, _) = features_of(code, &changes);
    assert_eq!(
        [0, 1, 2, 3].map(|mutant| set_columns(table.row(mutant), "RunChance", "AllCallers")),
        [
            "RunChance ChangeChance:0.75 NoticeChance:0.75 TrueChance:0.25 Guards=return Callers AllCallers",
            "RunChance:0.875 ChangeChance:0.1 NoticeChance:0.0875 TrueChance:0.5 Guards=assignment Callers AllCallers",
            "RunChance:0.4375 ChangeChance:0.75 NoticeChance:0.328125 TrueChance:0.75 Guards=assignment Callers AllCallers",
            "RunChance ChangeChance NoticeChance TrueChance:0.5 Callers AllCallers:2",
        ]
    );
}

#[test]
fn the_first_28_features_are_those_of_the_paper() {
    let mut groups: Vec<_> = (0..names().len()).map(group).collect();
    groups.dedup();
    assert_eq!(
        groups[..28].join(" "),
        "Complexity CfgDepth CfgPredNum CfgSuccNum AstNumParents NumOutDataDeps NumInDataDeps NumOutCtrlDeps \
         NumInCtrlDeps NumTieDeps AstParentsNumOutDataDeps AstParentsNumInDataDeps AstParentsNumOutCtrlDeps \
         AstParentsNumInCtrlDeps AstParentsNumTieDeps TypeAstParent TypeMutant TypeStmntBB AstParentMutantType \
         OutDataDepMutantType InDataDepMutantType OutCtrlDepMutantType InCtrlDepMutantType AstChildHasIdentifier \
         AstChildHasLiteral AstChildHasOperator DataTypesOfOperands DataTypeOfValue"
    );
}

#[test]
fn column_names_are_distinct_and_no_released_one_is_gone() {
    let distinct: BTreeSet<&str> = names().iter().map(String::as_str).collect();
    assert_eq!(distinct.len(), names().len());
    let gone: Vec<_> =
        include_str!("released.txt").split_whitespace().filter(|name| !distinct.contains(name)).collect();
    assert_eq!(gone, [""; 0]);
}

#[test]
fn values_are_described_in_words() {
    let column = |name: &str| names().iter().position(|known| known == name).unwrap();
    let mut row = vec![0.0; names().len()];
    for name in ["TypeMutant=lt_to_le", "OperandTypes=int", "OperandTypes=long", "NumInCtrlDeps"] {
        row[column(name)] = 1.0;
    }
    let words = |name| describe(column(name), &row);
    assert_eq!(words("TypeMutant=return_null"), "it is the change a < b → a <= b");
    assert_eq!(words("OperandTypes=int"), "the operands are of type int and long");
    assert_eq!(words("TypeAstParent=loop"), "it is at the top level of its method");
    assert_eq!(["NumInCtrlDeps", "InCtrlDepMutantType=boundary"].map(words), ["it runs only under a condition"; 2]);
}
