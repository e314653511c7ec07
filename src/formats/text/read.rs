use super::statement::Statement;
use super::tokens::{lines, tokenize};
use crate::document::{Document, Role, Step, Vhost};
use crate::formats::{Import, ReadError, limits};
use crate::topology::{
    Binding, Destination, Exchange, ExchangeType, Kind, Name, Policy, Queue, Set, plural,
};
use std::rc::Rc;

const KEYWORDS: [&str; 23] = [
    "exchange",
    "queue",
    "bind",
    "publish",
    "producer",
    "consumer",
    "stomp",
    "send",
    "subscribe",
    "policy",
    "set",
    "vhost",
    "title",
    "exported-by",
    "omitted",
    "step",
    "first",
    "predict",
    "choice",
    "goal",
    "button",
    "solution",
    "moral",
];
/// The others belong to lessons.
const DOCUMENT_KEYWORDS: usize = 15;

pub fn read(source: &str) -> Result<Import, ReadError> {
    let mut reader = Reader::default();
    for (line, number) in lines(source).zip(1..) {
        let Some(mut line) = Statement::of(line, number)? else { continue };
        let typed = line.prose("a keyword, such as exchange or queue,")?;
        let keyword = KEYWORDS.into_iter().find(|it| it.eq_ignore_ascii_case(&typed));
        let known =
            if reader.steps.is_empty() { &KEYWORDS[..DOCUMENT_KEYWORDS] } else { &KEYWORDS };
        let expected = reader.statement(
            keyword.ok_or_else(|| line.unknown("statement", &typed, known))?,
            &mut line,
        )?;
        line.finish(expected)?;
        limits::check_counts(reader.counts.0, reader.counts.1)
            .map_err(|cause| ReadError::at(number, 1, cause))?;
    }
    reader.close_step()?;
    reader.close_vhost();
    let commented = lines(source).filter_map(|line| tokenize(line, 0).ok());
    let comments = commented.filter(|(_, comment)| !comment.is_empty()).count();
    Ok(Import {
        left_out: if comments > 0 { vec![plural(comments, "comment")] } else { Vec::new() },
        steps: reader.steps,
        ..Document { title: reader.title, vhosts: reader.closed }.into()
    })
}

/// The flags and options of a statement, for an error to suggest.
pub(super) type Expected = &'static [&'static str];

pub(super) struct Reader {
    title: String,
    closed: Vec<Rc<Vhost>>,
    closed_names: Set<Name>,
    pub vhost: Vhost,
    /// The names of its clients, in their order.
    pub clients: Set<Name>,
    /// A `vhost` statement began it.
    is_named: bool,
    /// As "queue billing".
    declared: Set<Name>,
    /// Bindings and then producers, by position, whose destination may turn out to be an exchange.
    pub undecided: [Set<usize>; 2],
    /// The producers that have been given a message.
    pub senders: Set<Name>,
    /// Exchanges and queues, and bindings.
    counts: (usize, usize),
    pub steps: Vec<Step>,
    /// The line on which the last of them began.
    pub step_line: usize,
}

impl Default for Reader {
    fn default() -> Reader {
        let (title, closed, declared, undecided, senders, steps) = Default::default();
        Reader {
            title,
            closed,
            closed_names: Set::default(),
            clients: Set::default(),
            vhost: Vhost::new(Vhost::DEFAULT),
            is_named: false,
            declared,
            undecided,
            senders,
            counts: (0, 0),
            steps,
            step_line: 0,
        }
    }
}

impl Reader {
    pub fn statement(
        &mut self,
        keyword: &str,
        line: &mut Statement,
    ) -> Result<Expected, ReadError> {
        match keyword {
            "exchange" => return self.exchange(line),
            "queue" => return self.queue(line),
            "producer" | "consumer" | "stomp" | "send" | "subscribe" => {
                return self.client_statement(keyword, line);
            }
            "bind" => self.bind(line)?,
            "policy" => self.policy(line)?,
            "title" => self.title = line.prose("the title")?,
            "vhost" => self.open_vhost(line)?,
            "exported-by" => self.exported_by(line)?,
            "omitted" => self.omitted(line)?,
            "set" => {
                line.keyword("setting", &["stomp.default_topic_exchange"])?;
                self.vhost.stomp_topic_exchange = Some(line.word("the exchange")?);
            }
            "publish" => {
                let exchange = line.word("the exchange (\"\" for the default one)")?;
                self.vhost.messages.push(line.message(&exchange)?);
                return Ok(&["mandatory", "persistent"]);
            }
            _ => self.lesson_statement(keyword, line)?,
        }
        Ok(&[])
    }

    pub fn new_name(&mut self, noun: &str, line: &mut Statement) -> Result<Name, ReadError> {
        let name = line.word("the name")?;
        match self.declared.insert(format!("{noun} {name}").into()) {
            true => Ok(name),
            false => Err(line.error(format!(
                "the {noun} “{name}” is declared twice. Remove one, or rename it."
            ))),
        }
    }

    fn exchange(&mut self, line: &mut Statement) -> Result<Expected, ReadError> {
        let name = self.new_name("exchange", line)?;
        let typed = line
            .next_token()
            .ok_or_else(|| line.missing("the type (direct, fanout, topic or headers)"))?;
        let kind = match ExchangeType::from(&*typed.text.to_ascii_lowercase()) {
            _ if typed.quoted || typed.text.starts_with("x-") => ExchangeType::from(&*typed.text),
            ExchangeType::Other(_) => {
                return Err(line.unknown(
                    "type",
                    &typed.text,
                    &["direct", "fanout", "topic", "headers"],
                ));
            }
            kind => kind,
        };
        self.counts.0 += 1;
        line.flag("durable");
        self.vhost.exchanges.push(Exchange {
            name,
            kind,
            durable: !line.flag("transient"),
            auto_delete: line.flag("auto-delete"),
            internal: line.flag("internal"),
            extras: line.marked().into(),
            arguments: line.arguments(),
        });
        Ok(&["transient", "auto-delete", "internal"])
    }

