//! What a definitions file holds that is no topology. Only amounts and the names of things are
//! taken from it, so that no password, hash, user name or address gets any further.

use super::json::text_in;
use crate::document::{Omitted, Vhost};
use crate::formats::{EntryKind, LeftOut};
use crate::topology::{Map, Name, Table, Value};
use std::rc::Rc;

/// What an export says about itself.
const LABELS: [&str; 8] = [
    "rabbit_version",
    "rabbitmq_version",
    "product_name",
    "product_version",
    "rabbitmq_definition_format",
    "original_vhost_name",
    "original_cluster_name",
    "explanation",
];

/// Each part of `rest`, the top level without the sections that were read.
pub(super) fn left_out(rest: &Table) -> Vec<LeftOut> {
    let mut parts = Vec::new();
    for (section, value) in rest.iter().filter(|(section, _)| !LABELS.contains(section)) {
        match (value, entry_kind(section)) {
            (Value::List(entries), _) if entries.is_empty() => {}
            (Value::List(entries), Some(EntryKind::Parameter)) => {
                parts.extend(parameter_counts(entries))
            }
            (Value::List(entries), Some(kind)) => parts.push(LeftOut::Entries(entries.len(), kind)),
            _ => parts.push(LeftOut::Field(section.into())),
        }
    }
    parts
}

fn entry_kind(section: &str) -> Option<EntryKind> {
    match section {
        "users" => Some(EntryKind::User),
        "permissions" => Some(EntryKind::Permission),
        "topic_permissions" => Some(EntryKind::TopicPermission),
        "global_parameters" => Some(EntryKind::GlobalParameter),
        "parameters" => Some(EntryKind::Parameter),
        _ => None,
    }
}

/// The parameters that change where messages go are counted apart from the others.
fn parameter_counts(entries: &[Value]) -> Vec<LeftOut> {
    let mut counts = Map::<EntryKind, usize>::default();
    for entry in entries {
        let kind = match text_in(entry, "component") {
            Some("operator_policy") => EntryKind::OperatorPolicy,
            Some("shovel") => EntryKind::Shovel,
            Some("federation-upstream") => EntryKind::FederationUpstream,
            _ => EntryKind::Parameter,
        };
        *counts.entry(kind).or_default() += 1;
    }
    counts.into_iter().map(|(kind, count)| LeftOut::Entries(count, kind)).collect()
}

/// Tells each vhost what `rest` holds that changes where its messages go. An entry that names no
/// vhost belongs to `home`.
pub(super) fn record(rest: &Table, vhosts: &mut Map<Name, Vhost>, home: &str) {
    super::links::read(entries(rest, "parameters"), vhosts, home);
    for entry in entries(rest, "topic_permissions") {
        let exchange = text_in(entry, "exchange").unwrap_or_default().into();
        add(vhosts, text_in(entry, "vhost").unwrap_or(home), Omitted::TopicPermission { exchange });
    }
}

/// For a file that is not Hoplab's own. An export lists bindings in an order of its own, and an
/// import makes them side by side.
pub(super) fn record_binding_orders(vhost: &mut Vhost) {
    let mut counts = Map::<Name, usize>::default();
    for exchange in vhost.exchanges.iter().filter(|it| it.routing_type().has_ring()) {
        counts.insert(exchange.name.clone(), 0);
    }
    for binding in vhost.bindings.iter() {
        let Some(count) = counts.get_mut(&binding.source) else { continue };
        *count += 1;
        if *count == 2 {
            let exchange = binding.source.clone();
            Rc::make_mut(&mut vhost.origin).omitted.push(Omitted::BindingOrder { exchange });
        }
    }
}

fn add(vhosts: &mut Map<Name, Vhost>, vhost: &str, omitted: Omitted) {
    let Some(vhost) = vhosts.get_mut(vhost) else { return };
    let known = &mut Rc::make_mut(&mut vhost.origin).omitted;
    // Many users may each have a permission on one exchange.
    if !known.contains(&omitted) {
        known.push(omitted);
    }
}

fn entries<'a>(rest: &'a Table, section: &str) -> &'a [Value] {
    match rest.get(section) {
        Some(Value::List(entries)) => entries,
        _ => &[],
    }
}
