//! What RabbitMQ 4.2.5 does with a definitions file that is posted to its HTTP API.
//!
//! The broker is one as installed, with the vhost `/`, the user `guest` and the plugins that the
//! file needs. The rules are those of `rabbit_definitions.erl` and what it calls. They apply to
//! the JSON as it was written, since opening a file puts much of it right.

mod access;
mod expected;
mod parameters;
mod spelling;
mod topology;

use super::json::{field_in, list_in, text_in};
use crate::analysis::Subject;
use crate::document::Vhost;
use crate::formats::fields::Fields;
use crate::formats::remarks::{Cause, Expected, Remark};
use crate::topology::{Binding, Exchange, Kind, Map, Name, PolicyId, Set, Value};
use std::rc::Rc;

/// The sections that only a file for a whole broker has.
const BROKER_SECTIONS: [&str; 5] =
    ["users", "vhosts", "permissions", "topic_permissions", "global_parameters"];
const VHOST_SECTIONS: [&str; 5] = ["exchanges", "queues", "bindings", "policies", "parameters"];

/// All that is wrong with the file, and not only the first thing, at which a broker stops.
pub(super) fn judge(file: &Value) -> Vec<Remark> {
    let mut judge = Judge::new(file);
    judge.check_section_names();
    if judge.is_of_one_vhost {
        judge.check_one_vhost();
    } else {
        judge.each("users", Judge::user);
        judge.each("vhosts", Judge::vhost);
        judge.each("permissions", Judge::permission);
        judge.each("topic_permissions", Judge::topic_permission);
        judge.each("global_parameters", Judge::global_parameter);
    }
    judge.each("exchanges", Judge::exchange);
    judge.each("policies", Judge::policy);
    judge.each("parameters", Judge::parameter);
    judge.each("queues", Judge::queue);
    judge.each("bindings", Judge::binding);
    judge.remarks
}

/// Where an entry goes that names no vhost.
pub fn home(file: &Value) -> Name {
    let entries = VHOST_SECTIONS.iter().flat_map(|section| list_in(file, section));
    let listed = list_in(file, "vhosts").iter().filter_map(|vhost| text_in(vhost, "name"));
    let mut names = listed.chain(entries.filter_map(|entry| text_in(entry, "vhost")));
    match names.next() {
        None => text_in(file, "original_vhost_name").unwrap_or(Vhost::DEFAULT),
        Some(first) if names.all(|name| name == first) => first,
        Some(_) => Vhost::DEFAULT,
    }
    .into()
}

struct Judge<'a> {
    file: &'a Value,
    /// It is posted to the address of one vhost, which exists.
    is_of_one_vhost: bool,
    home: Name,
    users: Set<&'a str>,
    vhosts: Map<Name, Made<'a>>,
    remarks: Vec<Remark>,
}

/// What the import has made in one vhost so far. An entry that it fails on counts as made, so
/// that what depends on that entry is not blamed too.
#[derive(Default)]
struct Made<'a> {
    is_listed: bool,
    default_queue_type: Option<&'a str>,
    max_queues: Option<i64>,
    /// `None` for one that has no type.
    exchanges: Map<&'a str, Option<Rc<Exchange>>>,
    /// Each with its type.
    queues: Map<&'a str, Name>,
}

/// An item of a section's list.
#[derive(Clone)]
struct Entry<'a> {
    section: &'static str,
    index: usize,
    value: &'a Value,
    vhost: Name,
}

impl<'a> Entry<'a> {
    fn get(&self, field: &str) -> Option<&'a Value> {
        field_in(self.value, field)
    }

    fn text(&self, field: &str) -> Option<&'a str> {
        text_in(self.value, field)
    }

    /// The same entry, but with the fields of an object inside it.
    fn inside(&self, value: &'a Value) -> Entry<'a> {
        Entry { value, ..self.clone() }
    }

    fn place(&self) -> Subject {
        Subject::Entry(format!("{}[{}]", self.section, self.index))
    }

    /// As the document will have it.
    fn as_binding(&self) -> Option<Binding> {
        let binding = Fields::of(self.value.clone()).ok()?.binding().ok()?;
        Some(Binding { lacks_key: self.text("routing_key").is_none(), ..binding })
    }

    fn subject(&self) -> Subject {
        let name = self.text("name").map(Name::from);
        let in_diagram = match self.section {
            "exchanges" => name.map(|name| Subject::Node(Kind::Exchange.named(&name))),
            "queues" => name.map(|name| Subject::Node(Kind::Queue.named(&name))),
            "policies" => self.text("name").map(|name| Subject::Policy(name.into())),
            "bindings" => self.as_binding().map(|binding| Subject::Binding(Rc::new(binding))),
            _ => None,
        };
        in_diagram.unwrap_or_else(|| self.place())
    }
}