    fn queue(&mut self, line: &mut Statement) -> Result<Expected, ReadError> {
        let name = self.new_name("queue", line)?;
        self.counts.0 += 1;
        line.flag("durable");
        self.vhost.queues.push(Queue {
            name,
            durable: !line.flag("transient"),
            auto_delete: line.flag("auto-delete"),
            exclusive: line.flag("exclusive"),
            extras: line.marked().into(),
            arguments: line.arguments(),
        });
        Ok(&["transient", "auto-delete", "exclusive"])
    }

    fn bind(&mut self, line: &mut Statement) -> Result<(), ReadError> {
        let source = line.word("the exchange")?;
        if !line.arrow() {
            line.next_token();
            return Err(line.error(
                "“->” must come between the exchange and its destination, with spaces around it, as in: bind EXCHANGE -> QUEUE KEY",
            ));
        }
        let (destination, is_decided) = destination(line)?;
        self.undecided[0].extend((!is_decided).then_some(self.vhost.bindings.len()));
        self.counts.1 += 1;
        let key = line.optional()?.unwrap_or_default();
        self.vhost.bindings.push(Binding {
            lacks_key: key.is_empty() && line.null_option("routing_key"),
            source,
            destination,
            key,
            extras: line.marked().into(),
            arguments: line.arguments(),
        });
        Ok(())
    }

    fn policy(&mut self, line: &mut Statement) -> Result<(), ReadError> {
        let name = self.new_name("policy", line)?;
        self.vhost.policies.push(policy_named(name, line)?);
        Ok(())
    }

    fn open_vhost(&mut self, line: &mut Statement) -> Result<(), ReadError> {
        let name = line.word("the name")?;
        if self.is_named || self.vhost != Vhost::new(Vhost::DEFAULT) {
            self.close_vhost();
        }
        if self.closed_names.contains(&name) {
            return Err(line.error(format!(
                "the vhost “{name}” began earlier. Keep its statements together."
            )));
        }
        (self.vhost, self.is_named) =
            (Vhost { extras: line.marked().into(), ..Vhost::new(&name) }, true);
        Ok(())
    }

    fn close_vhost(&mut self) {
        (self.senders, self.clients) = Default::default();
        self.closed_names.insert(self.vhost.name.clone());
        let (vhost, declared) =
            (std::mem::take(&mut self.vhost), std::mem::take(&mut self.declared));
        self.closed.push(Rc::new(settled(vhost, std::mem::take(&mut self.undecided), &declared)));
    }

    /// What one statement declares, as a vhost of its own.
    pub fn aside(&self, keyword: &str, line: &mut Statement) -> Result<Vhost, ReadError> {
        let mut reader = Reader::default();
        let client = line.peek().and_then(|it| self.clients.get_full(&*it.text));
        if let ("send" | "subscribe", Some((at, name))) = (keyword, client) {
            // It adds to the client as the lesson declared it, not as earlier steps left it.
            reader.vhost.clients.push(self.vhost.clients[at].clone());
            reader.clients.insert(name.clone());
        }
        reader.statement(keyword, line)?;
        Ok(settled(reader.vhost, reader.undecided, &self.declared))
    }
}

/// All that follows a policy's name.
pub(super) fn policy_named(name: Name, line: &mut Statement) -> Result<Policy, ReadError> {
    Ok(Policy {
        name,
        pattern: line.prose("the pattern (\"\" for every name)")?,
        apply_to: line.text_option("apply-to").as_deref().unwrap_or("all").into(),
        priority: line.number("priority", i64::MIN..=i64::MAX)?.unwrap_or(0),
        extras: line.marked().into(),
        definition: line.arguments(),
    })
}

/// A name after an arrow, and whether it says which kind it is.
pub(super) fn destination(line: &mut Statement) -> Result<(Destination, bool), ReadError> {
    let (is_exchange, is_queue) = (line.flag("(exchange)"), line.flag("(queue)"));
    let name = line.word("the destination")?;
    Ok(if is_exchange {
        (Destination::Exchange(name), true)
    } else {
        (Destination::Queue(name), is_queue)
    })
}

/// A destination may be declared after what leads to it, so its kind is settled last.
fn settled(
    mut vhost: Vhost,
    [bindings, producers]: [Set<usize>; 2],
    declared: &Set<Name>,
) -> Vhost {
    let decided = |destination: &Destination| {
        let name = destination.name();
        let exists = |kind: Kind| declared.contains(&*format!("{} {name}", kind.as_str()));
        (!exists(Kind::Queue) && (exists(Kind::Exchange) || Exchange::is_predeclared(name)))
            .then(|| Destination::Exchange(name.clone()))
    };
    for at in bindings {
        if let Some(exchange) = decided(&vhost.bindings[at].destination) {
            vhost.bindings.at_mut(at).destination = exchange;
        }
    }
    for at in producers {
        if let Role::Producer(it) = &mut vhost.clients.at_mut(at).role {
            it.target = it.target.as_ref().and_then(decided).or(it.target.take());
        }
    }
    vhost.bindings.remove_duplicates();
    vhost
}
