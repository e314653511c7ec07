//! An exchange: its type, its bindings and its settings.

use super::{Inspector, binding_list, node, policies};
use crate::editor::{Action, Context, Edit, Msg};
use crate::exchange_types::consistent_hash::{HASH_HEADER, HASH_PROPERTY, HASHED_PROPERTIES};
use crate::form::{Binder, Control, Row, Section};
use crate::player::exchange_choices;
use crate::topology::{Exchange, ExchangeType, Kind, NodeId, Value};

type Form = Binder<Exchange, Msg>;

fn how_it_routes(exchange: &Exchange) -> &'static str {
    exchange.rules().wording().how_it_routes
}

pub(super) fn sections(
    id: &NodeId,
    mut head: Section<Msg>,
    inspector: &Inspector,
    cx: Context,
) -> Vec<Section<Msg>> {
    let outgoing = cx.vhost().bindings.iter().filter(|binding| binding.source == id.name);
    let mut bindings =
        binding_list::section(outgoing.collect(), Some(Kind::Exchange), inspector, cx);
    let Some(exchange) = cx.vhost().any_exchange(&id.name) else { return vec![head, bindings] };
    if !id.name.is_empty() {
        bindings.rows.push(node::connect_field(("bind-to", "Bind to"), id, cx));
    }
    let publish = Row::button("Publish here…", Action::GoToKey);
    if id.is_predeclared() {
        let about =
            format!("{} is built into every vhost. {}", id.title(), how_it_routes(&exchange));
        let head = head.with(Row::note(about)).with(publish);
        return if id.name.is_empty() { vec![head] } else { vec![head, bindings] };
    }

    let form = Binder::new("", (*exchange).clone(), |exchange| Edit::SetExchange(exchange).into());
    head.rows.push(type_field(&form, &exchange));
    if exchange.kind.has_ring() {
        head.rows.extend(hash_fields(&form, &exchange));
    }
    head.rows.push(alternate_field(&form, &exchange, cx));
    if !exchange.internal {
        head.rows.push(publish);
    }
    let mut sections =
        vec![head, bindings, Section::folded("More settings", more_fields(&form, &exchange))];
    sections.extend(policies::of_exchange(&exchange, cx));
    sections
}

fn type_field(form: &Form, exchange: &Exchange) -> Row<Msg> {
    let simulated: Vec<ExchangeType> = ExchangeType::simulated().collect();
    let mut types: Vec<&str> = simulated.iter().map(ExchangeType::as_str).collect();
    if !exchange.kind.is_simulated() {
        types.push(exchange.kind.as_str());
    }
    form.row(
        ("type", "Type"),
        how_it_routes(exchange),
        Control::one_of(&types),
        exchange.kind.as_str().into(),
        |exchange, value| exchange.kind = value.text().into(),
    )
}

fn hash_fields(form: &Form, exchange: &Exchange) -> [Row<Msg>; 2] {
    /// A broker refuses an exchange with both arguments.
    fn set(exchange: &mut Exchange, argument: &str, other: &str, value: &Value) {
        if value.filled().is_some() {
            exchange.arguments.remove(other);
        }
        exchange.arguments.set(argument, value.filled().map(Value::from));
    }
    let text = |argument| exchange.arguments.text(argument).unwrap_or_default().into();
    let mut properties = vec![(String::new(), "None".into())];
    properties.extend(HASHED_PROPERTIES.map(|name| (name.into(), name.into())));
    [
        form.row(
            (HASH_HEADER, "Hashed header"),
            "Hashed in place of the routing key.",
            Control::Text("none"),
            text(HASH_HEADER),
            |exchange, value| set(exchange, HASH_HEADER, HASH_PROPERTY, value),
        ),
        form.row(
            (HASH_PROPERTY, "Hashed property"),
            "Hashed in place of the key or a header.",
            Control::Choice(properties),
            text(HASH_PROPERTY),
            |exchange, value| set(exchange, HASH_PROPERTY, HASH_HEADER, value),
        ),
    ]
}

fn alternate_field(form: &Form, exchange: &Exchange, cx: Context) -> Row<Msg> {
    let alternate = exchange.arguments.text(Exchange::ALTERNATE).unwrap_or_default();
    let mut choices = vec![(String::new(), "None".into())];
    choices.extend(exchange_choices(cx.vhost()).into_iter().filter(|(name, _)| !name.is_empty()));
    if !choices.iter().any(|(name, _)| name == alternate) {
        choices.push((alternate.into(), format!("{alternate} (not declared)")));
    }
    form.row(
        ("alternate-exchange", "Alternate exchange"),
        "Gets what no binding here matches.",
        Control::Choice(choices),
        alternate.into(),
        |exchange, value| {
            exchange.arguments.set(Exchange::ALTERNATE, value.filled().map(Value::from))
        },
    )
}

fn more_fields(form: &Form, exchange: &Exchange) -> Vec<Row<Msg>> {
    vec![
        form.toggle(
            ("internal", "Internal"),
            "Only other exchanges can send to it.",
            exchange.internal,
            |exchange, value| exchange.internal = value.flag(),
        ),
        form.toggle(
            ("durable", "Durable"),
            "In RabbitMQ 4.2 an exchange survives a restart either way.",
            exchange.durable,
            |exchange, value| exchange.durable = value.flag(),
        ),
        form.toggle(
            ("auto-delete", "Auto-delete"),
            "The broker deletes it when its last binding goes.",
            exchange.auto_delete,
            |exchange, value| exchange.auto_delete = value.flag(),
        ),
        form.row(
            ("arguments", "Arguments"),
            "As a client would declare them.",
            Control::Table,
            (&exchange.arguments).into(),
            |exchange, value| exchange.arguments = value.table(),
        ),
    ]
}
