//! The sentences for read errors and import notes. Those for findings are in `remarks::wording`.
//!
//! An error starts in lower case, since it follows a file's name or a place in the file.

use super::error::{
    Declaration, FieldType, Found, Hint, Part, ReadError, ReadErrorKind, ScriptError, SyntaxError,
    Term,
};
use super::note::{EntryKind, LeftOut, Note};
use super::{definitions, limits, remarks};
use crate::document::wording::quoted_list;
use crate::topology::{Kind, MAX_NAME_BYTES, listed, plural};
use std::fmt::{self, Display, Formatter};

impl Display for ReadError {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self.place {
            Some((line, column)) => write!(f, "line {line}, column {column}: {}", self.kind()),
            None => self.kind().fmt(f),
        }
    }
}

impl Display for ScriptError {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            ScriptError::Json(error) => {
                write!(f, "{error}. A script has one whole JSON case on each line.")
            }
            ScriptError::Case { line, error } => write!(f, "line {line}: {error}"),
        }
    }
}

impl Display for ReadErrorKind {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        use ReadErrorKind::*;
        match self {
            Empty => f.write_str("it is empty"),
            FileTooLarge => {
                write!(f, "the file is larger than the limit of {} MB", limits::FILE_BYTES >> 20)
            }
            TooManyNodes(count) => {
                write!(f, "{count} exchanges and queues are over the limit of {}", limits::NODES)
            }
            TooManyBindings(count) => {
                write!(f, "{count} bindings are over the limit of {}", limits::BINDINGS)
            }
            NameTooLong { start, bytes } => write!(
                f,
                "“{start}…” is {bytes} bytes long, over the limit of {MAX_NAME_BYTES} for a name \
                 or a key"
            ),
            Syntax(error) => error.fmt(f),
            Foreign(sentence) => f.write_str(sentence),
            JsonAfterText => {
                f.write_str("JSON starts here, after other text. Remove all but the JSON.")
            }
            CommentInJson => {
                f.write_str("JSON allows no comments, and nor does a broker. Remove this one.")
            }
            JsonCutOff => f.write_str("the JSON ends too early; it may have been cut off"),
            InvalidJson(cause) => write!(f, "not valid JSON: {cause}"),
            Within { section, index: Some(index), error } => {
                write!(f, "{section}[{index}]: {error}")
            }
            Within { section, index: None, error } => write!(f, "{section}: {error}"),
            NotAnObject(found) => write!(f, "expected an object, found {found}"),
            MissingField(field) => write!(f, "“{field}” is missing"),
            UnknownField(field) => write!(f, "unknown field “{field}”"),
            WrongField { field, wanted, found } => wrong_field(f, field, *wanted, found),
            HeadersNotAnObject => f.write_str("“headers” must be an object"),
            HeaderNotText { name, json } => {
                write!(f, "the header “{name}” must be a string, not {json}")
            }
            NotATopology => f.write_str(
                "this JSON is no topology: it has no “exchanges”, “queues” or “bindings”",
            ),
            NewerFormat(format) => write!(
                f,
                "this document is in format {format}, from a newer Hoplab; this one reads format {}",
                definitions::FORMAT
            ),
            EmptyName => f.write_str("“name” is empty"),
            RepeatedClient(name) => write!(f, "two clients are named “{name}”"),
            RepeatedAnnotation(Kind::Group, name) => write!(f, "two groups are named “{name}”"),
            RepeatedAnnotation(_, name) => write!(f, "two notes are named “{name}”"),
            RepeatedMember(kind, name) => {
                write!(f, "the {} “{name}” is listed twice as a member of a group", kind.noun())
            }
            UnknownNodeKind => f.write_str("unknown “kind”"),
            BadCoordinate(axis) => write!(f, "“{axis}” must be a number"),
            BadVersion => f.write_str("“exported_by” is no version"),
            UnknownOmission(kind) => write!(f, "“{kind}” is no kind of thing that is omitted"),
            NoSteps => f.write_str("a case needs a list of “steps”"),
            UnknownOp(op) => write!(f, "unknown op “{op}”"),
            NeverDelivered(body) => {
                write!(f, "“{body}” was never delivered to this client for it to settle")
            }
            ResultTooLarge => f.write_str(
                "the result would list over 200 MB of messages, Hoplab's limit. \
                 Publish less, or look for dead letters that multiply",
            ),
            NoFrame => f.write_str("there is no frame here"),
            SecondFrame => f.write_str("a second frame starts here; send one at a time"),
            HeaderWithoutColon => {
                f.write_str("a header needs a colon; a blank line must come before the body")
            }
            BadHeaderEscape => f.write_str(r"a backslash in a header must start \\, \c, \n or \r"),
        }
    }
}

