//! Draws sections, rows and fields.

use crate::form::{
    Button, Card, Commit, Content, Control, Field, Look, MessageCard, Plot, Row, Section,
};
use crate::playback::Tone;
use crate::topology::{Table, Value};
use crate::ui::controls::{self, Select, TableEditor, TextBox};
use crate::ui::{aria, browser, click, tone_class};
use std::rc::Rc;
use yew::{Callback, Html, MouseEvent, classes, html};

/// A message that a form can send.
pub trait FormMsg: Clone + From<Commit<Self>> + 'static {}

impl<M: Clone + From<Commit<M>> + 'static> FormMsg for M {}

pub fn view<M: FormMsg>(send: &Callback<M>, sections: Vec<Section<M>>) -> Html {
    // Keyed by position, so that a section added at the end leaves the others as they are.
    let mut views = Vec::new();
    for (position, Section { title, folded, rows }) in sections.into_iter().enumerate() {
        let rows = rows.into_iter().enumerate().map(|(place, one)| row(send, place, one));
        views.push(html! { <key={position}>{section(title, folded, rows.collect())}</> });
    }
    views.into_iter().collect()
}

fn section(title: String, folded: bool, rows: Html) -> Html {
    if folded {
        return html! { <details class="section"><summary>{title}</summary>{rows}</details> };
    }
    let heading = (!title.is_empty()).then(|| html! { <h2>{controls::wrapping(title)}</h2> });
    html! { <div class="section">{heading}{rows}</div> }
}

fn row<M: FormMsg>(send: &Callback<M>, place: usize, row: Row<M>) -> Html {
    // Keys keep the focus in a field while notes come and go around it.
    let key = if let Row::Field(field) = &row { field.id.clone() } else { place.to_string() };
    let inside = match row {
        Row::Field(one) => field(send, one),
        Row::Buttons(all) => buttons(send, "buttons", all),
        Row::Links(all) => buttons(send, "links", all),
        Row::Card(one) => card(send, one),
        Row::Content(one) => content(one),
        Row::Messages(all) => {
            let cards = all.into_iter().enumerate().map(|(place, one)| message(send, place, one));
            html! { <ol class="cards">{for cards}</ol> }
        }
    };
    html! { <div class="row" {key}>{inside}</div> }
}

fn content(content: Content) -> Html {
    match content {
        Content::Note(tone, text) => {
            html! { <p class={classes!("note", tone_class(tone))}>{controls::wrapping(text)}</p> }
        }
        Content::Text(text) => html! { <p>{controls::wrapping(text)}</p> },
        Content::Output(label, text) => html! {
            <pre class="block output" role="group" aria-label={label} tabindex="0">{text}</pre>
        },
        Content::Facts(all) => facts(all),
        Content::Picture(svg) => {
            let src = format!("data:image/svg+xml,{}", js_sys::encode_uri_component(&svg));
            html! { <img class="picture" alt="The exported picture" {src} /> }
        }
        // Keyed, since a frame that is given another page adds a step to the browser's history.
        Content::Page(srcdoc, width) => {
            html! { <iframe key={&*srcdoc} title="Preview" {width} srcdoc={srcdoc.clone()} /> }
        }
        Content::Transcript(blocks) => blocks.into_iter().map(block).collect(),
        Content::Plot(one) => plot(one),
    }
}

fn block((tone, text): (Tone, String)) -> Html {
    html! { <pre class={classes!("block", tone_class(tone))}>{text}</pre> }
}

fn plot(Plot { label, path }: Plot) -> Html {
    html! {
        <figure class="plot">
            <svg viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden="true">
                <path d={path} />
            </svg>
            <figcaption class="note">{label}</figcaption>
        </figure>
    }
}

fn card<M: FormMsg>(send: &Callback<M>, card: Card<M>) -> Html {
    let cells = card.cells.into_iter().map(|cell| {
        html! { <span class={tone_class(cell.tone)}><b>{cell.wanted}</b>{cell.found}</span> }
    });
    html! {
        <div class="verdict">
            <p>
                <b class={tone_class(card.tone)}>{card.mark}</b>
                <code>{controls::wrapping(card.title)}</code>
                <small>{card.aside}</small>
            </p>
            <div class="cells" aria-hidden="true">{for cells}</div>
            <p>{controls::wrapping(card.text)}</p>
            {buttons(send, "buttons", card.buttons)}
        </div>
    }
}

fn facts(all: Vec<(String, String)>) -> Html {
    let all = all.into_iter().map(|(name, value)| html! { <><dt>{name}</dt><dd>{value}</dd></> });
    html! { <dl class="facts">{for all}</dl> }
}

