use super::{FORMAT, TOPIC_SETTING};
use crate::document::{Document, Vhost};
use crate::formats::fields::{Fields, parse_json};
use crate::formats::{ReadError, limits};
use crate::topology::{Kind, Map, Name, Set, Value};
use kurbo::Point;
use std::rc::Rc;

/// A file with none of these is some other JSON.
const SECTIONS: [&str; 6] = ["exchanges", "queues", "bindings", "policies", "vhosts", "hoplab"];

/// The fields of an entry that AMQP limits in length.
const NAMES: [&str; 5] = ["name", "source", "destination", "exchange", "routing_key"];

pub fn read(json: &str) -> Result<Document, ReadError> {
    let value = parse_json(json)?;
    let is_topology = matches!(&value, Value::Nested(fields) if fields.iter().any(|(name, _)| SECTIONS.contains(&name.as_str())));
    if !is_topology {
        let cause = "this JSON is no topology: it has no “exchanges”, “queues” or “bindings”";
        return Err(String::from(cause).into());
    }
    Ok(document(Fields::of(value)?)?)
}

fn document(mut top: Fields) -> Result<Document, String> {
    let mut own = Fields::of(Value::from(&top.table("hoplab")?))?;
    if let Some(format) = own.integer::<i64>("format")?.filter(|format| *format > FORMAT) {
        return Err(format!(
            "this document is in format {format}, from a newer Hoplab; this one reads format {FORMAT}"
        ));
    }
    let [vhosts, exchanges, queues, bindings] =
        ["vhosts", "exchanges", "queues", "bindings"].map(|section| top.list(section));
    let (exchanges, queues, bindings) = (exchanges?, queues?, bindings?);
    limits::check_counts(exchanges.len() + queues.len(), bindings.len())?;

    let mut reader = Reader::default();
    for (index, entry) in vhosts?.into_iter().enumerate() {
        let name = Fields::of(entry).and_then(|mut fields| fields.name("name"));
        reader.vhost(Some(name.map_err(|cause| format!("vhosts[{index}]: {cause}"))?));
    }
    reader.section("exchanges", exchanges, &|entry, vhost| {
        entry.exchange().map(|it| vhost.exchanges.push(it))
    })?;
    reader
        .section("queues", queues, &|entry, vhost| entry.queue().map(|it| vhost.queues.push(it)))?;
    reader.section("bindings", bindings, &|entry, vhost| {
        entry.binding().map(|it| vhost.bindings.push(it))
    })?;
    reader.section("policies", top.list("policies")?, &|entry, vhost| {
        entry.policy().map(|it| vhost.policies.push(it))
    })?;
    reader.section("hoplab.clients", own.list("clients")?, &|entry, vhost| {
        entry.client().map(|it| vhost.clients.push(it))
    })?;
    reader.section("hoplab.settings", own.list("settings")?, &|entry, vhost| {
        entry.text(TOPIC_SETTING).map(|name| vhost.stomp_topic_exchange = name.map(Name::from))
    })?;
    reader.section("hoplab.messages", own.list("messages")?, &|entry, vhost| {
        entry.message().map(|it| vhost.messages.push(it))
    })?;
    reader.section("hoplab.positions", own.list("positions")?, &position)?;
    Ok(Document { title: own.text("title")?.unwrap_or_default(), vhosts: reader.finish()? })
}

fn position(entry: &mut Fields, vhost: &mut Vhost) -> Result<(), String> {
    /// Far enough for any diagram, and near enough for exact arithmetic.
    const FARTHEST: f64 = 1e8;
    let kind = entry.name("kind")?;
    let kind = Kind::ALL.into_iter().find(|known| *known.as_str() == *kind);
    let node = kind.ok_or("unknown “kind”")?.named(&entry.name("name")?);
    let [x, y] = ["x", "y"].map(|axis| match entry.take(axis) {
        Some(Value::Int(number)) => Ok((number as f64).clamp(-FARTHEST, FARTHEST)),
        Some(Value::Float(number)) => Ok(number.clamp(-FARTHEST, FARTHEST)),
        _ => Err(format!("“{axis}” must be a number")),
    });
    vhost.place(node, Point::new(x?, y?));
    Ok(())
}

type AddEntry<'a> = &'a dyn Fn(&mut Fields, &mut Vhost) -> Result<(), String>;

#[derive(Default)]
struct Reader {
    vhosts: Map<Name, Vhost>,
}

impl Reader {
    /// An entry that names no vhost goes to the only one, else to `/`.
    fn vhost(&mut self, name: Option<Name>) -> &mut Vhost {
        let only = self.vhosts.keys().next().filter(|_| self.vhosts.len() == 1).cloned();
        let name = name.or(only).unwrap_or_else(|| Vhost::DEFAULT.into());
        self.vhosts.entry(name).or_insert_with_key(|name| Vhost::new(name))
    }

    fn section(&mut self, section: &str, entries: Vec<Value>, add: AddEntry) -> Result<(), String> {
        for (index, entry) in entries.into_iter().enumerate() {
            let added = Fields::of(entry).and_then(|mut fields| {
                NAMES
                    .iter()
                    .filter_map(|it| fields.peek_text(it))
                    .try_for_each(limits::check_name)?;
                let vhost = self.vhost(fields.text("vhost")?.map(Name::from));
                add(&mut fields, vhost)
            });
            added.map_err(|cause| format!("{section}[{index}]: {cause}"))?;
        }
        Ok(())
    }

    fn finish(mut self) -> Result<Vec<Rc<Vhost>>, String> {
        if self.vhosts.is_empty() {
            self.vhost(None);
        }
        for vhost in self.vhosts.values_mut() {
            vhost.exchanges.remove_duplicates();
            vhost.queues.remove_duplicates();
            vhost.bindings.remove_duplicates();
            vhost.policies.remove_duplicates();
            let mut names = Set::default();
            if let Some(client) = vhost.clients.iter().find(|it| !names.insert(&it.name)) {
                return Err(format!("two clients are named “{}”", client.name));
            }
            let mut seen = Set::default();
            if let Some(node) = vhost.nodes().find(|node| !seen.insert(node.clone())) {
                let (kind, name) = (node.kind.noun(), node.name);
                return Err(format!(
                    "the {kind} “{name}” is listed twice, with different settings"
                ));
            }
        }
        Ok(self.vhosts.into_values().map(Rc::new).collect())
    }
}
