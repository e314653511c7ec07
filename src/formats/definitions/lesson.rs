//! The JSON shape of a lesson's step. Its fields and kinds are the keywords of the text form.

use super::comments;
use crate::broker::Settlement;
use crate::document::{Addition, Choice, Goal, Move, Step, Vhost};
use crate::formats::clients::frame;
use crate::formats::error::{FieldType, Found, SyntaxError};
use crate::formats::fields::{Fields, Object, list, missing_field, wrong_field};
use crate::formats::{ReadError, limits};
use crate::topology::{Binding, Exchange, Message, Name, Policy, Queue, Value};
use std::rc::Rc;

pub(super) fn write(step: &Step) -> Object {
    let choices = step.choices.iter().map(|choice| {
        Object::default()
            .with("text", &*choice.text)
            .with_any("right", choice.is_right)
            .with_any("reply", &*choice.reply)
    });
    let buttons = step.buttons.iter();
    let buttons = buttons.map(|(label, action)| write_move(action).with("label", &**label));
    Object::default()
        .with("text", &*step.text)
        .with_any("fresh", step.is_fresh)
        .with_any("first", list(step.setup.iter().map(write_move)))
        .with_some("predict", step.prediction.as_deref().map(write_message))
        .with_any("choices", list(choices))
        .with_any("buttons", list(buttons))
        .with_any("goals", list(step.goals.iter().map(write_goal)))
        .with_any("solution", list(step.solution.iter().map(write_move)))
        .with_any("moral", &*step.moral)
        .with_any("comments", list(comments::write(&step.comments, &Object::default)))
}

fn write_message(message: &Message) -> Object {
    Object::default().message(message)
}

fn write_move(action: &Move) -> Object {
    let entry = Object::default().with("kind", action.keyword());
    match action {
        Move::Publish(message) | Move::Draft(message) => {
            entry.with("message", write_message(message))
        }
        Move::Send(client, times) => {
            entry.with("name", &**client).unless("times", i64::from(*times), 1)
        }
        Move::Settle(name, _) | Move::Select(name) => entry.with("name", &**name),
        Move::Declare(more) => entry.with_some("entry", write_declaration(more)),
        Move::Extend(client, addition) => {
            let entry = entry.with("name", &**client);
            match &**addition {
                Addition::Message(message) => entry.with("message", write_message(message)),
                Addition::Send(sent) | Addition::Subscription(sent) => {
                    entry.with("frame", frame(sent))
                }
            }
        }
        Move::Skip | Move::Restart | Move::Reconnect | Move::Reset => entry,
    }
}

fn write_declaration(more: &Vhost) -> Option<Object> {
    let entry = Object::default();
    if let Some(exchange) = more.exchanges.first() {
        Some(entry.exchange(exchange))
    } else if let Some(queue) = more.queues.first() {
        Some(entry.queue(queue))
    } else if let Some(binding) = more.bindings.first() {
        Some(entry.binding(binding))
    } else if let Some(policy) = more.policies.first() {
        Some(entry.policy(policy))
    } else {
        Some(entry.client(more.clients.first()?))
    }
}

fn write_goal(goal: &Goal) -> Object {
    let entry = Object::default().with("kind", goal.keyword());
    let names = |queues: &[Name]| list(queues.iter().map(|queue| &**queue));
    match goal {
        Goal::Ready(name, count) | Goal::Received(name, count) => {
            entry.with("name", &**name).with("count", i64::try_from(*count).unwrap_or(i64::MAX))
        }
        Goal::Published(pattern, queues) => {
            entry.with("pattern", &**pattern).with("queues", names(queues))
        }
        Goal::Routes(message, queues) => {
            entry.with("message", write_message(message)).with("queues", names(queues))
        }
        Goal::Saw(event) => entry.with("event", *event),
    }
}

/// Reads one step. An unknown field is refused, since the lesson would play otherwise without it.
pub(super) fn read(entry: Value) -> Result<Step, ReadError> {
    let mut entry = Fields::of(entry)?;
    let prediction = entry.peek("predict").is_some().then(|| message(&mut entry, "predict"));
    let step = Step {
        text: entry.name("text")?.to_string(),
        is_fresh: entry.flag("fresh")?,
        setup: each(&mut entry, "first", read_move)?,
        prediction: prediction.transpose()?.map(Rc::new),
        choices: each(&mut entry, "choices", read_choice)?,
        buttons: each(&mut entry, "buttons", read_button)?,
        goals: each(&mut entry, "goals", read_goal)?,
        solution: each(&mut entry, "solution", read_move)?,
        moral: entry.text("moral")?.unwrap_or_default(),
        comments: comments::read_all(entry.list("comments")?)?,
    };
    entry.finish()?;
    if !step.has_right_choice() {
        return Err(SyntaxError::NoRightChoice.into());
    }
    Ok(step)
}

fn each<T>(
    step: &mut Fields,
    field: &'static str,
    read: fn(&mut Fields) -> Result<T, ReadError>,
) -> Result<Vec<T>, ReadError> {
    let mut items = Vec::new();
    for (index, value) in step.list(field)?.into_iter().enumerate() {
        let item = Fields::of(value).and_then(|mut entry| {
            let item = read(&mut entry)?;
            entry.finish()?;
            Ok(item)
        });
        items.push(item.map_err(|error| error.within(field, Some(index)))?);
    }
    Ok(items)
}

