//! Policies that match and still do not apply, and what Hoplab does not simulate of a policy.

mod wording;

use super::{Analysis, Code, Subject};
use crate::broker::policy::{
    Construct, LATER_KEYS, MIRRORING_KEYS, PLUGIN_KEYS, Policies, shape_of,
};
use crate::topology::{BrokerVersion, Exchange, Map, Name, Policy, Value};
use std::rc::Rc;
use wording::sentence;

/// What there is to say of a policy.
enum Remark {
    /// It matches these nodes, where `winner` applies and lacks `lost_keys`.
    Shadowed {
        nodes: Vec<Name>,
        winner: Name,
        is_tie: bool,
        lost_keys: Vec<String>,
    },
    /// Its pattern holds something that is not simulated.
    Construct(Construct),
    /// Matching these names takes too many steps.
    TooManySteps(Vec<Name>),
    PluginKeys(Vec<String>),
    /// `are_in_effect` before 4.0.
    MirroringKeys {
        keys: Vec<String>,
        are_in_effect: bool,
    },
    LaterKeys(Vec<String>),
    /// An export has keys, or values of them, that the modelled release does not know.
    ForeignKeys(Vec<String>),
}

/// What became of one policy, over all that it matches.
#[derive(Default)]
struct Reach {
    /// It applies to some node, or does if an undecided match goes one way.
    may_apply: bool,
    undecided_on: Vec<Name>,
    hidden_by: Option<Rc<Policy>>,
    hidden_on: Vec<Name>,
    /// Its keys that those nodes go without.
    lost_keys: Vec<String>,
}

/// The policies that compete for one exchange or queue.
struct Contest<'a> {
    node: &'a Name,
    is_exchange: bool,
    /// The winner comes first.
    matching: Vec<&'a Rc<Policy>>,
    undecided: Vec<&'a Rc<Policy>>,
}

impl Analysis {
    pub(super) fn check_policies(&mut self) {
        let broker = &self.built.broker;
        let mut remarks = Vec::new();
        for policies in broker.policies_by_kind() {
            let mut reaches = self.reaches_of(policies);
            for policy in policies.iter() {
                let reach = reaches.swap_remove(&policy.name).unwrap_or_default();
                for remark in remarks_on(policy, reach, policies, broker.config().release()) {
                    remarks.push((policy.id(), remark));
                }
            }
        }
        for (policy, remark) in remarks {
            let code = match remark {
                Remark::Shadowed { .. } => Code::ShadowedPolicy,
                _ => Code::NotSimulated,
            };
            let sentence = sentence(&remark, &policy);
            self.report(code, Subject::Policy(policy), sentence, None);
        }
    }

    /// By the policy's name.
    fn reaches_of(&self, policies: &Policies) -> Map<Name, Reach> {
        let broker = &self.built.broker;
        let release = broker.config().release();
        let mut reaches = Map::default();
        for queue in broker.queues().map(|queue| &queue.declared) {
            let contest = Contest {
                node: &queue.name,
                is_exchange: false,
                matching: policies.for_queue(queue).collect(),
                undecided: policies.undecided_for_queue(queue),
            };
            contest.record(&mut reaches, release);
        }
        for exchange in self.vhost.exchanges.iter() {
            let contest = Contest {
                node: &exchange.name,
                is_exchange: true,
                matching: policies.for_exchange(&exchange.name).collect(),
                undecided: policies.undecided_for_exchange(&exchange.name),
            };
            contest.record(&mut reaches, release);
        }
        reaches
    }
}

impl Contest<'_> {
    fn record(&self, reaches: &mut Map<Name, Reach>, release: BrokerVersion) {
        for policy in &self.undecided {
            let reach = reaches.entry(policy.name.clone()).or_default();
            reach.may_apply = true;
            reach.undecided_on.push(self.node.clone());
        }
        let Some(&winner) = self.matching.first() else { return };
        for &policy in &self.matching {
            let keys = policy.definition.iter().map(|(key, _)| key);
            let keys: Vec<&str> = keys.filter(|key| self.has_use_for(key, release)).collect();
            if keys.is_empty() {
                continue;
            }
            let reach = reaches.entry(policy.name.clone()).or_default();
            if Rc::ptr_eq(policy, winner) {
                reach.may_apply = true;
            } else if self.undecided.is_empty() {
                let lost = keys.into_iter().filter(|key| winner.definition.get(key).is_none());
                reach.hide(self.node, winner, lost.map(String::from).collect());
            }
        }
    }

    fn has_use_for(&self, key: &str, release: BrokerVersion) -> bool {
        if MIRRORING_KEYS.contains(&key) && release.major >= 4 {
            return false;
        }
        PLUGIN_KEYS.contains(&key) || (key == Exchange::ALTERNATE) == self.is_exchange
    }
}

impl Reach {
    /// One winner is reported: the first that loses it keys, or else the first.
    fn hide(&mut self, node: &Name, winner: &Rc<Policy>, lost_keys: Vec<String>) {
        if self.hidden_by.is_none() || (self.lost_keys.is_empty() && !lost_keys.is_empty()) {
            self.hidden_by = Some(winner.clone());
            self.hidden_on.clear();
            self.lost_keys = lost_keys;
        }
        if self.hidden_by.as_ref() == Some(winner) {
            self.hidden_on.push(node.clone());
        }
    }
}

fn remarks_on(
    policy: &Policy,
    reach: Reach,
    policies: &Policies,
    release: BrokerVersion,
) -> Vec<Remark> {
    let Reach { may_apply, undecided_on, hidden_by, hidden_on, lost_keys } = reach;
    let mut remarks = Vec::new();
    if let Some(winner) = hidden_by {
        let is_tie = winner.priority == policy.priority;
        // A narrow policy that overrides every key of a wide one is how policies are meant to be used.
        if !may_apply || !lost_keys.is_empty() || is_tie {
            let winner = winner.name.clone();
            remarks.push(Remark::Shadowed { nodes: hidden_on, winner, is_tie, lost_keys });
        }
    }
    if let Some(construct) = policies.not_simulated(&policy.name) {
        remarks.push(Remark::Construct(construct));
    } else if !undecided_on.is_empty() {
        remarks.push(Remark::TooManySteps(undecided_on));
    }
    remarks.extend(remarks_on_keys(policy, release));
    remarks
}

fn remarks_on_keys(policy: &Policy, release: BrokerVersion) -> Vec<Remark> {
    let is_modelled = |key: &str, value: &Value| shape_of(key).is_some_and(|it| it.fits(value));
    let [mut plugin, mut mirroring, mut later, mut foreign] = [const { Vec::new() }; 4];
    for (key, _) in policy.definition.iter().filter(|(key, value)| !is_modelled(key, value)) {
        let keys = match key {
            _ if PLUGIN_KEYS.contains(&key) => &mut plugin,
            _ if MIRRORING_KEYS.contains(&key) => &mut mirroring,
            _ if LATER_KEYS.contains(&key) => &mut later,
            _ => &mut foreign,
        };
        keys.push(key.to_string());
    }
    let mut remarks = Vec::new();
    if !plugin.is_empty() {
        remarks.push(Remark::PluginKeys(plugin));
    }
    if !mirroring.is_empty() {
        remarks.push(Remark::MirroringKeys { keys: mirroring, are_in_effect: release.major < 4 });
    }
    if !later.is_empty() {
        remarks.push(Remark::LaterKeys(later));
    }
    if !foreign.is_empty() {
        remarks.push(Remark::ForeignKeys(foreign));
    }
    remarks
}
