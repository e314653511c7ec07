use super::annotations::{self, Mention};
use super::comments::Waiting;
use super::statement::Statement;
use super::tokens::lines;
use crate::document::{Anchor, Claim, Comment, Comments, Document, List, Role, Step, Vhost};
use crate::formats::duplicates::{Duplicates, differing_fields};
use crate::formats::error::{Declaration, Part, SyntaxError, Term};
use crate::formats::fields::Object;
use crate::formats::remarks::{Remark, grouped};
use crate::formats::{Import, Note, ReadError, limits};
use crate::topology::{
    Binding, Destination, Exchange, ExchangeType, Map, Name, Policy, Queue, Set,
};
use std::rc::Rc;

const KEYWORDS: [&str; 31] = [
    "exchange",
    "queue",
    "bind",
    "publish",
    "expect",
    "expect-all",
    "expect-none",
    "producer",
    "consumer",
    "stomp",
    "shovel",
    "upstream",
    "send",
    "subscribe",
    "policy",
    "operator-policy",
    "group",
    "note",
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
const DOCUMENT_KEYWORDS: usize = 23;

/// Reads text that is being edited. A name that is declared twice is an error, since printing the
/// text anew would lose one of the two.
pub fn read(source: &str) -> Result<Import, ReadError> {
    Ok(read_with(Reader::for_lessons(), source)?.0)
}

/// As [`read`], but two declarations that differ do what they would on a broker, with a finding.
pub fn read_file(source: &str) -> Result<Import, ReadError> {
    let (mut import, conflicts) =
        read_with(Reader { takes_conflicts: true, ..Reader::for_lessons() }, source)?;
    for group in grouped(conflicts) {
        import.findings.push(group.finding(&import.document, &[]));
    }
    Ok(import)
}

/// As [`read_file`], with no findings.
pub fn read_unjudged(source: &str) -> Result<Import, ReadError> {
    Ok(read_with(Reader { takes_conflicts: true, ..Reader::for_lessons() }, source)?.0)
}

/// As [`read_unjudged`], for text that has no lesson.
pub fn read_diagram(source: &str) -> Result<Import, ReadError> {
    Ok(read_with(Reader { takes_conflicts: true, ..Reader::default() }, source)?.0)
}

fn read_with(mut reader: Reader, source: &str) -> Result<(Import, Vec<Remark>), ReadError> {
    let mut is_at_top = true;
    for (line, number) in lines(source).zip(1..) {
        let (line, comment) = Statement::of(line, number)?;
        let Some(mut line) = line else {
            reader.waiting.push(comment);
            continue;
        };
        if is_at_top {
            reader.comments.add(Anchor::Top, reader.waiting.take_apart());
            is_at_top = false;
        }
        let typed = line.prose(Part::Keyword(Term::Statement))?;
        let keyword = KEYWORDS.into_iter().find(|it| it.eq_ignore_ascii_case(&typed));
        let known =
            if reader.steps.is_empty() { &KEYWORDS[..DOCUMENT_KEYWORDS] } else { &KEYWORDS };
        let mut keyword = keyword.ok_or_else(|| line.unknown(Term::Statement, &typed, known))?;
        // Earlier documents have their operator policies as `omitted operator-policy`.
        if keyword == "omitted" && line.take_next("operator-policy") {
            keyword = "operator-policy";
        }
        let expected = reader.statement(keyword, &mut line)?;
        line.finish(expected)?;
        let comment = reader.waiting.take(comment);
        reader.attach(keyword, comment);
        limits::check_counts(reader.counts.0, reader.counts.1)
            .map_err(|cause| ReadError::at(number, 1, cause))?;
    }
    reader.close_step()?;
    let last_lines = reader.waiting.take("");
    if is_at_top {
        reader.comments.add(Anchor::Top, last_lines);
    } else {
        reader.vhost.comments.add(Anchor::End, last_lines);
    }
    reader.close_vhost()?;
    let mut import = Import::from(Document {
        title: reader.title,
        vhosts: reader.closed,
        comments: reader.comments,
        steps: reader.steps.into_iter().collect(),
    });
    if let Some(repeated) = reader.duplicates.left_out() {
        import.notes.push(Note::RepeatsDropped(reader.duplicates.differing.len()));
        import.left_out.push(repeated);
    }
    Ok((import, reader.duplicates.differing))
}

/// The flags and options of a statement, for an error to suggest.
pub(super) type Expected = &'static [&'static str];

