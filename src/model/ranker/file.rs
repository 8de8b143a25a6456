//! The file of rankers: one JSON document in a checksummed zstd frame.

use std::collections::BTreeMap;
use std::fmt::Display;

use serde::{Deserialize, Serialize};

use super::{Form, Ranker};
use crate::model::stamp::{Format, Stamp, compress};
use crate::model::trees::Ensemble;
use crate::{Error, Result};

const FORMAT: Format = Format {
    kind: "mutility-localize-model",
    version: 1,
    title: "localization model",
    command: "train --localize",
    flag: "--localize-model",
};

/// Rankers by name, with how many faults of each library they learned from.
#[derive(Debug, Default)]
pub(crate) struct Rankers {
    pub trained_on: BTreeMap<String, usize>,
    pub by_name: BTreeMap<String, Ranker>,
}

#[derive(Serialize, Deserialize)]
struct Document {
    #[serde(flatten)]
    stamp: Stamp,
    trained_on: BTreeMap<String, usize>,
    rankers: BTreeMap<String, Stored>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Stored {
    Linear(Vec<(String, f32)>),
    /// XGBoost JSON, and the features that it knows by number.
    Boosted {
        features: Vec<String>,
        trees: String,
        #[serde(default)]
        weights: Vec<(String, f32)>,
    },
}

impl Rankers {
    /// The file's bytes, for a build whose columns have the given names.
    pub(crate) fn encode(&self, names: &[String]) -> Result<Vec<u8>> {
        let named = |weights: &[(usize, f32)]| weights.iter().map(|&(at, it)| (names[at].clone(), it)).collect();
        let store = |(name, ranker): (&String, &Ranker)| {
            let stored = match &ranker.0 {
                Form::Linear(weights) => Stored::Linear(named(weights)),
                Form::Boosted(trees, weights) => Stored::Boosted {
                    features: trees.columns().iter().map(|&at| names[at].clone()).collect(),
                    trees: trees.to_json()?,
                    weights: named(weights),
                },
            };
            Ok((name.clone(), stored))
        };
        let document = Document {
            stamp: FORMAT.stamp(),
            trained_on: self.trained_on.clone(),
            rankers: self.by_name.iter().map(store).collect::<Result<_>>()?,
        };
        compress(&serde_json::to_string(&document).map_err(Error::internal)?).map_err(Error::internal)
    }

    /// Reads what [`Self::encode`] wrote. `origin` names the file in errors.
    pub(crate) fn decode(bytes: &[u8], names: &[String], origin: &dyn Display) -> Result<Self> {
        let damaged = |detail: &dyn Display| FORMAT.damaged(origin, detail);
        let text = FORMAT.open(bytes, origin)?;
        let Document { trained_on, rankers, .. } = serde_json::from_str(&text).map_err(|error| damaged(&error))?;
        let column = |name: &String| FORMAT.column(name, names, origin);
        let numbered = |(name, weight): &(String, f32)| match weight.is_finite() {
            true => Ok((column(name)?, *weight)),
            false => Err(damaged(&"a weight is out of range")),
        };
        let restore = |(name, stored)| {
            let form = match stored {
                Stored::Linear(weights) => Form::Linear(weights.iter().map(numbered).collect::<Result<_>>()?),
                Stored::Boosted { features, trees, weights } => {
                    let columns = features.iter().map(column).collect::<Result<_>>()?;
                    let trees = Ensemble::from_json(&trees, columns).map_err(|error| damaged(&error))?;
                    Form::Boosted(Box::new(trees), weights.iter().map(numbered).collect::<Result<_>>()?)
                }
            };
            Ok((name, Ranker(form)))
        };
        Ok(Self { trained_on, by_name: rankers.into_iter().map(restore).collect::<Result<_>>()? })
    }
}
