//! Reads policies and operator policies. Where a user may not, it takes what each queue says is in
//! effect on it, and makes policies that name exactly those queues.

use super::api::{Api, segment, text};
use super::gaps::Gap;
use super::topology::Topology;
use serde_json::{Map, Value as Json, json};
use std::collections::BTreeMap;

/// Longer lists of names are split among several policies, so that each pattern can be decided.
const PATTERN_BYTES: usize = 500;

type Definition = Map<String, Json>;

pub struct Policies {
    pub user: Vec<Json>,
    pub operator: Vec<Json>,
}

pub fn read(
    api: &Api,
    vhost: &str,
    topology: &Topology,
    gaps: &mut Vec<Gap>,
) -> Result<Policies, String> {
    let user = api.list(&format!("policies/{}", segment(vhost)))?;
    let operator = api.list(&format!("operator-policies/{}", segment(vhost)))?;
    let is_told = topology.queues.values().all(|queue| in_effect(queue).is_some());
    for (list, part, what) in [
        (&user, "policies", "the policies"),
        (&operator, "operator_policies", "the operator policies"),
    ] {
        let Err(why) = list else { continue };
        let why = why.reason("policymaker");
        gaps.push(if is_told {
            Gap::new(part, what, &format!("{why} Each queue has what was in effect on it instead."))
        } else {
            Gap::new(part, what, &why).changing_routes()
        });
    }
    if let Err(why) = &user {
        let named = topology.exchanges.values().map(|exchange| text(exchange, "policy"));
        let names: std::collections::BTreeSet<_> = named.filter(|it| !it.is_empty()).collect();
        for name in names {
            let what = format!("what the policy {name} sets on exchanges");
            gaps.push(Gap::new("policies", &what, &why.reason("policymaker")).changing_routes());
        }
    }
    let (stand_ins, operator_stand_ins) =
        stand_ins(topology, user.as_deref().ok(), operator.is_ok());
    Ok(Policies {
        user: user.unwrap_or(stand_ins),
        operator: operator.unwrap_or(operator_stand_ins),
    })
}

/// `None` if the broker has no statistics for the queue.
fn in_effect(queue: &Json) -> Option<Definition> {
    match &queue["effective_policy_definition"] {
        Json::Object(definition) => Some(definition.clone()),
        // Older releases write an empty object so.
        Json::Array(_) => Some(Definition::new()),
        _ => None,
    }
}

/// The policies and the operator policies that give each queue what is in effect on it.
fn stand_ins(
    topology: &Topology,
    user: Option<&[Json]>,
    has_operator: bool,
) -> (Vec<Json>, Vec<Json>) {
    // What a policy sets shows on a queue that has no operator policy.
    let mut known: BTreeMap<&str, Definition> = BTreeMap::new();
    for queue in topology.queues.values().filter(|it| text(it, "operator_policy").is_empty()) {
        known.extend(in_effect(queue).map(|it| (text(queue, "policy"), it)));
    }
    for policy in user.unwrap_or_default() {
        known.insert(
            text(policy, "name"),
            policy["definition"].as_object().cloned().unwrap_or_default(),
        );
    }
    known.insert("", Definition::new());

    let (mut users, mut operators) = (Groups::default(), Groups::default());
    for (name, queue) in &topology.queues {
        let Some(mut merged) = in_effect(queue) else { continue };
        let (policy, operator) = (text(queue, "policy"), text(queue, "operator_policy"));
        match known.get(policy) {
            Some(own) => {
                users.add(policy, own.clone(), name);
                merged.retain(|key, value| own.get(key) != Some(value));
                operators.add(operator, merged, name);
            }
            None if has_operator => users.add(policy, merged, name),
            // Nothing shows which of the two sets what.
            None => users.add(&format!("{policy} with {operator}"), merged, name),
        }
    }
    (users.into_policies(), operators.into_policies())
}

/// The queues of each policy and definition.
#[derive(Default)]
struct Groups(BTreeMap<String, Vec<(Definition, String)>>);

impl Groups {
    fn add(&mut self, policy: &str, definition: Definition, queue: &str) {
        if policy.is_empty() || definition.is_empty() {
            return;
        }
        let mut literal = String::new();
        for letter in queue.chars() {
            literal.extend(r"\^$.|?*+()[]{}".contains(letter).then_some('\\'));
            literal.push(letter);
        }
        let groups = self.0.entry(policy.into()).or_default();
        match groups.iter_mut().rfind(|(other, _)| *other == definition) {
            Some((_, names)) if names.len() < PATTERN_BYTES => *names += &format!("|{literal}"),
            _ => groups.push((definition, literal)),
        }
    }

    fn into_policies(self) -> Vec<Json> {
        let mut policies = Vec::new();
        for (name, groups) in self.0 {
            for (at, (definition, names)) in groups.into_iter().enumerate() {
                policies.push(json!({
                    "name": if at == 0 { name.clone() } else { format!("{name} ({})", at + 1) },
                    "pattern": format!("^({names})$"),
                    "apply-to": "queues",
                    "priority": 0,
                    "definition": definition,
                }));
            }
        }
        policies
    }
}
