//! The JSON shape of a producer, a consumer or a STOMP client. Defaults are left out.

use super::error::{FieldType, Found, ReadError, ReadErrorKind};
use super::fields::{Fields, Object, list, wrong_field};
use crate::document::{Acts, Behaviour, Client, Consumer, Producer, Role, Stomp};
use crate::topology::{Destination, Frame, Message, Name, Shovel, Table, Upstream, Value};

fn each<T>(
    values: Vec<Value>,
    read: fn(&mut Fields) -> Result<T, ReadError>,
) -> Result<Vec<T>, ReadError> {
    values.into_iter().map(|value| read(&mut Fields::of(value)?)).collect()
}

impl Fields {
    pub fn client(&mut self) -> Result<Client, ReadError> {
        let role = match &*self.name("kind")? {
            "producer" => Role::Producer(self.producer()?),
            "consumer" => Role::Consumer(self.consumer()?),
            "stomp" => Role::Stomp(Stomp {
                subscriptions: each(self.list("subscriptions")?, Fields::frame)?,
                send: each(self.take("send").into_iter().collect(), Fields::frame)?
                    .pop()
                    .unwrap_or(Stomp::default().send),
            }),
            "shovel" => Role::Shovel(self.shovel("settings")?),
            "upstream" => Role::Upstream(Upstream {
                settings: self.settings("settings", &Upstream::NAMES, &Upstream::OPTIONS)?,
            }),
            other => {
                return Err(wrong_field("kind", FieldType::ClientKind, Found::Word(other.into())));
            }
        };
        let name = self.name("name")?;
        if name.is_empty() {
            return Err(ReadErrorKind::EmptyName.into());
        }
        Ok(Client { name, is_connected: self.flag_or("connected", true)?, role })
    }

    pub fn shovel(&mut self, field: &str) -> Result<Shovel, ReadError> {
        Ok(Shovel { settings: self.settings(field, &Shovel::NAMES, &Shovel::OPTIONS)? })
    }

    /// Refuses any that is not listed, so that no address gets into a document.
    fn settings(
        &mut self,
        field: &str,
        names: &[&str],
        options: &[&str],
    ) -> Result<Table, ReadError> {
        let settings = self.table(field)?;
        let mut rest = Fields::from(settings.clone());
        for name in names {
            rest.text(name)?;
        }
        for option in options {
            rest.take(option);
        }
        rest.finish().map(|()| settings)
    }

    pub fn producer(&mut self) -> Result<Producer, ReadError> {
        let (usual, messages) =
            (Producer::default(), each(self.list("messages")?, Fields::message)?);
        let target = self.peek_text("destination").is_some().then(|| self.destination());
        Ok(Producer {
            target: target.transpose()?,
            messages: if messages.is_empty() { usual.messages } else { messages },
            every: self.within("every", Producer::EVERY)?.map(i64::unsigned_abs),
            burst: self.within("burst", Producer::BURST)?.map_or(usual.burst, |it| it as u16),
            confirms: self.flag("confirms")?,
        })
    }

    fn acts(&mut self) -> Result<Acts, ReadError> {
        let target = self.peek_text("destination").is_some().then(|| self.destination());
        Ok(Acts {
            target: target.transpose()?,
            key: self.text("routing_key")?.map(Name::from),
            replies: self.flag("reply")?,
            attempts: self.within("attempts", Acts::ATTEMPTS)?.map_or(0, |it| it as u16),
            park: match self.text("park")? {
                Some(queue) => Some(Destination::Queue(queue.into())),
                None => self.text("park_exchange")?.map(|it| Destination::Exchange(it.into())),
            },
        })
    }

