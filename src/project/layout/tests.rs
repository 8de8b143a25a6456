//! Finding projects and their sources.