type ReadLesson = fn(&mut Reader, &str, &mut Statement) -> Result<(), ReadError>;

pub(super) struct Reader {
    title: String,
    closed: Vec<Rc<Vhost>>,
    closed_names: Set<Name>,
    pub vhost: Vhost,
    /// The names of its clients, in their order.
    pub clients: Set<Name>,
    /// A `vhost` statement began it.
    is_named: bool,
    /// By `key_of`, each exchange, queue and policy with its position in its list.
    declared: Map<Name, usize>,
    takes_conflicts: bool,
    duplicates: Duplicates,
    /// Bindings and then producers, by position, whose destination may turn out to be an exchange.
    pub undecided: [Set<usize>; 2],
    /// The producers that have been given a message.
    pub senders: Set<Name>,
    /// Exchanges and queues, and bindings.
    counts: (usize, usize),
    /// Reads a statement of a lesson. Left unset, the code for that stays out of the wasm.
    read_lesson: Option<ReadLesson>,
    pub steps: Vec<Step>,
    /// The line on which the last of them began.
    pub step_line: usize,
    waiting: Waiting,
    /// Those of the document itself.
    pub comments: Comments,
    /// By the binding's position, since what it leads to is settled last.
    pub binding_comments: Vec<(usize, Comment)>,
    /// The position of the client that the latest `send` or `subscribe` added to.
    pub extended_client: Option<usize>,
    /// The names in the groups and notes of the vhost.
    pub mentions: Vec<Mention>,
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
            takes_conflicts: false,
            duplicates: Duplicates::default(),
            undecided,
            senders,
            counts: (0, 0),
            read_lesson: None,
            steps,
            step_line: 0,
            waiting: Waiting::default(),
            comments: Comments::default(),
            binding_comments: Vec::new(),
            extended_client: None,
            mentions: Vec::new(),
        }
    }
}

impl Reader {
    fn for_lessons() -> Reader {
        Reader { read_lesson: Some(Reader::lesson_statement), ..Reader::default() }
    }

    pub fn statement(
        &mut self,
        keyword: &str,
        line: &mut Statement,
    ) -> Result<Expected, ReadError> {
        match keyword {
            "exchange" => return self.exchange(line),
            "queue" => return self.queue(line),
            "producer" | "consumer" | "stomp" | "shovel" | "upstream" | "send" | "subscribe" => {
                return self.client_statement(keyword, line);
            }
            "group" => return self.group(line),
            "note" => self.note(line)?,
            "bind" => self.bind(line)?,
            "policy" => self.policy(Declaration::Policy, line)?,
            "operator-policy" => self.policy(Declaration::OperatorPolicy, line)?,
            "title" => self.title = line.prose(Part::Title)?,
            "vhost" => self.open_vhost(line)?,
            "exported-by" => self.exported_by(line)?,
            "omitted" => self.omitted(line)?,
            "set" => {
                line.keyword(Term::Setting, &["stomp.default_topic_exchange"])?;
                self.vhost.stomp_topic_exchange = Some(line.word(Part::Exchange)?);
            }
            "publish" => {
                let exchange = line.word(Part::PublishExchange)?;
                self.vhost.messages.push(line.message(&exchange)?);
                return Ok(&["mandatory", "persistent"]);
            }
            _ => match (Claim::named(keyword), self.read_lesson) {
                (Some(claim), _) => self.vhost.expectations.push(line.expectation(claim)?),
                (_, Some(read)) => read(self, keyword, line)?,
                _ => return Err(line.error(SyntaxError::OutsideStep(keyword.into()))),
            },
        }
        Ok(&[])
    }

