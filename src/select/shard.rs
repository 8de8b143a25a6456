//! One machine's part of the selected mutants, and the ways that schedulers tell a job which part is its own.

use std::fmt::{self, Display};
use std::num::NonZeroUsize;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::{Error, Result};

const FORMS: &str = "Give K/N with K from 1 to N, such as 2/4; `auto` under Slurm or GitLab; or auto/N in Kubernetes.";

/// Part K of N. The selected mutants are dealt out in turn, best first, so all parts are alike in size and worth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    index: NonZeroUsize,
    count: NonZeroUsize,
}

impl Shard {
    /// Part `index` of `count`, from 1.
    pub fn new(index: usize, count: usize) -> Result<Self> {
        match (NonZeroUsize::new(index), NonZeroUsize::new(count)) {
            (Some(index), Some(count)) if index <= count => Ok(Self { index, count }),
            _ => Err(Error::input(format_args!("there is no shard {index}/{count}"), FORMS)),
        }
    }

    /// K, from 1.
    pub fn index(self) -> usize {
        self.index.get()
    }

    /// N.
    pub fn count(self) -> usize {
        self.count.get()
    }

    /// Whether the selected mutant with this many selected ones above it is in this part.
    pub(crate) fn holds(self, above: usize) -> bool {
        above % self.count == self.index() - 1
    }
}

impl Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

/// A value of `--shard`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ShardChoice {
    /// The user names it.
    Given(Shard),
    /// The scheduler knows the index, and the count too unless it is given here.
    Auto(Option<NonZeroUsize>),
}

impl FromStr for ShardChoice {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let refusal = |_| Error::input(format_args!("`{text}` is not a shard"), FORMS);
        let parts: Vec<&str> = text.split('/').map(str::trim).collect();
        match parts[..] {
            ["auto"] => Ok(Self::Auto(None)),
            ["auto", count] => Ok(Self::Auto(Some(count.parse().map_err(refusal)?))),
            [index, count] => {
                Shard::new(index.parse().map_err(refusal)?, count.parse().map_err(refusal)?).map(Self::Given)
            }
            _ => Err(Error::input(format_args!("`{text}` is not a shard"), FORMS)),
        }
    }
}

impl ShardChoice {
    /// The shard, given a way to look up environment variables.
    ///
    /// A CI job may start a cluster's jobs and pass its own variables on, so the clusters are asked first.
    pub fn resolve(self, variable: impl Fn(&str) -> Option<String>) -> Result<Shard> {
        let given = match self {
            Self::Given(shard) => return Ok(shard),
            Self::Auto(count) => count.map(NonZeroUsize::get),
        };
        let number = |name: &str| -> Result<Option<usize>> {
            let value = variable(name).filter(|value| !value.trim().is_empty());
            let refusal = |value| Error::input(format_args!("{name} is `{value}`, which is not a number"), FORMS);
            value.map(|value| value.trim().parse().map_err(|_| refusal(value))).transpose()
        };
        let (source, index, count) = if let Some(task) = number("SLURM_ARRAY_TASK_ID")? {
            let [least, most, step, count] =
                ["MIN", "MAX", "STEP", "COUNT"].map(|name| number(&format!("SLURM_ARRAY_TASK_{name}")));
            let (least, step, count) = (least?.unwrap_or(0), step?.unwrap_or(1).max(1), count?);
            let evenly_spaced = most?.map(|most| most.saturating_sub(least) / step + 1);
            if task < least || count.zip(evenly_spaced).is_some_and(|(count, expected)| count != expected) {
                let remedy = "Use a range such as --array=1-4, or name each task's shard as K/N.";
                return Err(Error::input("the tasks of this Slurm array are not evenly spaced", remedy));
            }
            ("Slurm", ((task - least) / step).saturating_add(1), count.or(evenly_spaced))
        } else if let Some(index) = number("JOB_COMPLETION_INDEX")? {
            ("Kubernetes", index.saturating_add(1), None)
        } else if let Some(index) = number("CI_NODE_INDEX")? {
            ("GitLab", index, number("CI_NODE_TOTAL")?)
        } else {
            let cause = "no scheduler names this job's shard: \
                         SLURM_ARRAY_TASK_ID, JOB_COMPLETION_INDEX and CI_NODE_INDEX are not set";
            return Err(Error::input(cause, "Run it in an array, an indexed or a parallel job, or give K/N."));
        };
        match (given, count) {
            (Some(given), Some(count)) if given != count => Err(Error::input(
                format_args!("--shard asks for {given} shards, and {source} runs {count}"),
                "Write `auto` alone, or name this job's shard as K/N.",
            )),
            (Some(count), _) | (_, Some(count)) => Shard::new(index, count),
            (None, None) => Err(Error::input(
                format_args!("{source} does not say how many shards there are"),
                "Give their number, as in --shard auto/4.",
            )),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shard_comes_from_the_flag_or_from_the_scheduler() {
        let slurm = |values: &str| {
            let names = ["ID", "MIN", "MAX", "STEP", "COUNT"].iter().zip(values.split(' '));
            names.map(|(name, value)| format!("SLURM_ARRAY_TASK_{name}={value} ")).collect::<String>()
        };
        let gitlab = "CI_NODE_INDEX=2 CI_NODE_TOTAL=5";
        let cases = [
            (" 3 / 4", gitlab, "3/4"),
            ("auto", gitlab, "2/5"),
            ("auto/3", "JOB_COMPLETION_INDEX=0", "1/3"),
            ("auto", &slurm("0 0 3 1 4"), "1/4"),
            ("auto/4", &(slurm("4 1 4 1 4") + gitlab), "4/4"),
            ("auto", &slurm("14 10 16 2 4"), "3/4"),
            ("auto", &slurm("3 1 7 1 3"), "the tasks of this Slurm array are not evenly spaced"),
            ("auto/4", gitlab, "--shard asks for 4 shards, and GitLab runs 5"),
            ("auto/3", "JOB_COMPLETION_INDEX=3", "there is no shard 4/3"),
            ("auto", "JOB_COMPLETION_INDEX=0", "Kubernetes does not say how many shards there are"),
            ("auto", "CI_NODE_INDEX=x", "CI_NODE_INDEX is `x`, which is not a number"),
            ("auto", "CI_NODE_INDEX= CI_NODE_TOTAL=1", "no scheduler names this job's shard"),
            ("0/4", "", "there is no shard 0/4"),
            ("2", "", "`2` is not a shard"),
        ];
        for (flag, environment, expected) in cases {
            let variables: Vec<_> = environment.split(' ').filter_map(|pair| pair.split_once('=')).collect();
            let variable = |name: &str| variables.iter().find(|it| it.0 == name).map(|it| it.1.to_owned());
            let shard = flag.parse().and_then(|choice: ShardChoice| choice.resolve(variable));
            let outcome = shard.map_or_else(|error| error.cause().to_owned(), |shard| shard.to_string());
            assert_eq!(outcome.split(':').next(), Some(expected));
        }
    }
}
