//! Names the cause when a build fails because Java cannot spell the project's paths.

use std::env;

use super::Layout;
use crate::{Error, ErrorKind};

/// On Linux a JVM encodes file names as the locale says, and containers often set none.
pub(super) fn explain(error: Error, layout: &Layout) -> Error {
    let locale = ["LC_ALL", "LC_CTYPE", "LANG"].iter().filter_map(env::var_os).find(|value| !value.is_empty());
    let is_ascii = cfg!(target_os = "linux") && locale.is_none_or(|locale| locale == "C" || locale == "POSIX");
    let mut paths = [&layout.root, &layout.state_dir].into_iter().chain(layout.files()).chain(layout.test_folders());
    match paths.find(|path| !path.as_os_str().is_ascii()) {
        Some(path) if is_ascii && error.kind() == ErrorKind::Project => Error::project(
            error.cause(),
            format_args!("Set LC_ALL=C.UTF-8: in the present locale, Java cannot open {}.", path.display()),
        ),
        _ => error,
    }
}
