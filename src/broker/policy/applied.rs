//! How a queue's policy and its operator policy are merged.

use crate::topology::{Policy, Value};
use std::rc::Rc;

/// The policies that apply to a queue. Each is chosen among those of its own kind.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Applied {
    /// Its policy.
    pub user: Option<Rc<Policy>>,
    /// Its operator policy.
    pub operator: Option<Rc<Policy>>,
}

impl Applied {
    /// The policy, and then the operator policy.
    pub fn iter(&self) -> impl Iterator<Item = &Rc<Policy>> {
        [&self.user, &self.operator].into_iter().flatten()
    }

    /// The merged value for a key, and the policy that it comes from.
    ///
    /// Of two limits the tighter wins, and a negative one is no limit. Otherwise the operator does.
    pub fn get(&self, key: &str) -> Option<(&Value, &Policy)> {
        let [user, operator] = [&self.user, &self.operator].map(|policy| {
            let policy = policy.as_deref()?;
            Some((policy.definition.get(key)?, policy))
        });
        let user_wins = match (user, operator) {
            (Some((Value::Int(own), _)), Some((Value::Int(cap), _))) => match key {
                "queue-version" => false,
                "target-group-size" => own > cap,
                _ => own.cast_unsigned() <= cap.cast_unsigned(),
            },
            _ => operator.is_none(),
        };
        if user_wins { user } else { operator }
    }
}
