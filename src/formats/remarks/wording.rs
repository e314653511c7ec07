//! The sentences for what reading a file notices.

use super::{Cause, Expected};
use crate::analysis::Subject;
use crate::document::wording::quoted_list;
use crate::formats::ReadError;
use crate::topology::{BrokerVersion, Value, listed};

pub const EXPORT_LOADS: &str =
    "Hoplab has put this right on opening the file, so what it exports will load.";
pub const EXPORT_LOADS_IN_PART: &str = "Hoplab has put this right on opening the file, so what it \
    exports will load, but that holds only the topology.";

/// What will happen, and what to change.
pub fn explanation(cause: &Cause, vhost: &str) -> String {
    use Cause::*;
    match cause {
        Encoding(name) => format!("An import fails on a file in {name}. Save it as UTF-8."),
        TooLarge => "The HTTP API refuses a file of over 10 MB. Split it by vhost, or raise \
            management.http.max_body_size."
            .into(),
        NotAnObject => "An import fails on an entry that is no object. Remove it.".into(),
        Missing(field, expected) => {
            format!("An import fails without “{field}”. Add it, as {}.", noun(*expected))
        }
        Malformed(field, expected) => {
            format!("An import fails on what “{field}” holds. Make it {}.", noun(*expected))
        }
        UnknownSetting(name) => {
            format!(
                "An import fails on “{name}”, which RabbitMQ 4.2 does not know here. Remove it."
            )
        }
        UnlistedVhost => format!(
            "An import fails unless the broker already has the vhost “{vhost}”. List it under “vhosts”."
        ),
        UnlistedUser => "An import fails unless the broker already has the user of this \
            permission. List the user under “users”, or remove the permission."
            .into(),
        TwoPasswords => {
            "An import fails on a user with both “password” and “password_hash”. Remove one.".into()
        }
        ShovelSource => "An import fails unless a shovel has either “src-queue” or \
            “src-exchange”. Give it just one of them."
            .into(),
        ShovelDestination => {
            "An import fails on a shovel with both “dest-queue” and “dest-exchange”. Remove one."
                .into()
        }
        ShovelCountsWithoutAcks => "An import fails on a shovel that is to stop after a number of \
            messages but has the “ack-mode” no-ack. Choose on-confirm."
            .into(),
        Refused(advice) => format!("An import fails on it. {advice}"),
        Mirroring => "An import fails on the “ha-” keys, since RabbitMQ 4.0 removed mirroring. \
            Remove them, and use quorum queues where you need replicas."
            .into(),
        MisspeltType { typed, meant } => {
            format!("An import fails, since no plugin has the type “{typed}”. Is “{meant}” meant?")
        }
        NullArgument(name) => format!(
            "An import allows no null, as in “{name}”. Remove it, or have a client declare this."
        ),
        MissingEnd(node) => format!(
            "An import fails, since it makes no {} “{}”. Declare that in the file, or remove the binding.",
            node.kind.noun(),
            node.name
        ),
        ReservedQueue => "An import makes no queue whose name starts with “amq.”, and then fails \
            on a binding to it. Remove the binding, or rename the queue."
            .into(),

        OneVhostAtBoot { .. } => "Its entries name no vhost, so it can be imported only into a \
            vhost that you choose, and a node that loads it at boot does not start. For \
            load_definitions, list the vhost under “vhosts” and name it in each entry."
            .into(),
        DefaultVhostAtBoot => "A fresh node that loads definitions at boot makes no vhost “/” by \
            itself, and does not start on this file. Add {\"name\": \"/\"} to “vhosts”."
            .into(),
        GuestAtBoot => "A fresh node that loads definitions at boot makes no user “guest” by \
            itself, and does not start on this file. List the user under “users”, or remove the \
            permission."
            .into(),

        LogExchangeAtBoot => {
            "A fresh node has no “amq.rabbitmq.log” yet when it loads definitions \
            at boot, and does not start on a binding to it. Have a client make the binding."
                .into()
        }

        RepeatedField => "One object has this name twice, with different values. A broker reads \
            only the first, and so does Hoplab. Merge the two."
            .into(),
        Misspelt { typed, meant } => {
            format!("A broker ignores “{typed}”, and so does Hoplab. Write “{meant}”.")
        }
        OutsideArguments(name) => format!(
            "A broker ignores “{name}” as a field, and so does Hoplab. Move it into “arguments”."
        ),
        Unusable(field, expected) => format!(
            "An import takes what “{field}” holds, but clients cannot use the result. Make it {}.",
            noun(*expected)
        ),
        Skipped => {
            "An import passes over an entry that is no object. Make it one, or remove it.".into()
        }
        SkippedInOneVhost => "An import into one vhost passes over this section. Move it to a \
            file for the whole broker."
            .into(),
        NoKey => "It has no “routing_key”, so an import binds it with a key that no message has, \
            not even the empty one. Give it a key, which may be \"\"."
            .into(),
        DefaultExchange { is_harmless: true } => "The default exchange already reaches every \
            queue by its name, so this binding is not needed, and Hoplab leaves it out."
            .into(),
        DefaultExchange { is_harmless: false } => "An import takes a binding from the default \
            exchange, but it routes nothing, and Hoplab leaves it out. That exchange reaches a \
            queue only by its name. Bind to an exchange of your own."
            .into(),
        TypeField { stated, made } => format!(
            "An import ignores the field “type”, and makes a {made} queue. Put \"x-queue-type\": \
             \"{stated}\" into “arguments”."
        ),
        DefaultOutsideMetadata(kind) => format!(
            "An import reads “default_queue_type” only inside “metadata”, so queues here do not \
             become {kind} queues by default. Move it there."
        ),
        OddFlag(field) => format!(
            "An import keeps “{field}” as it is written, which is neither true nor false, so a \
             client that declares the exchange can be refused. Write true or false, without quotes."
        ),
        Exclusive { .. } => "An import makes no queue exclusive, so this one stays and is open to \
            all clients. Let its client declare it, or remove “exclusive”."
            .into(),
        LineBreak => "An import keeps the line break in its name. Clients and Hoplab take it out, \
            so choose another name."
            .into(),
        EmptyName => "An import makes up no name for a queue, as a client's declaration would, so \
            this one has the empty name. Give it a name."
            .into(),
        QueueNotMade(advice) => {
            format!("An import reports no error, but does not make this queue. {advice}")
        }
        OverQueueLimit(limit) => format!(
            "The vhost's “max-queues” is {limit}, so an import does not make all its queues, and \
             reports no error for those. Raise the limit."
        ),
        UnknownHashing => "A broker takes this “hashing_algorithm”, but the user cannot log in \
            with it. Use rabbit_password_hashing_sha256, or the one that made the hash."
            .into(),

        NodeTwice(fields) => format!(
            "It is declared twice, and the two differ in {}. A broker keeps whichever it makes \
             first, which here is the first, and can refuse a client that declares the other (406). Remove \
             one, or rename it.",
            quoted_list(fields)
        ),
        RepeatedUser => "An earlier user has this name. An import adds users side by side, so it \
            keeps either of the two, or now and then fails. Remove one."
            .into(),
        PolicyTwice(fields) => format!(
            "Two policies have this name, and differ in {}. The last replaces the first. Rename \
             one, or remove it.",
            quoted_list(fields)
        ),
    }
}

