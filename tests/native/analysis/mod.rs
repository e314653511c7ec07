//! The analysis.

mod findings;
mod mends;
mod noise;
mod properties;
mod settings;

use crate::support::vhost;
use hoplab::analysis::{Code, Finding, Severity, check};

/// Lines may be parted by `;`.
fn findings(text: &str) -> Vec<Finding> {
    check(&vhost(&text.replace("; ", "\n")))
}

#[track_caller]
fn finds(code: Code, text: &str, phrase: &str) {
    let all = findings(text);
    let found: Vec<_> = all.iter().filter(|it| it.code == code).collect();
    assert_eq!(found.len(), 1, "{all:#?}");
    let said = format!("{}: {}", found[0].subject, found[0].message);
    assert!(said.contains(phrase), "{said}");
}

/// No such finding, and no error or warning at all.
#[track_caller]
fn silent(code: Code, text: &str) {
    let all = findings(text);
    assert!(all.iter().all(|it| it.code != code && it.severity == Severity::Note), "{all:#?}");
}

fn bound(kind: &str, terms: &[&str]) -> String {
    terms
        .iter()
        .fold(format!("exchange e {kind}; queue q"), |all, it| format!("{all}; bind e -> q {it}"))
}
