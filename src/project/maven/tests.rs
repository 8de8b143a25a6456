//! Maven.
