//! The model file: JSON Lines in one checksummed zstd frame.
//!
//! The first line is a header. Each further line is one ensemble as XGBoost JSON, in the order of [`Target::ALL`].

use std::fmt::Display;
use std::io::{self, Read, Write};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::trees::Ensemble;
use super::{Expectations, Model, Policy, Predictor, Reference, Target, TrainedOn};
use crate::{Error, Result};

const KIND: &str = "mutility-model";
const VERSION: u32 = 1;
/// Far above any real model, so that a wrong file cannot fill the memory.
const MAX_TEXT_BYTES: u64 = 256 << 20;

/// What every version of the format starts with.
#[derive(Serialize, Deserialize)]
struct Stamp {
    format: String,
    version: u32,
}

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
}

/// The bytes of `model`, whose columns have the given names.
pub(super) fn encode(model: &Model, names: &[String]) -> Result<Vec<u8>> {
    let named = |ensemble: &Ensemble| ensemble.columns().iter().map(|&column| names[column].clone()).collect();
    let header = Header {
        stamp: Stamp { format: KIND.to_owned(), version: VERSION },
        trained_on: model.trained_on.clone(),
        policy: model.policy,
        features: Target::ALL.map(|target| named(model.predictor.ensemble(target))),
        reference: model.reference.clone(),
        expectations: model.expectations.clone(),
    };
    let mut text = serde_json::to_string(&header).map_err(Error::internal)? + "\n";
    for target in Target::ALL {
        text += &(model.predictor.ensemble(target).to_json()? + "\n");
    }
    compress(&text).map_err(Error::internal)
}

pub(super) fn compress(text: &str) -> io::Result<Vec<u8>> {
    let mut encoder = zstd::Encoder::new(Vec::new(), 15)?;
    encoder.include_checksum(true)?;
    encoder.write_all(text.as_bytes())?;
    encoder.finish()
}

pub(super) fn decompress(bytes: impl Read) -> io::Result<String> {
    io::read_to_string(zstd::Decoder::new(bytes)?.take(MAX_TEXT_BYTES))
}

/// Reads a model for a build whose columns have the given names. `origin` names the file in errors.
pub(super) fn decode(bytes: impl Read, names: &[String], origin: &dyn Display) -> Result<Model> {
    let damaged = |detail: &dyn Display| {
        Error::input(
            format_args!("{origin} is damaged or is not a mutility model: {detail}"),
            "Make it again with `mutility train`, or leave out --model to use the built-in model.",
        )
    };
    let too_new = |detail: &dyn Display| {
        Error::input(
            format_args!("{origin} {detail}"),
            "Upgrade mutility, or make the model again with this version's `mutility train`.",
        )
    };
    let text = decompress(bytes).map_err(|error| damaged(&error))?;
    let mut lines = text.lines();
    let first = lines.next().unwrap_or_default();
    let Stamp { format, version } = serde_json::from_str(first).map_err(|error| damaged(&error))?;
    if format != KIND {
        return Err(damaged(&format_args!("it says that it is a `{format}`")));
    }
    if version > VERSION {
        return Err(too_new(&format_args!("has format version {version}, and this mutility reads up to {VERSION}")));
    }
    let header: Header = serde_json::from_str(first).map_err(|error| damaged(&error))?;
    if !header.policy.is_sound()
        || !header.reference.is_sound()
        || !header.expectations.iter().all(Expectations::is_sound)
    {
        return Err(damaged(&"its header holds impossible numbers"));
    }
    let columns: FxHashMap<&String, usize> = names.iter().zip(0..).collect();
    let column = |name| {
        let lacking = || too_new(&format_args!("needs the feature `{name}`, which this mutility does not compute"));
        columns.get(name).copied().ok_or_else(lacking)
    };
    let mut ensembles = Vec::new();
    for features in &header.features {
        let json = lines.next().ok_or_else(|| damaged(&"it ends too early"))?;
        let columns = features.iter().map(column).collect::<Result<_>>()?;
        ensembles.push(Ensemble::from_json(json, columns).map_err(|error| damaged(&error))?);
    }
    let model = Model::new(Predictor { ensembles }, header.policy, header.reference, header.trained_on);
    Ok(model.expecting(header.expectations))
}
