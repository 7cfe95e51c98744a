//! Holds every claim of the report against runs of small programs in an interpreter.
//!
//! `LOOPFACTS_PROGRAMS=N` checks N random programs, and `LOOPFACTS_SEED=S` starts from seed S.
//! `LOOPFACTS_EXHAUSTIVE=1` checks all four-bit counted loops, where otherwise some kinds are sampled.

mod bits;
mod claims;
mod counts;
mod differential;
mod generate;
mod machine;
mod nests;
mod program;
mod programs;
mod random;
mod reduction;
mod schedules;
mod trial;
mod valuation;
