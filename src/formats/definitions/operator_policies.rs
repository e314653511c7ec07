//! Operator policies, which a definitions file has among its `parameters`.

use super::json::{field_in, fields_of, text_in};
use super::read::check_names;
use crate::formats::LeftOut;
use crate::formats::fields::{Fields, Object};
use crate::topology::{Policy, Set, Value};

const COMPONENT: &str = "operator_policy";

/// All that a broker takes in the parameter's `value`.
const SETTINGS: [&str; 4] = ["pattern", "apply-to", "definition", "priority"];

/// Takes out the operator policies, and gives each the shape of an entry of `policies`. One that
/// cannot be read stays, to be left out like any other parameter.
pub(super) fn take_from(parameters: &mut Vec<Value>, lost: &mut Set<LeftOut>) -> Vec<Value> {
    let mut policies = Vec::new();
    for parameter in std::mem::take(parameters) {
        let Some(policy) = as_policy(&parameter) else {
            parameters.push(parameter);
            continue;
        };
        policies.push(policy);
        for (field, _) in field_in(&parameter, "value").map_or(&[][..], fields_of) {
            if !SETTINGS.contains(&field.as_str()) {
                lost.insert(LeftOut::Field(format!("parameters.value.{field}")));
            }
        }
    }
    policies
}

pub(super) fn is_one(parameter: &Value) -> bool {
    text_in(parameter, "component") == Some(COMPONENT)
}

fn as_policy(parameter: &Value) -> Option<Value> {
    let settings = field_in(parameter, "value").filter(|_| is_one(parameter))?;
    let mut fields = Vec::new();
    for (object, has_settings) in [(parameter, false), (settings, true)] {
        for field @ (name, _) in fields_of(object) {
            let is_wrapping = name == "component" || name == "value";
            if !is_wrapping && SETTINGS.contains(&name.as_str()) == has_settings {
                fields.push(field.clone());
            }
        }
    }
    let policy = Value::Nested(fields);
    let mut trial = Fields::of(policy.clone()).ok()?;
    check_names(&trial).ok()?;
    // A fraction is made whole later.
    if trial.peek("priority").is_some_and(|priority| priority.as_number().is_some()) {
        trial.take("priority");
    }
    (trial.text("vhost").is_ok() && trial.policy().is_ok()).then_some(policy)
}

pub(super) fn write(entry: Object, policy: &Policy) -> Object {
    let value = Object::default()
        .with("pattern", &*policy.pattern)
        .with("apply-to", &*policy.apply_to)
        .with("definition", &policy.definition)
        .with("priority", policy.priority);
    entry
        .with("component", COMPONENT)
        .with("name", &*policy.name)
        .with("value", value)
        .extras(&policy.extras)
}