pub fn buttons<M: FormMsg>(send: &Callback<M>, class: &'static str, all: Vec<Button<M>>) -> Html {
    let count = all.len();
    let all =
        all.into_iter().enumerate().map(|(place, Button { label, aside, look, repeats, msg })| {
            // The focus stays with a key. A list grows at its end, and a row ends with its main button.
            let key = if class == "links" { place } else { count - place };
            let is_on = if let Look::Switch(is_on) = look { Some(aria(is_on)) } else { None };
            let is_open = if let Look::Branch(is_open) = look { Some(aria(is_open)) } else { None };
            let is_waiting = (look == Look::Waiting).then_some("true");
            let class = match look {
                Look::Primary => Some("primary"),
                Look::Key => Some("is-key"),
                Look::More => Some("is-more"),
                Look::Leaf => Some("is-leaf"),
                _ => None,
            };
            let press = click::<M>(send, msg);
            let repeats = repeats || is_on.is_some() || is_open.is_some();
            let onclick = move |event: MouseEvent| {
                if repeats || !browser::is_second_click(&event) {
                    press.emit(event);
                }
            };
            html! {
                <button {key} type="button" {class} aria-pressed={is_on} aria-expanded={is_open}
                    aria-disabled={is_waiting} {onclick}>
                    {controls::wrapping(label)}
                    if !aside.is_empty() { <small>{aside}</small> }
                </button>
            }
        });
    html! { <div {class}>{for all}</div> }
}

/// Keyed by its place, so that after an ack the focus is on the next message's button.
fn message<M: FormMsg>(send: &Callback<M>, place: usize, card: MessageCard<M>) -> Html {
    let key = if card.routing_key.is_empty() { "(empty key)".into() } else { card.routing_key };
    html! {
        <li key={place}>
            <p>{controls::message_badge(card.id)}<code>{key}</code></p>
            if !card.body.is_empty() { <pre>{card.body}</pre> }
            {facts(card.facts)}
            if !card.buttons.is_empty() { {buttons(send, "buttons", card.buttons)} }
        </li>
    }
}

fn field<M: FormMsg>(send: &Callback<M>, field: Field<M>) -> Html {
    let field = Rc::new(field);
    let id = format!("field-{}", field.id);
    let about = format!("about-{}", field.id);
    let label = if field.control == Control::Table {
        html! { <span class="label">{&field.label}</span> }
    } else {
        html! { <label for={id.clone()}>{&field.label}</label> }
    };
    let kind = match field.control {
        Control::Toggle => Some("toggle"),
        Control::Code => Some("code"),
        _ => None,
    };
    html! {
        <div class={classes!("field", kind)}>
            {label}
            {control(send, &field, id, about.clone())}
            <div id={about} class="about">
                {field.error.as_ref().map(|cause| html! { <p class="note bad">{cause}</p> })}
                {(!field.help.is_empty()).then(|| html! { <p class="note">{&field.help}</p> })}
            </div>
        </div>
    }
}

fn control<M: FormMsg>(
    send: &Callback<M>,
    field: &Rc<Field<M>>,
    id: String,
    described_by: String,
) -> Html {
    let committed = field.clone();
    let set = send.reform(move |value: Value| committed.commit(value).into());
    let set_text = set.reform(Value::Text);
    let value = if field.value == Value::Null { String::new() } else { field.value.cell() };
    let is_live = field.is_live;
    match &field.control {
        Control::Text(_) | Control::Number(..) | Control::Lines | Control::Code => {
            let on_type = field.on_type.clone().map(|hear| send.reform(move |text| hear(text)));
            let (placeholder, is_number) = match &field.control {
                Control::Text(placeholder) => (*placeholder, false),
                Control::Number(placeholder, range) => (*placeholder, *range.start() >= 0),
                _ => ("", false),
            };
            html! {
                <TextBox
                    {id} {described_by} {value} {placeholder} {is_number} {is_live}
                    has_lines={matches!(field.control, Control::Lines | Control::Code)}
                    is_invalid={field.error.is_some()}
                    on_commit={set_text}
                    {on_type}
                />
            }
        }
        Control::Toggle => {
            let checked = field.value.flag();
            let onchange = set.reform(move |_| Value::Bool(!checked));
            html! { <input type="checkbox" {id} aria-describedby={described_by} {checked} {onchange} /> }
        }
        Control::Choice(choices) => {
            html! { <Select {id} {described_by} choices={choices.clone()} {value} on_choose={set_text} /> }
        }
        Control::Table => {
            let on_change = set.reform(|table: Table| Value::from(&table));
            html! { <TableEditor label={field.label.clone()} table={field.value.table()} {is_live} {on_change} /> }
        }
    }
}
