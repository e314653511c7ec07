//! Scripts: one case a line, run on a fresh broker. `tests/conformance/README.md` has the format.

mod report;
mod step;

use super::error::{ReadError, ReadErrorKind, ScriptError};
use super::fields::{Fields, Object, list, parse_json};
use crate::broker::{Broker, Config, Outcome};
use crate::topology::Value;
use step::Driver;

/// Runs each line that is not blank, and yields its result or an error that names it.
pub fn run(script: &str) -> impl Iterator<Item = Result<Value, ScriptError>> {
    let lines = super::without_bom(script).lines().zip(1..);
    lines.filter(|(line, _)| !line.trim().is_empty()).map(|(line, number)| {
        let case = parse_json(line).map_err(|mut error| {
            error.place = error.place.map(|(_, column)| (number, column));
            ScriptError::Json(error)
        })?;
        run_case(case).map_err(|error| ScriptError::Case { line: number, error })
    })
}

fn run_case(case: Value) -> Result<Value, ReadError> {
    let (broker, outcomes) = play(case)?;
    let steps = list(outcomes.iter().map(report::step));
    Ok(Object::default().with("steps", steps).with("queues", report::queues(&broker)).into())
}

/// The broker at the end of a case, and what each step did.
pub fn play(case: Value) -> Result<(Broker, Vec<Outcome>), ReadError> {
    let mut case = Fields::of(case)?;
    let Some(Value::List(steps)) = case.take("steps") else {
        return Err(ReadErrorKind::NoSteps.into());
    };
    let mut driver = Driver::new(config(&mut case).map_err(|error| error.within("config", None))?);
    let outcomes = steps.into_iter().enumerate().map(|(index, step)| {
        driver.broker.next_generated = index as u64;
        driver.run(step).map_err(|error| error.within("steps", Some(index)))
    });
    let outcomes = outcomes.collect::<Result<_, _>>()?;
    Ok((driver.broker, outcomes))
}

/// Settings, named as in `rabbitmq.conf`.
fn config(case: &mut Fields) -> Result<Config, ReadError> {
    let (mut settings, usual) =
        (Fields::of(Value::from(&case.table("config")?))?, Config::default());
    let stomp_topic_exchange =
        settings.name_or("stomp.default_topic_exchange", &usual.stomp_topic_exchange)?;
    settings.finish()?;
    Ok(Config { stomp_topic_exchange, ..usual })
}
