use super::tokens::{Token, tokenize};
use crate::document::{Client, Consumer, Document, Role, Vhost};
use crate::formats::fields::Fields;
use crate::formats::{ReadError, limits};
use crate::topology::{
    Binding, Destination, Exchange, ExchangeType, Kind, Message, Name, NodeId, Queue, Set, Table,
};
use std::collections::VecDeque;
use std::rc::Rc;

pub fn read(source: &str) -> Result<Document, ReadError> {
    let mut reader = Reader { vhost: Vhost::new(Vhost::DEFAULT), ..Reader::default() };
    for (line, number) in source.lines().zip(1..) {
        let (pairs, words): (Vec<_>, Vec<_>) =
            tokenize(line, number)?.into_iter().partition(|token| token.value.is_some());
        if !(words.is_empty() && pairs.is_empty()) {
            let pairs =
                pairs.into_iter().filter_map(|token| Some((token.text, token.value?))).collect();
            let end = line.trim_end().chars().count() + 1;
            reader.statement(Statement { number, column: 1, end, words: words.into(), pairs })?;
        }
        limits::check_counts(reader.declared.len(), reader.vhost.bindings.len())?;
    }
    Ok(reader.finish())
}

struct Statement {
    number: usize,
    /// Of the word taken last.
    column: usize,
    end: usize,
    words: VecDeque<Token>,
    pairs: Table,
}

impl Statement {
    fn error(&self, cause: String) -> ReadError {
        ReadError::at(self.number, self.column, cause)
    }

    fn check_lengths(&self) -> Result<(), ReadError> {
        self.words.iter().try_for_each(|word| {
            let error = |cause| ReadError::at(self.number, word.column, cause);
            limits::check_name(&word.text).map_err(error)
        })
    }

    fn optional(&mut self) -> Option<Name> {
        let token = self.words.pop_front();
        self.column = token.as_ref().map_or(self.end, |token| token.column);
        token.map(|token| token.text.into())
    }

    fn word(&mut self, what: &str) -> Result<Name, ReadError> {
        self.optional().ok_or_else(|| self.error(format!("{what} is missing")))
    }

    fn flag(&mut self, keyword: &str) -> bool {
        let found =
            self.words.iter().position(|it| !it.quoted && it.text.eq_ignore_ascii_case(keyword));
        found.and_then(|position| self.words.remove(position)).is_some()
    }

    fn arguments(&mut self) -> Table {
        std::mem::take(&mut self.pairs)
    }
}

#[derive(Default)]
struct Reader {
    title: String,
    vhost: Vhost,
    declared: Set<NodeId>,
}

impl Reader {
    fn statement(&mut self, mut line: Statement) -> Result<(), ReadError> {
        let keyword = line.word("a keyword")?.to_ascii_lowercase();
        if keyword != "title" {
            line.check_lengths()?;
        }
        match keyword.as_str() {
            "title" => self.title = line.word("the title")?.to_string(),
            "exchange" => self.exchange(&mut line)?,
            "queue" => self.queue(&mut line)?,
            "bind" => self.bind(&mut line)?,
            "consumer" => self.consumer(&mut line)?,
            "publish" => {
                let exchange = line.word("the exchange")?;
                let message = Message::new(&exchange, &line.optional().unwrap_or_default());
                let (mandatory, headers) = (line.flag("mandatory"), line.arguments());
                self.vhost.messages.push(Message { mandatory, headers, ..message });
            }
            other => {
                return Err(line.error(format!(
                    "“{other}” starts no statement. Use exchange, queue, bind, consumer, publish or title."
                )));
            }
        }
        match line.optional().or_else(|| line.pairs.iter().next().map(|(name, _)| name.into())) {
            Some(extra) => {
                Err(line.error(format!("“{extra}” is not expected here. Quote text with spaces.")))
            }
            None => Ok(()),
        }
    }

    fn new_name(&mut self, kind: Kind, line: &mut Statement) -> Result<Name, ReadError> {
        let name = line.word("the name")?;
        match self.declared.insert(kind.named(&name)) {
            true => Ok(name),
            false => Err(line.error(format!("the {} “{name}” is declared twice", kind.noun()))),
        }
    }

    fn exchange(&mut self, line: &mut Statement) -> Result<(), ReadError> {
        let name = self.new_name(Kind::Exchange, line)?;
        let kind = line.word("the type (direct, fanout, topic or headers)")?;
        let kind = match ExchangeType::from(&*kind.to_ascii_lowercase()) {
            ExchangeType::Other(_) if !kind.starts_with("x-") => {
                return Err(line
                    .error(format!("“{kind}” is no type. Use direct, fanout, topic or headers.")));
            }
            kind => kind,
        };
        self.vhost.exchanges.push(Exchange {
            name,
            kind,
            durable: !line.flag("transient"),
            auto_delete: line.flag("auto-delete"),
            internal: line.flag("internal"),
            arguments: line.arguments(),
        });
        Ok(())
    }

    fn queue(&mut self, line: &mut Statement) -> Result<(), ReadError> {
        let name = self.new_name(Kind::Queue, line)?;
        self.vhost.queues.push(Queue {
            name,
            durable: !line.flag("transient"),
            auto_delete: line.flag("auto-delete"),
            exclusive: line.flag("exclusive"),
            arguments: line.arguments(),
        });
        Ok(())
    }

    fn consumer(&mut self, line: &mut Statement) -> Result<(), ReadError> {
        let name = self.new_name(Kind::Consumer, line)?;
        let queue = line.optional();
        let read = Fields::of((&line.arguments()).into()).and_then(|mut fields| {
            let consumer = fields.consumer()?;
            fields.finish().map(|()| Consumer { queue, ..consumer })
        });
        self.vhost
            .clients
            .push(Client::new(&name, Role::Consumer(read.map_err(|cause| line.error(cause))?)));
        Ok(())
    }

    fn bind(&mut self, line: &mut Statement) -> Result<(), ReadError> {
        let source = line.word("the exchange")?;
        if &*line.word("“->”")? != "->" {
            return Err(
                line.error("“->” must come between the exchange and its destination".into())
            );
        }
        let destination = Destination::Queue(line.word("the destination")?);
        let key = line.optional().unwrap_or_default();
        self.vhost.bindings.push(Binding { source, destination, key, arguments: line.arguments() });
        Ok(())
    }

    /// A destination may be declared after its binding, so its kind is settled last.
    fn finish(mut self) -> Document {
        let is_exchange = |name: &Name| {
            let exists = |kind: Kind| self.declared.contains(&kind.named(name));
            !exists(Kind::Queue) && (exists(Kind::Exchange) || Exchange::is_predeclared(name))
        };
        self.vhost.bindings.update_where(
            |it| is_exchange(it.destination.name()),
            |it| it.destination = Destination::Exchange(it.destination.name().clone()),
        );
        self.vhost.bindings.remove_duplicates();
        Document { title: self.title, vhosts: vec![Rc::new(self.vhost)] }
    }
}
