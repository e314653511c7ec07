//! What two versions of a vhost declare otherwise.

use super::sides::Side;
use super::{settings, wording};
use crate::broker::queue::QueueType;
use crate::document::{Client, Expectation, Role, Vhost};
use crate::exchange_types::Matching;
use crate::exchange_types::headers::X_MATCH;
use crate::formats::text::write_expectation;
use crate::topology::{
    Binding, Exchange, Kind, Name, NodeId, Policy, PolicyId, Queue, Table, Value,
};
use rustc_hash::FxHashMap;
use std::hash::Hash;
use std::rc::Rc;

/// What became of an entity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Change {
    /// Only the old version has it.
    Removed,
    /// Only the new version has it.
    Added,
    /// Both have it.
    Changed,
}

impl Change {
    /// As the JSON spells it.
    pub fn name(self) -> &'static str {
        match self {
            Change::Removed => "removed",
            Change::Added => "added",
            Change::Changed => "changed",
        }
    }
}

/// Something that a document declares.
#[derive(Clone, Debug, PartialEq)]
pub enum Entity {
    /// The vhost of this name.
    Vhost(Name),
    /// An exchange, a queue, a link or a client.
    Node(NodeId),
    /// A binding is never changed, since all of it is its identity.
    Binding(Rc<Binding>),
    /// A policy or an operator policy.
    Policy(PolicyId),
    /// One that changes is given as it was.
    Expectation(Rc<Expectation>),
}

impl Entity {
    /// As the JSON spells it.
    pub fn kind(&self) -> &'static str {
        match self {
            Entity::Vhost(_) => "vhost",
            Entity::Node(id) => id.kind.as_str(),
            Entity::Binding(_) => "binding",
            Entity::Policy(id) => id.keyword(),
            Entity::Expectation(_) => "expectation",
        }
    }

    /// That of a binding is `source -> destination key`.
    pub fn name(&self) -> String {
        match self {
            Entity::Vhost(name) => name.to_string(),
            Entity::Node(id) => id.name.to_string(),
            Entity::Policy(id) => id.name.to_string(),
            Entity::Expectation(it) => write_expectation(it),
            Entity::Binding(it) if it.key.is_empty() => {
                format!("{} -> {}", it.source, it.destination.name())
            }
            Entity::Binding(it) => format!("{} -> {} {}", it.source, it.destination.name(), it.key),
        }
    }

    fn rank(&self) -> u8 {
        match self {
            Entity::Vhost(_) => 0,
            Entity::Node(id) if id.kind == Kind::Exchange => 1,
            Entity::Node(id) if id.kind == Kind::Queue => 2,
            Entity::Binding(_) => 3,
            Entity::Policy(_) => 4,
            Entity::Node(_) => 5,
            Entity::Expectation(_) => 6,
        }
    }
}

/// A property, an argument or a setting whose value differs.
#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    /// Such as `durable`, `x-max-length` or `max-length`.
    pub name: String,
    /// `None` where it is not set.
    pub old: Option<Value>,
    /// `None` where it is not set.
    pub new: Option<Value>,
}

/// One entity that differs.
#[derive(Clone, Debug)]
pub struct EntityChange {
    /// How.
    pub change: Change,
    /// The name of its vhost.
    pub vhost: Name,
    /// Which.
    pub entity: Entity,
    /// What is declared otherwise.
    pub fields: Vec<Field>,
    /// What is otherwise in effect, from arguments and policies together.
    pub settings: Vec<Field>,
    /// All of that in sentences.
    pub text: String,
}

