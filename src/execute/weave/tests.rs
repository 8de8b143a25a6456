//! Tests of weaving.
