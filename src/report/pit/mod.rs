//! The `pit-xml` format: PIT's `mutations.xml`, as Jenkins and SonarQube read it.

mod descriptor;

use std::io::{self, Write};

use rustc_hash::FxHashMap;

use super::style::{escaping, steers};
use super::words::change_words;
use super::{MutantRow, Report};
use crate::execute::Status;
use crate::mutate::Operator;
use descriptor::Classes;

impl Report {
    /// Writes the `pit-xml` format. It holds the detected and undetected mutants only: its readers would fail on
    /// the others, or count them.
    pub(crate) fn write_pit_xml(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<mutations partial=\"true\">")?;
        let classes = Classes::of(&self.sources);
        for rows in self.by_file().into_values() {
            let mut scored = rows.iter().filter_map(|row| Some((row, status(row.status()?)?))).peekable();
            let Some(methods) = scored.peek().map(|(row, _)| classes.methods(row.source)) else { continue };
            let mut indexes: FxHashMap<&str, usize> = FxHashMap::default();
            for (row, status) in scored {
                let index = indexes.entry(row.method).and_modify(|index| *index += 1).or_default();
                let own = row.method_name();
                let method = methods.get(row.method).map_or((own, "()V"), |(name, descriptor)| (name, descriptor));
                self.mutation(row, status, method, *index, out)?;
            }
        }
        writeln!(out, "</mutations>")
    }

    fn mutation(
        &self,
        row: &MutantRow,
        status: &str,
        (method, descriptor): (&str, &str),
        index: usize,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let detected = row.status().is_some_and(Status::is_detected);
        let tests = row.outcome.map_or(0, |outcome| outcome.covered_by.len());
        let killer = row.outcome.and_then(|outcome| outcome.certain_killers().first());
        let killer = killer.map(|&test| test_name(self.test_name(test))).unwrap_or_default();
        let elements = [
            element("sourceFile", row.file.rsplit('/').next().unwrap_or_default()),
            element("mutatedClass", row.method.split('#').next().unwrap_or_default()),
            element("mutatedMethod", method),
            element("methodDescription", descriptor),
            element("lineNumber", &row.line.to_string()),
            element("mutator", &mutator(row.operator)),
            format!("<indexes><index>{index}</index></indexes><blocks><block>0</block></blocks>"),
            element("killingTest", &killer),
            element("description", &format!("{} ({})", change_words(row), row.id)),
        ];
        let attributes = format!("detected='{detected}' status='{status}' numberOfTestsRun='{tests}'");
        writeln!(out, "<mutation {attributes}>{}</mutation>", elements.concat())
    }
}

fn status(status: Status) -> Option<&'static str> {
    match status {
        // SonarQube does not know `RUN_ERROR`, and would count a crash as a survivor.
        Status::Killed | Status::Crashed => Some("KILLED"),
        Status::Timeout => Some("TIMED_OUT"),
        Status::Survived => Some("SURVIVED"),
        Status::NoCoverage => Some("NO_COVERAGE"),
        Status::Invalid | Status::NotRun(_) => None,
    }
}

/// `a.BTest.method(a.BTest)`.
fn test_name(name: &str) -> String {
    name.split_once('#').map_or_else(|| name.to_owned(), |(class, method)| format!("{class}.{method}({class})"))
}

/// The class of PIT's mutator that does the same. SonarQube has rules only for those, but allows them a suffix. So any
/// other operator gets the nearest class with its own name after it, as in `MathMutator_OPERAND_SWAP`.
fn mutator(operator: &str) -> String {
    let known = Operator::named(operator);
    let class = known.and_then(same_mutator).map_or_else(
        || format!("{}_{}", nearest_mutator(known), operator.to_uppercase().replace('-', "_")),
        str::to_owned,
    );
    format!("org.pitest.mutationtest.engine.gregor.mutators.{class}")
}

fn same_mutator(operator: Operator) -> Option<&'static str> {
    Some(match operator {
        Operator::ConditionalsBoundary => "ConditionalsBoundaryMutator",
        Operator::Increments => "IncrementsMutator",
        Operator::InvertNegs => "InvertNegsMutator",
        Operator::Math => "MathMutator",
        Operator::NegateConditionals => "NegateConditionalsMutator",
        Operator::VoidMethodCalls => "VoidMethodCallMutator",
        Operator::EmptyReturns => "returns.EmptyObjectReturnValsMutator",
        Operator::FalseReturns => "returns.BooleanFalseReturnValsMutator",
        Operator::TrueReturns => "returns.BooleanTrueReturnValsMutator",
        Operator::NullReturns => "returns.NullReturnValsMutator",
        Operator::PrimitiveReturns => "returns.PrimitiveReturnsMutator",
        Operator::RemoveConditionals => "RemoveConditionalMutator",
        Operator::ConstructorCalls => "ConstructorCallMutator",
        Operator::InlineConstant => "InlineConstantMutator",
        Operator::NonVoidMethodCalls => "NonVoidMethodCallMutator",
        Operator::ReturnValues => "ReturnValsMutator",
        Operator::RemoveIncrements => "experimental.RemoveIncrementsMutator",
        Operator::MemberVariable => "experimental.MemberVariableMutator",
        Operator::Switch => "experimental.SwitchMutator",
        Operator::ArgumentPropagation => "experimental.ArgumentPropagationMutator",
        Operator::RemoveSwitch => "experimental.RemoveSwitchMutator",
        _ => return None,
    })
}

/// A learned pattern has no `operator`.
fn nearest_mutator(operator: Option<Operator>) -> &'static str {
    use Operator::*;
    match operator {
        Some(StatementDeletion) => "experimental.MemberVariableMutator",
        Some(LogicalConnector) => "NegateConditionalsMutator",
        Some(AbsoluteValue | UnaryInsertion | UnaryRemoval) => "InvertNegsMutator",
        Some(ConstantReplacement | EnumConstant) => "InlineConstantMutator",
        Some(ArgumentShuffle | OtherVariable) => "experimental.ArgumentPropagationMutator",
        Some(CaseShuffle) => "experimental.SwitchMutator",
        Some(ChainStep) => "experimental.NakedReceiverMutator",
        Some(SiblingMethod) => "NonVoidMethodCallMutator",
        _ => "MathMutator",
    }
}

/// XML has no way to write most control characters, U+FFFE or U+FFFF, so they become Java escapes.
fn element(name: &str, text: &str) -> String {
    let text = escaping(text, |c| steers(c) || matches!(c, '\u{fffe}' | '\u{ffff}'));
    format!("<{name}>{}</{name}>", quick_xml::escape::partial_escape(&*text))
}

#[test]
fn an_operator_that_pit_lacks_is_a_suffix_of_the_nearest_mutator() {
    let names = ["increments", "enum-constant", "identity-for-equals"].map(mutator);
    let classes = ["IncrementsMutator", "InlineConstantMutator_ENUM_CONSTANT", "MathMutator_IDENTITY_FOR_EQUALS"];
    assert_eq!(names, classes.map(|class| format!("org.pitest.mutationtest.engine.gregor.mutators.{class}")));
}