fn wrong_field(f: &mut Formatter, field: &str, wanted: FieldType, found: &Found) -> fmt::Result {
    use FieldType::*;
    match wanted {
        Text => write!(f, "“{field}” must be a string, not {found}"),
        Flag => write!(f, "“{field}” must be true or false, not {found}"),
        Integer => write!(f, "“{field}” must be a whole number in its range, not {found}"),
        Range(low, high) => {
            write!(f, "“{field}” must be a whole number from {low} to {high}, not {found}")
        }
        List => write!(f, "“{field}” must be a list, not {found}"),
        Object => write!(f, "“{field}” must be an object, not {found}"),
        DestinationType => write!(f, "“{field}” must be queue or exchange, not {found}"),
        Keyword => write!(f, "“{field}” must be a keyword of the text form, not {found}"),
        ClientKind => write!(
            f,
            "“{field}” must be producer, consumer, stomp, shovel or upstream, not {found}"
        ),
        Colour => {
            write!(f, "“{field}” must be grey, blue, green, orange, red or purple, not {found}")
        }
        Density => write!(f, "“{field}” must be roomy, compact, dense or narrow, not {found}"),
        Behaviour => write!(f, "“{field}” must be ack, auto, reject or manual, not {found}"),
    }
}

impl Display for Found {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Found::Json(json) => f.write_str(json),
            Found::Word(word) => write!(f, "“{word}”"),
            Found::Type(name) => write!(f, "a {name}"),
        }
    }
}

impl Display for SyntaxError {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        use SyntaxError::*;
        match self {
            WrongQuotes => f.write_str("only straight double quotes will do, as in \"two words\""),
            Unclosed => {
                f.write_str("a quote or bracket is not closed, or what it holds is not JSON")
            }
            NoSpaceAfterQuote => f.write_str("a space must follow the closing quote or bracket"),
            PairWithoutName => {
                f.write_str("a name must come before =, with no space; the arrow is ->")
            }
            PairWithoutValue => {
                f.write_str("a value must follow =, with no space; write \"\" for an empty one")
            }
            NotAPair(word) => write!(f, "“{word}” needs a value, as in {word}=1"),
            Missing { part, pair: None } => f.write_str(missing(*part)),
            Missing { part, pair: Some(pair) } => {
                write!(f, "{}. If “{pair}=…” is meant for that, quote it.", missing(*part))
            }
            Unknown { term, typed, hint } => {
                write!(f, "“{typed}” is no {}. {hint}", term_noun(*term))
            }
            Unexpected { typed, hint } => write!(f, "“{typed}” is not expected here. {hint}"),
            BadNumber { option, range: (low, high), typed } => {
                write!(f, "{option} must be a whole number from {low} to {high}, not {typed}")
            }
            BadPriority(typed) => write!(
                f,
                "priority must be a whole number from 0 to 255, not {typed}. For a header, quote \
                 the name: \"priority\"=…"
            ),
            BadVersion(typed) => write!(f, "“{typed}” is no version. Write one such as 4.2.5."),
            BindWithoutArrow => f.write_str(
                "“->” must come between the exchange and its destination, with spaces around it, \
                 as in: bind EXCHANGE -> QUEUE KEY",
            ),
            ProducerWithoutArrow => {
                f.write_str("“->” must come between a producer and where it sends")
            }
            NoteWithoutArrow => f.write_str(
                "quote a note's text, and put “->” before what it is about, as in: \
                 note \"Two words\" -> QUEUE",
            ),
            EmptyGroupName => f.write_str("a group needs a name"),
            UnknownNode { name, meant: Some(meant) } => {
                write!(f, "nothing in this vhost is named “{name}”. Is “{meant}” meant?")
            }
            UnknownNode { name, meant: None } => write!(
                f,
                "nothing in this vhost is named “{name}”. Put spaces between names, and quote a \
                 name that has one."
            ),
            GroupInGroup(name) => {
                write!(f, "“{name}” is a group, and one group cannot hold another")
            }
            InTwoGroups { kind, name, group } => write!(
                f,
                "the {} “{name}” is in the group “{group}” already, and can be in only one",
                kind.noun()
            ),
            DeclaredTwice { kind, name, differing } if differing.is_empty() => write!(
                f,
                "the {} “{name}” is declared twice. Remove one, or rename it.",
                declared_noun(*kind)
            ),
            DeclaredTwice { kind, name, differing } => write!(
                f,
                "the {} “{name}” is declared twice, and the two differ in {}. Remove one, or \
                 rename it.",
                declared_noun(*kind),
                quoted_list(differing)
            ),
            VhostReopened(name) => {
                write!(f, "the vhost “{name}” began earlier. Keep its statements together.")
            }
            EmptyClientName => f.write_str("a client needs a name"),
            UnknownSender(name) => {
                write!(f, "no producer or STOMP client “{name}” is declared above this line")
            }
            UnknownSubscriber(name) => {
                write!(f, "no STOMP client “{name}” is declared above this line")
            }
            OutsideStep(keyword) => {
                write!(f, "“{keyword}” belongs to a lesson, and must follow a step")
            }
            NoRightChoice => f.write_str(
                "no choice of this step is right. Mark one, as in: choice \"Yes\" right",
            ),
            BadCount => f.write_str("the count must be a whole number"),
        }
    }
}