fn noun(expected: Expected) -> String {
    match expected {
        Expected::Text | Expected::Word => "a string",
        Expected::Flag => "true or false, without quotes",
        Expected::Number => "a number, without quotes",
        Expected::Whole => "a whole number, without quotes",
        Expected::Object => "an object, such as {}",
        Expected::List => "a list, such as []",
        Expected::Pattern => "a regular expression, such as \".*\"",
        Expected::Base64 => "a hash in base64, as “rabbitmqctl hash_password” prints it",
        Expected::Tags => "a list of strings, which may be []",
        Expected::Uri => "an address that starts with amqp:// or amqps://",
        Expected::DeleteAfter => "\"never\", \"queue-length\" or a number of messages",
        Expected::ExchangeType => "direct, fanout, topic, headers or a plugin's type",
        Expected::OneOf([only]) => return format!("\"{only}\""),
        Expected::OneOf([first, second]) => return format!("\"{first}\" or \"{second}\""),
        Expected::OneOf(names) => return format!("one of \"{}\"", names.join("\", \"")),
    }
    .into()
}

pub fn named(subject: &Subject) -> String {
    match subject {
        Subject::Node(node) => format!("{} “{}”", node.kind.noun(), node.name),
        Subject::Binding(binding) => {
            format!("binding “{}” → “{}”", binding.source, binding.destination.name())
        }
        Subject::Policy(id) => format!("{} “{}”", id.noun(), id.name),
        Subject::Entry(place) => place.clone(),
    }
}

pub fn likewise(others: &[Subject]) -> String {
    let names: Vec<String> = others.iter().map(named).collect();
    format!("The same holds for {}.", listed(&names))
}

pub fn only_the_import_fails(exported_by: BrokerVersion) -> String {
    format!(
        "The file is from RabbitMQ {exported_by}, and it is only the import into 4.2 that fails."
    )
}

pub fn not_opened(error: &ReadError) -> String {
    format!("Hoplab cannot open the file, so it has checked only whether it imports: {error}.")
}

pub fn mend_label(cause: &Cause) -> String {
    match cause {
        Cause::NoKey => "Bind with the empty key".into(),
        Cause::Misspelt { meant, .. } => format!("Read it as “{meant}”"),
        Cause::OutsideArguments(name) => format!("Make “{name}” an argument"),
        Cause::TypeField { stated, .. } => format!("Set x-queue-type to {stated}"),
        Cause::MisspeltType { meant, .. } => format!("Make it {meant}"),
        Cause::Mirroring => "Remove the “ha-” keys".into(),
        _ => "Put it right".into(),
    }
}

/// For the export of a document. `vhost` is named where there are several.
pub fn caution(cause: &Cause, subject: &Subject, vhost: Option<&str>, others: usize) -> String {
    let thing = match subject {
        Subject::Node(node) if *cause == Cause::LineBreak => Value::from(&*node.name).to_string(),
        Subject::Node(node) => format!("the {} “{}”", node.kind.noun(), node.name),
        Subject::Binding(binding) => {
            format!("the binding from “{}” to “{}”", binding.source, binding.destination.name())
        }
        Subject::Policy(id) => format!("the {} “{}”", id.noun(), id.name),
        Subject::Entry(place) => place.clone(),
    };
    let thing = match vhost {
        Some(vhost) => format!("{thing} in the vhost “{vhost}”"),
        None => thing,
    };
    let why = match cause {
        Cause::Refused(advice) | Cause::QueueNotMade(advice) => advice.clone(),
        _ => explanation(cause, vhost.unwrap_or_default()),
    };
    match (cause, others) {
        (Cause::LineBreak, _) => format!(
            "An import keeps the line break in {thing}. Clients and Hoplab take it out, so choose \
             another name."
        ),
        (Cause::QueueNotMade(_), _) => format!("An import will pass over {thing}. {why}"),
        (_, 0) => format!("An import will fail on {thing}. {why}"),
        _ => format!("An import will fail on {thing}, and on {others} more. {why}"),
    }
}
