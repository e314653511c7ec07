//! Makes a document of a definitions file.

use super::json::{field_in, keep_first_fields};
use super::judge::{home, judge};
use super::{FORMAT, STEPS, TOPIC_SETTING};
use super::{
    annotations, comments, lesson, omissions, operator_policies, origin, priorities, queue_types,
    verdict,
};
use crate::analysis::Subject;
use crate::document::{Document, List, Step, Vhost};
use crate::formats::duplicates::Duplicates;
use crate::formats::error::{FieldType, Found};
use crate::formats::fields::{Fields, parse_json, wrong_field};
use crate::formats::remarks::{Cause, Remark};
use crate::formats::{Import, LeftOut, Note, ReadError, ReadErrorKind, limits};
use crate::topology::{
    Binding, BrokerVersion, Exchange, Map, Name, Policy, Queue, Set, Table, Value,
};
use kurbo::Point;
use std::rc::Rc;

/// A file with none of these is some other JSON.
const SECTIONS: [&str; 6] = ["exchanges", "queues", "bindings", "policies", "vhosts", "hoplab"];

/// The fields of an entry that AMQP limits in length.
const NAMES: [&str; 6] = ["name", "vhost", "source", "destination", "exchange", "routing_key"];

/// What the export of a single vhost says of that vhost.
const VHOST_FIELDS: [&str; 3] = ["description", "metadata", "default_queue_type"];

/// What a file describes.
#[derive(Clone, Copy, PartialEq)]
enum Meaning {
    /// A broker as it is.
    Export(BrokerVersion),
    /// A document, which Hoplab wrote.
    Saved,
    /// What an import would make of it.
    ToImport,
}

/// Reads a definitions file, and judges whether a broker would import it.
pub fn read(json: &str) -> Result<Import, ReadError> {
    let mut file = parse_json(json)?;
    let repeated = keep_first_fields(&mut file);
    check_outline(&file)?;
    let mut reader = Reader::new(&file);
    let mut remarks = judge(&file);
    let on_file = |part: String, cause| Remark {
        vhost: reader.home.clone(),
        subject: Subject::Entry(part),
        cause,
    };
    if json.len() > verdict::HTTP_BODY_BYTES {
        remarks.push(on_file("the file".into(), Cause::TooLarge));
    }
    for name in repeated {
        remarks.push(on_file(format!("“{name}”"), Cause::RepeatedField));
        reader.lost.insert(LeftOut::RepeatedField(name.to_string()));
    }
    let mut import = reader.document(Fields::of(file)?, read_steps)?;
    remarks.append(&mut reader.duplicates.differing);
    // A pull shows a broker as it ran, with much that is not meant to be imported.
    if import.document.vhosts[0].observed_at().is_none() {
        verdict::deliver(&mut import, remarks);
    }
    Ok(import)
}

/// As [`read`], with the same notes, but no verdict and no findings.
pub fn read_before_judging(json: &str) -> Result<Import, ReadError> {
    let mut file = parse_json(json)?;
    let repeated = keep_first_fields(&mut file);
    check_outline(&file)?;
    let mut reader = Reader::new(&file);
    for name in repeated {
        reader.lost.insert(LeftOut::RepeatedField(name.to_string()));
    }
    reader.document(Fields::of(file)?, read_steps)
}

/// As [`read_before_judging`], but it takes no note of a field that is repeated.
pub fn read_unjudged(json: &str) -> Result<Import, ReadError> {
    read_with(json, read_steps)
}

/// As [`read_unjudged`], but it passes over a lesson's steps.
pub fn read_diagram(json: &str) -> Result<Import, ReadError> {
    read_with(json, |_| Ok(List::default()))
}

type ReadSteps = fn(Vec<Value>) -> Result<List<Step>, ReadError>;

fn read_steps(entries: Vec<Value>) -> Result<List<Step>, ReadError> {
    let mut steps = List::default();
    for (index, entry) in entries.into_iter().enumerate() {
        let step = lesson::read(entry);
        steps.push(step.map_err(|error| error.within("hoplab.lesson_steps", Some(index)))?);
    }
    Ok(steps)
}

fn read_with(json: &str, read_steps: ReadSteps) -> Result<Import, ReadError> {
    let mut file = parse_json(json)?;
    keep_first_fields(&mut file);
    check_outline(&file)?;
    Reader::new(&file).document(Fields::of(file)?, read_steps)
}

