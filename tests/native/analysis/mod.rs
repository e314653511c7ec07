//! Findings, by example and against brute force.

mod findings;
mod properties;
