//! The trained rankers, one for each set of features and each level.

use std::fs;
use std::path::Path;

use super::{FeatureSet, Level, Technique, features};
use crate::error::IoContext;
use crate::model::{Ranker, Rankers};
use crate::{Error, Result};

/// What the learned techniques rank with.
#[derive(Debug, Default)]
pub struct Localizer(pub(crate) Rankers);

impl Localizer {
    /// The one that ships with mutility.
    pub(crate) fn embedded() -> Result<Self> {
        let bytes = include_bytes!("../../models/localize.json.zst");
        let rankers = Rankers::decode(bytes, features::names(), &"the built-in localization model");
        rankers.map(Self).map_err(|error| Error::internal(error.cause()))
    }

    /// Reads what `mutility train --localize` wrote.
    pub fn load(path: &Path) -> Result<Self> {
        let bytes = fs::read(path).at("read the model", path)?;
        Rankers::decode(&bytes, features::names(), &format_args!("the model {}", path.display())).map(Self)
    }

    /// Writes it. Equal models give equal bytes.
    pub fn save(&self, path: &Path) -> Result<()> {
        fs::write(path, self.0.encode(features::names())?).at("write the model", path)
    }

    pub(crate) fn insert(&mut self, set: FeatureSet, level: Level, ranker: Ranker) {
        self.0.by_name.insert(name(set, level), ranker);
    }

    pub(crate) fn ranker(&self, set: FeatureSet, level: Level) -> Result<&Ranker> {
        self.0.by_name.get(&name(set, level)).ok_or_else(|| {
            Error::input(
                format_args!("the localization model has no ranker `{}`", name(set, level)),
                "Make the model again with `mutility train --localize`, or choose another --technique.",
            )
        })
    }
}

fn name(set: FeatureSet, level: Level) -> String {
    format!("{}/{}", Technique::Learned(set), level.name())
}
