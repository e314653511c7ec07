//! The statements about producers, consumers and STOMP clients.

use super::read::{Expected, Reader, destination};
use super::statement::Statement;
use crate::document::{Acts, Addition, Behaviour, Client, Consumer, Producer, Role, Stomp};
use crate::formats::ReadError;
use crate::formats::error::{Declaration, Part, SyntaxError, Term};
use crate::topology::{Destination, Frame, Name, Shovel, Table, Upstream, Value};

impl Reader {
    pub(super) fn client_statement(
        &mut self,
        keyword: &str,
        line: &mut Statement,
    ) -> Result<Expected, ReadError> {
        if matches!(keyword, "send" | "subscribe") {
            return self.addition(keyword == "send", line);
        }
        let name = self.new_name(Declaration::Client, line)?;
        if name.is_empty() {
            return Err(line.error(SyntaxError::EmptyClientName));
        }
        let is_connected = !(line.flag("disconnected") | line.flag("stopped"));
        let (role, expected): (_, Expected) = match keyword {
            "producer" => {
                (Role::Producer(self.producer(line)?), &["every", "burst", "confirms", "stopped"])
            }
            "consumer" => (
                Role::Consumer(self.consumer(line)?),
                &[
                    "prefetch",
                    "work",
                    "vary",
                    "seed",
                    "count",
                    "behaviour",
                    "reject-every",
                    "reject-key",
                    "requeue",
                    "key",
                    "then",
                    "attempts",
                    "park",
                    "park-exchange",
                    "priority",
                    "exclusive",
                    "disconnected",
                ],
            ),
            "shovel" => {
                let settings = settings(line, &Shovel::NAMES, &Shovel::OPTIONS);
                (Role::Shovel(Shovel { settings }), &Shovel::NAMES)
            }
            "upstream" => {
                let settings = settings(line, &Upstream::NAMES, &Upstream::OPTIONS);
                (Role::Upstream(Upstream { settings }), &Upstream::NAMES)
            }
            _ => (Role::Stomp(Stomp::default()), &["disconnected"]),
        };
        self.clients.insert(name.clone());
        self.vhost.clients.push(Client { name, is_connected, role });
        Ok(expected)
    }

    fn producer(&mut self, line: &mut Statement) -> Result<Producer, ReadError> {
        let mut producer = Producer::default();
        producer.every = line.number("every", Producer::EVERY)?.map(i64::unsigned_abs);
        producer.burst =
            line.number("burst", Producer::BURST)?.map_or(producer.burst, |it| it as u16);
        // Straight after the arrow, the word is the name of a destination.
        producer.confirms = line.take_next("confirms");
        producer.target = self.target(line)?;
        producer.confirms |= line.flag("confirms");
        if producer.target.is_none() && line.next_token().is_some() {
            return Err(line.error(SyntaxError::ProducerWithoutArrow));
        }
        Ok(producer)
    }

    /// What follows a client's arrow, if it has one.
    fn target(&mut self, line: &mut Statement) -> Result<Option<Destination>, ReadError> {
        if !line.arrow() {
            return Ok(None);
        }
        let (target, is_decided) = destination(line)?;
        if !is_decided {
            self.undecided[1].insert(self.vhost.clients.len());
        }
        Ok(Some(target))
    }

    fn consumer(&mut self, line: &mut Statement) -> Result<Consumer, ReadError> {
        let consumer = consumer(line)?;
        // An option and not a flag, since `reply` is a usual name for a queue.
        let replies = match line.text_option("then") {
            Some(act) if !act.eq_ignore_ascii_case("reply") => {
                return Err(line.unknown(Term::Behaviour, &act, &["reply"]));
            }
            act => act.is_some(),
        };
        let acts = Acts {
            replies,
            key: line.text_option("key").map(Name::from),
            attempts: line.number("attempts", Acts::ATTEMPTS)?.map_or(0, |it| it as u16),
            park: match line.text_option("park") {
                Some(queue) => Some(Destination::Queue(queue.into())),
                None => {
                    line.text_option("park-exchange").map(|it| Destination::Exchange(it.into()))
                }
            },
            target: self.target(line)?,
        };
        Ok(Consumer { acts, ..consumer })
    }

    fn addition(&mut self, is_send: bool, line: &mut Statement) -> Result<Expected, ReadError> {
        let name = line.word(Part::Client)?;
        let at = self.clients.get_index_of(&name);
        self.extended_client = at;
        match at.map(|at| &mut self.vhost.clients.at_mut(at).role) {
            Some(Role::Producer(producer)) if is_send => {
                // The first message replaces the blank one that a producer starts with.
                if self.senders.insert(name) {
                    producer.messages.clear();
                }
                producer.messages.push(line.message("")?);
            }
            Some(Role::Stomp(stomp)) if is_send => stomp.send = frame(line, None),
            Some(Role::Stomp(stomp)) => {
                stomp.subscriptions.push(frame(line, Some(usual_id(stomp.subscriptions.len()))))
            }
            _ if is_send => return Err(line.error(SyntaxError::UnknownSender(name.to_string()))),
            _ => return Err(line.error(SyntaxError::UnknownSubscriber(name.to_string()))),
        }
        Ok(&["mandatory", "persistent"])
    }

