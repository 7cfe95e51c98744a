//! All tests of the program and its crates, in one binary: it links once, and long tests run beside each other.

mod cases;
mod cli;
mod directories;
mod explain;
mod imperative;
mod projects;
mod property;
mod reading;
mod reduction;
mod reports;
mod rules;
mod support;