fn object(entry: &mut Fields, field: &str) -> Result<Fields, ReadError> {
    let fields = Fields::of(entry.take(field).ok_or_else(|| missing_field(field))?)?;
    super::read::check_names(&fields)?;
    Ok(fields)
}

fn message(entry: &mut Fields, field: &str) -> Result<Message, ReadError> {
    object(entry, field)?.message()
}

fn name(entry: &mut Fields, field: &str) -> Result<Name, ReadError> {
    let name = entry.name(field)?;
    limits::check_name(&name)?;
    Ok(name)
}

fn unknown(field: &str, word: &str) -> ReadError {
    wrong_field(field, FieldType::Keyword, Found::Word(word.into()))
}

fn read_choice(entry: &mut Fields) -> Result<Choice, ReadError> {
    Ok(Choice {
        text: entry.name("text")?.to_string(),
        is_right: entry.flag("right")?,
        reply: entry.text("reply")?.unwrap_or_default(),
    })
}

fn read_button(entry: &mut Fields) -> Result<(String, Move), ReadError> {
    Ok((entry.name("label")?.to_string(), read_move(entry)?))
}

fn read_move(entry: &mut Fields) -> Result<Move, ReadError> {
    Ok(match &*entry.name("kind")? {
        "publish" => Move::Publish(Rc::new(message(entry, "message")?)),
        "draft" => Move::Draft(Rc::new(message(entry, "message")?)),
        "fire" => {
            let times = entry.within("times", Move::TIMES)?.map_or(1, |times| times as u16);
            Move::Send(name(entry, "name")?, times)
        }
        "ack" => Move::Settle(name(entry, "name")?, Settlement::Ack),
        "reject" => Move::Settle(name(entry, "name")?, Settlement::Reject),
        "requeue" => Move::Settle(name(entry, "name")?, Settlement::Requeue),
        "select" => Move::Select(name(entry, "name")?),
        "skip" => Move::Skip,
        "restart" => Move::Restart,
        "reconnect" => Move::Reconnect,
        "reset" => Move::Reset,
        kind @ ("send" | "subscribe") => {
            let addition = if kind == "subscribe" {
                Addition::Subscription(object(entry, "frame")?.frame()?)
            } else if entry.peek("frame").is_some() {
                Addition::Send(object(entry, "frame")?.frame()?)
            } else {
                Addition::Message(message(entry, "message")?)
            };
            Move::Extend(name(entry, "name")?, Rc::new(addition))
        }
        kind @ ("exchange" | "queue" | "bind" | "policy" | "operator-policy" | "producer"
        | "consumer" | "stomp") => {
            Move::Declare(Rc::new(read_declaration(kind, object(entry, "entry")?)?))
        }
        other => return Err(unknown("kind", other)),
    })
}

fn read_declaration(kind: &str, mut entry: Fields) -> Result<Vhost, ReadError> {
    let mut more = Vhost::new(Vhost::DEFAULT);
    match kind {
        "exchange" => {
            let exchange = entry.exchange()?;
            more.exchanges.push(Exchange { extras: entry.extras(), ..exchange });
        }
        "queue" => {
            entry.drop_unless_flag("exclusive");
            let queue = entry.queue()?;
            more.queues.push(Queue { extras: entry.extras(), ..queue });
        }
        "bind" => {
            let lacks_key = entry.peek_text("routing_key").is_none();
            let binding = entry.binding()?;
            more.bindings.push(Binding { lacks_key, extras: entry.extras(), ..binding });
        }
        "policy" | "operator-policy" => {
            let policy = entry.policy()?;
            more.policies.push(Policy {
                is_operator: kind != "policy",
                extras: entry.extras(),
                ..policy
            });
        }
        _ => more.clients.push(entry.client()?),
    }
    Ok(more)
}

fn read_goal(entry: &mut Fields) -> Result<Goal, ReadError> {
    let count = |entry: &mut Fields| entry.integer("count")?.ok_or_else(|| missing_field("count"));
    Ok(match &*entry.name("kind")? {
        "ready" => Goal::Ready(name(entry, "name")?, count(entry)?),
        "received" => Goal::Received(name(entry, "name")?, count(entry)?),
        "published" => Goal::Published(name(entry, "pattern")?, queues(entry)?),
        "routes" => Goal::Routes(Rc::new(message(entry, "message")?), queues(entry)?),
        "saw" => {
            let typed = entry.name("event")?;
            let event = Goal::EVENTS.into_iter().find(|event| **event == *typed);
            Goal::Saw(event.ok_or_else(|| unknown("event", &typed))?)
        }
        other => return Err(unknown("kind", other)),
    })
}

fn queues(entry: &mut Fields) -> Result<Vec<Name>, ReadError> {
    let mut queues = Vec::new();
    for queue in entry.texts("queues")? {
        limits::check_name(&queue)?;
        queues.push(queue.into());
    }
    Ok(queues)
}
