//! The statements about producers, consumers and STOMP clients.

use super::read::{Expected, Reader, destination};
use super::statement::Statement;
use crate::document::{Behaviour, Client, Consumer, Producer, Role, Stomp};
use crate::formats::ReadError;
use crate::topology::{Frame, Name, Value};

impl Reader {
    pub(super) fn client_statement(
        &mut self,
        keyword: &str,
        line: &mut Statement,
    ) -> Result<Expected, ReadError> {
        if matches!(keyword, "send" | "subscribe") {
            return self.addition(keyword == "send", line);
        }
        let name = self.new_name("client", line)?;
        if name.is_empty() {
            return Err(line.error("a client needs a name"));
        }
        let is_connected = !(line.flag("disconnected") | line.flag("stopped"));
        let (role, expected): (_, Expected) = match keyword {
            "producer" => (Role::Producer(self.producer(line)?), &["every", "burst", "stopped"]),
            "consumer" => (
                Role::Consumer(consumer(line)?),
                &[
                    "prefetch",
                    "work",
                    "behaviour",
                    "reject-every",
                    "reject-key",
                    "requeue",
                    "priority",
                    "exclusive",
                    "disconnected",
                ],
            ),
            _ => (Role::Stomp(Stomp::default()), &["disconnected"]),
        };
        self.vhost.clients.push(Client { name, is_connected, role });
        Ok(expected)
    }

    fn producer(&mut self, line: &mut Statement) -> Result<Producer, ReadError> {
        let mut producer = Producer::default();
        producer.every = line.number("every", Producer::EVERY)?.map(i64::unsigned_abs);
        producer.burst =
            line.number("burst", Producer::BURST)?.map_or(producer.burst, |it| it as u16);
        if line.flag("->") {
            let (target, is_decided) = destination(line)?;
            self.undecided[1].extend((!is_decided).then_some(self.vhost.clients.len()));
            producer.target = Some(target);
        } else if line.next_token().is_some() {
            return Err(line.error("“->” must come between a producer and where it sends"));
        }
        Ok(producer)
    }

    fn addition(&mut self, is_send: bool, line: &mut Statement) -> Result<Expected, ReadError> {
        let name = line.word("the client")?;
        let at = self.vhost.clients.iter().rposition(|it| it.name == name);
        match at.map(|at| &mut self.vhost.clients.at_mut(at).role) {
            Some(Role::Producer(it)) if is_send => {
                // The first message replaces the blank one that a producer starts with.
                if self.senders.insert(name) {
                    it.messages.clear();
                }
                it.messages.push(line.message("")?);
            }
            Some(Role::Stomp(it)) if is_send => it.send = frame("SEND", line)?,
            Some(Role::Stomp(it)) => {
                let id = line.option("id");
                let mut subscription = frame("SUBSCRIBE", line)?;
                let id = id.map_or_else(
                    || Some(it.free_id()),
                    |id| (id != Value::Null).then(|| as_header(&id)),
                );
                let after_destination = usize::from(subscription.header("destination").is_some());
                id.into_iter().for_each(|id| {
                    subscription.headers.insert(after_destination, ("id".into(), id))
                });
                it.subscriptions.push(subscription);
            }
            _ => {
                let kind = if is_send { "producer or STOMP client" } else { "STOMP client" };
                return Err(line.error(format!("no {kind} “{name}” is declared above this line")));
            }
        }
        Ok(&["mandatory", "persistent"])
    }
}

fn consumer(line: &mut Statement) -> Result<Consumer, ReadError> {
    let behaviour = line
        .text_option("behaviour")
        .or_else(|| line.text_option("behavior"))
        .unwrap_or("ack".into());
    let behaviour = Behaviour::named(&behaviour).ok_or_else(|| {
        line.unknown("behaviour", &behaviour, &Behaviour::ALL.map(Behaviour::name))
    })?;
    Ok(Consumer {
        behaviour,
        prefetch: line.number("prefetch", 0..=u16::MAX.into())?.map_or(0, |it| it as u16),
        work: line
            .number("work", Consumer::WORK)?
            .map_or(Consumer::default().work, i64::unsigned_abs),
        reject_every: line
            .number("reject-every", Consumer::REJECT_EVERY)?
            .map_or(1, |it| it as u16),
        reject_key: line.text_option("reject-key").map(Name::from),
        priority: line.number("priority", i64::MIN..=i64::MAX)?.unwrap_or(0),
        requeue: line.flag("requeue"),
        exclusive: line.flag("exclusive"),
        queue: line.optional()?,
    })
}

/// STOMP headers are all strings.
pub(super) fn as_header(value: &Value) -> String {
    value.as_text().map_or_else(|| value.to_string(), String::from)
}

fn frame(command: &str, line: &mut Statement) -> Result<Frame, ReadError> {
    let mut frame =
        Frame { body: line.text_option("body").unwrap_or_default(), ..Frame::new(command) };
    frame.set("destination", line.next_token().as_ref().map(|it| &*it.text));
    frame
        .headers
        .extend(line.pairs(false).into_iter().map(|(name, value)| (name, as_header(&value))));
    Ok(frame)
}
