//! The model file: JSON Lines in one checksummed zstd frame.
//!
//! The first line is a header. Each further line is one ensemble as XGBoost JSON, in the order of [`Target::ALL`].

use std::fmt::Display;
use std::io::Read;

use serde::{Deserialize, Serialize};

use super::stamp::{Format, Stamp, compress};
use super::trees::Ensemble;
use super::{Expectations, Model, Policy, Predictor, Reference, StoredRisk, Target, TrainedOn};
use crate::{Error, Result};

const FORMAT: Format =
    Format { kind: "mutility-model", version: 2, title: "mutility model", command: "train", flag: "--model" };

#[derive(Serialize, Deserialize)]
struct Header {
    #[serde(flatten)]
    stamp: Stamp,
    trained_on: Vec<TrainedOn>,
    policy: Policy,
    /// For each ensemble, the names of the features that its trees know by number.
    features: [Vec<String>; Target::ALL.len()],
    reference: Reference,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    expectations: Option<Expectations>,
    /// Since version 2, as are the returns in the policy.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    risk: Option<StoredRisk>,
}

/// The bytes of `model`, whose columns have the given names.
pub(super) fn encode(model: &Model, names: &[String]) -> Result<Vec<u8>> {
    let named = |ensemble: &Ensemble| ensemble.columns().iter().map(|&column| names[column].clone()).collect();
    let header = Header {
        stamp: FORMAT.stamp(),
        trained_on: model.trained_on.clone(),
        policy: model.policy,
        features: Target::ALL.map(|target| named(model.predictor.ensemble(target))),
        reference: model.reference.clone(),
        expectations: model.expectations.clone(),
        risk: model.predictor.risk().map(StoredRisk::of),
    };
    let mut text = serde_json::to_string(&header).map_err(Error::internal)? + "\n";
    for target in Target::ALL {
        text += &(model.predictor.ensemble(target).to_json()? + "\n");
    }
    compress(&text).map_err(Error::internal)
}

/// Reads a model for a build whose columns have the given names. `origin` names the file in errors.
pub(super) fn decode(bytes: impl Read, names: &[String], origin: &dyn Display) -> Result<Model> {
    let damaged = |detail: &dyn Display| FORMAT.damaged(origin, detail);
    let text = FORMAT.open(bytes, origin)?;
    let mut lines = text.lines();
    let first = lines.next().unwrap_or_default();
    let header: Header = serde_json::from_str(first).map_err(|error| damaged(&error))?;
    if !header.policy.is_sound()
        || !header.reference.is_sound()
        || !header.expectations.iter().all(Expectations::is_sound)
        || !header.risk.iter().all(StoredRisk::is_sound)
    {
        return Err(damaged(&"its header holds impossible numbers"));
    }
    let mut ensembles = Vec::new();
    for features in &header.features {
        let json = lines.next().ok_or_else(|| damaged(&"it ends too early"))?;
        let columns = features.iter().map(|name| FORMAT.column(name, names, origin)).collect::<Result<_>>()?;
        ensembles.push(Ensemble::from_json(json, columns).map_err(|error| damaged(&error))?);
    }
    let risk = header.risk.map(|risk| risk.restore(|name, names| FORMAT.column(name, names, origin))).transpose()?;
    let model = Model::new(Predictor { ensembles, risk }, header.policy, header.reference, header.trained_on);
    Ok(model.expecting(header.expectations))
}