fn missing(part: Part) -> &'static str {
    match part {
        Part::Keyword(Term::Statement) => "a keyword, such as exchange or queue, is missing",
        Part::Keyword(Term::ExchangeType) => {
            "the type (direct, fanout, topic or headers) is missing"
        }
        Part::Keyword(Term::Behaviour) => "the behaviour is missing",
        Part::Keyword(Term::Colour) => "the colour is missing",
        Part::Keyword(Term::Setting) => "the setting is missing",
        Part::Keyword(Term::Omission) => "the kind is missing",
        Part::Keyword(Term::Move) => "the move is missing",
        Part::Keyword(Term::Goal) => "the goal is missing",
        Part::Keyword(Term::Event) => "the event is missing",
        Part::Name => "the name is missing",
        Part::Title => "the title is missing",
        Part::Exchange => "the exchange is missing",
        Part::PublishExchange => "the exchange (\"\" for the default one) is missing",
        Part::Queue => "the queue is missing",
        Part::Client => "the client is missing",
        Part::Node => "the node is missing",
        Part::Destination => "the destination is missing",
        Part::Pattern => "the pattern (\"\" for every name) is missing",
        Part::Version => "the version of RabbitMQ is missing",
        Part::NoteText => "the note's text is missing",
        Part::StepText => "the step's text is missing",
        Part::Label => "the label is missing",
        Part::Answer => "the answer is missing",
        Part::Moral => "the text is missing",
        Part::Count => "the count is missing",
        Part::KeyPattern => "the pattern for its key is missing",
        Part::Queues => "“->”, and the queues that it must reach, is missing",
    }
}

fn term_noun(term: Term) -> &'static str {
    match term {
        Term::Statement => "statement",
        Term::ExchangeType => "type",
        Term::Behaviour => "behaviour",
        Term::Colour => "colour",
        Term::Setting => "setting",
        Term::Omission => "kind",
        Term::Move => "move",
        Term::Goal => "goal",
        Term::Event => "event",
    }
}

fn declared_noun(kind: Declaration) -> &'static str {
    match kind {
        Declaration::Exchange => "exchange",
        Declaration::Queue => "queue",
        Declaration::Policy => "policy",
        Declaration::OperatorPolicy => "operator policy",
        Declaration::Client => "client",
        Declaration::Group => "group",
    }
}