    pub fn consumer(&mut self) -> Result<Consumer, ReadError> {
        let (usual, behaviour) = (Consumer::default(), self.name_or("behaviour", "ack")?);
        let unknown =
            || wrong_field("behaviour", FieldType::Behaviour, Found::Word(behaviour.to_string()));
        Ok(Consumer {
            queue: self.text("queue")?.map(Name::from),
            prefetch: self.integer("prefetch")?.unwrap_or(usual.prefetch),
            work: self.within("work", Consumer::WORK)?.map_or(usual.work, i64::unsigned_abs),
            vary: self.within("vary", Consumer::WORK)?.map_or(0, i64::unsigned_abs),
            seed: self.within("seed", Consumer::SEED)?.map_or(0, |it| it as u32),
            count: self.within("count", Consumer::COUNT)?.map_or(1, |it| it as u16),
            behaviour: Behaviour::named(&behaviour).ok_or_else(unknown)?,
            reject_every: self
                .within("reject_every", Consumer::REJECT_EVERY)?
                .map_or(1, |it| it as u16),
            reject_key: self.text("reject_key")?.map(Name::from),
            requeue: self.flag("requeue")?,
            acts: self.acts()?,
            priority: self.integer("priority")?.unwrap_or(usual.priority),
            exclusive: self.flag("exclusive")?,
            observed: self.flag("observed")?,
        })
    }
}

impl Object {
    pub(crate) fn client(self, client: &Client) -> Object {
        let start = self.with("kind", client.id().kind.as_str()).with("name", &*client.name);
        let start = start.unless("connected", client.is_connected, true);
        match &client.role {
            Role::Producer(producer) => start.producer(producer),
            Role::Consumer(consumer) => start.consumer(consumer),
            Role::Shovel(Shovel { settings }) | Role::Upstream(Upstream { settings }) => {
                start.with("settings", settings)
            }
            Role::Stomp(stomp) => start
                .with("subscriptions", list(stomp.subscriptions.iter().map(frame)))
                .with("send", frame(&stomp.send)),
        }
    }

    fn producer(self, producer: &Producer) -> Object {
        let message = |message: &Message| Object::default().message(message);
        producer
            .target
            .iter()
            .fold(self, Object::destination)
            .with_some("every", producer.every.map(u64::cast_signed))
            .unless("burst", i64::from(producer.burst), Producer::default().burst.into())
            .with_any("confirms", producer.confirms)
            .with("messages", list(producer.messages.iter().map(message)))
    }

    fn acts(self, acts: &Acts) -> Object {
        let to_exchange = matches!(acts.park, Some(Destination::Exchange(_)));
        let park = acts.park.as_ref().map(|to| &**to.name());
        acts.target
            .iter()
            .fold(self, Object::destination)
            .with_some("routing_key", acts.key.as_deref())
            .with_any("reply", acts.replies)
            .unless("attempts", i64::from(acts.attempts), 0)
            .with_some(if to_exchange { "park_exchange" } else { "park" }, park)
    }

    pub(crate) fn consumer(self, consumer: &Consumer) -> Object {
        self.with_some("queue", consumer.queue.as_deref())
            .unless("prefetch", i64::from(consumer.prefetch), 0)
            .unless("work", consumer.work.cast_signed(), Consumer::default().work.cast_signed())
            .unless("vary", consumer.vary.cast_signed(), 0)
            .unless("seed", i64::from(consumer.seed), 0)
            .unless("count", i64::from(consumer.count), 1)
            .unless("behaviour", consumer.behaviour.name(), "ack")
            .unless("reject_every", i64::from(consumer.reject_every), 1)
            .with_some("reject_key", consumer.reject_key.as_deref())
            .with_any("requeue", consumer.requeue)
            .acts(&consumer.acts)
            .unless("priority", consumer.priority, 0)
            .with_any("exclusive", consumer.exclusive)
            .with_any("observed", consumer.observed)
    }
}

pub(super) fn frame(frame: &Frame) -> Object {
    let headers = frame.headers.iter().map(|(name, value)| (name.clone(), Value::from(&**value)));
    Object::default()
        .with("command", &*frame.command)
        .with("headers", Value::Nested(headers.collect()))
        .with_any("body", &*frame.body)
}
