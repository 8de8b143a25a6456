//! Fills in the row of features for each mutant of a file.

use ndarray::Array2;
use rustc_hash::FxHashMap;

use super::callers::Callers;
use super::category::{ExpressionKind, Family};
use super::neighbours::Neighbours;
use super::odds::Odds;
use super::schema::{Feature, FeatureRow};
use super::shape::{self, Shapes};
use super::{FeatureTable, Locus, names};
use crate::java::flow::Flow;
use crate::java::{FileTypes, Node, TypeClass};
use crate::mutate::patterns::Suspects;
use crate::mutate::{Mutant, TypeMutant};

/// The features and places of `mutants`, whose neighbours are counted among `reference`.
pub(crate) fn extract(
    root: Node,
    types: &FileTypes,
    mutants: &[Mutant],
    reference: &[Mutant],
) -> (FeatureTable, Vec<Locus>) {
    if mutants.is_empty() {
        return Default::default();
    }
    let flow = Flow::of(root, types);
    let file = File {
        types,
        shapes: Shapes::of(root, &flow.outline),
        neighbours: Neighbours::count(root, &flow, reference),
        odds: Odds::of(root, &flow.outline),
        callers: Callers::of(root, &flow.outline),
        flow,
    };
    // Two operators can make the same mutant; which of them is on must not change its features.
    let in_reference: FxHashMap<_, _> = reference.iter().map(|mutant| (mutant.id, mutant)).collect();

    let width = names().len();
    let mut values = Array2::zeros((mutants.len(), width));
    let mut loci = Vec::with_capacity(mutants.len());
    // A statement's part of a row is worked out once: a long argument list can have thousands of mutants.
    let (mut shared, mut shared_by) = (vec![0.0; width], None);
    let mut supports = FxHashMap::default();
    for (mutant, values) in mutants.iter().zip(values.rows_mut().into_iter().filter_map(|row| row.into_slice())) {
        let mutant = in_reference.get(&mutant.id).copied().unwrap_or(mutant);
        let node = shape::subject(root.node(mutant.node));
        if let Some(statement) = file.flow.outline.statement_of(node) {
            if shared_by.replace(statement) != Some(statement) {
                shared.fill(0.0);
                let mut row = FeatureRow::new(&mut shared);
                file.neighbourhood(statement, &mut row);
                file.statement(statement, &mut row);
                file.callable(statement, &mut row);
            }
            values.copy_from_slice(&shared);
        }
        let mut row = FeatureRow::new(values);
        row.mark(Feature::TypeMutant, mutant.kind);
        row.mark(Feature::MutantFamily, Family::of(mutant.kind));
        file.expression(node, &mut row);
        file.chances(node, mutant.kind, &mut row);
        let support = *supports.entry(node.id()).or_insert_with(|| Suspects::shipped().support(node));
        row.count(Feature::MatchesFix, support > 0);
        row.count(Feature::FixSupport, support);
        loci.push(file.locus(node));
    }
    (FeatureTable { values }, loci)
}

struct File<'a, 't> {
    types: &'a FileTypes<'a>,
    flow: Flow<'t>,
    shapes: Shapes,
    neighbours: Neighbours,
    odds: Odds,
    callers: Vec<Callers>,
}

impl File<'_, '_> {
    fn neighbourhood(&self, index: usize, row: &mut FeatureRow) {
        use Feature::*;
        let around = &self.neighbours.statements[index];
        row.count(Complexity, around.within);
        row.count(NumTieDeps, around.own.total());
        for (total, families, tally) in [
            (NumOutDataDeps, OutDataDepMutantType, &around.out_data),
            (NumInDataDeps, InDataDepMutantType, &around.in_data),
            (NumOutCtrlDeps, OutCtrlDepMutantType, &around.out_control),
            (NumInCtrlDeps, InCtrlDepMutantType, &around.in_control),
        ] {
            row.count(total, tally.total());
            row.counts(families, &tally.0);
        }
        if let Some(parent) = self.flow.outline.statements[index].parent {
            let around = &self.neighbours.statements[parent];
            row.count(AstParentsNumOutDataDeps, around.out_data.total());
            row.count(AstParentsNumInDataDeps, around.in_data.total());
            row.count(AstParentsNumOutCtrlDeps, around.out_control.total());
            row.count(AstParentsNumInCtrlDeps, around.in_control.total());
            row.count(AstParentsNumTieDeps, around.own.total());
            row.counts(AstParentMutantType, &around.own.0);
            row.mark(TypeAstParent, self.shapes.statements[parent].kind);
        }
    }