/// Refuses JSON of another kind, and a file with too many entries.
pub(super) fn check_outline(file: &Value) -> Result<(), ReadError> {
    if SECTIONS.iter().all(|section| field_in(file, section).is_none()) {
        return Err(ReadErrorKind::NotATopology.into());
    }
    let count = |section| match field_in(file, section) {
        Some(Value::List(entries)) => Ok(entries.len()),
        None | Some(Value::Null | Value::Nested(_)) => Ok(0),
        Some(other) => Err(wrong_field(section, FieldType::List, Found::Type(other.type_name()))),
    };
    limits::check_counts(count("exchanges")? + count("queues")?, count("bindings")?)
}

type AddEntry<'a> = &'a dyn Fn(&mut Fields, &mut Vhost) -> Result<(), ReadError>;

struct Reader {
    meaning: Meaning,
    vhosts: Map<Name, Vhost>,
    /// Where an entry goes that names no vhost.
    home: Name,
    without_vhost: usize,
    duplicates: Duplicates,
    /// What the document lacks, besides the sections that are no topology.
    lost: Set<LeftOut>,
}

impl Reader {
    fn new(file: &Value) -> Reader {
        let meaning = match origin::exported_by(file) {
            Some(version) => Meaning::Export(version),
            None if field_in(file, "hoplab").is_some() => Meaning::Saved,
            None => Meaning::ToImport,
        };
        Reader {
            meaning,
            vhosts: Map::default(),
            home: home(file),
            without_vhost: 0,
            duplicates: Duplicates::default(),
            lost: Set::default(),
        }
    }

    fn document(&mut self, mut top: Fields, read_steps: ReadSteps) -> Result<Import, ReadError> {
        let mut own = Fields::of(top.take("hoplab").unwrap_or(Value::Nested(Vec::new())))
            .map_err(|error| error.within("hoplab", None))?;
        if let Some(format) = own.integer::<i64>("format")?.filter(|format| *format > FORMAT) {
            return Err(ReadErrorKind::NewerFormat(format).into());
        }
        let is_own = matches!(self.meaning, Meaning::Saved);
        let mut notes = Vec::new();
        let knows_home = self.topology(&mut top, &mut notes)?;
        let mut rest = top.rest();
        self.operator_policies(&mut rest, &mut notes)?;
        if let Meaning::Export(version) = self.meaning {
            for vhost in self.vhosts.values_mut() {
                Rc::make_mut(&mut vhost.origin).exported_by = Some(version);
            }
        }
        let outline = self.own_sections(own, read_steps)?;
        for vhost in self.vhosts.values_mut() {
            self.duplicates.remove_from(vhost);
            check_client_names(vhost)?;
            annotations::check(vhost)?;
            if !is_own {
                omissions::record_binding_orders(vhost);
            }
        }
        notes.extend(self.duplicates.note());
        if self.without_vhost > 0 && !knows_home {
            notes.push(Note::WithoutVhost(self.without_vhost));
        }
        omissions::record(&rest, &mut self.vhosts, &self.home);
        let mut left_out = omissions::left_out(&rest);
        left_out.extend(self.duplicates.left_out());
        left_out.extend(std::mem::take(&mut self.lost));
        if !left_out.is_empty() {
            notes.push(Note::LeftOut(left_out.clone()));
        }
        let vhosts = std::mem::take(&mut self.vhosts).into_values().map(Rc::new).collect();
        Ok(Import { notes, left_out, ..Document { vhosts, ..outline }.into() })
    }

    /// Reads the sections that a broker reads too. Returns whether the file says where an entry
    /// belongs that names no vhost.
    fn topology(&mut self, top: &mut Fields, notes: &mut Vec<Note>) -> Result<bool, ReadError> {
        let [exchanges, queues, bindings, policies] =
            ["exchanges", "queues", "bindings", "policies"].map(|section| top.list(section));
        let (exchanges, queues, bindings, mut policies) =
            (exchanges?, queues?, bindings?, policies?);
        self.find_vhosts(top.list("vhosts")?, [&exchanges, &queues, &bindings, &policies])?;
        let knows_home = match self.vhosts.len() {
            0 => self.add_only_vhost(top)?,
            count => count == 1,
        };
        if priorities::make_whole(&mut policies) {
            notes.push(Note::PrioritiesMadeWhole);
        }
        let meaning = self.meaning;
        self.section("exchanges", exchanges, &|entry, vhost| add_exchange(entry, vhost, meaning))?;
        self.section("queues", queues, &|entry, vhost| add_queue(entry, vhost, meaning))?;
        self.section("bindings", bindings, &add_binding)?;
        self.section("policies", policies, &|entry, vhost| {
            let policy = entry.policy()?;
            vhost.policies.push(Policy { extras: entry.extras(), ..policy });
            Ok(())
        })?;
        for vhost in self.vhosts.values_mut() {
            // A broker stores these and never looks at them.
            if meaning != Meaning::Saved && vhost.bindings.iter().any(|it| it.source.is_empty()) {
                vhost.bindings.remove_where(|binding| binding.source.is_empty());
                self.lost.insert(LeftOut::DefaultExchangeBindings);
            }
        }
        Ok(knows_home)
    }