impl Display for Hint {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        use Hint::*;
        match self {
            Meant(word) => write!(f, "Is “{word}” meant?"),
            OneOf(words) => write!(f, "Use one of {}.", words.join(", ")),
            Options(words) => write!(f, "Use {}.", words.join(", ")),
            Comment => f.write_str("Comments start with //."),
            Quote => f.write_str("Quote text with spaces."),
            CommentOrQuote => f.write_str("Comments start with //. Quote text with spaces."),
            Arrow => f.write_str("An arrow goes right before the destination of a bind or a producer, or what a note is about."),
            DurableIsDefault => f.write_str("Durable is the default; write transient for the opposite. For an argument or a \
                 header of this name, quote the name."),
            BareKey => f.write_str("Write the key by itself. For an argument or a header of this name, quote the name."),
            BareFlag(flag) => write!(f, "Write just {flag}, or leave it out. For an argument or a header of this name, \
                 quote the name."),
            OnceWithValue(option) => write!(f, "Give it once, and with a value if it takes one: {option}=…"),
            OnceWithoutValue => f.write_str("Give it once, and with no value if it is a flag."),
            ArgumentValue(name) => write!(f, "An argument needs a value: {name}=…"),
        }
    }
}

impl Display for Note {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Note::Merged(subjects) => {
                let names: Vec<String> = subjects.iter().map(remarks::wording::named).collect();
                write!(f, "Merged {}: {}.", plural(names.len(), "duplicate"), listed(&names))
            }
            Note::RepeatsDropped(count) => {
                write!(f, "Left out: {}.", LeftOut::Entries(*count, EntryKind::Repeated))
            }
            Note::WithoutVhost(count) => {
                write!(f, "{} named no vhost, and went to “/”.", plural(*count, "entry"))
            }
            Note::PrioritiesMadeWhole => {
                f.write_str("Policies' priorities were made whole, in the same order.")
            }
            Note::LeftOut(parts) => {
                let parts: Vec<String> = parts.iter().map(LeftOut::to_string).collect();
                write!(f, "Left out: {}.", parts.join(", "))
            }
            Note::BeingJudged => {
                f.write_str("Checking whether RabbitMQ 4.2 would import this file…")
            }
            Note::NothingRefused => {
                f.write_str("Nothing in this file would make RabbitMQ 4.2 refuse it.")
            }
            Note::NotJudged => {
                f.write_str("This file was not judged, so it may not import. See Problems.")
            }
            Note::WouldBeRefused => {
                f.write_str("RabbitMQ 4.2 would refuse this file. Problems says why.")
            }
            Note::DanglingBindings(count) => write!(
                f,
                "Drawn to a ghost: {} with an end that is not declared.",
                plural(*count, "binding")
            ),
            Note::PluginExchanges(count) => {
                write!(f, "Kept, but not simulated: {}.", plural(*count, "plugin exchange"))
            }
            Note::BlankKey(line) => {
                write!(f, "Line {line} is blank, and is routed as the empty key.")
            }
            Note::PaddedKey(line) => {
                write!(f, "Line {line} starts or ends with white space, which is part of the key.")
            }
        }
    }
}

impl Display for LeftOut {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            LeftOut::Entries(count, kind @ (EntryKind::Shovel | EntryKind::FederationUpstream)) => {
                write!(f, "the addresses of {}", plural(*count, entry_noun(*kind)))
            }
            LeftOut::Entries(count, kind) => f.write_str(&plural(*count, entry_noun(*kind))),
            LeftOut::Field(path) => write!(f, "“{path}”"),
            LeftOut::RepeatedField(name) => write!(f, "the second “{name}”"),
            LeftOut::DefaultExchangeBindings => f.write_str("bindings from the default exchange"),
        }
    }
}

fn entry_noun(kind: EntryKind) -> &'static str {
    match kind {
        EntryKind::Repeated => "repeated entry",
        EntryKind::User => "user",
        EntryKind::Permission => "permission",
        EntryKind::TopicPermission => "topic permission",
        EntryKind::GlobalParameter => "global parameter",
        EntryKind::OperatorPolicy => "operator policy",
        EntryKind::Shovel => "shovel",
        EntryKind::FederationUpstream => "federation upstream",
        EntryKind::Parameter => "parameter",
    }
}