/// All that differs, sorted. `rerouted` has a sentence for each queue whose dead letters go elsewhere.
pub fn compare(old: &Side, new: &Side, mut rerouted: FxHashMap<Name, String>) -> Vec<EntityChange> {
    let mut rows = Rows { vhost: &old.vhost.name, rows: Vec::new() };
    if old.exists != new.exists {
        let change = if new.exists { Change::Added } else { Change::Removed };
        rows.one_sided(change, Entity::Vhost(old.vhost.name.clone()));
    }
    let sides = [old, new];

    let entity = |it: &Exchange| Entity::Node(Kind::Exchange.named(&it.name));
    for [before, after] in rows.pair(sides.map(exchanges), |it| it.name.clone(), entity) {
        let fields = fields([&*before, &*after], exchange_fields);
        rows.changed(entity(&after), fields, settings::of_exchange(sides, &after.name));
    }

    let entity = |it: &Queue| Entity::Node(Kind::Queue.named(&it.name));
    let queues = sides.map(|side| side.vhost.queues.to_vec());
    for [before, after] in rows.pair(queues, |it| it.name.clone(), entity) {
        let mut effects = settings::of_queue(sides, &after.name);
        effects.sentences.extend(rerouted.remove(&after.name));
        rows.changed(entity(&after), fields([&*before, &*after], queue_fields), effects);
    }

    rows.pair(sides.map(bindings), Rc::clone, |it| Entity::Binding(Rc::new(it.clone())));

    let entity = |it: &Policy| Entity::Policy(it.id());
    let policies = sides.map(|side| side.vhost.policies.to_vec());
    for [before, after] in rows.pair(policies, |it| it.id(), entity) {
        rows.changed(entity(&after), fields([&*before, &*after], policy_fields), <_>::default());
    }

    // A broker's clients come and go, and its export has none.
    let is_drawn = sides.iter().all(|side| side.vhost.origin.exported_by.is_none());
    let clients = sides.map(|side| clients(&side.vhost, is_drawn));
    for [before, after] in rows.pair(clients, |it| it.id(), |it| Entity::Node(it.id())) {
        let fields = fields([&*before, &*after], client_fields);
        let mut effects = settings::Effects::default();
        if fields.is_empty() && before != after {
            effects.sentences.push(wording::OTHER_SETTINGS.into());
        }
        rows.changed(Entity::Node(after.id()), fields, effects);
    }

    rows.rows
        .sort_by_cached_key(|it| (it.entity.rank(), it.entity.name(), it.change, it.text.clone()));
    rows.rows
}

struct Rows<'a> {
    vhost: &'a Name,
    rows: Vec<EntityChange>,
}

impl Rows<'_> {
    /// Adds a row for each item that only one version has, and returns the others in pairs.
    fn pair<T, K: Hash + Eq>(
        &mut self,
        [old, new]: [Vec<Rc<T>>; 2],
        identity: impl Fn(&Rc<T>) -> K,
        entity: impl Fn(&T) -> Entity,
    ) -> Vec<[Rc<T>; 2]> {
        let mut versions = FxHashMap::<K, [Option<Rc<T>>; 2]>::default();
        versions.reserve(old.len());
        for (side, items) in [old, new].into_iter().enumerate() {
            for item in items {
                versions.entry(identity(&item)).or_default()[side].get_or_insert(item);
            }
        }
        let mut pairs = Vec::new();
        for versions in versions.into_values() {
            match versions {
                [Some(old), Some(new)] => pairs.push([old, new]),
                [Some(old), None] => self.one_sided(Change::Removed, entity(&old)),
                [None, Some(new)] => self.one_sided(Change::Added, entity(&new)),
                [None, None] => {}
            }
        }
        pairs
    }

    fn one_sided(&mut self, change: Change, entity: Entity) {
        let (vhost, text) = (self.vhost.clone(), wording::one_sided(change, &entity));
        self.rows.push(EntityChange {
            change,
            vhost,
            entity,
            fields: vec![],
            settings: vec![],
            text,
        });
    }

    /// Adds a row, unless nothing differs.
    fn changed(&mut self, entity: Entity, fields: Vec<Field>, effects: settings::Effects) {
        if fields.is_empty() && effects.settings.is_empty() && effects.sentences.is_empty() {
            return;
        }
        let text = wording::changed(&entity, &fields, &effects.sentences);
        let (change, vhost, settings) = (Change::Changed, self.vhost.clone(), effects.settings);
        self.rows.push(EntityChange { change, vhost, entity, fields, settings, text });
    }
}

