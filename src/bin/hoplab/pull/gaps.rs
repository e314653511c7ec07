//! What a broker did not show. It is told on standard error, and kept in the document.

use super::api::Withheld;
use crate::output::warn;
use hoplab::document::{Observed, Omitted, Vhost};
use hoplab::formats::fields::list;
use hoplab::topology::{Name, listed};
use std::rc::Rc;

#[derive(Clone, PartialEq)]
pub struct Gap {
    /// Its name in the vhost's `not_observed`.
    part: &'static str,
    /// What follows “could not read”.
    what: String,
    why: String,
    /// Messages may go otherwise than the document says, so answers have a caveat for it.
    changes_routes: bool,
}

impl Gap {
    pub fn new(part: &'static str, what: &str, why: &str) -> Gap {
        Gap { part, what: what.into(), why: why.into(), changes_routes: false }
    }

    pub fn changing_routes(self) -> Gap {
        Gap { changes_routes: true, ..self }
    }
}

impl Withheld {
    /// As a sentence. `tag` is the one that a user needs for that part of the API.
    pub fn reason(self, tag: &str) -> String {
        match self {
            Withheld::Forbidden => format!("That needs the tag {tag}."),
            Withheld::Absent => "The broker's API does not have that.".into(),
            Withheld::BadRequest => "The broker's statistics are disabled.".into(),
        }
    }
}

pub fn record(gaps: &[Gap], vhost: &mut Vhost) {
    let mut parts: Vec<&str> = gaps.iter().map(|gap| gap.part).collect();
    parts.dedup();
    vhost.extras.set(Observed::LACKING, (!parts.is_empty()).then(|| list(parts)));
    for gap in gaps.iter().filter(|gap| gap.changes_routes) {
        let what = gap.what[..gap.what.floor_char_boundary(255)].into();
        Rc::make_mut(&mut vhost.origin).omitted.push(Omitted::Unread { what });
    }
}

/// Each once, with the vhosts that have it.
pub fn tell<'a>(gaps: impl Iterator<Item = (&'a str, &'a Gap)>) {
    let mut told: Vec<(&Gap, Vec<Name>)> = Vec::new();
    for (vhost, gap) in gaps {
        let vhost = format!("“{vhost}”").into();
        match told.iter_mut().find(|(known, _)| *known == gap) {
            Some((_, vhosts)) => vhosts.push(vhost),
            None => told.push((gap, vec![vhost])),
        }
    }
    for (Gap { what, why, .. }, vhosts) in told {
        warn(format!("in {}, could not read {what}. {why}", listed(&vhosts)));
    }
}
