//! The other values to try for the inputs of a scenario.

use std::collections::{BTreeMap, BTreeSet};

use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::literal::quoted;
use super::target::simple_name;
use crate::java::{Field, Kind, Node, SourceFile, Tree};
use crate::jvm::Variation;

/// How many of a method's constants are used, of each kind.
const MOST_CONSTANTS: usize = 8;
/// How many variations change one input, and how many change two.
const SINGLES: usize = 200;
const PAIRS: usize = 40;
const LONGEST_TEXT: i64 = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum InputKind {
    Int,
    Long,
    Double,
    Boolean,
    Char,
    Text,
    /// Of an enum, as `Zone.EU`.
    Constant,
    /// It can only become `null`.
    Object,
}

/// An argument or an initial value.
#[derive(Clone, Debug)]
pub(super) struct Input {
    pub kind: InputKind,
    /// Its value, without quotes or a suffix.
    pub usual: String,
}

impl Input {
    /// For a literal, or for an object that is made in place.
    pub(super) fn of(node: Node<'_>) -> Option<Self> {
        let text = node.text();
        let negated =
            node.field(Field::Operand).filter(|_| node.kind() == Kind::UnaryExpression && text.starts_with('-'));
        let (kind, usual) = match negated.unwrap_or(node).kind() {
            Kind::DecimalIntegerLiteral if text.ends_with(['L', 'l']) => (InputKind::Long, &text[..text.len() - 1]),
            Kind::DecimalIntegerLiteral => (InputKind::Int, text),
            Kind::DecimalFloatingPointLiteral if !text.ends_with(['F', 'f']) => {
                (InputKind::Double, text.trim_end_matches(['d', 'D']))
            }
            _ if negated.is_some() => return None,
            Kind::True | Kind::False => (InputKind::Boolean, text),
            Kind::CharacterLiteral => return Some(Self { kind: InputKind::Char, usual: unescaped(text)? }),
            Kind::StringLiteral => return Some(Self { kind: InputKind::Text, usual: unescaped(text)? }),
            Kind::FieldAccess if is_constant(text) => (InputKind::Constant, text),
            Kind::ObjectCreationExpression | Kind::ArrayCreationExpression => (InputKind::Object, ""),
            _ => return None,
        };
        let is_number = matches!(kind, InputKind::Int | InputKind::Long | InputKind::Double);
        Some(Self { kind, usual: if is_number { usual.replace(['_', ' '], "") } else { usual.to_owned() } })
    }

    /// Its value as a variation names it.
    pub(super) fn value(&self) -> &str {
        if self.kind == InputKind::Constant { simple_name(&self.usual) } else { &self.usual }
    }

    /// Another value as Java source.
    pub(super) fn written(&self, value: Option<&str>) -> String {
        match (self.kind, value) {
            (_, None) => "null".to_owned(),
            (InputKind::Long, Some(number)) => format!("{number}L"),
            (InputKind::Constant, Some(name)) => {
                format!("{}.{name}", self.usual.rsplit_once('.').unwrap_or_default().0)
            }
            (InputKind::Char, Some(text)) => quoted(text, '\''),
            (InputKind::Text, Some(text)) => quoted(text, '"'),
            (_, Some(text)) => text.to_owned(),
        }
    }

