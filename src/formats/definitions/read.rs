use super::duplicates::Duplicates;
use super::{FORMAT, TOPIC_SETTING, omissions, origin, queue_types};
use crate::document::{Document, Vhost};
use crate::formats::fields::{Fields, parse_json};
use crate::formats::{Import, Note, ReadError, limits};
use crate::topology::{
    Binding, BrokerVersion, Exchange, Kind, Map, Name, Policy, Queue, Set, Value, listed, plural,
};
use kurbo::Point;
use std::rc::Rc;

/// A file with none of these is some other JSON.
const SECTIONS: [&str; 6] = ["exchanges", "queues", "bindings", "policies", "vhosts", "hoplab"];

/// The fields of an entry that AMQP limits in length.
const NAMES: [&str; 6] = ["name", "vhost", "source", "destination", "exchange", "routing_key"];

/// Optional fields, whose misspelling would otherwise pass for a field of the author's own.
const OPTIONAL: [&str; 11] = [
    "vhost",
    "type",
    "durable",
    "auto_delete",
    "internal",
    "exclusive",
    "arguments",
    "destination_type",
    "routing_key",
    "apply-to",
    "priority",
];

/// What the export of a single vhost says of that vhost.
const VHOST_FIELDS: [&str; 3] = ["description", "metadata", "default_queue_type"];

pub fn read(json: &str) -> Result<Import, ReadError> {
    let value = parse_json(json)?;
    let (mut sections, mut repeated) = (Set::<Name>::default(), Vec::new());
    if let Value::Nested(fields) = &value {
        for (name, _) in fields.iter().filter(|(name, _)| SECTIONS.contains(&name.as_str())) {
            if !sections.insert(name.as_str().into()) {
                repeated.push(format!("“{name}”"));
            }
        }
    }
    if sections.is_empty() {
        let cause = "this JSON is no topology: it has no “exchanges”, “queues” or “bindings”";
        return Err(String::from(cause).into());
    }
    let exported_by = origin::exported_by(&value);
    let mut import = document(Fields::of(value)?, exported_by)?;
    if !repeated.is_empty() {
        let text = format!("The file repeats {}, and only the last was read.", listed(&repeated));
        import.notes.push(Note::warning(text));
        import.left_out.push(plural(repeated.len(), "repeated section"));
    }
    Ok(import)
}