    /// Reads the name of a client or a group, which no other may have.
    pub fn new_name(&mut self, kind: Declaration, line: &mut Statement) -> Result<Name, ReadError> {
        let naming = Naming::read(kind, line)?;
        match self.declared.insert(key_of(kind, &naming.name), 0) {
            None => Ok(naming.name),
            Some(_) => Err(naming.declared_twice(Vec::new())),
        }
    }

    /// Adds an exchange, a queue or a policy to its list.
    fn declare<T: PartialEq>(
        &mut self,
        naming: Naming,
        item: T,
        list_in: fn(&mut Vhost) -> &mut List<T>,
        write: fn(Object, &T) -> Object,
    ) -> Result<(), ReadError> {
        let list = list_in(&mut self.vhost);
        let at = *self.declared.entry(key_of(naming.kind, &naming.name)).or_insert(list.len());
        if let Some(first) = list.get(at)
            && (**first == item || !self.takes_conflicts)
        {
            return Err(naming.declared_twice(differing_fields(&**first, &item, write)));
        }
        list.push(item);
        Ok(())
    }

    fn exchange(&mut self, line: &mut Statement) -> Result<Expected, ReadError> {
        let naming = Naming::read(Declaration::Exchange, line)?;
        let typed =
            line.next_token().ok_or_else(|| line.missing(Part::Keyword(Term::ExchangeType)))?;
        let is_verbatim = typed.quoted || typed.text.starts_with("x-");
        let kind = if is_verbatim {
            ExchangeType::from(&*typed.text)
        } else {
            ExchangeType::from(&*typed.text.to_ascii_lowercase())
        };
        if !is_verbatim && !kind.is_built_in() {
            const BUILT_IN: &[ExchangeType; 4] = &ExchangeType::BUILT_IN;
            let names = BUILT_IN.each_ref().map(ExchangeType::as_str);
            return Err(line.unknown(Term::ExchangeType, &typed.text, &names));
        }
        self.counts.0 += 1;
        line.flag("durable");
        let exchange = Exchange {
            name: naming.name.clone(),
            kind,
            durable: !line.flag("transient"),
            auto_delete: line.flag("auto-delete"),
            internal: line.flag("internal"),
            extras: line.marked().into(),
            arguments: line.arguments(),
        };
        self.declare(naming, exchange, |vhost| &mut vhost.exchanges, Object::exchange)?;
        Ok(&["transient", "auto-delete", "internal"])
    }

    fn queue(&mut self, line: &mut Statement) -> Result<Expected, ReadError> {
        let naming = Naming::read(Declaration::Queue, line)?;
        self.counts.0 += 1;
        line.flag("durable");
        let queue = Queue {
            name: naming.name.clone(),
            durable: !line.flag("transient"),
            auto_delete: line.flag("auto-delete"),
            exclusive: line.flag("exclusive"),
            extras: line.marked().into(),
            arguments: line.arguments(),
        };
        self.declare(naming, queue, |vhost| &mut vhost.queues, Object::queue)?;
        Ok(&["transient", "auto-delete", "exclusive"])
    }