    /// The likeliest to matter come first.
    ///
    /// The input now has the value `usual`, with which the sides of the mutated comparison are a `distance` apart.
    pub(super) fn others(&self, usual: &str, constants: &Constants, distance: Option<i64>) -> Vec<Option<String>> {
        let shifts = Vec::from_iter(distance.into_iter().flat_map(|it| [it, -it, it + 1, -it - 1, it - 1, 1 - it]));
        let shifted = |number: i64| Vec::from_iter(shifts.iter().map(|shift| number.saturating_sub(*shift)));
        let around = |&number: &i64| [number, number.saturating_sub(1), number.saturating_add(1)];
        let numbers = || constants.numbers.iter().flat_map(around).chain([0, -1, 1, 2]);
        let mut all: Vec<String> = match self.kind {
            InputKind::Int | InputKind::Long => {
                let fits = |number: &i64| self.kind == InputKind::Long || i32::try_from(*number).is_ok();
                let own = usual.parse().into_iter().flat_map(|own| around(&own));
                let aimed = usual.parse().into_iter().flat_map(shifted);
                aimed
                    .chain(numbers())
                    .chain(own)
                    .chain([3, 10, 100, -2, 1000, i32::MAX.into(), i32::MIN.into()])
                    .filter(fits)
                    .map(|it| it.to_string())
                    .collect()
            }
            InputKind::Double => {
                numbers().map(|it| it as f64).chain([0.5, -0.5, 1.5]).map(|it| format!("{it:?}")).collect()
            }
            InputKind::Boolean => vec![(usual == "false").to_string()],
            InputKind::Char => {
                let aimed =
                    usual.bytes().flat_map(|code| shifted(code.into())).filter_map(|code| u8::try_from(code).ok());
                let known =
                    constants.texts.iter().map(String::as_str).chain([" ", "0", "a", "A"]).filter(|it| it.len() == 1);
                aimed
                    .filter(u8::is_ascii_graphic)
                    .map(|code| char::from(code).to_string())
                    .chain(known.map(str::to_owned))
                    .collect()
            }
            InputKind::Text => {
                let placed = |text: &String| {
                    let (head, tail) = usual.split_at(usual.len() / 2);
                    [
                        text.clone(),
                        format!("{usual}{text}"),
                        format!("{text}{usual}"),
                        format!("{head}{text}{tail}"),
                        format!("{text}{usual}{text}"),
                    ]
                };
                let lengths = shifted(usual.len() as i64)
                    .into_iter()
                    .chain(numbers())
                    .filter(|length| (1..=LONGEST_TEXT).contains(length));
                let mut resized = lengths.map(|length| {
                    usual
                        .chars()
                        .chain("a".chars().take(usize::from(usual.is_empty())))
                        .cycle()
                        .take(length as usize)
                        .collect()
                });
                let own = [
                    String::new(),
                    usual[..usual.len().saturating_sub(1)].to_owned(),
                    usual.to_uppercase(),
                    format!(" {usual}"),
                    usual.get(1..).unwrap_or_default().to_owned(),
                    format!("{usual} "),
                ];
                let placed = constants.texts.iter().flat_map(placed);
                let aimed = Vec::from_iter(resized.by_ref().take(shifts.len().min(3)));
                aimed
                    .into_iter()
                    .chain(own)
                    .chain(placed)
                    .chain(resized)
                    .chain(constants.from_tests.iter().take(MOST_CONSTANTS).cloned())
                    .collect()
            }
            InputKind::Constant => {
                let (owner, own) = self.usual.rsplit_once('.').unwrap_or_default();
                let all = constants.enums.get(owner.rsplit('.').next().unwrap_or_default()).into_iter().flatten();
                all.filter(|name| *name != own).take(MOST_CONSTANTS).cloned().collect()
            }
            InputKind::Object => Vec::new(),
        };
        let mut seen = BTreeSet::from([usual.to_owned()]);
        all.retain(|value| seen.insert(value.clone()));
        let null = matches!(self.kind, InputKind::Text | InputKind::Object).then_some(None);
        let mut all = Vec::from_iter(all.into_iter().map(Some));
        all.splice(all.len().min(1)..all.len().min(1), null);
        all
    }
}

fn is_constant(text: &str) -> bool {
    let mut parts = text.rsplit('.');
    parts.next().is_some_and(|name| !name.contains(char::is_lowercase))
        && parts.all(|it| it.starts_with(char::is_uppercase))
}

/// The constants of each enum in the `sources`, by its simple name.
pub(super) fn enums(sources: &[SourceFile]) -> Enums {
    let mut all = Enums::new();
    for source in sources.iter().filter(|source| source.text().contains("enum ")) {
        let Ok(tree) = Tree::parse(source) else { continue };
        for constant in tree.root(source).descendants().filter(|node| node.kind() == Kind::EnumConstant) {
            let name = |node: Node<'_>| node.field(Field::Name).map_or(String::new(), |name| name.text().to_owned());
            all.entry(constant.ancestors().nth(1).map(name).unwrap_or_default()).or_default().push(name(constant));
        }
    }
    all
}

pub(super) type Enums = BTreeMap<String, Vec<String>>;

/// The value of a string or character `literal`, if that is ASCII with only the common escapes.
pub(super) fn unescaped(literal: &str) -> Option<String> {
    let mut rest = literal[1..literal.len() - 1].chars();
    let next = |c: char, rest: &mut std::str::Chars<'_>| match c {
        '\\' => {
            rest.next().and_then(|c| "ntr\\\"'".chars().zip("\n\t\r\\\"'".chars()).find(|it| it.0 == c)).map(|it| it.1)
        }
        c => Some(c).filter(|c| (' '..='~').contains(c)),
    };
    std::iter::from_fn(|| rest.next().map(|c| next(c, &mut rest))).collect()
}

/// The values that a method compares with or looks for.
#[derive(Default)]
pub(super) struct Constants {
    numbers: Vec<i64>,
    pub texts: Vec<String>,
    /// Texts that the nearest tests use.
    pub from_tests: Vec<String>,
    enums: Enums,
}

