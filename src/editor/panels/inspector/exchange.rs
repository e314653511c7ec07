use super::choices;
use crate::editor::Editor;
use crate::editor::form::{Binder, Button, Control, Row, Section};
use crate::topology::{Exchange, ExchangeType, NodeId};

fn how_it_routes(exchange: &Exchange) -> &'static str {
    match exchange.kind {
        _ if exchange.name.is_empty() => "Sends a message to the queue that its routing key names.",
        ExchangeType::Direct => "A binding matches when its key equals the routing key exactly.",
        ExchangeType::Fanout => "Every binding matches. Keys are ignored.",
        ExchangeType::Topic => {
            "Keys are words between dots. In a binding, * is one word and # is zero or more."
        }
        ExchangeType::Headers => "A binding matches on the message's headers. Keys are ignored.",
        ExchangeType::Other(_) => {
            "This type comes from a plugin. Routing through it is not simulated."
        }
    }
}

impl Editor {
    pub(super) fn inspect_exchange(&self, id: &NodeId, mut head: Section) -> Vec<Section> {
        let outgoing = self.vhost().bindings.iter().filter(|it| it.source == id.name);
        let mut bindings = self.binding_list(outgoing.collect());
        let Some(exchange) = self.vhost().any_exchange(&id.name) else {
            return vec![head, bindings];
        };
        if !id.name.is_empty() {
            bindings.rows.push(self.connect_field("Bind to", id));
        }
        let publish = Row::Buttons(vec![Button::new("Publish here…", Editor::write_message)]);
        if id.is_predeclared() {
            let about =
                format!("{} is built into every vhost. {}", id.title(), how_it_routes(&exchange));
            let head = head.with(Row::note(about)).with(publish);
            return if id.name.is_empty() { vec![head] } else { vec![head, bindings] };
        }

        let name = id.name.clone();
        let form = Binder::new("", move |editor, change| editor.change_exchange(&name, change));
        let mut types = vec!["direct", "fanout", "topic", "headers"];
        if !types.contains(&exchange.kind.as_str()) {
            types.push(exchange.kind.as_str());
        }
        let alternate = exchange.arguments.text(Exchange::ALTERNATE).unwrap_or_default();
        let mut alternates = vec![(String::new(), "None".into())];
        alternates.extend(self.exchange_choices().into_iter().filter(|(name, _)| !name.is_empty()));
        if !alternates.iter().any(|(name, _)| name == alternate) {
            alternates.push((alternate.into(), format!("{alternate} (not declared)")));
        }
        head.rows.extend([
            form.field(
                "Type",
                how_it_routes(&exchange),
                choices(&types),
                exchange.kind.as_str().into(),
                |it, value| it.kind = value.text().into(),
            ),
            form.field(
                "Alternate exchange",
                "Gets what no binding here matches.",
                Control::Choice(alternates),
                alternate.into(),
                |it, value| {
                    it.arguments.set(
                        Exchange::ALTERNATE,
                        Some(value.clone()).filter(|it| !it.text().is_empty()),
                    );
                },
            ),
        ]);
        head.rows.extend((!exchange.internal).then_some(publish));
        let more = vec![
            form.toggle(
                "Internal",
                "Only other exchanges can send to it.",
                exchange.internal,
                |it, value| it.internal = value.flag(),
            ),
            form.toggle(
                "Durable",
                "In RabbitMQ 4.2 an exchange survives a restart either way.",
                exchange.durable,
                |it, value| it.durable = value.flag(),
            ),
            form.toggle(
                "Auto-delete",
                "The broker deletes it when its last binding goes.",
                exchange.auto_delete,
                |it, value| it.auto_delete = value.flag(),
            ),
            form.field(
                "Arguments",
                "As a client would declare them.",
                Control::Table,
                (&exchange.arguments).into(),
                |it, value| it.arguments = value.table(),
            ),
        ];
        [head, bindings, Section::folded("More settings", more)]
            .into_iter()
            .chain(self.exchange_policy(&exchange))
            .collect()
    }
}
