//! The settings of an exchange or a queue as they take effect, from arguments and policies together.

use super::entities::{Field, differences};
use super::sides::Side;
use super::wording;
use crate::broker::LiveQueue;
use crate::broker::policy::{KEYS, PLUGIN_KEYS};
use crate::broker::queue::{Origin, effective};
use crate::topology::{Exchange, Name, Policy, Table};
use std::rc::Rc;

/// What differs in effect.
#[derive(Default)]
pub struct Effects {
    pub settings: Vec<Field>,
    /// What a reader would not see from the declaration alone.
    pub sentences: Vec<String>,
}

pub fn of_queue(sides: [&Side; 2], name: &Name) -> Effects {
    let [Some(old), Some(new)] = sides.map(|side| side.broker().queue(name)) else {
        return Effects::default();
    };
    if old.declared == new.declared && old.policies == new.policies && old.settings == new.settings
    {
        return Effects::default();
    }
    let mut effects = Effects::default();
    let applied = [old, new].map(|it| [it.policies.user.as_ref(), it.policies.operator.as_ref()]);
    for (kind, policies) in sides[1].broker().policies_by_kind().into_iter().enumerate() {
        let matching: Vec<_> = policies.for_queue(&new.declared).collect();
        effects.add_policy(applied[0][kind], &matching);
    }
    effects.settings = differences(&queue_settings(old), &queue_settings(new));
    for setting in &effects.settings {
        let origins = [old, new].map(|it| effective(&it.declared, &it.policies, &setting.name));
        let policies = origins.map(|found| match found {
            Some((_, Origin::Policy(policy))) => Some(policy),
            _ => None,
        });
        // Otherwise it is the argument's own change.
        if policies.iter().any(Option::is_some) {
            effects.sentences.push(wording::setting(setting, policies[1]));
        } else if origins.iter().all(Option::is_none) {
            effects.sentences.push(wording::setting(setting, None));
        }
    }
    effects
}

pub fn of_exchange(sides: [&Side; 2], name: &Name) -> Effects {
    let mut effects = Effects::default();
    let [Some(old), Some(new)] = sides.map(|side| side.broker().router().exchange(name)) else {
        return effects;
    };
    let before = sides[0].broker().policies().for_exchange(name).next();
    let matching: Vec<_> = sides[1].broker().policies().for_exchange(name).collect();
    let after = matching.first().copied();
    effects.settings = differences(&exchange_settings(old, before), &exchange_settings(new, after));
    // A policy for everything also applies to exchanges, to which most of its keys mean nothing.
    if !effects.settings.is_empty() {
        effects.add_policy(before, &matching);
    }
    for setting in &effects.settings {
        let is_own = |exchange: &Exchange| exchange.arguments.get(&setting.name).is_some();
        let by_policy = [(old, &setting.old), (new, &setting.new)]
            .map(|(exchange, value)| value.is_some() && !is_own(exchange));
        if by_policy.contains(&true) {
            let policy = after.filter(|_| by_policy[1]).map(|it| &**it);
            effects.sentences.push(wording::setting(setting, policy));
        }
    }
    effects
}

impl Effects {
    /// `matching` are the policies of the new version that match, the one that applies first.
    fn add_policy(&mut self, old: Option<&Rc<Policy>>, matching: &[&Rc<Policy>]) {
        let new = matching.first().copied();
        if old.map(|it| &it.name) != new.map(|it| &it.name) {
            let is_hidden = old.is_some_and(|old| matching.iter().any(|it| it.name == old.name));
            let [old, new] = [old, new].map(|it| it.map(|policy| policy.id()));
            self.sentences.push(wording::other_policy(old, new, is_hidden));
        }
    }
}

/// By the names that a policy gives them.
fn queue_settings(queue: &LiveQueue) -> Table {
    let by_policy = queue.policies.iter().flat_map(|it| it.definition.iter().map(|(key, _)| key));
    let keys = KEYS.iter().map(|(key, ..)| *key).chain(by_policy);
    let mut settings = Table::default();
    for key in keys.filter(|key| *key != Exchange::ALTERNATE) {
        let value = effective(&queue.declared, &queue.policies, key);
        settings.set(key, value.map(|(value, _)| value.clone()));
    }
    // Its default depends on the release.
    if let Some(limit) = queue.settings.delivery_limit {
        settings.insert("delivery-limit", limit.cast_signed());
    }
    settings
}

fn exchange_settings(exchange: &Exchange, policy: Option<&Rc<Policy>>) -> Table {
    let definition = policy.into_iter().flat_map(|it| it.definition.iter());
    let is_for_exchanges = |key: &str| key == Exchange::ALTERNATE || PLUGIN_KEYS.contains(&key);
    let own = exchange.arguments.iter().filter(|(key, _)| *key == Exchange::ALTERNATE);
    let settings = definition.filter(|(key, _)| is_for_exchanges(key)).chain(own);
    settings.map(|(key, value)| (key, value.clone())).collect()
}
