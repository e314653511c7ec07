//! Prints a document, leaving out what is usual. Reading that back gives the same, but for positions.

use super::clients::usual_id;
use super::statement::NOT_ARGUMENTS;
use super::tokens::{pair, word};
use crate::document::{
    Anchor, Behaviour, Claim, Client, Comment, Comments, Consumer, Document, Expectation, Omitted,
    Origin, Producer, Role, Stomp, Vhost,
};
use crate::topology::{
    Binding, Destination, Exchange, Extras, Frame, Kind, Map, Message, Name, Policy, Queue, Set,
    Shovel, Table, Upstream, Value,
};

/// The text form of a document. It leaves out the positions of the nodes.
pub fn write(document: &Document) -> String {
    write_in_order(document, &(0..document.vhosts.len()).collect::<Vec<_>>())
}

/// As [`write`](fn@write), with the vhosts at these positions in turn.
pub fn write_in_order(document: &Document, order: &[usize]) -> String {
    let mut text = Text::default();
    let outer = text.enter(&document.comments);
    if text.has_comment(&Anchor::Top) {
        text.comment_lines(&Anchor::Top);
        text.paragraph();
    }
    if !document.title.is_empty() || text.has_comment(&Anchor::Nth("title", 0)) {
        text.nth("title", 0).name(&document.title);
    }
    text.leave(outer);
    let lesson_vhost = document.main_vhost();
    for &position in order {
        let vhost = &document.vhosts[position];
        let outer = text.enter(&vhost.comments);
        text.vhost(vhost, document.vhosts.len() > 1);
        if position == lesson_vhost {
            for step in document.steps.iter() {
                text.step(step, vhost);
            }
        }
        text.paragraph().leave(outer);
    }
    text.end_line();
    text.written
}

/// One expectation, as its line.
pub fn write_expectation(expectation: &Expectation) -> String {
    let mut text = Text::default();
    text.begin_line(expectation.claim.keyword());
    text.expectation(expectation);
    text.written
}

#[derive(Default)]
pub(super) struct Text {
    written: String,
    wants_gap: bool,
    is_in_line: bool,
    /// The comment that ends the line which is being written.
    beside: Option<String>,
    /// The comments of the document, vhost or step at hand that are yet to be printed.
    unprinted: Map<Anchor, Comment>,
    queues: Set<Name>,
    exchanges: Set<Name>,
}

impl Text {
    pub fn paragraph(&mut self) -> &mut Text {
        self.wants_gap = true;
        self
    }

    /// Turns to a part with comments of its own, and gives what [`Text::leave`] takes.
    pub fn enter(&mut self, comments: &Comments) -> Map<Anchor, Comment> {
        let own = comments.iter().map(|(anchor, comment)| (anchor.clone(), comment.clone()));
        std::mem::replace(&mut self.unprinted, own.collect())
    }

    /// Ends a part with the comments that no statement took, so that none is lost.
    pub fn leave(&mut self, outer: Map<Anchor, Comment>) {
        let anchors: Vec<Anchor> = self.unprinted.keys().cloned().collect();
        for anchor in &anchors {
            self.comment_lines(anchor);
        }
        self.unprinted = outer;
    }

    pub fn has_comment(&self, anchor: &Anchor) -> bool {
        self.unprinted.contains_key(anchor)
    }

    fn comment_lines(&mut self, anchor: &Anchor) {
        let comment = self.unprinted.swap_remove(anchor).unwrap_or_default();
        for line in comment.above.iter().chain(&comment.beside) {
            self.begin_line(line);
        }
    }

    fn end_line(&mut self) {
        if let Some(comment) = self.beside.take() {
            self.written += "  ";
            self.written += &comment;
        }
        if self.is_in_line {
            self.written.push('\n');
        }
        self.is_in_line = false;
    }

    fn begin_line(&mut self, start: &str) {
        self.end_line();
        if self.wants_gap && !self.written.is_empty() {
            self.written.push('\n');
        }
        self.wants_gap = false;
        self.is_in_line = true;
        self.written += start;
    }

    /// Begins a statement, with its comments.
    pub fn line(&mut self, keyword: &str, anchor: &Anchor) -> &mut Text {
        let comment = self.unprinted.swap_remove(anchor).unwrap_or_default();
        for line in &comment.above {
            self.begin_line(line);
        }
        self.begin_line(keyword);
        self.beside = comment.beside;
        self
    }

