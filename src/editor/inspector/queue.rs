use super::{LISTED, remainder};
use crate::broker::Stored;
use crate::editor::Editor;
use crate::editor::form::{Button, Control, Field, MessageCard, Row, Section};
use crate::topology::{Destination, Exchange, Name, NodeId, Queue, Value};

impl Editor {
    pub(super) fn inspect_queue(&self, id: &NodeId, head: Section) -> Vec<Section> {
        let destination = Destination::Queue(id.name.clone());
        let incoming = self.vhost().bindings.iter().filter(|it| it.destination == destination);
        let bindings = self.binding_list(incoming.collect());
        let Some(queue) = self.vhost().queue(&id.name) else { return vec![head, bindings] };
        let field = |label, help: &str, control, value: Value, set: fn(&mut Queue, &Value)| {
            let name = id.name.clone();
            let set = move |editor: &mut Editor, value: &Value| {
                editor.change_queue(&name, |it| set(it, value))
            };
            Row::from(Field::new(label, control, value, set).help(help))
        };
        let more = vec![
            field(
                "Durable",
                "It survives a restart of the broker.",
                Control::Toggle,
                queue.durable.into(),
                |it, value| it.durable = value.flag(),
            ),
            field(
                "Arguments",
                "As a client would declare them.",
                Control::Table,
                (&queue.arguments).into(),
                |it, value| it.arguments = value.table(),
            ),
        ];
        vec![head, self.message_list(&id.name), bindings, Section::folded("More settings", more)]
    }

    fn message_list(&self, name: &Name) -> Section {
        let Some(queue) = self.playback.shown().queue(name).filter(|it| !it.ready.is_empty())
        else {
            return Section::open("Messages", vec![Row::note("The queue is empty.")]);
        };
        let name = name.clone();
        let purge = Button::new("Purge", move |editor| editor.purge(&name));
        let cards = queue.ready.iter().take(LISTED).map(|copy| self.message_card(copy));
        let mut rows = vec![Row::Buttons(vec![purge]), Row::Messages(cards.collect())];
        rows.extend(remainder(queue.ready.len()));
        Section::open("Messages", rows)
    }

    pub(super) fn message_card(&self, copy: &Stored) -> MessageCard {
        let (envelope, message) = (&copy.envelope, &copy.envelope.message);
        let mut facts = vec![("exchange".into(), Exchange::title(&envelope.exchange).into())];
        facts.extend(message.persistent.then(|| ("persistent".into(), "yes".into())));
        facts.extend(message.priority.map(|priority| ("priority".into(), priority.to_string())));
        facts.extend(message.expiration.iter().map(|it| ("expiration".into(), format!("{it} ms"))));
        facts.extend(envelope.headers.iter().map(|(name, value)| (name.into(), value.to_string())));
        MessageCard {
            id: envelope.id,
            routing_key: envelope.routing_key().to_string(),
            body: message.body.clone(),
            facts,
            buttons: Vec::new(),
        }
    }
}
