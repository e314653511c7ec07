//! The shovels and federation upstreams among a file's `parameters`. Only listed settings are
//! taken, and of an address only whether it is this broker's, and then which vhost it names.

use super::json::{field_in, text_in};
use crate::document::{Client, Document, Role, Vhost};
use crate::formats::limits;
use crate::topology::{Destination, End, Kind, Map, Name, NodeId, Shovel, Table, Upstream, Value};
use percent_encoding::percent_decode_str;

/// The ways of naming the broker that one is on, at its usual ports.
const OWN_HOSTS: [&str; 4] = ["", "localhost", "127.0.0.1", "[::1]"];
const OWN_PORTS: [&str; 2] = [":5672", ":5671"];

/// Adds them to their vhosts. An entry that names no vhost belongs to `home`.
pub(super) fn read(parameters: &[Value], vhosts: &mut Map<Name, Vhost>, home: &str) {
    // Policies know an upstream by its name, so where two share one it is the shovel's that changes.
    for component in ["federation-upstream", "shovel"] {
        for entry in parameters.iter().filter(|it| text_in(it, "component") == Some(component)) {
            let owner = text_in(entry, "vhost");
            let name = text_in(entry, "name").filter(|name| is_name(name) && !name.is_empty());
            let name = name.unwrap_or(component);
            let value = field_in(entry, "value").unwrap_or(&Value::Null);
            if component == "shovel" {
                add_shovel(name, value, owner, vhosts, home);
            } else if let Some(vhost) = vhosts.get_mut(owner.unwrap_or(home)) {
                let mut settings = listed(value, &Upstream::NAMES[..2], &["max-hops"]);
                settings.set("vhost", local_vhost(value, "uri").map(Value::Text));
                settings.set("sets", sets_with(name, owner, parameters));
                add(vhost, name, Role::Upstream(Upstream { settings }));
            }
        }
    }
}

fn is_name(text: &str) -> bool {
    limits::check_name(text).is_ok()
}

fn add(vhost: &mut Vhost, name: &str, role: Role) {
    let name = vhost.unused_name(Kind::Shovel, name);
    vhost.clients.push(Client::new(&name, role));
}

/// Takes these settings, also by their older names, which lack `src-` or `dest-`.
fn listed(value: &Value, names: &[&str], options: &[&str]) -> Table {
    let mut settings = Table::default();
    for key in names {
        settings.set(key, text_in(value, key).filter(|name| is_name(name)).map(Value::from));
    }
    for key in options {
        let older = key.trim_start_matches("src-").trim_start_matches("dest-");
        let mut option = field_in(value, key).or(field_in(value, older)).cloned();
        if let Some(Value::Nested(fields)) = &mut option {
            fields.retain(|(name, _)| name != "user_id" && name != "cluster_id");
        }
        // Not even where an address was written in the wrong place.
        settings
            .set(key, option.filter(|it| *it != Value::Null && !it.to_string().contains("://")));
    }
    settings
}

/// The names of the upstream sets that list an upstream, if there are any.
fn sets_with(upstream: &str, owner: Option<&str>, parameters: &[Value]) -> Option<Value> {
    let mut sets = Vec::new();
    for entry in parameters {
        if let Some(Value::List(members)) = field_in(entry, "value")
            && text_in(entry, "component") == Some("federation-upstream-set")
            && text_in(entry, "vhost") == owner
            && members.iter().any(|member| text_in(member, "upstream") == Some(upstream))
        {
            sets.extend(text_in(entry, "name").map(Value::from));
        }
    }
    (!sets.is_empty()).then_some(Value::List(sets))
}