    /// Begins a statement that has no name.
    pub fn nth(&mut self, keyword: &'static str, position: usize) -> &mut Text {
        self.line(keyword, &Anchor::Nth(keyword, position))
    }

    pub fn keyword(&mut self, keyword: &str) -> &mut Text {
        self.flag(true, keyword)
    }

    pub fn flag(&mut self, is_set: bool, text: &str) -> &mut Text {
        if is_set {
            self.written.push(' ');
            self.written += text;
        }
        self
    }

    pub fn name(&mut self, name: &str) -> &mut Text {
        self.flag(true, &word(name))
    }

    pub fn number(&mut self, name: &str, value: i64, usual: i64) -> &mut Text {
        self.flag(value != usual, &format!("{name}={value}"))
    }

    /// For an option that is read as a string whatever it looks like.
    fn text(&mut self, name: &str, text: Option<&str>) -> &mut Text {
        let Some(text) = text else { return self };
        let typed = Value::from_typed(text);
        let is_plain = matches!(typed, Value::Int(_) | Value::Bool(_)) && typed.to_string() == text;
        self.flag(true, &pair(name, &if is_plain { typed } else { text.into() }))
    }

    /// A name that is also one of the statement's `options` is quoted.
    fn table(&mut self, table: &Table, options: &[&str]) -> &mut Text {
        let reserved = [options, &NOT_ARGUMENTS].concat();
        for (name, value) in table.iter() {
            self.flag(true, &pair(&pair_name(name, &reserved), value));
        }
        self
    }

    fn marked(&mut self, name: &str, value: &Value) {
        let spelt = word(name);
        self.flag(true, &pair(&format!("@{spelt}"), value));
    }

    fn extras(&mut self, extras: &Extras) {
        for (name, value) in extras.iter() {
            self.marked(name, value);
        }
    }

    fn arrow(&mut self, destination: &Destination) -> &mut Text {
        let name = destination.name();
        let reads_as_exchange = !self.queues.contains(name)
            && (self.exchanges.contains(name) || Exchange::is_predeclared(name));
        let is_misread = reads_as_exchange != matches!(destination, Destination::Exchange(_));
        self.flag(true, "->").flag(is_misread, &format!("({})", destination.type_name())).name(name)
    }

    fn vhost(&mut self, vhost: &Vhost, is_one_of_several: bool) {
        if is_one_of_several
            || &*vhost.name != Vhost::DEFAULT
            || vhost.extras.iter().next().is_some()
            || self.has_comment(&Anchor::Nth("vhost", 0))
        {
            self.paragraph().nth("vhost", 0).name(&vhost.name).extras(&vhost.extras);
        }
        self.origin(&vhost.origin);
        self.queues = vhost.queues.iter().map(|queue| queue.name.clone()).collect();
        self.exchanges = vhost.exchanges.iter().map(|exchange| exchange.name.clone()).collect();
        self.topology(vhost);
        self.paragraph();
        if let Some(name) = &vhost.stomp_topic_exchange {
            self.nth("set", 0).keyword("stomp.default_topic_exchange").name(name);
        }
        for client in vhost.clients.iter() {
            self.line(client.id().kind.as_str(), &Anchor::Node(client.id())).client(client);
            match &client.role {
                Role::Producer(producer) => self.messages(&client.name, producer),
                Role::Consumer(_) | Role::Shovel(_) | Role::Upstream(_) => {}
                Role::Stomp(stomp) => self.frames(&client.name, stomp),
            }
        }
        self.annotations(vhost);
        self.paragraph();
        for (position, message) in vhost.messages.iter().enumerate() {
            self.nth("publish", position).name(&message.exchange).message(message);
        }
        self.paragraph();
        for (position, it) in vhost.expectations.iter().enumerate() {
            self.line(it.claim.keyword(), &Anchor::Nth("expect", position)).expectation(it);
        }
    }

    fn expectation(&mut self, Expectation { claim, message, queues }: &Expectation) {
        let needs_key = *claim != Claim::Exactly && !spells_key(message);
        self.name(&message.exchange).flag(needs_key, "\"\"").message(message);
        self.reached(queues);
    }

