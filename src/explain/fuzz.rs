//! Random variations, for when the planned ones find nothing. One that makes the code behave in a new way is varied further.

use std::collections::BTreeSet;

use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::experiment::Finding;
use super::inputs::{Constants, Input, InputKind};
use crate::jvm::Variation;

/// It gives up after so many variations in a row that show nothing new.
const PATIENCE: usize = 400;
const LONGEST_TEXT: usize = 80;

pub(super) struct Fuzzer<'a> {
    inputs: &'a [Input],
    constants: &'a Constants,
    random: ChaCha8Rng,
    /// The variations to go on from, each with its weight.
    parents: Vec<(Variation, u32)>,
    behaviours: BTreeSet<u64>,
    stale: usize,
}

impl<'a> Fuzzer<'a> {
    pub(super) fn new(inputs: &'a [Input], constants: &'a Constants) -> Self {
        let (random, parents) = (ChaCha8Rng::seed_from_u64(0), vec![(Variation::default(), 4)]);
        Self { inputs, constants, random, parents, behaviours: BTreeSet::new(), stale: 0 }
    }

    pub(super) fn learn(&mut self, variation: &Variation, finding: &Finding) {
        if self.behaviours.insert(finding.behaviour) {
            let weight = 1 + 3 * u32::from(finding.compared.was_reached) + 12 * u32::from(finding.compared.differs);
            self.parents.push((variation.clone(), weight));
            self.stale = 0;
        }
    }

    fn number(&mut self, present: i64) -> i64 {
        match self.random.gen_range(0..6) {
            0 => present.saturating_neg(),
            1 => present.saturating_mul(2),
            2 => present / 2,
            3 => (1_i64 << self.random.gen_range(0..63)) - self.random.gen_range(0..=1),
            4 => self.random.gen_range(-2..=20),
            _ => present.saturating_add(self.random.gen_range(-5..=5)),
        }
    }

    /// A `text` of ASCII, with a part removed, doubled or replaced.
    fn text(&mut self, text: &str) -> String {
        let (start, end) = self.part(text);
        let (head, part, tail) = (&text[..start], &text[start..end], &text[end..]);
        let other = self.constants.from_tests.choose(&mut self.random).map_or(text, String::as_str);
        let new = match self.random.gen_range(0..5) {
            0 | 1 => self.constants.texts.choose(&mut self.random).cloned(),
            2 => [" ", "0", "1", "9", "a", "Z", "-", ".", "\n"].choose(&mut self.random).map(|it| (*it).to_owned()),
            _ => None,
        };
        let new = new.unwrap_or_else(|| {
            let (start, end) = self.part(other);
            other[start..end].to_owned()
        });
        match self.random.gen_range(0..12) {
            0 | 1 => [head, tail].concat(),
            2 => [head, part, part, tail].concat(),
            3 => head.to_owned(),
            4 => other.to_owned(),
            5 => [text, &new].concat(),
            6..=8 => [head, &new, part, tail].concat(),
            _ => [head, &new, tail].concat(),
        }
    }

    /// The start and the end of a part of a text, which is mostly short.
    fn part(&mut self, text: &str) -> (usize, usize) {
        let (start, most) = (self.random.gen_range(0..=text.len()), 1 << self.random.gen_range(0..5));
        (start, text.len().min(start + self.random.gen_range(1..=most)))
    }

    fn other(&mut self, input: &Input, present: &str) -> Option<Option<String>> {
        let is_new = self.random.gen_ratio(if input.kind == InputKind::Text { 7 } else { 4 }, 8);
        Some(Some(match input.kind {
            InputKind::Text if is_new => {
                Some(self.text(present)).filter(|it| it.len() <= LONGEST_TEXT.max(present.len()))?
            }
            InputKind::Int if is_new => i32::try_from(self.number(present.parse().ok()?)).ok()?.to_string(),
            InputKind::Long if is_new => self.number(present.parse().ok()?).to_string(),
            InputKind::Double if is_new => {
                format!("{:?}", self.number(present.parse::<f64>().ok()? as i64) as f64 / 2.0)
            }
            _ => return input.others(present, self.constants, None).choose(&mut self.random).cloned(),
        }))
    }
}

impl Iterator for Fuzzer<'_> {
    type Item = Variation;

    fn next(&mut self) -> Option<Variation> {
        self.stale += 1;
        (self.stale <= PATIENCE && !self.inputs.is_empty()).then_some(())?;
        let mut variation = self.parents.choose_weighted(&mut self.random, |it| it.1).ok()?.0.clone();
        for _ in 0..1 << self.random.gen_range(0..3) {
            let number = self.random.gen_range(0..self.inputs.len());
            let (input, key) = (&self.inputs[number], number.to_string());
            let present = variation.inputs.get(&key).cloned().flatten().unwrap_or_else(|| input.usual.clone());
            variation.inputs.extend(self.other(input, &present).map(|value| (key, value)));
        }
        Some(variation)
    }
}