/// It is drawn in each vhost where it has an end, or else in its owner.
fn add_shovel(
    name: &str,
    value: &Value,
    owner: Option<&str>,
    vhosts: &mut Map<Name, Vhost>,
    home: &str,
) {
    let mut shovel = Shovel { settings: listed(value, &Shovel::NAMES, &Shovel::OPTIONS[2..]) };
    let mut sites = [None, None];
    for (end, site) in End::BOTH.into_iter().zip(&mut sites) {
        *site = local_vhost(value, &end.key("uri"));
        if let Some(address) = text_in(value, &end.key("address")) {
            set_address(&mut shovel, end, address);
        }
    }
    if owner.is_none()
        && let Some(vhost) = vhosts.get(home)
    {
        rename_to_home(&mut sites, &shovel, vhost);
    }
    let owner = owner.unwrap_or(home);
    let has_end = sites.iter().flatten().any(|site| vhosts.contains_key(site.as_str()));
    for vhost in vhosts.values_mut() {
        let is_here = |site: &Option<String>| site.as_deref() == Some(&vhost.name);
        if !sites.iter().any(is_here) && (has_end || *vhost.name != *owner) {
            continue;
        }
        let mut shovel = shovel.clone();
        for (end, site) in End::BOTH.into_iter().zip(&sites) {
            let other = site.as_deref().filter(|_| !is_here(site));
            shovel.settings.set(&end.key("vhost"), other.map(Value::from));
            shovel.settings.set(&end.key("elsewhere"), site.is_none().then_some(true.into()));
        }
        add(vhost, name, Role::Shovel(shovel));
    }
}

/// The export of one vhost need not say what that was called. It is then taken to be the first
/// that a shovel names together with something that the file declares.
fn rename_to_home(sites: &mut [Option<String>; 2], shovel: &Shovel, home: &Vhost) {
    if *home.name != *Vhost::DEFAULT {
        return;
    }
    let mut called = None;
    for (end, site) in End::BOTH.into_iter().zip(sites.iter()) {
        let node = shovel.node(end).as_ref().map(NodeId::from);
        if node.is_some_and(|node| home.declares(&node)) {
            called = called.or(site.clone());
        }
    }
    for site in sites.iter_mut().filter(|site| called.is_some() && **site == called) {
        *site = Some(home.name.to_string());
    }
}

/// An AMQP 1.0 address is a queue's name, or a path to a queue or an exchange.
fn set_address(shovel: &mut Shovel, end: End, address: &str) {
    let parts: Vec<String> = address.split('/').map(decoded).filter(|it| is_name(it)).collect();
    let parts: Vec<&str> = parts.iter().map(String::as_str).collect();
    let node = match parts[..] {
        [queue] | ["", "queues" | "queue", queue] | ["", "amq", "queue", queue] => {
            Some(Destination::Queue(queue.into()))
        }
        ["", "exchanges" | "exchange", exchange, ref key @ ..] => {
            shovel.settings.insert(&end.key("exchange-key"), key.first().copied().unwrap_or(""));
            Some(Destination::Exchange(exchange.into()))
        }
        // It may be a whole URL, so none of it is kept.
        _ => Some(Destination::Queue("(an AMQP 1.0 address)".into())),
    };
    shovel.set_node(end, node.as_ref());
}

/// The vhost that an address names, if it is on this broker. Of several, the first decides.
fn local_vhost(value: &Value, key: &str) -> Option<String> {
    let uri = match field_in(value, key)? {
        Value::List(uris) => uris.first()?.as_text()?,
        uri => uri.as_text()?,
    };
    // Cut first, since a password that is not escaped may hold anything.
    let after_user = uri.trim().split_once("://")?.1.rsplit('@').next()?;
    let (place, query) = after_user.split_once('?').unwrap_or((after_user, ""));
    let (host, path) = place.split_once('/').unwrap_or((place, ""));
    let host = OWN_PORTS.iter().find_map(|port| host.strip_suffix(port)).unwrap_or(host);
    // That is how AMQP 1.0 names a vhost.
    let by_query = query.split('&').find_map(|pair| pair.strip_prefix("hostname=vhost:"));
    let vhost = decoded(by_query.unwrap_or(if path.is_empty() { Vhost::DEFAULT } else { path }));
    (OWN_HOSTS.iter().any(|own| own.eq_ignore_ascii_case(host)) && is_name(&vhost)).then_some(vhost)
}

fn decoded(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}

/// What an export of definitions does with the document's links, if it has any.
///
/// It writes none. A link needs an address, and an import would put one that is made up in place
/// of the broker's own. Even within a vhost, that would drop the user that the shovel runs as.
pub fn note(document: &Document) -> Option<String> {
    let mut names = Vec::new();
    for client in document.vhosts.iter().flat_map(|vhost| vhost.clients.iter()) {
        if client.id().kind.is_link() && !names.contains(&client.name) {
            names.push(client.name.clone());
        }
    }
    (!names.is_empty()).then(|| {
        format!(
            "Shovels and upstreams need addresses, which Hoplab never keeps. So an import does not \
             set up {}, and leaves those that the broker has as they are.",
            crate::topology::listed(&names)
        )
    })
}
