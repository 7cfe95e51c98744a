//! Strength reduction.