impl<'a> Judge<'a> {
    fn new(file: &'a Value) -> Judge<'a> {
        Judge {
            file,
            is_of_one_vhost: says_it_is_of_one_vhost(file) || names_no_vhost(file),
            home: home(file),
            users: Set::default(),
            vhosts: Map::default(),
            remarks: Vec::new(),
        }
    }

    fn each(&mut self, section: &'static str, check: fn(&mut Judge<'a>, &Entry<'a>)) {
        if field_in(self.file, section).is_some_and(|it| !matches!(it, Value::List(_))) {
            self.remark_on_file(section, Cause::Malformed(section, Expected::List));
        }
        for (index, value) in list_in(self.file, section).iter().enumerate() {
            let named = text_in(value, if section == "vhosts" { "name" } else { "vhost" });
            let named = named.filter(|_| !self.is_of_one_vhost);
            let vhost = named.map_or_else(|| self.home.clone(), Name::from);
            let entry = Entry { section, index, value, vhost };
            match (value, section) {
                (Value::Nested(_), _) => {
                    self.check_field_names(&entry);
                    check(self, &entry);
                }
                (_, "queues") => self.remark(&entry, Cause::NotAnObject),
                (_, "exchanges" | "bindings") if !self.is_of_one_vhost => {
                    self.remark(&entry, Cause::NotAnObject);
                }
                _ => self.remark(&entry, Cause::Skipped),
            }
        }
    }

    fn check_one_vhost(&mut self) {
        let says_so = says_it_is_of_one_vhost(self.file);
        if VHOST_SECTIONS.iter().any(|section| !list_in(self.file, section).is_empty()) {
            self.remark_on_file("the file", Cause::OneVhostAtBoot { says_so });
        }
        for section in BROKER_SECTIONS {
            if !list_in(self.file, section).is_empty() {
                self.remark_on_file(section, Cause::SkippedInOneVhost);
            }
        }
    }

    /// Checks that the entry names a vhost, and that the broker will have it.
    fn require_vhost(&mut self, entry: &Entry<'a>) {
        if self.is_of_one_vhost {
            if entry.get("vhost").is_some() && entry.text("vhost").is_none() {
                self.remark(entry, Cause::Unusable("vhost", Expected::Text));
            }
        } else if self.require(entry, "vhost", Expected::Text) && !self.made(entry).is_listed {
            let is_default = &*entry.vhost == Vhost::DEFAULT;
            let cause = if is_default { Cause::DefaultVhostAtBoot } else { Cause::UnlistedVhost };
            let subject = Subject::Entry("vhosts".into());
            self.remarks.push(Remark { vhost: entry.vhost.clone(), subject, cause });
            self.made(entry).is_listed = true;
        }
    }

    fn made(&mut self, entry: &Entry) -> &mut Made<'a> {
        self.vhosts.entry(entry.vhost.clone()).or_default()
    }

    /// Whether the field is there and as expected. If not, the import fails.
    fn require(&mut self, entry: &Entry, field: &'static str, expected: Expected) -> bool {
        if entry.get(field).is_none() {
            self.remark(entry, Cause::Missing(field, expected));
            return false;
        }
        self.allow(entry, field, expected)
    }

    /// Whether the field is absent or as expected. If not, the import fails.
    fn allow(&mut self, entry: &Entry, field: &'static str, expected: Expected) -> bool {
        let fits = entry.get(field).is_none_or(|value| expected::fits(value, expected));
        if !fits {
            self.remark(entry, Cause::Malformed(field, expected));
        }
        fits
    }

    fn remark(&mut self, entry: &Entry, cause: Cause) {
        let subject =
            self.operator_policy_at(entry).map_or_else(|| entry.subject(), Subject::Policy);
        self.remarks.push(Remark { vhost: entry.vhost.clone(), subject, cause });
    }

    /// The operator policy that an entry is, or is inside of.
    fn operator_policy_at(&self, entry: &Entry) -> Option<PolicyId> {
        let parameter = list_in(self.file, entry.section).get(entry.index)?;
        let name = text_in(parameter, "name")?.into();
        (entry.section == "parameters" && super::operator_policies::is_one(parameter))
            .then_some(PolicyId { name, is_operator: true })
    }

    fn remark_on_file(&mut self, part: &str, cause: Cause) {
        let subject = Subject::Entry(part.into());
        self.remarks.push(Remark { vhost: self.home.clone(), subject, cause });
    }
}

fn says_it_is_of_one_vhost(file: &Value) -> bool {
    text_in(file, "rabbitmq_definition_format") == Some("single_virtual_host")
        || (field_in(file, "original_vhost_name").is_some() && names_no_vhost(file))
}

/// Before 4.0, the export of one vhost had only this shape to be known by.
fn names_no_vhost(file: &Value) -> bool {
    let mut entries = VHOST_SECTIONS.iter().flat_map(|section| list_in(file, section));
    BROKER_SECTIONS.iter().all(|section| field_in(file, section).is_none())
        && entries.all(|entry| field_in(entry, "vhost").is_none())
}
