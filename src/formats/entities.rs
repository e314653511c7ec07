//! The JSON shapes of exchanges, queues, bindings and messages, which scripts, definitions and the
//! JavaScript API share.

use super::error::{FieldType, Found, ReadError, ReadErrorKind};
use super::fields::{Fields, Object, wrong_field};
use crate::document::{Claim, Expectation};
use crate::topology::{
    Binding, Destination, Exchange, Extras, Frame, Message, Policy, Queue, Value,
};

impl Fields {
    pub fn exchange(&mut self) -> Result<Exchange, ReadError> {
        Ok(Exchange {
            name: self.name("name")?,
            kind: (*self.name_or("type", "direct")?).into(),
            durable: self.flag_or("durable", true)?,
            auto_delete: self.flag("auto_delete")?,
            internal: self.flag("internal")?,
            arguments: self.table("arguments")?,
            extras: Extras::default(),
        })
    }

    pub fn queue(&mut self) -> Result<Queue, ReadError> {
        Ok(Queue {
            name: self.name("name")?,
            durable: self.flag_or("durable", true)?,
            auto_delete: self.flag("auto_delete")?,
            exclusive: self.flag("exclusive")?,
            arguments: self.table("arguments")?,
            extras: Extras::default(),
        })
    }

    pub fn binding(&mut self) -> Result<Binding, ReadError> {
        Ok(Binding {
            source: self.name("source")?,
            destination: self.destination()?,
            key: self.name_or("routing_key", "")?,
            lacks_key: false,
            arguments: self.table("arguments")?,
            extras: Extras::default(),
        })
    }

    pub fn destination(&mut self) -> Result<Destination, ReadError> {
        let name = self.name("destination")?;
        match self.name_or("destination_type", "queue")?.trim().to_ascii_lowercase().as_str() {
            "queue" => Ok(Destination::Queue(name)),
            "exchange" => Ok(Destination::Exchange(name)),
            other => Err(wrong_field(
                "destination_type",
                FieldType::DestinationType,
                Found::Word(other.into()),
            )),
        }
    }

    pub fn message(&mut self) -> Result<Message, ReadError> {
        let text =
            |value: Value| if let Value::Text(text) = value { text } else { value.to_string() };
        Ok(Message {
            exchange: self.name_or("exchange", "")?,
            routing_key: self.name_or("routing_key", "")?,
            headers: self.table("headers")?,
            body: self.take("body").map(text).unwrap_or_default().into(),
            mandatory: self.flag("mandatory")?,
            persistent: self.flag("persistent")?,
            priority: self.integer("priority")?,
            expiration: self.take("expiration").map(text),
            properties: self.table("properties")?,
        })
    }

    pub fn expectation(&mut self) -> Result<Expectation, ReadError> {
        let (word, queues) = (self.name("claim")?, self.texts("queues")?);
        let unknown = || wrong_field("claim", FieldType::Keyword, Found::Word(word.to_string()));
        let claim = Claim::named(&word).ok_or_else(unknown)?;
        queues.iter().try_for_each(|queue| super::limits::check_name(queue))?;
        let queues = queues.into_iter().map(Into::into).collect();
        Ok(Expectation { claim, message: self.message()?, queues })
    }

    pub fn policy(&mut self) -> Result<Policy, ReadError> {
        Ok(Policy {
            name: self.name("name")?,
            is_operator: false,
            pattern: self.name("pattern")?.to_string(),
            apply_to: self.name_or("apply-to", "all")?,
            priority: self.integer("priority")?.unwrap_or(0),
            definition: self.table("definition")?,
            extras: Extras::default(),
        })
    }

    /// From the fields that a policy has.
    pub fn operator_policy(&mut self) -> Result<Policy, ReadError> {
        Ok(Policy { is_operator: true, ..self.policy()? })
    }

    pub fn frame(&mut self) -> Result<Frame, ReadError> {
        let header = |(name, value): (String, Value)| match value {
            Value::Text(text) => Ok((name, text)),
            other => Err(ReadErrorKind::HeaderNotText { name, json: other.to_string() }),
        };
        let headers = match self.take("headers") {
            None => Vec::new(),
            Some(Value::Nested(fields)) => {
                fields.into_iter().map(header).collect::<Result<_, _>>()?
            }
            Some(_) => return Err(ReadErrorKind::HeadersNotAnObject.into()),
        };
        let (command, body) =
            (self.name("command")?.to_string(), self.text("body")?.unwrap_or_default());
        Ok(Frame { command, headers, body: body.into() })
    }
}

impl Object {
    pub(crate) fn exchange(self, exchange: &Exchange) -> Object {
        self.with("name", &*exchange.name)
            .with("type", exchange.kind.as_str())
            .with("durable", exchange.durable)
            .with("auto_delete", exchange.auto_delete)
            .with("internal", exchange.internal)
            .with("arguments", &exchange.arguments)
            .extras(&exchange.extras)
    }

    pub(crate) fn queue(self, queue: &Queue) -> Object {
        self.with("name", &*queue.name)
            .with("durable", queue.durable)
            .with("auto_delete", queue.auto_delete)
            .with_any("exclusive", queue.exclusive)
            .with("arguments", &queue.arguments)
            // An export repeats the type here, and that must follow an edit.
            .with_some(
                "type",
                queue
                    .extras
                    .iter()
                    .any(|(name, _)| name == "type")
                    .then(|| queue.arguments.text("x-queue-type").unwrap_or("classic")),
            )
            .extras(&queue.extras)
    }

    pub(crate) fn policy(self, policy: &Policy) -> Object {
        self.with("name", &*policy.name)
            .with("pattern", &*policy.pattern)
            .with("apply-to", &*policy.apply_to)
            .with("definition", &policy.definition)
            .with("priority", policy.priority)
            .extras(&policy.extras)
    }

    pub(crate) fn binding(self, binding: &Binding) -> Object {
        let has_key = !binding.lacks_key || !binding.key.is_empty();
        self.with("source", &*binding.source)
            .destination(&binding.destination)
            .with_some("routing_key", has_key.then_some(&*binding.key))
            .with("arguments", &binding.arguments)
            .extras(&binding.extras)
    }

    pub(crate) fn destination(self, destination: &Destination) -> Object {
        self.with("destination", &**destination.name())
            .with("destination_type", destination.type_name())
    }

    /// Adds the fields of a message, as [`read_message`](super::read_message) reads them.
    pub fn message(self, message: &Message) -> Object {
        self.with("exchange", &*message.exchange)
            .with("routing_key", &*message.routing_key)
            .with_any("headers", &message.headers)
            .with_any("body", &*message.body)
            .with_any("mandatory", message.mandatory)
            .with_any("persistent", message.persistent)
            .with_some("priority", message.priority.map(i64::from))
            .with_some("expiration", message.expiration.as_deref())
            .with_any("properties", &message.properties)
    }

    pub(super) fn expectation(self, it: &Expectation) -> Object {
        let queues = super::fields::list(it.queues.iter().map(|queue| &**queue));
        self.with("claim", it.claim.keyword()).message(&it.message).with("queues", queues)
    }
}