    /// Takes them out of `rest`, the top level without the sections that were read.
    fn operator_policies(
        &mut self,
        rest: &mut Table,
        notes: &mut Vec<Note>,
    ) -> Result<(), ReadError> {
        let Some(Value::List(mut parameters)) = rest.get("parameters").cloned() else {
            return Ok(());
        };
        let mut policies = operator_policies::take_from(&mut parameters, &mut self.lost);
        rest.insert("parameters", Value::List(parameters));
        if priorities::make_whole(&mut policies) && !notes.contains(&Note::PrioritiesMadeWhole) {
            notes.push(Note::PrioritiesMadeWhole);
        }
        self.section("parameters", policies, &|entry, vhost| {
            let policy = entry.operator_policy()?;
            vhost.policies.push(Policy { extras: entry.extras(), ..policy });
            Ok(())
        })
    }

    /// Reads what is under the `hoplab` key, and returns the parts that belong to no vhost.
    fn own_sections(
        &mut self,
        mut own: Fields,
        read_steps: ReadSteps,
    ) -> Result<Document, ReadError> {
        self.section("hoplab.clients", own.list("clients")?, &|entry, vhost| {
            entry.client().map(|client| vhost.clients.push(client))
        })?;
        self.section("hoplab.settings", own.list("settings")?, &|entry, vhost| {
            entry.text(TOPIC_SETTING).map(|name| vhost.stomp_topic_exchange = name.map(Name::from))
        })?;
        self.section("hoplab.messages", own.list("messages")?, &|entry, vhost| {
            entry.message().map(|message| vhost.messages.push(message))
        })?;
        let add_comment: AddEntry = &|entry, vhost| comments::read(entry, &mut vhost.comments);
        let sections: [(&'static str, AddEntry); 9] = [
            ("hoplab.expectations", &|entry, vhost| {
                entry.expectation().map(|it| vhost.expectations.push(it))
            }),
            ("hoplab.positions", &add_position),
            ("hoplab.layouts", &annotations::set_density),
            ("hoplab.comments", add_comment),
            // After the comments, which it may move.
            ("hoplab.origins", &origin::read),
            ("hoplab.groups", &annotations::add_group),
            ("hoplab.notes", &annotations::add_note),
            ("hoplab.annotation_positions", &add_position),
            ("hoplab.annotation_comments", add_comment),
        ];
        for (section, add) in sections {
            self.section(section, own.list(&section["hoplab.".len()..])?, add)?;
        }
        let comments = comments::read_all(own.list("top_comments")?)
            .map_err(|error| error.within("hoplab.top_comments", None))?;
        let steps = read_steps(own.list(STEPS)?)?;
        let title = own.text("title")?.unwrap_or_default();
        self.drop_unknown("hoplab", own);
        Ok(Document { title, comments, steps, ..Document::default() })
    }

    /// Those that are listed, and then those that entries name.
    fn find_vhosts(
        &mut self,
        listed: Vec<Value>,
        sections: [&[Value]; 4],
    ) -> Result<(), ReadError> {
        for (index, entry) in listed.into_iter().enumerate() {
            let vhost = listed_vhost(entry).map_err(|error| error.within("vhosts", Some(index)))?;
            self.vhosts.insert(vhost.name.clone(), vhost);
        }
        for entry in sections.into_iter().flatten() {
            if let Some(Value::Text(name)) = field_in(entry, "vhost")
                && !self.vhosts.contains_key(name.as_str())
            {
                self.vhosts.insert(name.as_str().into(), Vhost::new(name));
            }
        }
        Ok(())
    }

    /// For a file that names no vhost in its entries. Returns whether it has a name elsewhere.
    fn add_only_vhost(&mut self, top: &mut Fields) -> Result<bool, ReadError> {
        limits::check_name(&self.home)?;
        let mut vhost = Vhost::new(&self.home);
        // An import does not read these.
        if let Meaning::Export(_) = self.meaning {
            let fields = VHOST_FIELDS.into_iter().filter_map(|name| Some((name, top.take(name)?)));
            vhost.extras = fields.collect::<Table>().into();
        }
        self.vhosts.insert(self.home.clone(), vhost);
        Ok(top.peek_text("original_vhost_name").is_some() || &*self.home != Vhost::DEFAULT)
    }

    fn section(
        &mut self,
        section: &'static str,
        entries: Vec<Value>,
        add: AddEntry,
    ) -> Result<(), ReadError> {
        for (index, entry) in entries.into_iter().enumerate() {
            let rest =
                self.entry(entry, add).map_err(|error| error.within(section, Some(index)))?;
            if section.starts_with("hoplab") {
                self.drop_unknown(section, rest);
            }
        }
        Ok(())
    }

    /// Gives back the fields that were not read.
    fn entry(&mut self, entry: Value, add: AddEntry) -> Result<Fields, ReadError> {
        let mut fields = Fields::of(entry)?;
        check_names(&fields)?;
        let named = fields.text("vhost")?.map(Name::from);
        self.without_vhost += usize::from(named.is_none());
        let name = named.unwrap_or_else(|| self.home.clone());
        add(&mut fields, self.vhosts.entry(name).or_insert_with_key(|name| Vhost::new(name)))?;
        Ok(fields)
    }

    /// Unlike the unknown fields of entities, those under `hoplab` are not kept.
    fn drop_unknown(&mut self, section: &str, mut rest: Fields) {
        for (field, _) in rest.rest().iter() {
            self.lost.insert(LeftOut::Field(format!("{section}.{field}")));
        }
    }
}

pub(super) fn check_names(entry: &Fields) -> Result<(), ReadError> {
    NAMES.iter().filter_map(|field| entry.peek_text(field)).try_for_each(limits::check_name)
}

fn listed_vhost(entry: Value) -> Result<Vhost, ReadError> {
    let mut fields = Fields::of(entry)?;
    let name = fields.name("name")?;
    limits::check_name(&name)?;
    Ok(Vhost { name, extras: fields.extras(), ..Vhost::default() })
}

fn add_exchange(entry: &mut Fields, vhost: &mut Vhost, meaning: Meaning) -> Result<(), ReadError> {
    // To a broker, only `true` itself makes an exchange internal.
    if meaning == Meaning::ToImport && entry.peek_text("internal").is_some() {
        entry.take("internal");
    }
    for flag in ["durable", "auto_delete", "internal"] {
        entry.drop_unless_flag(flag);
    }
    let exchange = entry.exchange()?;
    vhost.exchanges.push(Exchange { extras: entry.extras(), ..exchange });
    Ok(())
}

fn add_queue(entry: &mut Fields, vhost: &mut Vhost, meaning: Meaning) -> Result<(), ReadError> {
    let exclusive = entry.peek("exclusive").is_some_and(|it| *it != Value::Bool(false));
    entry.drop_unless_flag("exclusive");
    let queue = entry.queue()?;
    let queue = Queue { extras: entry.extras(), ..queue };
    let queue = match meaning {
        Meaning::Export(_) => queue_types::as_exported(queue, vhost),
        Meaning::Saved => queue_types::as_imported(queue, vhost),
        // That it was meant to be exclusive only keeps it from its vhost's default type.
        Meaning::ToImport => {
            let typed = queue_types::as_imported(Queue { exclusive, ..queue }, vhost);
            queue_types::as_written(&Queue { exclusive: false, ..typed }, vhost)
        }
    };
    vhost.queues.push(queue);
    Ok(())
}

/// A broker also exports a binding without `routing_key` if that is how it was imported.
fn add_binding(entry: &mut Fields, vhost: &mut Vhost) -> Result<(), ReadError> {
    let lacks_key = entry.peek_text("routing_key").is_none();
    let binding = entry.binding()?;
    vhost.bindings.push(Binding { lacks_key, extras: entry.extras(), ..binding });
    Ok(())
}

fn add_position(entry: &mut Fields, vhost: &mut Vhost) -> Result<(), ReadError> {
    /// Far enough for any diagram, and near enough for exact arithmetic.
    const FARTHEST: f64 = 1e8;
    let node = annotations::read_node(entry)?;
    let [x, y] = ["x", "y"].map(|axis| match entry.take(axis) {
        Some(Value::Int(number)) => Ok((number as f64).clamp(-FARTHEST, FARTHEST)),
        Some(Value::Float(number)) => Ok(number.clamp(-FARTHEST, FARTHEST)),
        _ => Err(ReadErrorKind::BadCoordinate(axis)),
    });
    vhost.place(node, Point::new(x?, y?));
    Ok(())
}

fn check_client_names(vhost: &Vhost) -> Result<(), ReadError> {
    let mut names = Set::<Name>::default();
    match vhost.clients.iter().find(|client| !names.insert(client.name.clone())) {
        Some(client) => Err(ReadErrorKind::RepeatedClient(client.name.to_string()).into()),
        None => Ok(()),
    }
}
