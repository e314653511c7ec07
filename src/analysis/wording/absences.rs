//! Sentences about what is named and not declared.

use crate::analysis::Missing;
use crate::topology::Kind;

pub(super) fn dangling_binding(ends: &[Missing]) -> String {
    let absences: Vec<String> = ends.iter().map(absence).collect();
    if ends.iter().all(|end| end.is_presumed) {
        format!("An import of this file fails on it. {}", absences.join(" "))
    } else {
        format!("It routes nothing. {}", absences.join(" "))
    }
}

/// Says that a node is not declared, and what to do.
pub(super) fn absence(missing: &Missing) -> String {
    if missing.is_presumed {
        return left_out(missing);
    }
    let advice = match &missing.meant {
        _ if missing.is_other_kind && missing.node.kind == Kind::Exchange => {
            "That is the name of a queue. Declare it, or change the reference.".into()
        }
        _ if missing.is_other_kind => {
            "That is the name of an exchange. Declare it, or change the reference.".into()
        }
        Some(meant) if missing.is_reserved() => format!("Is “{}” meant?", meant.name),
        Some(meant) => format!("Is “{}” meant? If not, declare it.", meant.name),
        None if missing.is_reserved() => {
            "Only the broker gives names that start with “amq.”, so change the reference.".into()
        }
        None => "Declare it, or remove the reference.".into(),
    };
    format!("There is no {} “{}”. {advice}", missing.node.kind.noun(), missing.node.name)
}

fn left_out(missing: &Missing) -> String {
    let name = &missing.node.name;
    let reason = if missing.node.kind == Kind::Exchange {
        format!(
            "The export has no exchange “{name}”, so the route beyond it is unknown. It may be \
             an internal exchange, which rabbitmqctl export_definitions leaves out: export \
             through the HTTP API instead."
        )
    } else {
        format!(
            "The export has no queue “{name}”. It may be an exclusive queue, which exports leave \
             out: its client then binds it, and the file needs no such binding."
        )
    };
    match &missing.meant {
        Some(meant) => format!("{reason} Or the file was edited. Is “{}” meant?", meant.name),
        None if missing.is_other_kind && missing.node.kind == Kind::Exchange => {
            format!("{reason} Or the file was edited: that is the name of a queue.")
        }
        None if missing.is_other_kind => {
            format!("{reason} Or the file was edited: that is the name of an exchange.")
        }
        None => reason,
    }
}
