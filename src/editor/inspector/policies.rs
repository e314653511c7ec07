//! Policies: editing them, and what they do to a node.

use crate::broker::policy::check_policy;
use crate::broker::queue::{Origin, effective};
use crate::editor::{Action, Context, Edit, Msg};
use crate::form::{Binder, Content, Control, Row, Section};
use crate::playback::Tone;
use crate::topology::{Exchange, Name, Policy, Queue, Value, listed};
use std::rc::Rc;

/// The keys that change what Hoplab shows, each with a value to start from.
const STARTERS: [(&str, &str); 9] = [
    ("message-ttl", "60000"),
    ("max-length", "1000"),
    ("max-length-bytes", "1000000"),
    ("overflow", "reject-publish"),
    ("dead-letter-exchange", "dlx"),
    ("dead-letter-routing-key", "dead"),
    ("delivery-limit", "5"),
    ("expires", "1800000"),
    ("alternate-exchange", "unrouted"),
];

pub(super) fn sections(cx: Context) -> Vec<Section<Msg>> {
    let about = "A policy gives settings to every queue or exchange whose name matches, without \
        declaring it anew. Only the one of highest priority applies.";
    let add = Row::button("Add a policy", Edit::AddPolicy(new_policy(cx)));
    let mut sections = vec![Section::open("Policies", vec![Row::note(about), add])];
    for (position, policy) in cx.vhost().policies.iter().enumerate() {
        let mut rows = fields(position, policy);
        rows.push(reach_of(policy, cx));
        rows.push(Row::button("Remove the policy", Edit::RemovePolicy(policy.clone())));
        sections.push(Section::open(format!("Policy {}", policy.name), rows));
    }
    sections
}

/// It matches nothing at first, so that adding it loses no message.
fn new_policy(cx: Context) -> Policy {
    let is_free = |name: &String| !cx.vhost().policies.iter().any(|it| *it.name == **name);
    let name = (1..).map(|number| format!("policy-{number}")).find(is_free).unwrap_or_default();
    let mut policy = Policy::new(&name, "^name-prefix");
    policy.definition.insert("max-length", 1000);
    policy
}

fn fields(position: usize, policy: &Rc<Policy>) -> Vec<Row<Msg>> {
    let old = policy.clone();
    let form = Binder::new(&format!("policy-{position}"), (**policy).clone(), move |new| {
        Edit::ReplacePolicy(old.clone(), new).into()
    });
    let unused = STARTERS.iter().filter(|(key, _)| policy.definition.get(key).is_none());
    let mut keys = vec![(String::new(), "Choose…".into())];
    keys.extend(unused.map(|(key, _)| (key.to_string(), key.to_string())));
    vec![
        form.row(
            ("name", "Policy name"),
            "",
            Control::Text(""),
            (*policy.name).into(),
            |policy, value| policy.name = value.text().into(),
        ),
        form.row(
            ("pattern", "Pattern"),
            "A regular expression, which may match any part of a name.",
            Control::Text("(every name)"),
            (*policy.pattern).into(),
            |policy, value| policy.pattern = value.text().into(),
        ),
        form.row(
            ("apply-to", "Apply to"),
            "Which kinds of thing it looks at.",
            Control::one_of(&Policy::TARGETS),
            (*policy.apply_to).into(),
            |policy, value| policy.apply_to = value.text().into(),
        ),
        form.row(
            ("priority", "Policy priority"),
            "The highest wins. Policies are never merged.",
            Control::Number("0", i64::MIN..=i64::MAX),
            policy.priority.into(),
            |policy, value| policy.priority = value.number().unwrap_or(0),
        ),
        form.row(
            ("definition", "Definition"),
            "Keys have no x- here.",
            Control::Table,
            (&policy.definition).into(),
            |policy, value| policy.definition = value.table(),
        ),
        form.row(
            ("add-key", "Add a key"),
            "",
            Control::Choice(keys),
            "".into(),
            |policy, value| {
                if let Some((key, starter)) = STARTERS.iter().find(|(key, _)| *key == value.text())
                {
                    policy.definition.insert(key, Value::from_typed(starter));
                }
            },
        ),
    ]
}

fn reach_of(policy: &Rc<Policy>, cx: Context) -> Row<Msg> {
    let broker = cx.playback().broker();
    if let Err(refusal) = check_policy(policy, broker.config()) {
        return Row::toned(Tone::Bad, format!("The broker refused it. {refusal}"));
    }
    let queues = broker.queues().filter(|queue| queue.policy.as_ref() == Some(policy));
    let mut names: Vec<&Name> = queues.map(|queue| &queue.declared.name).collect();
    let exchanges = cx.vhost().exchanges.iter().map(|exchange| &exchange.name);
    names.extend(
        exchanges.filter(|name| broker.policies().for_exchange(name).next() == Some(policy)),
    );
    if names.is_empty() {
        Row::toned(Tone::Warning, "It applies to nothing here.")
    } else {
        Row::toned(Tone::Good, format!("It applies to {}.", listed(&names)))
    }
}

/// The settings in effect, if a policy applies.
pub(super) fn of_queue(queue: &Queue, cx: Context) -> Option<Section<Msg>> {
    let policy = cx.playback().broker().policies().for_queue(queue).next()?;
    let mut keys: Vec<&str> = policy.definition.iter().map(|(key, _)| key).collect();
    let own = queue.arguments.iter().filter_map(|(name, _)| name.strip_prefix("x-"));
    keys.extend(own.filter(|key| policy.definition.get(key).is_none()));
    let mut facts = Vec::new();
    for key in keys.into_iter().filter(|key| *key != Exchange::ALTERNATE) {
        let Some((value, origin)) = effective(queue, Some(policy), key) else { continue };
        let loser = match origin {
            Origin::Argument => policy.definition.get(key),
            Origin::Policy => queue.arguments.get(&format!("x-{key}")),
        };
        facts.push((key.into(), provenance(value, origin, loser)));
    }
    Some(in_effect(policy, facts))
}

/// As [`of_queue`].
pub(super) fn of_exchange(exchange: &Exchange, cx: Context) -> Option<Section<Msg>> {
    let policy = cx.playback().broker().policies().for_exchange(&exchange.name).next()?;
    let by_policy = policy.definition.get(Exchange::ALTERNATE);
    let fact = match exchange.arguments.get(Exchange::ALTERNATE) {
        Some(own) => Some(provenance(own, Origin::Argument, by_policy)),
        None => by_policy.map(|value| provenance(value, Origin::Policy, None)),
    };
    Some(in_effect(
        policy,
        fact.map(|text| (Exchange::ALTERNATE.into(), text)).into_iter().collect(),
    ))
}

fn provenance(value: &Value, origin: Origin, loser: Option<&Value>) -> String {
    let value = value.to_typed();
    match (origin, loser.map(Value::to_typed)) {
        (Origin::Policy, None) => format!("{value}, from the policy"),
        (Origin::Argument, None) => format!("{value}, from the argument"),
        (Origin::Policy, Some(loser)) => {
            format!("{value}, from the policy, which wins over the argument's {loser}")
        }
        (Origin::Argument, Some(loser)) => {
            format!("{value}, from the argument, which wins over the policy's {loser}")
        }
    }
}

fn in_effect(policy: &Policy, facts: Vec<(String, String)>) -> Section<Msg> {
    let facts = if facts.is_empty() {
        Row::note("None of its keys mean anything here.")
    } else {
        Content::Facts(facts).into()
    };
    let edit = Row::button(Action::Policies.label(), Action::Policies);
    Section::open(format!("Policy {} applies", policy.name), vec![facts, edit])
}