    fn topology(&mut self, vhost: &Vhost) {
        self.paragraph();
        for exchange in vhost.exchanges.iter() {
            let anchor = Anchor::Node(Kind::Exchange.named(&exchange.name));
            self.line("exchange", &anchor).exchange(exchange);
        }
        for queue in vhost.queues.iter() {
            self.line("queue", &Anchor::Node(Kind::Queue.named(&queue.name))).queue(queue);
        }
        self.paragraph();
        for binding in vhost.bindings.iter() {
            self.line("bind", &Anchor::Binding(binding.clone())).binding(binding);
        }
        self.paragraph();
        for policy in vhost.policies.iter() {
            self.line(policy.id().keyword(), &Anchor::Policy(policy.id())).policy(policy);
        }
    }

    pub fn exchange(&mut self, exchange: &Exchange) {
        let name = exchange.kind.as_str();
        // Without quotes, the reader takes any other type for a typo.
        let kind = if exchange.kind.is_built_in() || name.starts_with("x-") {
            word(name)
        } else {
            Value::from(name).to_string()
        };
        self.name(&exchange.name)
            .keyword(&kind)
            .flag(!exchange.durable, "transient")
            .flag(exchange.auto_delete, "auto-delete")
            .flag(exchange.internal, "internal")
            .table(&exchange.arguments, &[])
            .extras(&exchange.extras);
    }

    pub fn queue(&mut self, queue: &Queue) {
        self.name(&queue.name)
            .flag(!queue.durable, "transient")
            .flag(queue.auto_delete, "auto-delete")
            .flag(queue.exclusive, "exclusive")
            .table(&queue.arguments, &[])
            .extras(&queue.extras);
    }

    pub fn binding(&mut self, binding: &Binding) {
        self.name(&binding.source)
            .arrow(&binding.destination)
            .flag(!binding.key.is_empty(), &word(&binding.key))
            .flag(binding.lacks_key && binding.key.is_empty(), "routing_key=null")
            .table(&binding.arguments, &[])
            .extras(&binding.extras);
    }

    pub fn policy(&mut self, policy: &Policy) {
        self.name(&policy.name)
            .name(&policy.pattern)
            .text("apply-to", Some(&*policy.apply_to).filter(|it| *it != "all"))
            .number("priority", policy.priority, 0)
            .table(&policy.definition, &["apply-to", "priority"])
            .extras(&policy.extras);
    }

    fn origin(&mut self, origin: &Origin) {
        if let Some(version) = origin.exported_by {
            self.nth("exported-by", 0).name(&version.to_string());
        }
        for (position, omitted) in origin.omitted.iter().enumerate() {
            self.nth("omitted", position).name(omitted.kind());
            match omitted {
                Omitted::Shovel { name, source: Some(source) } => {
                    self.name(name).text(source.type_name(), Some(source.name()));
                }
                Omitted::Shovel { name, source: None }
                | Omitted::FederationUpstream { name }
                | Omitted::Unread { what: name }
                | Omitted::BindingOrder { exchange: name }
                | Omitted::TopicPermission { exchange: name } => {
                    self.name(name);
                }
            }
        }
    }

    pub fn message(&mut self, message: &Message) {
        self.flag(spells_key(message), &word(&message.routing_key));
        self.table(&message.headers, &["body", "priority", "expiration"])
            .flag(message.mandatory, "mandatory")
            .flag(message.persistent, "persistent");
        self.number("priority", message.priority.map_or(-1, i64::from), -1)
            .text("expiration", message.expiration.as_deref());
        for (name, value) in message.properties.iter() {
            self.marked(name, value);
        }
        self.text("body", Some(&*message.body).filter(|body| !body.is_empty()));
    }

    /// The rest of its own line.
    pub fn client(&mut self, client: &Client) {
        self.name(&client.name);
        match &client.role {
            Role::Producer(producer) => self.producer(client, producer),
            Role::Consumer(consumer) => {
                self.consumer(consumer).flag(!client.is_connected, "disconnected");
            }
            Role::Shovel(Shovel { settings }) | Role::Upstream(Upstream { settings }) => {
                // The source before the destination, as one reads it.
                let (target, rest): (Vec<_>, _) =
                    settings.iter().partition(|it| it.0.starts_with("dest-"));
                for (name, value) in rest.into_iter().chain(target) {
                    self.table(&Table::from_fields(vec![(name.into(), value.clone())]), &[]);
                }
                self.flag(!client.is_connected, "stopped");
            }
            Role::Stomp(_) => {
                self.flag(!client.is_connected, "disconnected");
            }
        }
    }

