//! Mines a team's own history, commit by commit.

use std::collections::BTreeSet;
use std::time::Duration;

use super::{Commit, Commits, Repository};
use crate::Result;
use crate::corpus::mine::Earlier;
use crate::corpus::{Miner, Release, file, store};

/// After so many failures in a row, the commits that are older still are unlikely to build.
const MOST_FAILURES_IN_A_ROW: usize = 5;

/// What became of the commits that were looked at.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Tally {
    /// All of them.
    pub commits: usize,
    /// Those that are stored, by now or from before.
    pub stored: usize,
    /// The faults in those.
    pub faults: usize,
    /// Those that could not be built or tested.
    pub failed: usize,
    /// Those that were not looked at, after several failures in a row.
    pub given_up: usize,
}

impl Miner<'_> {
    /// Mines the commits that are not stored yet, the latest first, with `allowance` for the mutants of each fault.
    ///
    /// A commit that cannot be built gives a warning, and is tried again next time.
    pub(crate) fn mine_history(&self, repository: &Repository, commits: Commits, allowance: Duration) -> Result<Tally> {
        let (library, vouches) = (repository.library(), matches!(commits, Commits::Fixes(_)));
        let mut releases = repository.releases(commits)?;
        let mut seen = BTreeSet::new();
        releases.retain(|release| seen.insert(release.version.clone()));
        let stored = file::files(self.dir).into_iter().map(|path| store::read(&path)).collect::<Result<Vec<_>>>()?;
        let stored: Vec<Release> = stored.into_iter().filter(|release| release.library == *library).collect();
        let mut earlier = Earlier::default();
        stored.iter().for_each(|release| earlier.add(release));

        let (all, mut tally, mut in_a_row) = (releases.len(), Tally::default(), 0);
        for mut release in releases {
            if in_a_row == MOST_FAILURES_IN_A_ROW && !vouches {
                tally.given_up = all - tally.commits;
                break;
            }
            tally.commits += 1;
            // Without the user's word for it, a fix may have been passed over.
            let is_final = |known: &&Release| known.version == release.version && !(vouches && known.faults.is_empty());
            if let Some(known) = stored.iter().find(is_final) {
                (tally.stored, tally.faults, in_a_row) = (tally.stored + 1, tally.faults + known.faults.len(), 0);
                continue;
            }
            let mined = self.mine_commit(repository, &mut release, &earlier, allowance, vouches);
            match self.tolerate(&release.name(), mined)? {
                Some(true) => {
                    (tally.stored, tally.faults, in_a_row) = (tally.stored + 1, tally.faults + release.faults.len(), 0);
                    earlier.add(&release);
                }
                Some(false) => {}
                None => (tally.failed, in_a_row) = (tally.failed + 1, in_a_row + 1),
            }
        }
        Ok(tally)
    }

    /// Says whether the commit was worth building, and so is stored.
    fn mine_commit(
        &self,
        repository: &Repository,
        release: &mut Release,
        earlier: &Earlier,
        allowance: Duration,
        vouches: bool,
    ) -> Result<bool> {
        if self.stop.reason().is_some() {
            return Err(crate::Error::interrupted());
        }
        if !vouches && !repository.may_hold_a_fix(release)? {
            return Ok(false);
        }
        let commit = Commit::check_out(repository, release)?;
        if !vouches && !commit.changes_code_and_tests() {
            return Ok(false);
        }
        self.mine_edition(release, &commit, earlier, allowance, vouches).map(|()| true)
    }
}
