//! The mutants that the user wants left alone. They stay in the results, each with its reason, and never run.

use std::sync::Arc;

use globset::{Glob, GlobMatcher, GlobSet};

use super::directive::Directives;
use super::{Ranked, scope};
use crate::java::{SourceFile, Tree};
use crate::mutate::{Config, Mutant, Operator, Pattern};
use crate::{Error, Result};

/// What is suppressed besides what the sources themselves say.
#[derive(Clone, Debug, Default)]
pub struct Suppressions {
    /// Files as for `include`, or methods as in `Cart#toString` and `#hashCode`.
    pub places: Vec<String>,
    /// Operators, their sets, or patterns.
    pub operators: Vec<String>,
}

struct Place {
    files: Option<GlobSet>,
    method: Option<GlobMatcher>,
    reason: Arc<str>,
}

pub(super) struct Suppressor<'a> {
    config: &'a Config,
    places: Vec<Place>,
    /// Each with its reason.
    operators: Vec<(String, Arc<str>)>,
}

impl<'a> Suppressor<'a> {
    pub(super) fn new(suppressions: &Suppressions, config: &'a Config) -> Result<Self> {
        let place = |pattern: &String| {
            let (files, method) = pattern.split_once('#').map_or((&**pattern, None), |(a, b)| (a, Some(b)));
            let refusal = |problem: &str| {
                let remedy = "Give a file, folder, class, package or method, such as util/, '*Dto' or '#toString'.";
                Error::input(format_args!("the pattern `{pattern}` {problem}"), remedy)
            };
            if method.unwrap_or(files).is_empty() || method.is_some_and(|method| method.contains('(')) {
                return Err(refusal("does not end in the name of a file or a method"));
            }
            let method = method.map(Glob::new).transpose().map_err(|_| refusal("is not valid"))?;
            Ok(Place {
                files: (!files.is_empty()).then(|| scope::compile(&[files.to_owned()])).transpose()?,
                method: method.map(|glob| glob.compile_matcher()),
                reason: format!("--suppress {pattern}").into(),
            })
        };
        let operator = |given: &String| {
            let unknown = || Error::input(format_args!("unknown operator `{given}`"), "See `mutility operators list`.");
            Ok((known(given, config).ok_or_else(unknown)?, format!("--suppress-operator {given}").into()))
        };
        Ok(Self {
            config,
            places: suppressions.places.iter().map(place).collect::<Result<_>>()?,
            operators: suppressions.operators.iter().map(operator).collect::<Result<_>>()?,
        })
    }

    /// Marks the suppressed ones among the mutants of `source`, and returns warnings about its directives.
    pub(super) fn mark<'r>(&self, source: &SourceFile, mutants: impl Iterator<Item = &'r mut Ranked>) -> Vec<String> {
        let tree = Directives::may_be_in(source.text()).then(|| Tree::parse(source).ok()).flatten();
        let Directives { mut regions, mut problems } =
            tree.map(|tree| Directives::of(tree.root(source))).unwrap_or_default();
        for region in &mut regions {
            for name in &mut region.operators {
                match known(name, self.config) {
                    Some(known) => *name = known,
                    None => problems.push((region.line, format!("unknown operator `{name}`"))),
                }
            }
        }
        // The innermost region has the most telling reason.
        regions.sort_by_key(|region| region.span.end - region.span.start);
        let holds_file = |place: &&Place| place.files.as_ref().is_none_or(|files| files.is_match(source.path()));
        let places: Vec<&Place> = self.places.iter().filter(holds_file).collect();
        for Ranked { mutant, suppressed, .. } in mutants {
            // In an expression of several lines, a comment stands at its start or where the change is.
            let original = &source.text()[mutant.span.range()];
            let kept = original.bytes().zip(mutant.replacement.bytes()).take_while(|(a, b)| a == b).count();
            let offsets = [mutant.span.start, (mutant.span.start + kept as u32).min(mutant.span.end.saturating_sub(1))];
            let region = regions.iter().find(|region| {
                offsets.iter().any(|offset| (region.span.start..region.span.end).contains(offset))
                    && (region.operators.is_empty() || region.operators.iter().any(|name| made_by(mutant, name)))
            });
            let method = mutant.method.split(['#', '(']).nth(1).unwrap_or_default();
            let place = places.iter().find(|place| place.method.as_ref().is_none_or(|glob| glob.is_match(method)));
            let operator = self.operators.iter().find(|(name, _)| made_by(mutant, name));
            let by_flag = place.map(|place| &place.reason).or(operator.map(|(_, reason)| reason));
            *suppressed = region.map(|region| region.reason.as_str().into()).or(by_flag.cloned());
        }
        problems.sort();
        problems.into_iter().map(|(line, problem)| format!("{}:{line}: {problem}", source.path())).collect()
    }
}

/// The name of an operator, a set or a pattern in its own spelling.
fn known(given: &str, config: &Config) -> Option<String> {
    let name = given.trim().to_ascii_lowercase().replace('_', "-");
    if Operator::ALL.iter().any(|operator| operator.name() == name || operator.sets().contains(&&*name)) {
        return Some(name);
    }
    let mut patterns = config.patterns.iter().chain(Pattern::shipped());
    patterns.find(|pattern| pattern.name() == given.trim()).map(|pattern| pattern.name().to_owned())
}

fn made_by(mutant: &Mutant, name: &str) -> bool {
    mutant.operator_name() == name || mutant.operator.sets().contains(&name)
}