    fn statement(&self, index: usize, row: &mut FeatureRow) {
        let (node, shape) = (self.flow.outline.statements[index].node, &self.shapes.statements[index]);
        row.mark(Feature::StatementKind, shape.kind);
        row.count(Feature::AstNumParents, shape.parents);
        row.count(Feature::LoopDepth, shape.loops);
        row.count(Feature::AstChildHasIdentifier, shape.has_identifier);
        row.count(Feature::AstChildHasLiteral, shape.has_literal);
        row.count(Feature::AstChildHasOperator, shape.has_operator);
        if self.flow.outline.statements.get(index + 1).is_some_and(|next| next.parent == Some(index)) {
            row.mark(Feature::Guards, self.shapes.statements[index + 1].kind);
        }
        let value = shape::value(node);
        row.mark(Feature::DataTypeOfValue, value.map_or(TypeClass::Void, |value| self.type_class(value)));
        let operands = shape::operands(value.unwrap_or(node));
        let lone = value.filter(|_| operands.is_empty());
        for operand in operands.into_iter().chain(lone) {
            row.mark(Feature::DataTypesOfOperands, self.type_class(operand));
        }
    }

    fn callable(&self, statement: usize, row: &mut FeatureRow) {
        let index = self.flow.outline.statements[statement].callable;
        let shape = &self.shapes.callables[index];
        row.mark(Feature::CallableKind, self.flow.outline.callables[index].kind);
        row.mark(Feature::MethodVisibility, shape.visibility);
        row.count(Feature::MethodIsStatic, shape.is_static);
        row.count(Feature::MethodParameters, shape.parameters);
        row.count(Feature::MethodStatements, shape.statements);
        row.count(Feature::MethodMutants, self.neighbours.callables[index]);
        row.count(Feature::MethodComplexity, self.flow.complexity[index]);
        row.count(Feature::MethodNesting, shape.nesting);
        row.set(Feature::PositionInMethod, self.shapes.statements[statement].position as f32 / shape.statements as f32);
        let callers = self.callers[self.flow.outline.callables[index].member];
        row.count(Feature::Callers, callers.direct);
        row.count(Feature::AllCallers, callers.all);
    }

    fn chances(&self, node: Node, kind: TypeMutant, row: &mut FeatureRow) {
        let (runs, differs) = (self.odds.runs(node), self.odds.differs(node, kind));
        row.set(Feature::RunChance, runs);
        row.set(Feature::ChangeChance, differs);
        row.set(Feature::NoticeChance, runs * differs);
        row.set(Feature::TrueChance, self.odds.holds(node));
    }

    fn expression(&self, node: Node, row: &mut FeatureRow) {
        if let Some(block) = self.flow.block_of(node) {
            row.count(Feature::CfgDepth, block.depth);
            row.count(Feature::CfgPredNum, block.predecessors);
            row.count(Feature::CfgSuccNum, block.successors);
            row.mark(Feature::TypeStmntBB, block.kind);
        }
        row.mark(Feature::NodeKind, ExpressionKind::of(node));
        row.mark(Feature::ParentNodeKind, shape::user(node).map_or(ExpressionKind::Statement, ExpressionKind::of));
        for operand in shape::operands(node) {
            row.mark(Feature::ChildNodeKinds, ExpressionKind::of(operand));
            row.mark(Feature::OperandTypes, self.type_class(operand));
        }
        row.mark(Feature::ResultType, if node.is_expression() { self.type_class(node) } else { TypeClass::Void });
        row.count(Feature::ExpressionMutants, self.neighbours.expressions.get(&node.id()).copied().unwrap_or(0));
        row.count(Feature::ExpressionDepth, self.shapes.depths[node.id().index()]);
        row.count(Feature::ExpressionSize, node.descendants().len() as u32);
    }

    fn type_class(&self, expression: Node) -> TypeClass {
        self.types.type_of(expression).type_class()
    }

    fn locus(&self, node: Node) -> Locus {
        let outline = &self.flow.outline;
        let statement = outline.statement_of(node).map_or(node, |index| outline.statements[index].node);
        let method =
            outline.callable_of(node).map_or(node, |index| outline.callables[outline.callables[index].member].body);
        let places = [node, statement, statement.parent().unwrap_or(method), method];
        let [expression, statement, branch, method] = places.map(|place| place.id().index() as u32);
        Locus { expression, statement, branch, method }
    }
}
