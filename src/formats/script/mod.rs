//! Scripts: one case a line, run on a fresh broker. `tests/conformance/README.md` has the format.

mod report;
mod step;

use super::error::{ReadError, ReadErrorKind, ScriptError};
use super::fields::{Fields, Object, parse_json};
use crate::broker::{Broker, Config, Outcome};
use crate::topology::Value;
use step::Driver;

/// In the broker, copies share a body. In a result, each has its own.
const MAX_RESULT_BYTES: u64 = 200_000_000;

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

/// Each step is reported as it ends, so that its events need not be kept.
fn run_case(case: Value) -> Result<Value, ReadError> {
    let mut steps = Vec::new();
    let mut bytes = 0;
    let broker = play_each(case, |outcome| {
        bytes += report::step_bytes(&outcome);
        check_size(bytes)?;
        steps.push(report::step(&outcome));
        Ok(())
    })?;
    check_size(bytes + report::queue_bytes(&broker))?;
    let queues = report::queues(&broker);
    Ok(Object::default().with("steps", Value::List(steps)).with("queues", queues).into())
}

fn check_size(bytes: u64) -> Result<(), ReadError> {
    if bytes > MAX_RESULT_BYTES { Err(ReadErrorKind::ResultTooLarge.into()) } else { Ok(()) }
}

/// The broker at the end of a case, and what each step did.
pub fn play(case: Value) -> Result<(Broker, Vec<Outcome>), ReadError> {
    let mut outcomes = Vec::new();
    let broker = play_each(case, |outcome| {
        outcomes.push(outcome);
        Ok(())
    })?;
    Ok((broker, outcomes))
}

fn play_each(
    case: Value,
    mut after_step: impl FnMut(Outcome) -> Result<(), ReadError>,
) -> Result<Broker, ReadError> {
    let mut case = Fields::of(case)?;
    let Some(Value::List(steps)) = case.take("steps") else {
        return Err(ReadErrorKind::NoSteps.into());
    };
    let mut driver = Driver::new(config(&mut case).map_err(|error| error.within("config", None))?);
    for (index, step) in steps.into_iter().enumerate() {
        driver.broker.next_generated = index as u64;
        let done = driver.run(step).and_then(&mut after_step);
        done.map_err(|error| error.within("steps", Some(index)))?;
    }
    Ok(driver.broker)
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
