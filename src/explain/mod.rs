//! `loopfacts explain`.
