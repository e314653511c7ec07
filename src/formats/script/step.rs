//! Turns a script's step into a command.

use crate::broker::Command;
use crate::formats::fields::Fields;
use crate::topology::Value;
use std::rc::Rc;

pub fn read(step: Value) -> Result<Command, String> {
    let mut fields = Fields::of(step)?;
    let command = match &*fields.name("op")? {
        "declare_exchange" => Command::DeclareExchange(Rc::new(fields.exchange()?)),
        "declare_queue" => Command::DeclareQueue(Rc::new(fields.queue()?)),
        "bind" => Command::Bind(Rc::new(fields.binding()?)),
        "unbind" => Command::Unbind(Rc::new(fields.binding()?)),
        "delete_exchange" => Command::DeleteExchange {
            name: fields.name("name")?,
            if_unused: fields.flag("if_unused")?,
        },
        "delete_queue" => {
            Command::DeleteQueue { name: fields.name("name")?, if_empty: fields.flag("if_empty")? }
        }
        "purge" => Command::Purge(fields.name("queue")?),
        "publish" => Command::Publish(Rc::new(fields.message()?)),
        other => return Err(format!("unknown op “{other}”")),
    };
    fields.finish()?;
    Ok(command)
}
