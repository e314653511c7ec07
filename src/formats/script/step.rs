//! Turns a script's steps into commands, as the clients that they name would.

use crate::broker::{
    Broker, Command, Config, ConsumerId, EventKind, Outcome, Settlement, Subscription,
};
use crate::formats::fields::{Fields, missing_field};
use crate::formats::{ReadError, ReadErrorKind};
use crate::topology::{End, Map, Name, PolicyId, Value};
use std::rc::Rc;

pub struct Driver {
    pub broker: Broker,
    /// The `ack` header of each body's latest delivery to each STOMP client.
    ack_ids: Map<(Name, Rc<str>), String>,
}

impl Driver {
    pub fn new(config: Config) -> Driver {
        Driver { broker: Broker::new(config), ack_ids: Map::default() }
    }

    pub fn run(&mut self, step: Value) -> Result<Outcome, ReadError> {
        let mut fields = Fields::of(step)?;
        let op = fields.name("op")?;
        let client = match &*op {
            "consume" | "cancel" | "ack" | "reject" => fields.name("consumer")?,
            // A STOMP connection is never also an AMQP one.
            "stomp" => format!("{STOMP_PREFIX}{}", fields.name("client")?).into(),
            "set_shovel" | "delete_shovel" => {
                format!("{SHOVEL_PREFIX}{}", fields.name("name")?).into()
            }
            _ => fields.name_or("client", Broker::MAIN_CLIENT)?,
        };
        let command = match &*op {
            "ack" | "reject" => self.settle(&op, &client, &mut fields)?,
            "stomp" => Some(self.frame(&client, &mut fields)?),
            "set_shovel" => Some(self.shovel(&mut fields)?),
            _ => Some(command(&op, &client, &mut fields)?),
        };
        fields.finish()?;
        let outcome = command.map(|it| self.broker.apply_as(&client, it)).unwrap_or_default();
        for event in &outcome.events {
            if let EventKind::FrameSent { client, frame } = &event.what
                && let Some(id) = frame.header("ack")
            {
                self.ack_ids.insert((client.clone(), frame.body.clone()), id.into());
            }
        }
        Ok(outcome)
    }

    /// `None` if the client holds no such delivery.
    fn settle(
        &self,
        op: &str,
        client: &Name,
        fields: &mut Fields,
    ) -> Result<Option<Command>, ReadError> {
        let settlement = match op {
            "ack" => Settlement::Ack,
            _ if fields.flag("requeue")? => Settlement::Requeue,
            _ => Settlement::Reject,
        };
        let (body, multiple) = (fields.text("message")?, fields.flag("multiple")?);
        let mut held = self.broker.unacked(client);
        let named = held.find(|delivery| {
            body.as_ref().is_none_or(|body| delivery.copy.envelope.message.body.as_ref() == body)
        });
        Ok(named.map(|it| Command::Settle { tag: it.tag, multiple, settlement }))
    }

    /// Declares the queues that a shovel would, and gives what starts it.
    fn shovel(&mut self, fields: &mut Fields) -> Result<Command, ReadError> {
        let shovel = fields.shovel("definition")?;
        for queue in End::BOTH.into_iter().filter_map(|end| shovel.queue_to_declare(end)) {
            if self.broker.queue(&queue.name).is_none() {
                self.broker.apply(Command::DeclareQueue(Rc::new(queue)));
            }
        }
        Ok(Command::StartShovel { shovel, own_queue: Name::default() })
    }

    fn frame(&self, client: &Name, fields: &mut Fields) -> Result<Command, ReadError> {
        let mut frame = fields.frame()?;
        if let Some(body) = fields.text("message")? {
            let id = self.ack_ids.get(&(client.clone(), body.as_str().into()));
            let id = id.ok_or(ReadErrorKind::NeverDelivered(body))?;
            frame.headers.insert(0, ("id".into(), id.clone()));
        }
        // The recorder asks for one, and on a SEND that has effects of its own.
        if frame.command == "SEND" {
            frame = frame.with("receipt", "step");
        }
        Ok(Command::Stomp(Rc::new(frame)))
    }
}

pub const STOMP_PREFIX: &str = "\0stomp ";
pub const SHOVEL_PREFIX: &str = "\0shovel ";

fn command(op: &str, client: &Name, fields: &mut Fields) -> Result<Command, ReadError> {
    Ok(match op {
        "declare_exchange" => Command::DeclareExchange(Rc::new(fields.exchange()?)),
        "declare_queue" => Command::DeclareQueue(Rc::new(fields.queue()?)),
        "bind" => Command::Bind(Rc::new(fields.binding()?)),
        "unbind" => Command::Unbind(Rc::new(fields.binding()?)),
        "delete_exchange" => Command::DeleteExchange {
            name: fields.name("name")?,
            if_unused: fields.flag("if_unused")?,
        },
        "delete_queue" => Command::DeleteQueue {
            name: fields.name("name")?,
            if_unused: fields.flag("if_unused")?,
            if_empty: fields.flag("if_empty")?,
        },
        "purge" => Command::Purge(fields.name("queue")?),
        "set_policy" => Command::SetPolicy(Rc::new(fields.policy()?)),
        "set_operator_policy" => Command::SetPolicy(Rc::new(fields.operator_policy()?)),
        op @ ("delete_policy" | "delete_operator_policy") => {
            let is_operator = op == "delete_operator_policy";
            Command::DeletePolicy(PolicyId { name: fields.name("name")?, is_operator })
        }
        "publish" => Command::Publish(Rc::new(fields.message()?)),
        "consume" => Command::Consume(Subscription {
            consumer: ConsumerId::sole(client),
            queue: fields.name("queue")?,
            prefetch: fields.integer("prefetch")?.unwrap_or(0),
            auto_ack: fields.flag("auto_ack")?,
            priority: fields.take("priority").unwrap_or(0.into()),
            exclusive: fields.flag("exclusive")?,
        }),
        "cancel" => Command::Cancel(ConsumerId::sole(client)),
        "disconnect" | "delete_shovel" => Command::Disconnect,
        "advance" => Command::Advance(fields.integer("ms")?.ok_or_else(|| missing_field("ms"))?),
        "restart" => Command::Restart,
        other => return Err(ReadErrorKind::UnknownOp(other.into()).into()),
    })
}
