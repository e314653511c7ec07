//! An exchange: its type, its bindings and its settings.

use super::message_card::message_card;
use super::{Inspector, LISTED, binding_list, node, policies, remainder};
use crate::editor::{Action, Context, Edit, Msg};
use crate::exchange_types::consistent_hash::{HASH_HEADER, HASH_PROPERTY, HASHED_PROPERTIES};
use crate::exchange_types::delayed::{DELAYED, DELAYED_TYPE, PLUGIN_ENDS};
use crate::form::{Binder, Control, Row, Section};
use crate::player::exchange_choices;
use crate::topology::{Exchange, ExchangeType, Kind, Name, NodeId, Value, duration};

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
    head.rows.extend(type_fields(&form, &exchange));
    if exchange.routing_type().has_ring() {
        head.rows.extend(hash_fields(&form, &exchange));
    }
    head.rows.push(alternate_field(&form, &exchange, cx));
    if !exchange.internal {
        head.rows.push(publish);
    }
    let mut sections =
        vec![head, bindings, Section::folded("More settings", more_fields(&form, &exchange))];
    sections.extend(policies::of_exchange(&exchange, cx));
    sections.extend(waiting_list(&id.name, cx));
    sections
}

/// Those that Hoplab routes, and then `others`.
fn type_choices(others: &[&str]) -> Control {
    let simulated: Vec<ExchangeType> = ExchangeType::simulated().collect();
    let mut types: Vec<&str> = simulated.iter().map(ExchangeType::as_str).collect();
    for other in others {
        if !types.contains(other) {
            types.push(other);
        }
    }
    Control::one_of(&types)
}

fn type_fields(form: &Form, exchange: &Exchange) -> Vec<Row<Msg>> {
    let help = if exchange.delays() {
        "Holds a message for the milliseconds in its x-delay header."
    } else {
        how_it_routes(exchange)
    };
    let mut rows = vec![form.row(
        ("type", "Type"),
        help,
        type_choices(&[DELAYED, exchange.kind.as_str()]),
        exchange.kind.as_str().into(),
        |exchange, value| exchange.retype(value.text().into()),
    )];
    if exchange.delays() {
        let routing_type = exchange.arguments.text(DELAYED_TYPE).unwrap_or_default();
        rows.push(form.row(
            (DELAYED_TYPE, "Routes as"),
            if routing_type.is_empty() { "" } else { how_it_routes(exchange) },
            type_choices(&[routing_type]),
            routing_type.into(),
            |exchange, value| exchange.arguments.insert(DELAYED_TYPE, value.text()),
        ));
        rows.push(Row::note(PLUGIN_ENDS));
    }
    rows
}

fn waiting_list(exchange: &Name, cx: Context) -> Option<Section<Msg>> {
    let waiting = cx.playback().shown().delayed.get(exchange).filter(|it| !it.is_empty())?;
    let mut cards = Vec::new();
    for copy in waiting.iter().take(LISTED) {
        let left = copy.deadline?.saturating_sub(cx.playback().broker().now());
        let mut card = message_card(copy);
        card.facts.push(("due in".into(), duration(left)));
        cards.push(card);
    }
    let mut rows = vec![Row::Messages(cards)];
    rows.extend(remainder(waiting.len()));
    Some(Section::open(format!("Messages: {} waiting", waiting.len()), rows))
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