    fn bind(&mut self, line: &mut Statement) -> Result<(), ReadError> {
        let source = line.word(Part::Exchange)?;
        if !line.arrow() {
            line.next_token();
            return Err(line.error(SyntaxError::BindWithoutArrow));
        }
        let (destination, is_decided) = destination(line)?;
        if !is_decided {
            self.undecided[0].insert(self.vhost.bindings.len());
        }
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

    fn policy(&mut self, kind: Declaration, line: &mut Statement) -> Result<(), ReadError> {
        let naming = Naming::read(kind, line)?;
        let policy = Policy {
            name: naming.name.clone(),
            is_operator: kind == Declaration::OperatorPolicy,
            pattern: line.prose(Part::Pattern)?,
            apply_to: line.text_option("apply-to").as_deref().unwrap_or("all").into(),
            priority: line.number("priority", i64::MIN..=i64::MAX)?.unwrap_or(0),
            extras: line.marked().into(),
            definition: line.arguments(),
        };
        self.declare(naming, policy, |vhost| &mut vhost.policies, Object::policy)
    }

    fn open_vhost(&mut self, line: &mut Statement) -> Result<(), ReadError> {
        let name = line.word(Part::Name)?;
        if self.is_named || self.vhost != Vhost::new(Vhost::DEFAULT) {
            self.vhost.comments.add(Anchor::End, self.waiting.take_apart());
            self.close_vhost()?;
        }
        if self.closed_names.contains(&name) {
            return Err(line.error(SyntaxError::VhostReopened(name.to_string())));
        }
        self.vhost = Vhost { extras: line.marked().into(), ..Vhost::new(&name) };
        self.is_named = true;
        Ok(())
    }

    fn close_vhost(&mut self) -> Result<(), ReadError> {
        self.senders.clear();
        self.clients.clear();
        self.closed_names.insert(self.vhost.name.clone());
        let (vhost, declared) =
            (std::mem::take(&mut self.vhost), std::mem::take(&mut self.declared));
        let mut vhost = settled(vhost, std::mem::take(&mut self.undecided), &declared);
        for (position, comment) in self.binding_comments.drain(..) {
            vhost.comments.add(Anchor::Binding(vhost.bindings[position].clone()), comment);
        }
        vhost.bindings.remove_duplicates();
        self.duplicates.remove_from(&mut vhost);
        annotations::settle(&mut vhost, &std::mem::take(&mut self.mentions))?;
        self.closed.push(Rc::new(vhost));
        Ok(())
    }

    /// What one statement declares, as a vhost of its own.
    pub fn aside(&self, keyword: &str, line: &mut Statement) -> Result<Vhost, ReadError> {
        let mut reader = Reader::default();
        reader.statement(keyword, line)?;
        Ok(settled(reader.vhost, reader.undecided, &self.declared))
    }
}

/// The name that a statement declares, and where it stands.
struct Naming {
    kind: Declaration,
    name: Name,
    place: (usize, usize),
}

impl Naming {
    fn read(kind: Declaration, line: &mut Statement) -> Result<Naming, ReadError> {
        let name = line.word(Part::Name)?;
        Ok(Naming { kind, name, place: (line.number, line.column) })
    }

    fn declared_twice(&self, differing: Vec<String>) -> ReadError {
        let (line, column) = self.place;
        let name = self.name.to_string();
        ReadError::at(line, column, SyntaxError::DeclaredTwice { kind: self.kind, name, differing })
    }
}

/// A name's key in `Reader::declared`. Each kind of declaration has names of its own.
fn key_of(kind: Declaration, name: &str) -> Name {
    format!("{} {name}", kind as u8).into()
}

/// A name after an arrow, and whether it says which kind it is.
pub(super) fn destination(line: &mut Statement) -> Result<(Destination, bool), ReadError> {
    let (is_exchange, is_queue) = (line.flag("(exchange)"), line.flag("(queue)"));
    let name = line.word(Part::Destination)?;
    Ok(if is_exchange {
        (Destination::Exchange(name), true)
    } else {
        (Destination::Queue(name), is_queue)
    })
}

/// A destination may be declared after what leads to it, so its kind is settled last.
fn settled(
    mut vhost: Vhost,
    [bindings, clients]: [Set<usize>; 2],
    declared: &Map<Name, usize>,
) -> Vhost {
    let decided = |destination: &Destination| {
        let name = destination.name();
        let exists = |kind| declared.contains_key(&key_of(kind, name));
        (!exists(Declaration::Queue)
            && (exists(Declaration::Exchange) || Exchange::is_predeclared(name)))
        .then(|| Destination::Exchange(name.clone()))
    };
    for at in bindings {
        if let Some(exchange) = decided(&vhost.bindings[at].destination) {
            vhost.bindings.at_mut(at).destination = exchange;
        }
    }
    for at in clients {
        let target = match &mut vhost.clients.at_mut(at).role {
            Role::Producer(producer) => &mut producer.target,
            Role::Consumer(consumer) => &mut consumer.acts.target,
            _ => continue,
        };
        *target = target.as_ref().and_then(decided).or(target.take());
    }
    vhost
}