    /// A `send` or a `subscribe` in a step, which leaves the client as it is until it is played.
    pub(super) fn later_addition(
        &self,
        is_send: bool,
        line: &mut Statement,
    ) -> Result<(Name, Addition), ReadError> {
        let name = line.word(Part::Client)?;
        let at = self.clients.get_index_of(&name);
        let addition = match at.map(|at| &self.vhost.clients[at].role) {
            Some(Role::Producer(_)) if is_send => Addition::Message(line.message("")?),
            Some(Role::Stomp(_)) if is_send => Addition::Send(frame(line, None)),
            Some(Role::Stomp(stomp)) => {
                Addition::Subscription(frame(line, Some(usual_id(stomp.subscriptions.len()))))
            }
            _ if is_send => return Err(line.error(SyntaxError::UnknownSender(name.to_string()))),
            _ => return Err(line.error(SyntaxError::UnknownSubscriber(name.to_string()))),
        };
        Ok((name, addition))
    }
}

/// Takes only those that are listed, so that no address gets into a document.
fn settings(line: &mut Statement, names: &[&str], options: &[&str]) -> Table {
    let mut settings = Table::default();
    for name in names {
        settings.set(name, line.text_option(name).map(Value::Text));
    }
    for option in options {
        let token = line.take(&|token| token.value.is_some() && token.is_keyword(option));
        settings.set(option, token.and_then(|token| token.value));
    }
    settings
}

fn consumer(line: &mut Statement) -> Result<Consumer, ReadError> {
    let behaviour = line
        .text_option("behaviour")
        .or_else(|| line.text_option("behavior"))
        .unwrap_or("ack".into());
    let behaviour = Behaviour::named(&behaviour).ok_or_else(|| {
        line.unknown(Term::Behaviour, &behaviour, &Behaviour::ALL.map(Behaviour::name))
    })?;
    Ok(Consumer {
        behaviour,
        prefetch: line.number("prefetch", 0..=u16::MAX.into())?.map_or(0, |it| it as u16),
        work: line
            .number("work", Consumer::WORK)?
            .map_or(Consumer::default().work, i64::unsigned_abs),
        vary: line.number("vary", Consumer::WORK)?.map_or(0, i64::unsigned_abs),
        seed: line.number("seed", Consumer::SEED)?.map_or(0, |it| it as u32),
        count: line.number("count", Consumer::COUNT)?.map_or(1, |it| it as u16),
        reject_every: line
            .number("reject-every", Consumer::REJECT_EVERY)?
            .map_or(1, |it| it as u16),
        reject_key: line.text_option("reject-key").map(Name::from),
        priority: line.number("priority", i64::MIN..=i64::MAX)?.unwrap_or(0),
        requeue: line.flag("requeue"),
        exclusive: line.flag("exclusive"),
        // An option and not a flag, which would hide a queue of this name.
        observed: line.text_option("observed").is_some_and(|it| it.eq_ignore_ascii_case("true")),
        queue: line.optional()?,
        acts: Acts::default(),
    })
}

/// The `id` of a client's subscription at this position, if its line gives none.
pub(super) fn usual_id(position: usize) -> String {
    format!("sub-{}", position + 1)
}

/// A SUBSCRIBE if it has a `usual_id`, or else a SEND. The headers keep the order of the line.
fn frame(line: &mut Statement, mut usual_id: Option<String>) -> Frame {
    let mut frame = Frame::new(if usual_id.is_some() { "SUBSCRIBE" } else { "SEND" });
    frame.body = line.text_option("body").unwrap_or_default().into();
    let destination = line.peek().filter(|it| !it.is_keyword("->")).map(|it| it.column);
    let mut after_destination = 0;
    while let Some(token) = line.take(&|token| {
        Some(token.column) == destination || token.value.is_some() && !token.is_marked()
    }) {
        if token.value.is_none() {
            frame.headers.push(("destination".into(), token.text));
            after_destination = frame.headers.len();
        } else if !token.is_keyword("id") || usual_id.take().is_none() {
            frame.headers.push((token.text, token.spelling));
        } else if token.value != Some(Value::Null) {
            frame.headers.push(("id".into(), token.spelling));
        }
    }
    if let Some(id) = usual_id {
        frame.headers.insert(after_destination, ("id".into(), id));
    }
    frame
}
