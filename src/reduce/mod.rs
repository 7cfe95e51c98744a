//! `loopfacts reduce`.
