//! Scripts: one case a line, run on a fresh broker. `tests/conformance/README.md` has the format.

mod report;
mod step;

use super::fields::{Fields, Object, list, parse_json};
use crate::broker::Broker;
use crate::topology::Value;

/// Runs each line that is not blank, and yields its result or an error that names it.
pub fn run(script: &str) -> impl Iterator<Item = Result<Value, String>> {
    let lines = super::without_bom(script).lines().zip(1..);
    lines.filter(|(line, _)| !line.trim().is_empty()).map(|(line, number)| {
        let case = parse_json(line).map_err(|mut error| {
            error.place = error.place.map(|(_, column)| (number, column));
            format!("{error}. A script has one whole JSON case on each line.")
        })?;
        run_case(case).map_err(|cause| format!("line {number}: {cause}"))
    })
}

fn run_case(case: Value) -> Result<Value, String> {
    let Some(Value::List(steps)) = Fields::of(case)?.take("steps") else {
        return Err("a case needs a list of “steps”".into());
    };
    let mut broker = Broker::default();
    let mut results = Vec::new();
    for (index, step) in steps.into_iter().enumerate() {
        let command = step::read(step).map_err(|cause| format!("steps[{index}]: {cause}"))?;
        results.push(report::step(&broker.apply(command)));
    }
    Ok(Object::default()
        .with("steps", list(results))
        .with("queues", report::queues(&broker))
        .into())
}
