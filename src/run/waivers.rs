//! Finds what a diff takes out of the gates: the survivors that it accepts, and the mutants that it suppresses.

use std::path::Path;

use rustc_hash::FxHashSet;

use crate::Result;
use crate::java::{Libraries, SourceFile};
use crate::numbers::counted;
use crate::project::{self, Change};
use crate::rank::{self, Narrowing, RankOptions, Ranked, Suppressions};
use crate::report::{Accepted, Waiver, WaiverKind};

const CONFIGURATION: &str = "mutility.toml";

/// `sources` come with their modules, and the files of the `mutants` are positions among them.
pub(super) fn suppressed(
    change: &Change,
    root: &Path,
    (mutants, sources): (&[Ranked], Vec<(String, &SourceFile)>),
    options: &RankOptions,
    suppressions: &Suppressions,
    libraries: &Libraries,
) -> Result<Vec<Waiver>> {
    let is_changed = |source: &SourceFile| change.touches(&root.join(source.path()));
    let changed = Vec::from_iter(sources.iter().map(|(_, source)| is_changed(source)));
    let mut own = Vec::from_iter(mutants.iter().filter(|it| changed[it.file] && it.suppressed.is_some()));
    if !own.is_empty() {
        let old = |(module, source): &(String, &SourceFile)| match change.base(root, source) {
            Some(base) => (module.clone(), source.with_text(&*base.text)),
            None => (module.clone(), source.with_text(if is_changed(source) { "" } else { source.text() })),
        };
        let narrowing = Narrowing { suppressions, changed: Some(&is_changed) };
        let before = rank::rank_within(sources.iter().map(old).collect(), options, narrowing, None, libraries)?.mutants;
        let before = FxHashSet::from_iter(before.iter().filter(|it| it.suppressed.is_some()).map(|it| it.mutant.id));
        own.retain(|it| !before.contains(&it.mutant.id));
    }
    own.sort_by_key(|it| (it.file, it.line));
    let waiver = |alike: &[&Ranked]| Waiver {
        kind: WaiverKind::Suppressed,
        file: sources[alike[0].file].1.path().to_owned(),
        line: alike[0].line,
        subject: format!(
            "{} in {}",
            counted(alike.len(), "mutant"),
            alike[0].mutant.method.rsplit('#').next().unwrap_or_default()
        ),
        reason: alike[0].suppressed.as_deref().unwrap_or_default().to_owned(),
    };
    let groups =
        own.chunk_by(|a, b| (a.file, &a.mutant.method, &a.suppressed) == (b.file, &b.mutant.method, &b.suppressed));
    let (kind, file, none) = (WaiverKind::Configured, CONFIGURATION.to_owned(), String::new);
    let configured = change.former(&root.join(CONFIGURATION)).map(|_| Waiver {
        kind,
        file,
        line: 1,
        subject: none(),
        reason: none(),
    });
    Ok(configured.into_iter().chain(groups.map(waiver)).collect())
}

/// The lines that the change has added to the `list`, which is at `path`.
pub(super) fn accepted(change: &Change, root: &Path, path: &Path, list: &Accepted) -> Vec<Waiver> {
    let Some((path, old)) = path.canonicalize().ok().and_then(|path| Some((path.clone(), change.former(&path)?)))
    else {
        return Vec::new();
    };
    let old = SourceFile::decode("", old, None).map(|old| old.text().to_lowercase()).unwrap_or_default();
    let known =
        FxHashSet::from_iter(old.lines().filter(|line| !line.trim_start().starts_with('#')).flat_map(project::words));
    let added = list.entries().filter(|(_, id, _)| !known.contains(&*id.to_string()));
    let waiver = |(line, _, text): (u32, _, &str)| {
        let (subject, reason) = text.split_once("  #").or_else(|| text.split_once(" # ")).unwrap_or((text, ""));
        let [subject, reason] = [subject, reason].map(|text| text.trim().to_owned());
        Waiver { kind: WaiverKind::Accepted, file: project::relative(root, &path), line, subject, reason }
    };
    added.map(waiver).collect()
}