impl Constants {
    /// Those nearest to the `mutated` node come first. A field that the method names counts with its value.
    pub(super) fn around(mutated: Node<'_>, method: Node<'_>, enums: &Enums) -> Self {
        let mut constants = Self { enums: enums.clone(), ..Self::default() };
        constants.add(mutated, method);
        constants
    }

    /// Adds those of another method, as far as there is room.
    pub(super) fn add(&mut self, mutated: Node<'_>, method: Node<'_>) {
        let root = method.ancestors().last().unwrap_or(method);
        let fields = Vec::from_iter(
            root.descendants()
                .filter(|it| it.kind() == Kind::FieldDeclaration)
                .flat_map(|it| it.fields(Field::Declarator)),
        );
        let value = |node: Node<'_>| {
            let named = fields.iter().find(|field| field.field(Field::Name).is_some_and(|it| it.text() == node.text()));
            Input::of(named.and_then(|field| field.field(Field::Value)).unwrap_or(node))
        };
        let is_message = |node: &Node<'_>| node.ancestors().any(|above| above.kind() == Kind::ThrowStatement);
        let mut nodes =
            Vec::from_iter(method.descendants().filter(|node| node.kind() != Kind::Token && !is_message(node)));
        nodes.sort_by_key(|node| node.span().start.abs_diff(mutated.span().start));
        for Input { kind, usual } in nodes.into_iter().filter_map(value) {
            let number = usual.parse::<f64>().ok().map(|number| number as i64);
            match kind {
                InputKind::Char | InputKind::Text if !self.texts.contains(&usual) => self.texts.push(usual),
                InputKind::Int | InputKind::Long | InputKind::Double => {
                    self.numbers.extend(number.filter(|it| !self.numbers.contains(it)));
                }
                _ => {}
            }
        }
        self.numbers.truncate(MOST_CONSTANTS);
        self.texts.truncate(MOST_CONSTANTS);
    }

    /// Adds the texts that a test's `inputs` have, in any of its `rows`.
    pub(super) fn borrow<'r>(&mut self, inputs: &[Input], rows: impl Iterator<Item = &'r Variation> + Clone) {
        for (number, input) in inputs.iter().enumerate().filter(|(_, input)| input.kind == InputKind::Text) {
            let rows = rows.clone().filter_map(|row| row.inputs.get(&number.to_string())?.as_ref());
            for text in [&input.usual].into_iter().chain(rows) {
                self.from_tests.extend((!self.from_tests.contains(text)).then(|| text.clone()));
            }
        }
    }
}

/// Variations that go on from `base`: each input's first other value, then each one's second, and so on; then random pairs.
pub(super) fn variations(
    inputs: &[Input],
    constants: &Constants,
    base: &Variation,
    distance: Option<i64>,
) -> Vec<Variation> {
    let others = Vec::from_iter(inputs.iter().enumerate().map(|(number, input)| {
        let present = base.inputs.get(&number.to_string()).and_then(Option::as_deref);
        input.others(present.unwrap_or(&input.usual), constants, distance.filter(|it| it.unsigned_abs() < 1 << 40))
    }));
    let mut singles =
        Vec::from_iter((0..inputs.len()).flat_map(|input| (0..others[input].len()).map(move |at| (at, input))));
    singles.sort_unstable();
    let of = |changes: &[&(usize, usize)]| {
        let mut variation = base.clone();
        variation.inputs.extend(changes.iter().map(|&&(at, input)| (input.to_string(), others[input][at].clone())));
        variation
    };
    let mut all = Vec::from_iter(singles.iter().take(SINGLES).map(|single| of(&[single])));
    let mut random = ChaCha8Rng::seed_from_u64(0);
    for _ in (0..PAIRS).filter(|_| inputs.len() > 1) {
        let count = random.gen_range(2..=3);
        all.push(of(&Vec::from_iter(singles.choose_multiple(&mut random, count))));
    }
    all
}

/// Variations that change one input of each of the `steps`, which are given by the numbers of their inputs.
pub(super) fn together(inputs: &[Input], steps: &[Vec<usize>], constants: &Constants) -> Vec<Variation> {
    let others = Vec::from_iter(inputs.iter().map(|input| input.others(&input.usual, constants, None)));
    let change = |round: usize, (at, own): (usize, &Vec<usize>)| {
        let input = own[round % own.len()];
        Some((
            input.to_string(),
            others[input].get((round / own.len() + at).checked_rem(others[input].len())?)?.clone(),
        ))
    };
    let variation = |round| Variation {
        inputs: steps.iter().enumerate().filter_map(|step| change(round, step)).collect(),
        ..Variation::default()
    };
    (0..PAIRS).filter(|_| steps.len() > 3).map(variation).collect()
}
