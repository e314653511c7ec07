//! Policies: editing them, and what they do to a node.

use super::choices;
use crate::broker::policy::check_policy;
use crate::broker::queue::{Origin, effective};
use crate::editor::Editor;
use crate::editor::actions::POLICIES;
use crate::editor::form::{Binder, Button, Control, Row, Section};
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

impl Editor {
    pub(super) fn policy_sections(&self) -> Vec<Section> {
        let about = "A policy gives settings to every queue or exchange whose name matches, without declaring it anew. \
            Only the one of highest priority applies.";
        let add = Row::Buttons(vec![Button::new("Add a policy", Editor::add_policy)]);
        let each =
            self.vhost().policies.iter().enumerate().map(|(at, it)| self.policy_section(at, it));
        [Section::open("Policies", vec![Row::note(about), add])].into_iter().chain(each).collect()
    }

    fn policy_section(&self, position: usize, policy: &Rc<Policy>) -> Section {
        let old = policy.clone();
        let form = Binder::new(&format!("policy-{position}"), move |editor, change| {
            editor.change_policy(&old, change)
        });
        let unused = STARTERS.iter().filter(|(key, _)| policy.definition.get(key).is_none());
        let mut keys = vec![(String::new(), "Choose…".into())];
        keys.extend(unused.map(|(key, _)| (key.to_string(), key.to_string())));
        let removed = policy.clone();
        let remove = Button::new("Remove the policy", move |editor| {
            editor.edit(|vhost| vhost.policies.remove_where(|it| *it == *removed))
        });
        let rows = vec![
            form.field("Policy name", "", Control::Text(""), (*policy.name).into(), |it, value| {
                it.name = value.text().into()
            }),
            form.field(
                "Pattern",
                "A regular expression, which may match any part of a name.",
                Control::Text("(every name)"),
                (*policy.pattern).into(),
                |it, value| it.pattern = value.text().into(),
            ),
            form.field(
                "Apply to",
                "Which kinds of thing it looks at.",
                choices(&Policy::TARGETS),
                (*policy.apply_to).into(),
                |it, value| it.apply_to = value.text().into(),
            ),
            form.field(
                "Policy priority",
                "The highest wins. Policies are never merged.",
                Control::Number("0", i64::MIN..=i64::MAX),
                policy.priority.into(),
                |it, value| it.priority = value.number().unwrap_or(0),
            ),
            form.field(
                "Definition",
                "Keys have no x- here.",
                Control::Table,
                (&policy.definition).into(),
                |it, value| it.definition = value.table(),
            ),
            form.field("Add a key", "", Control::Choice(keys), "".into(), |it, value| {
                for (key, starter) in STARTERS.iter().filter(|(key, _)| *key == value.text()) {
                    it.definition.insert(key, Value::from_typed(starter));
                }
            }),
            self.reach_of(policy),
            Row::Buttons(vec![remove]),
        ];
        Section::open(format!("Policy {}", policy.name), rows)
    }

    fn reach_of(&self, policy: &Rc<Policy>) -> Row {
        if let Err(refusal) = check_policy(policy, self.playback.broker().config()) {
            return Row::Note(Tone::Bad, format!("The broker refused it. {refusal}"));
        }
        let broker = self.playback.broker();
        let queues = broker
            .queues()
            .filter(|it| it.policy.as_ref() == Some(policy))
            .map(|it| &it.declared.name);
        let exchanges = self.vhost().exchanges.iter().map(|it| &it.name);
        let exchanges =
            exchanges.filter(|name| broker.policies().for_exchange(name).next() == Some(policy));
        match &queues.chain(exchanges).cloned().collect::<Vec<Name>>()[..] {
            [] => Row::Note(Tone::Warning, "It applies to nothing here.".into()),
            names => Row::Note(Tone::Good, format!("It applies to {}.", listed(names))),
        }
    }

    fn add_policy(&mut self) {
        let is_free = |name: &String| !self.vhost().policies.iter().any(|it| *it.name == **name);
        let name = (1..).map(|number| format!("policy-{number}")).find(is_free).unwrap_or_default();
        // It matches nothing at first, so that adding it loses no message.
        let mut policy = Policy::new(&name, "^name-prefix");
        policy.definition.insert("max-length", 1000);
        self.edit(|vhost| vhost.policies.push(policy));
    }

    pub fn change_policy(
        &mut self,
        old: &Policy,
        change: &dyn Fn(&mut Policy),
    ) -> Result<(), String> {
        let mut policy = old.clone();
        change(&mut policy);
        if policy.name.trim().is_empty() {
            return Err("The policy needs a name.".into());
        } else if policy.name != old.name
            && self.vhost().policies.iter().any(|it| it.name == policy.name)
        {
            return Err(format!("Another policy is named “{}”.", policy.name));
        } else if check_policy(old, self.playback.broker().config()).is_ok() {
            // One that came in refused may take several changes to put right.
            check_policy(&policy, self.playback.broker().config())?;
        }
        self.edit(|vhost| {
            vhost.policies.update_all(&|it| {
                if it == old {
                    *it = policy.clone()
                }
            })
        });
        Ok(())
    }

    pub(super) fn queue_policy(&self, queue: &Queue) -> Option<Section> {
        let policy = self.playback.broker().policies().for_queue(queue).next()?;
        let own = queue.arguments.iter().filter_map(|(name, _)| name.strip_prefix("x-"));
        let keys = policy
            .definition
            .iter()
            .map(|(key, _)| key)
            .chain(own.filter(|key| policy.definition.get(key).is_none()));
        let facts = keys.filter(|key| *key != Exchange::ALTERNATE).filter_map(|key| {
            let (value, origin) = effective(queue, Some(policy), key)?;
            let loser = match origin {
                Origin::Argument => policy.definition.get(key),
                Origin::Policy => queue.arguments.get(&format!("x-{key}")),
            };
            Some((key.into(), provenance(value, origin, loser)))
        });
        Some(in_effect(policy, facts.collect()))
    }

    pub(super) fn exchange_policy(&self, exchange: &Exchange) -> Option<Section> {
        let policy = self.playback.broker().policies().for_exchange(&exchange.name).next()?;
        let by_policy = policy.definition.get(Exchange::ALTERNATE);
        let fact = match exchange.arguments.get(Exchange::ALTERNATE) {
            Some(own) => Some(provenance(own, Origin::Argument, by_policy)),
            None => by_policy.map(|value| provenance(value, Origin::Policy, None)),
        };
        Some(in_effect(
            policy,
            fact.map(|it| (Exchange::ALTERNATE.into(), it)).into_iter().collect(),
        ))
    }
}

fn provenance(value: &Value, origin: Origin, loser: Option<&Value>) -> String {
    let (from, other) =
        if origin == Origin::Policy { ("policy", "argument") } else { ("argument", "policy") };
    let over = loser
        .map(|it| format!(", which wins over the {other}'s {}", it.to_typed()))
        .unwrap_or_default();
    format!("{}, from the {from}{over}", value.to_typed())
}

fn in_effect(policy: &Policy, facts: Vec<(String, String)>) -> Section {
    let facts = if facts.is_empty() {
        Row::note("None of its keys mean anything here.")
    } else {
        Row::Facts(facts)
    };
    Section::open(
        format!("Policy {} applies", policy.name),
        vec![facts, Row::Buttons(vec![Button::of(&POLICIES)])],
    )
}
