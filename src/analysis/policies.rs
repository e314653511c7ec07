//! Policies that match and still do not apply.

use super::{Analysis, Code, Subject};
use crate::broker::policy::PLUGIN_KEYS;
use crate::topology::{Exchange, Name, Policy, listed};
use std::rc::Rc;

/// What became of one policy, over all that it matches.
#[derive(Clone, Default)]
struct Fortune {
    applies_somewhere: bool,
    hidden_on: Vec<Name>,
    hidden_by: Option<Rc<Policy>>,
    /// Its keys that those nodes go without.
    lost_keys: Vec<String>,
}

impl Analysis {
    pub(super) fn check_policies(&mut self) {
        let (broker, all) =
            (&self.built.broker, self.built.broker.policies().iter().cloned().collect::<Vec<_>>());
        let mut fortunes = vec![Fortune::default(); all.len()];
        let mut rank = |name: &Name,
                        is_exchange: bool,
                        matching: &mut dyn Iterator<Item = &Rc<Policy>>| {
            let is_relevant = |key: &&str| {
                PLUGIN_KEYS.contains(key) || (*key == Exchange::ALTERNATE) == is_exchange
            };
            let mut winner: Option<&Rc<Policy>> = None;
            for policy in matching {
                let (winner, fortune) = (
                    *winner.get_or_insert(policy),
                    &mut fortunes[all.iter().position(|it| Rc::ptr_eq(it, policy)).unwrap_or(0)],
                );
                let keys: Vec<&str> =
                    policy.definition.iter().map(|(key, _)| key).filter(is_relevant).collect();
                let lost: Vec<String> = keys
                    .iter()
                    .filter(|key| winner.definition.get(key).is_none())
                    .map(|&key| key.into())
                    .collect();
                if keys.is_empty() {
                    continue;
                } else if winner == policy {
                    fortune.applies_somewhere = true;
                    continue;
                } else if fortune.hidden_by.is_none()
                    || fortune.lost_keys.is_empty() && !lost.is_empty()
                {
                    *fortune = Fortune {
                        hidden_by: Some(winner.clone()),
                        lost_keys: lost,
                        hidden_on: Vec::new(),
                        ..*fortune
                    };
                }
                fortune
                    .hidden_on
                    .extend((fortune.hidden_by.as_ref() == Some(winner)).then(|| name.clone()));
            }
        };
        if all.len() > 1 {
            broker.queues().for_each(|it| {
                rank(&it.declared.name, false, &mut broker.policies().for_queue(&it.declared))
            });
            self.vhost
                .exchanges
                .iter()
                .for_each(|it| rank(&it.name, true, &mut broker.policies().for_exchange(&it.name)));
        }
        for (policy, fortune) in all.iter().zip(fortunes) {
            self.report_shadow(policy, fortune);
            if let Some((key, _)) =
                policy.definition.iter().find(|(key, _)| PLUGIN_KEYS.contains(key))
            {
                self.report(Code::NotSimulated, Subject::Policy(policy.name.clone()), format!("{key} belongs to a plugin, and is not simulated. The policy's other keys apply."), None);
            }
        }
    }

    /// A narrow policy that overrides every key of a wide one is how policies are meant to be used.
    fn report_shadow(
        &mut self,
        policy: &Policy,
        Fortune { applies_somewhere, hidden_on, hidden_by, lost_keys }: Fortune,
    ) {
        let Some(winner) = hidden_by else { return };
        let is_tie = winner.priority == policy.priority;
        if applies_somewhere && lost_keys.is_empty() && !is_tie {
            return;
        }
        let mut message = format!(
            "It matches {}, but only one policy applies there, and that is {}.",
            listed(&hidden_on),
            winner.name
        );
        if is_tie {
            message += " Their priorities are equal, so a real broker may pick either.";
        }
        message += &match lost_keys.is_empty() {
            true => " Change its priority or its pattern, or remove it.".into(),
            false => format!(
                " Policies are not merged: copy {} into {}, or change the priorities.",
                listed(&lost_keys),
                winner.name
            ),
        };
        self.report(Code::ShadowedPolicy, Subject::Policy(policy.name.clone()), message, None);
    }
}
