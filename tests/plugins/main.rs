//! The Maven and Gradle plug-ins in real builds, as `plugins/install` leaves them, and the import of PIT's settings.

#[path = "../common/mod.rs"]
mod common;
mod gradle;
mod maven;
mod pit;
mod setup;