/// With those that every vhost has, whether or not its file lists them: a policy can change them.
fn exchanges(side: &Side) -> Vec<Rc<Exchange>> {
    let predeclared = Exchange::predeclared().filter(|it| !it.name.is_empty()).map(Rc::new);
    let own = side.vhost.exchanges.iter().filter(|it| !Exchange::is_predeclared(&it.name));
    predeclared.chain(own.cloned()).collect()
}

/// Each in one spelling. Those of the default exchange, which some tools list, are implied.
fn bindings(side: &Side) -> Vec<Rc<Binding>> {
    let is_implied = |it: &Binding| it.source.is_empty() && it.key == *it.destination.name();
    let declared = side.vhost.bindings.iter().filter(|it| !is_implied(it));
    let spelt = declared.cloned().map(|mut binding| {
        let source = side.broker().router().exchange(&binding.source);
        if binding.lacks_key && !source.is_some_and(|it| it.is_keyless(&binding)) {
            Rc::make_mut(&mut binding).lacks_key = false;
        }
        if binding.arguments.text(X_MATCH) == Some("all")
            && source.is_some_and(|it| it.rules().matching() == Matching::Conditions)
        {
            Rc::make_mut(&mut binding).arguments.remove(X_MATCH);
        }
        binding
    });
    spelt.collect()
}

/// Its shovels and upstreams, and the other clients too if they are drawn.
fn clients(vhost: &Vhost, is_drawn: bool) -> Vec<Rc<Client>> {
    vhost.clients.iter().filter(|it| is_drawn || it.id().kind.is_link()).cloned().collect()
}

fn fields<T: PartialEq>([old, new]: [&T; 2], table: fn(&T) -> Table) -> Vec<Field> {
    if old == new { Vec::new() } else { differences(&table(old), &table(new)) }
}

/// The names whose values differ, sorted.
pub fn differences(old: &Table, new: &Table) -> Vec<Field> {
    let mut names: Vec<&str> = old.iter().chain(new.iter()).map(|(name, _)| name).collect();
    names.sort_unstable();
    names.dedup();
    names.retain(|name| old.get(name) != new.get(name));
    let field = |name: &str| Field {
        name: name.into(),
        old: old.get(name).cloned(),
        new: new.get(name).cloned(),
    };
    names.into_iter().map(field).collect()
}

/// The arguments, and the properties beside them. An argument that has a property's name keeps apart.
fn with_properties<const N: usize>(arguments: &Table, properties: [(&str, Value); N]) -> Table {
    let mut table = arguments.clone();
    for (name, value) in properties {
        table.set(&format!("arguments.{name}"), arguments.get(name).cloned());
        table.insert(name, value);
    }
    table
}

fn exchange_fields(exchange: &Exchange) -> Table {
    let properties = [
        ("type", exchange.kind.as_str().into()),
        ("durable", exchange.durable.into()),
        ("auto_delete", exchange.auto_delete.into()),
        ("internal", exchange.internal.into()),
    ];
    with_properties(&exchange.arguments, properties)
}

fn queue_fields(queue: &Queue) -> Table {
    let properties = [
        ("durable", queue.durable.into()),
        ("auto_delete", queue.auto_delete.into()),
        ("exclusive", queue.exclusive.into()),
    ];
    let mut table = with_properties(&queue.arguments, properties);
    // A broker writes the type that a file may leave out.
    table.insert(QueueType::ARGUMENT, QueueType::of(queue).name());
    table
}

fn policy_fields(policy: &Policy) -> Table {
    let properties = [
        ("pattern", (*policy.pattern).into()),
        ("apply-to", (*policy.apply_to).into()),
        ("priority", policy.priority.into()),
    ];
    with_properties(&policy.definition, properties)
}

fn client_fields(client: &Client) -> Table {
    match &client.role {
        Role::Shovel(shovel) => shovel.settings.clone(),
        Role::Upstream(upstream) => upstream.settings.clone(),
        Role::Producer(_) | Role::Consumer(_) | Role::Stomp(_) => Table::default(),
    }
}
