//! Says what a feature tells of a mutant, as a tester would.
//!
//! Features that tell of the same thing get the same words, and a report adds up their effects.

use super::schema::Feature::{self, *};
use crate::numbers::counted;

/// What the feature that `column` belongs to says of the mutant with this `row`.
pub(crate) fn describe(column: usize, row: &[f32]) -> String {
    let either = |feature: Feature, least: f32, yes: &str, no: &str| {
        if feature.value(row) >= least { yes.to_owned() } else { no.to_owned() }
    };
    let kind = |feature: Feature, start: &str, none: &str| match &feature.labels(row)[..] {
        [] => none.to_owned(),
        labels => format!("{start} {}", labels.join(" and ")),
    };
    match Feature::of(column) {
        TypeMutant | MutantFamily => kind(TypeMutant, "it is the change", "it is a change of a rare kind"),
        NodeKind => kind(NodeKind, "it changes", "it changes no expression"),
        ParentNodeKind => kind(ParentNodeKind, "the changed code is part of", "the changed code stands alone"),
        ChildNodeKinds => kind(ChildNodeKinds, "the changed code works on", "the changed code has no operands"),
        OperandTypes => kind(OperandTypes, "the operands are of type", "the changed code has no operands"),
        ResultType => kind(ResultType, "the changed code is of type", "the changed code has no value"),
        ExpressionMutants | ExpressionSize => {
            either(ExpressionSize, 8.0, "the changed code is long", "the changed code is short")
        }
        ExpressionDepth => {
            either(ExpressionDepth, 2.0, "it is deep within an expression", "it is at or near the top of its statement")
        }
        StatementKind => kind(StatementKind, "the statement is", "it is in no statement"),
        NumTieDeps | Complexity => either(NumTieDeps, 6.0, "the statement is complex", "the statement is simple"),
        AstChildHasIdentifier => {
            either(AstChildHasIdentifier, 1.0, "the statement uses a variable", "the statement uses no variable")
        }
        AstChildHasLiteral => {
            either(AstChildHasLiteral, 1.0, "the statement has a literal", "the statement has no literal")
        }
        AstChildHasOperator => {
            either(AstChildHasOperator, 1.0, "the statement has an operator", "the statement has no operator")
        }
        DataTypesOfOperands | DataTypeOfValue => {
            kind(DataTypesOfOperands, "the statement works on values of type", "the statement works on no values")
        }
        NumOutDataDeps | OutDataDepMutantType => {
            either(NumOutDataDeps, 1.0, "later statements use its result", "no later statement uses its result")
        }
        NumInDataDeps | InDataDepMutantType => {
            either(NumInDataDeps, 1.0, "it uses what earlier statements computed", "it uses no earlier result")
        }
        NumOutCtrlDeps | OutCtrlDepMutantType | CfgSuccNum => match CfgSuccNum.value(row) >= 2.0 {
            true => either(NumOutCtrlDeps, 1.0, "it decides whether other code runs", "a branch follows it"),
            false => either(NumOutCtrlDeps, 1.0, "it decides whether other code runs", "no branch follows it"),
        },
        Guards => kind(Guards, "it guards", "it guards no statement"),
        NumInCtrlDeps | InCtrlDepMutantType | TypeStmntBB | CfgPredNum => {
            either(NumInCtrlDeps, 1.0, "it runs only under a condition", "no condition guards it")
        }
        TypeAstParent
        | AstNumParents
        | AstParentMutantType
        | AstParentsNumOutDataDeps
        | AstParentsNumInDataDeps
        | AstParentsNumOutCtrlDeps
        | AstParentsNumInCtrlDeps
        | AstParentsNumTieDeps => match AstNumParents.value(row) as usize {
            0 | 1 => kind(TypeAstParent, "it is inside", "it is at the top level of its method"),
            depth => kind(TypeAstParent, &format!("it is nested {depth} deep, inside"), "it is deeply nested"),
        },
        LoopDepth => either(LoopDepth, 1.0, "it is in a loop", "it is in no loop"),
        CfgDepth | PositionInMethod => {
            either(PositionInMethod, 0.5, "it comes late in its method", "it comes early in its method")
        }
        CallableKind => kind(CallableKind, "it is in", "it is in no method"),
        MethodVisibility => kind(MethodVisibility, "the method's visibility is", "it is in no method"),
        MethodIsStatic => either(MethodIsStatic, 1.0, "the method is static", "the method is not static"),
        MethodParameters => format!("the method has {}", counted(MethodParameters.value(row) as usize, "parameter")),
        MethodStatements | MethodMutants | MethodComplexity | MethodNesting => {
            format!("the method has {}", counted(MethodStatements.value(row) as usize, "statement"))
        }
        MatchesFix | FixSupport => {
            either(MatchesFix, 1.0, "people have had to fix code like this", "it is not like code that is often fixed")
        }
        RunChance => either(RunChance, 0.5, "most calls should come here", "few calls should come here"),
        ChangeChance | NoticeChance => {
            either(NoticeChance, 0.25, "many inputs should show the change", "few inputs should show the change")
        }
        TrueChance => match TrueChance.value(row) {
            ..=0.0 => "it changes no condition".to_owned(),
            ..0.4 => "the condition should seldom hold".to_owned(),
            ..=0.6 => "the condition could go either way".to_owned(),
            _ => "the condition should mostly hold".to_owned(),
        },
        Callers | AllCallers => either(
            Callers,
            1.0,
            "other methods of the file call this one",
            "nothing else in the file calls this method",
        ),
    }
}
