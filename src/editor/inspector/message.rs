//! The fields of a message, wherever one is written.

use crate::broker::rules::MAX_TTL;
use crate::editor::Editor;
use crate::editor::form::{Control, Field, Row};
use crate::topology::{Message, Value};
use std::rc::Rc;

type ChangeMessage<'a> = &'a dyn Fn(&mut Message) -> Result<(), String>;

/// The fields of a message but for its exchange and key. `store` changes it where it is kept.
pub fn message_fields(
    owner: &str,
    message: &Message,
    store: impl Fn(&mut Editor, ChangeMessage) -> Result<(), String> + 'static,
) -> Vec<Row> {
    let store = Rc::new(store);
    let field = |label,
                 help,
                 control,
                 value: Value,
                 set: fn(&mut Message, &Value) -> Result<(), String>| {
        let store = store.clone();
        let set =
            move |editor: &mut Editor, value: &Value| store(editor, &|message| set(message, value));
        Field::new(label, control, value, set).help(help).of(owner).into()
    };
    let priority = message.priority.map(|it| it.to_string()).unwrap_or_default();
    vec![
        field("Body", "", Control::Lines, (*message.body).into(), |it, value| {
            it.body = value.text().into();
            Ok(())
        }),
        field(
            "Headers",
            "CC and BCC take a list of more routing keys: [\"a\", \"b\"].",
            Control::Table,
            (&message.headers).into(),
            |it, value| {
                it.headers = value.table();
                Ok(())
            },
        ),
        field(
            "Mandatory",
            "Return it to the publisher if it reaches no queue.",
            Control::Toggle,
            message.mandatory.into(),
            |it, value| {
                it.mandatory = value.flag();
                Ok(())
            },
        ),
        field(
            "Persistent",
            "Survives a restart, in a durable queue.",
            Control::Toggle,
            message.persistent.into(),
            |it, value| {
                it.persistent = value.flag();
                Ok(())
            },
        ),
        field(
            "Priority",
            "0 to 255. Counts only in a queue with priorities.",
            Control::Number("none"),
            (*priority).into(),
            |it, value| {
                it.priority = value.whole_number(0..=255)?.map(|number| number as u8);
                Ok(())
            },
        ),
        field(
            "Expiration (ms)",
            "How long it may wait in a queue.",
            Control::Number("never"),
            message.expiration.as_deref().unwrap_or_default().into(),
            |it, value| {
                it.expiration = value.whole_number(0..=MAX_TTL)?.map(|number| number.to_string());
                Ok(())
            },
        ),
    ]
}