    fn producer(&mut self, client: &Client, producer: &Producer) {
        let usual = Producer::default();
        if let Some(target) = &producer.target {
            self.arrow(target);
        }
        self.number("every", producer.every.map_or(0, u64::cast_signed), 0)
            .number("burst", producer.burst.into(), usual.burst.into())
            .flag(producer.confirms, "confirms")
            .flag(!client.is_connected, "stopped");
    }

    fn messages(&mut self, name: &Name, producer: &Producer) {
        let anchor = |position| Anchor::Send(name.clone(), position);
        if producer.messages != Producer::default().messages || self.has_comment(&anchor(0)) {
            for (position, message) in producer.messages.iter().enumerate() {
                self.line("send", &anchor(position)).name(name).message(message);
            }
        }
    }

    fn consumer(&mut self, consumer: &Consumer) -> &mut Text {
        if let Some(queue) = &consumer.queue {
            self.name(queue);
        }
        let acts = &consumer.acts;
        if let Some(target) = &acts.target {
            self.arrow(target);
        }
        self.text("key", acts.key.as_deref()).flag(acts.replies, "then=reply");
        self.number("prefetch", consumer.prefetch.into(), 0).number(
            "work",
            consumer.work.cast_signed(),
            Consumer::default().work.cast_signed(),
        );
        self.number("vary", consumer.vary.cast_signed(), 0)
            .number("seed", consumer.seed.into(), 0)
            .number("count", consumer.count.into(), 1);
        self.text(
            "behaviour",
            (consumer.behaviour != Behaviour::Ack).then(|| consumer.behaviour.name()),
        )
        .number("reject-every", consumer.reject_every.into(), 1);
        let to_exchange = matches!(acts.park, Some(Destination::Exchange(_)));
        let park = acts.park.as_ref().map(|to| &**to.name());
        self.text("reject-key", consumer.reject_key.as_deref())
            .flag(consumer.requeue, "requeue")
            .number("attempts", acts.attempts.into(), 0)
            .text(if to_exchange { "park-exchange" } else { "park" }, park)
            .number("priority", consumer.priority, 0)
            .flag(consumer.exclusive, "exclusive")
            .flag(consumer.observed, "observed=true")
    }

    fn frames(&mut self, name: &Name, stomp: &Stomp) {
        for (at, frame) in stomp.subscriptions.iter().enumerate() {
            let anchor = Anchor::Subscribe(name.clone(), at);
            self.line("subscribe", &anchor).name(name).frame(frame, Some(usual_id(at)));
        }
        let anchor = Anchor::Send(name.clone(), 0);
        if stomp.send != Stomp::default().send || self.has_comment(&anchor) {
            self.line("send", &anchor).name(name).frame(&stomp.send, None);
        }
    }

    pub fn frame(&mut self, frame: &Frame, usual_id: Option<String>) {
        let first = |wanted: &str| frame.headers.iter().position(|(name, _)| name == wanted);
        let (destination, id) = (first("destination"), first("id"));
        let usual_place = destination.map_or(0, |at| at + 1);
        for (at, (name, value)) in frame.headers.iter().enumerate() {
            if Some(at) == destination {
                self.name(value);
            } else if Some(at) != id {
                self.text(&pair_name(name, &["body", "id"]), Some(value));
            } else if at != usual_place || usual_id.as_ref() != Some(value) {
                self.text("id", Some(value));
            }
        }
        self.flag(usual_id.is_some() && id.is_none(), "id=null")
            .text("body", Some(&*frame.body).filter(|body| !body.is_empty()));
    }
}

/// An empty key is left out, unless a flag would be taken for it.
fn spells_key(message: &Message) -> bool {
    !message.routing_key.is_empty() || message.mandatory || message.persistent
}

fn pair_name(name: &str, options: &[&str]) -> String {
    if options.iter().any(|option| option.eq_ignore_ascii_case(name)) {
        Value::from(name).to_string()
    } else {
        word(name)
    }
}
