//! Which project a result is about.

use std::path::Path;

use serde::{Deserialize, Serialize};

/// A project's name, and its place in its repository.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Origin {
    /// The name of its root folder.
    pub(super) name: String,
    /// The folders from the repository's root down to the project's, each followed by `/`.
    pub(super) folder: String,
}

impl Origin {
    /// Outside a git checkout, the project at `root` counts as its own repository.
    pub(crate) fn of(root: &Path) -> Self {
        // In a linked worktree or a submodule, `.git` is a file.
        let top = root.ancestors().find(|folder| folder.join(".git").exists()).unwrap_or(root);
        let below = root.iter().skip(top.iter().count());
        Self {
            name: root.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            folder: below.map(|part| format!("{}/", part.to_string_lossy())).collect(),
        }
    }

    /// The path from the repository's root to a `file` of the project, which may lie outside the project's root.
    pub(super) fn path_of(&self, file: &str) -> String {
        let mut parts: Vec<&str> = Vec::new();
        for part in self.folder.split_terminator('/').chain(file.split('/')) {
            match parts.last() {
                Some(&last) if part == ".." && last != ".." => _ = parts.pop(),
                _ => parts.push(part),
            }
        }
        parts.join("/")
    }
}

/// A path as a relative URI.
pub(super) fn uri(path: &str) -> String {
    let plain = |byte: u8| byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte);
    path.bytes().map(|byte| if plain(byte) { char::from(byte).to_string() } else { format!("%{byte:02X}") }).collect()
}
