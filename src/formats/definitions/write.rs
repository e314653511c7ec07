use super::{
    FORMAT, STEPS, TOPIC_SETTING, annotations, comments, lesson, operator_policies, queue_types,
};
use crate::document::{Density, Document, List, Origin, Vhost};
use crate::formats::fields::{Object, list};
use crate::topology::Value;

/// The whole document, which a broker can import too. The value prints as JSON.
pub fn write(document: &Document) -> Value {
    write_with(document, list(document.steps.iter().map(|step| lesson::write(step))))
}

/// As [`write()`], without a lesson's steps.
pub fn write_diagram(document: &Document) -> Value {
    write_with(document, Value::List(Vec::new()))
}

fn write_with(document: &Document, steps: Value) -> Value {
    let settings = document.vhosts.iter().filter_map(|vhost| {
        Some(in_vhost(vhost).with(TOPIC_SETTING, vhost.stomp_topic_exchange.as_deref()?))
    });
    let origins = document
        .vhosts
        .iter()
        .filter(|vhost| *vhost.origin != Origin::default())
        .map(|vhost| in_vhost(vhost).origin(&vhost.origin));
    let mut of_vhosts = Vec::new();
    let mut on_annotations = Vec::new();
    let mut layouts = Vec::new();
    for vhost in &document.vhosts {
        on_annotations.extend(comments::write_on_annotations(&vhost.comments, &|| in_vhost(vhost)));
        if vhost.density != Density::default() {
            layouts.push(in_vhost(vhost).with("density", vhost.density.as_str()));
        }
        of_vhosts.extend(comments::write(&vhost.comments, &|| in_vhost(vhost)));
    }
    let own = Object::default()
        .with("format", FORMAT)
        .with("title", &*document.title)
        .with("positions", positions(document, false))
        .with_any("layouts", list(layouts))
        .with_any("origins", list(origins))
        .with_any("settings", list(settings))
        .with_any("clients", section(document, |vhost| &vhost.clients, Object::client))
        .with_any("messages", section(document, |vhost| &vhost.messages, Object::message))
        .with_any("expectations", section(document, |it| &it.expectations, Object::expectation))
        .with_any("top_comments", list(comments::write(&document.comments, &Object::default)))
        .with_any("comments", list(of_vhosts))
        .with_any("groups", section(document, |vhost| &vhost.groups, annotations::write_group))
        .with_any("notes", section(document, |vhost| &vhost.notes, annotations::write_note))
        // These have keys of their own, since a version without groups would refuse their kinds.
        .with_any("annotation_positions", positions(document, true))
        .with_any("annotation_comments", list(on_annotations))
        .with_any(STEPS, steps);
    write_for_broker(document).with("hoplab", own).into()
}

/// Only what a broker reads.
pub fn write_for_broker(document: &Document) -> Object {
    let vhosts = document
        .vhosts
        .iter()
        .map(|vhost| Object::default().with("name", &*vhost.name).extras(&vhost.extras));
    let queues = document.vhosts.iter().flat_map(|vhost| {
        vhost.queues.iter().map(|it| in_vhost(vhost).queue(&queue_types::as_written(it, vhost)))
    });
    let (mut policies, mut parameters) = (Vec::new(), Vec::new());
    for vhost in &document.vhosts {
        for policy in vhost.policies.iter() {
            if policy.is_operator {
                parameters.push(operator_policies::write(in_vhost(vhost), policy));
            } else {
                policies.push(in_vhost(vhost).policy(policy));
            }
        }
    }
    Object::default()
        .with("vhosts", list(vhosts))
        .with("exchanges", section(document, |vhost| &vhost.exchanges, Object::exchange))
        .with("queues", list(queues))
        .with("bindings", section(document, |vhost| &vhost.bindings, Object::binding))
        .with("policies", list(policies))
        .with_any("parameters", list(parameters))
}

/// Those of groups and notes, or else those of all other nodes.
fn positions(document: &Document, of_annotations: bool) -> Value {
    let mut entries = Vec::new();
    for vhost in &document.vhosts {
        for (node, centre) in vhost.places.iter() {
            if node.kind.is_annotation() == of_annotations {
                let entry = annotations::write_node(in_vhost(vhost), node);
                entries.push(entry.with("x", centre.x as i64).with("y", centre.y as i64));
            }
        }
    }
    list(entries)
}

fn in_vhost(vhost: &Vhost) -> Object {
    Object::default().with("vhost", &*vhost.name)
}

fn section<T>(
    document: &Document,
    of: fn(&Vhost) -> &List<T>,
    fill: fn(Object, &T) -> Object,
) -> Value {
    list(
        document
            .vhosts
            .iter()
            .flat_map(|vhost| of(vhost).iter().map(move |it| fill(in_vhost(vhost), it))),
    )
}