fn document(mut top: Fields, exported_by: Option<BrokerVersion>) -> Result<Import, String> {
    let mut own = Fields::of(top.take("hoplab").unwrap_or(Value::Nested(Vec::new())))
        .map_err(|cause| format!("hoplab: {cause}"))?;
    if let Some(format) = own.integer::<i64>("format")?.filter(|format| *format > FORMAT) {
        return Err(format!(
            "this document is in format {format}, from a newer Hoplab; this one reads format {FORMAT}"
        ));
    }
    let [exchanges, queues, bindings, policies] =
        ["exchanges", "queues", "bindings", "policies"].map(|section| top.list(section));
    let (exchanges, queues, bindings, policies) = (exchanges?, queues?, bindings?, policies?);
    limits::check_counts(exchanges.len() + queues.len(), bindings.len())?;

    let mut reader = Reader::new(&mut top, [&exchanges, &queues, &bindings, &policies])?;
    reader.section("exchanges", exchanges, &|entry, vhost| {
        entry.exchange().map(|it| vhost.exchanges.push(Exchange { extras: entry.extras(), ..it }))
    })?;
    reader.section("queues", queues, &|entry, vhost| {
        let queue = entry.queue()?;
        vhost.queues.push(queue_types::as_read(Queue { extras: entry.extras(), ..queue }, vhost));
        Ok(())
    })?;
    reader.section("bindings", bindings, &|entry, vhost| {
        let lacks_key = exported_by.is_none() && entry.peek_text("routing_key").is_none();
        let binding = entry.binding()?;
        vhost.bindings.push(Binding { lacks_key, extras: entry.extras(), ..binding });
        Ok(())
    })?;
    reader.section("policies", policies, &|entry, vhost| {
        entry.policy().map(|it| vhost.policies.push(Policy { extras: entry.extras(), ..it }))
    })?;
    reader.section("hoplab.clients", own.list("clients")?, &|entry, vhost| {
        entry.client().map(|it| vhost.clients.push(it))
    })?;
    for vhost in reader.vhosts.values_mut() {
        Rc::make_mut(&mut vhost.origin).exported_by = exported_by;
    }
    reader.section("hoplab.origins", own.list("origins")?, &|entry, vhost| {
        entry.origin().map(|origin| vhost.origin = Rc::new(origin))
    })?;
    reader.section("hoplab.settings", own.list("settings")?, &|entry, vhost| {
        entry.text(TOPIC_SETTING).map(|name| vhost.stomp_topic_exchange = name.map(Name::from))
    })?;
    reader.section("hoplab.messages", own.list("messages")?, &|entry, vhost| {
        entry.message().map(|it| vhost.messages.push(it))
    })?;
    reader.section("hoplab.positions", own.list("positions")?, &position)?;
    let title = own.text("title")?.unwrap_or_default();
    reader.note_unknown("hoplab", &mut own);
    let (mut notes, lost) = reader.finish()?;
    let rest = top.rest();
    omissions::record(&rest, &mut reader.vhosts, &reader.home);
    let mut left_out = omissions::left_out(&rest);
    if !left_out.is_empty() {
        notes.push(Note::plain(format!("Left out: {}.", left_out.join(", "))));
    }
    left_out.extend(lost);
    let vhosts = reader.vhosts.into_values().map(Rc::new).collect();
    Ok(Import { notes, left_out, ..Document { title, vhosts }.into() })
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

struct Reader {
    vhosts: Map<Name, Vhost>,
    /// Where an entry goes that names no vhost: to the only one, else to `/`.
    home: Name,
    /// Whether nothing says that this is the right place.
    is_home_a_guess: bool,
    homeless: usize,
    misspelt: Set<Name>,
    /// Fields under `hoplab` that mean nothing. Unlike those of entities, they are not kept.
    dropped: Set<Name>,
}

impl Reader {
    fn new(top: &mut Fields, sections: [&[Value]; 4]) -> Result<Reader, String> {
        let mut vhosts = Map::<Name, Vhost>::default();
        for (index, entry) in top.list("vhosts")?.into_iter().enumerate() {
            let read = Fields::of(entry).and_then(|mut fields| {
                fields.peek_text("name").map_or(Ok(()), limits::check_name)?;
                Ok(Vhost {
                    name: fields.name("name")?,
                    extras: fields.extras(),
                    ..Vhost::default()
                })
            });
            let vhost = read.map_err(|cause| format!("vhosts[{index}]: {cause}"))?;
            vhosts.insert(vhost.name.clone(), vhost);
        }
        for entry in sections.into_iter().flatten() {
            let Value::Nested(fields) = entry else { continue };
            if let Some(name) = fields
                .iter()
                .find(|(field, _)| field == "vhost")
                .and_then(|(_, name)| name.as_text())
                .filter(|it| !vhosts.contains_key(*it))
            {
                vhosts.insert(name.into(), Vhost::new(name));
            }
        }
        let (only, is_home_a_guess) =
            (vhosts.keys().next().filter(|_| vhosts.len() == 1).cloned(), vhosts.len() != 1);
        if vhosts.is_empty() {
            let extras: crate::topology::Table =
                VHOST_FIELDS.into_iter().filter_map(|name| Some((name, top.take(name)?))).collect();
            vhosts.insert(
                Vhost::DEFAULT.into(),
                Vhost { extras: extras.into(), ..Vhost::new(Vhost::DEFAULT) },
            );
        }
        Ok(Reader {
            vhosts,
            home: only.unwrap_or(Vhost::DEFAULT.into()),
            is_home_a_guess,
            homeless: 0,
            misspelt: Set::default(),
            dropped: Set::default(),
        })
    }

    fn section(&mut self, section: &str, entries: Vec<Value>, add: AddEntry) -> Result<(), String> {
        for (index, entry) in entries.into_iter().enumerate() {
            let mut rest =
                self.entry(entry, add).map_err(|cause| format!("{section}[{index}]: {cause}"))?;
            self.note_unknown(section, &mut rest);
        }
        Ok(())
    }

    /// Gives back the fields that were not read.
    fn entry(&mut self, entry: Value, add: AddEntry) -> Result<Fields, String> {
        let mut fields = Fields::of(entry)?;
        NAMES.iter().filter_map(|it| fields.peek_text(it)).try_for_each(limits::check_name)?;
        let named = fields.text("vhost")?.map(Name::from);
        self.homeless += usize::from(named.is_none());
        add(
            &mut fields,
            self.vhosts
                .entry(named.unwrap_or(self.home.clone()))
                .or_insert_with_key(|name| Vhost::new(name)),
        )?;
        Ok(fields)
    }

    fn note_unknown(&mut self, section: &str, rest: &mut Fields) {
        let letters = |text: &str| text.replace(['-', '_', ' '], "").to_ascii_lowercase();
        for (field, _) in rest.rest().iter() {
            if section.starts_with("hoplab") {
                self.dropped.insert(format!("“{section}.{field}”").into());
            } else if let Some(known) =
                OPTIONAL.iter().find(|known| **known != field && letters(known) == letters(field))
            {
                self.misspelt.insert(format!("“{field}” is not “{known}”").into());
            }
        }
    }

    fn finish(&mut self) -> Result<(Vec<Note>, Vec<String>), String> {
        let (mut duplicates, mut notes) = (Duplicates::default(), Vec::new());
        self.vhosts.values_mut().try_for_each(|vhost| duplicates.remove_from(vhost))?;
        duplicates.tell(&mut notes);
        if self.homeless > 0 && self.is_home_a_guess {
            notes.push(Note::plain(format!(
                "{} named no vhost, and went to “/”.",
                plural(self.homeless, "entry")
            )));
        }
        for (fields, lead) in [
            (&self.misspelt, "A broker ignores misspelt fields, and so does Hoplab"),
            (&self.dropped, "Unknown, and left out"),
        ] {
            if !fields.is_empty() {
                let fields = listed(&fields.iter().cloned().collect::<Vec<_>>());
                notes.push(Note::warning(format!("{lead}: {fields}.")));
            }
        }
        let mut lost: Vec<String> = self.dropped.iter().map(|it| it.to_string()).collect();
        if !duplicates.differing.is_empty() {
            lost.push(plural(duplicates.differing.len(), "repeated entry"));
        }
        Ok((notes, lost))
    }
}
