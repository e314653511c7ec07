//! Policies: editing them, and what they do to a node.

use crate::broker::policy::{check_policy, is_operator_key};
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
        declaring it anew. Only the one of highest priority applies. One operator policy applies to \
        a queue as well, and caps its limits.";
    let rows = vec![
        Row::note(about),
        Row::button("Add a policy", Edit::AddPolicy(new_policy(false, cx))),
        Row::button("Add an operator policy", Edit::AddPolicy(new_policy(true, cx))),
    ];
    let mut sections = vec![Section::open("Policies", rows)];
    for (position, policy) in cx.vhost().policies.iter().enumerate() {
        let mut rows = fields(position, policy);
        rows.push(reach_of(policy, cx));
        rows.push(Row::button("Remove the policy", Edit::RemovePolicy(policy.clone())));
        sections.push(Section::open(title(policy), rows));
    }
    sections
}

fn title(policy: &Policy) -> String {
    format!("{} {}", if policy.is_operator { "Operator policy" } else { "Policy" }, policy.name)
}

/// It matches nothing at first, so that adding it loses no message.
fn new_policy(is_operator: bool, cx: Context) -> Policy {
    let is_free = |name: &String| !cx.vhost().policies.iter().any(|it| *it.name == **name);
    let stem = if is_operator { "limits" } else { "policy" };
    let name = (1..).map(|number| format!("{stem}-{number}")).find(is_free).unwrap_or_default();
    let mut policy = Policy { is_operator, ..Policy::new(&name, "^name-prefix") };
    if is_operator {
        policy.apply_to = "queues".into();
    }
    policy.definition.insert("max-length", 1000);
    policy
}

fn fields(position: usize, policy: &Rc<Policy>) -> Vec<Row<Msg>> {
    let old = policy.clone();
    let form = Binder::new(&format!("policy-{position}"), (**policy).clone(), move |new| {
        Edit::ReplacePolicy(old.clone(), new).into()
    });
    let unused = STARTERS.iter().filter(|(key, _)| {
        policy.definition.get(key).is_none() && (!policy.is_operator || is_operator_key(key))
    });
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
            if policy.is_operator {
                "The highest among the operator policies wins."
            } else {
                "The highest wins. Policies are never merged."
            },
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
    let queues = broker.queues().filter(|queue| queue.policies.iter().any(|it| it == policy));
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
    let policies = cx.playback().broker().applied_to(queue);
    let mut keys: Vec<&str> = Vec::new();
    let by_policies = policies.iter().flat_map(|it| it.definition.iter()).map(|(key, _)| key);
    let own = queue.arguments.iter().filter_map(|(name, _)| name.strip_prefix("x-"));
    for key in by_policies.chain(own) {
        if key != Exchange::ALTERNATE && !keys.contains(&key) {
            keys.push(key);
        }
    }
    let mut facts = Vec::new();
    for key in keys {
        let Some((value, origin)) = effective(queue, &policies, key) else { continue };
        let mut offers = vec![(queue.arguments.get(&format!("x-{key}")), Origin::Argument)];
        offers.extend(policies.iter().map(|it| (it.definition.get(key), Origin::Policy(it))));
        facts.push((key.into(), provenance(value, origin, &offers)));
    }
    let heading = match (&policies.user, &policies.operator) {
        (Some(user), Some(operator)) => format!("{} and {} apply", title(user), operator.id()),
        _ => format!("{} applies", title(policies.iter().next()?)),
    };
    Some(in_effect(heading, facts))
}

/// As [`of_queue`].
pub(super) fn of_exchange(exchange: &Exchange, cx: Context) -> Option<Section<Msg>> {
    let policy = cx.playback().broker().policies().for_exchange(&exchange.name).next()?;
    let offers = [
        (exchange.arguments.get(Exchange::ALTERNATE), Origin::Argument),
        (policy.definition.get(Exchange::ALTERNATE), Origin::Policy(policy)),
    ];
    let fact = offers.iter().find_map(|&(value, origin)| {
        Some((Exchange::ALTERNATE.into(), provenance(value?, origin, &offers)))
    });
    Some(in_effect(format!("{} applies", title(policy)), fact.into_iter().collect()))
}

/// `offers` has what each origin sets for the key, if it sets anything.
fn provenance(value: &Value, winner: Origin, offers: &[(Option<&Value>, Origin)]) -> String {
    let noun = |origin| match origin {
        Origin::Argument => "argument",
        Origin::Policy(policy) => policy.id().noun(),
    };
    let mut text = format!("{}, from the {}", value.to_typed(), noun(winner));
    let mut link = ", which wins over";
    for &(offer, origin) in offers {
        if let Some(loser) = offer.filter(|_| origin != winner) {
            text += &format!("{link} the {}'s {}", noun(origin), loser.to_typed());
            link = " and";
        }
    }
    text
}

fn in_effect(heading: String, facts: Vec<(String, String)>) -> Section<Msg> {
    let facts = if facts.is_empty() {
        Row::note("None of its keys mean anything here.")
    } else {
        Content::Facts(facts).into()
    };
    let edit = Row::button(Action::Policies.label(), Action::Policies);
    Section::open(heading, vec![facts, edit])
}
