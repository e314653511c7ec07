//! Draws the editor's sections, rows and fields.

use crate::editor::form::{Button, Card, Control, Field, Look, MessageCard, Plot, Row, Section};
use crate::playback::Tone;
use crate::topology::{Table, Value};
use crate::ui::controls::{self, Select, TableEditor, TextBox};
use crate::ui::{Ui, aria, tone_class};
use yew::{Html, classes, html};

pub fn view(ui: Ui, sections: Vec<Section>) -> Html {
    // Keyed by position, so that a section added at the end leaves the others as they are.
    sections
        .into_iter()
        .enumerate()
        .map(|(at, it)| html! { <key={at}>{section(ui, it)}</> })
        .collect()
}

pub fn rows(ui: Ui, rows: Vec<Row>) -> Html {
    // Keys keep the focus in a field while notes come and go around it.
    let rows = rows.into_iter().enumerate().map(|(position, it)| {
        let key =
            if let Row::Field(field) = &it { field.key.clone() } else { position.to_string() };
        html! { <div class="row" {key}>{row(ui, it)}</div> }
    });
    rows.collect()
}

fn section(ui: Ui, Section { title, folded, rows: all }: Section) -> Html {
    let rows = rows(ui, all);
    match folded {
        true => html! { <details class="section"><summary>{title}</summary>{rows}</details> },
        false => html! {
            <div class="section">{(!title.is_empty()).then(|| html! { <h2>{wrapping(title)}</h2> })}{rows}</div>
        },
    }
}

fn row(ui: Ui, row: Row) -> Html {
    match row {
        Row::Field(it) => field(ui, it),
        Row::Buttons(all) => buttons(ui, "buttons", all),
        Row::Links(all) => buttons(ui, "links", all),
        Row::Note(tone, text) => {
            html! { <p class={classes!("note", tone_class(tone))}>{wrapping(text)}</p> }
        }
        Row::Messages(all) => {
            let cards = all.into_iter().enumerate().map(|(at, it)| card(ui, at, it));
            html! { <ol class="cards">{for cards}</ol> }
        }
        Row::Text(text) => html! { <p>{wrapping(text)}</p> },
        Row::Output(label, text) => html! {
            <pre class="block output" role="group" aria-label={label} tabindex="0">{text}</pre>
        },
        Row::Card(it) => verdict(ui, it),
        Row::Facts(all) => facts(all),
        Row::Picture(svg) => {
            let src = format!("data:image/svg+xml,{}", js_sys::encode_uri_component(&svg));
            html! { <img class="picture" alt="The exported picture" {src} /> }
        }
        Row::Transcript(blocks) => blocks.into_iter().map(block).collect(),
        Row::Plot(it) => plot(it),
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

fn verdict(ui: Ui, card: Card) -> Html {
    let cells = card
        .cells
        .into_iter()
        .map(|it| html! { <span class={tone_class(it.tone)}><b>{it.wanted}</b>{it.found}</span> });
    html! {
        <div class="verdict">
            <p>
                <b class={tone_class(card.tone)}>{card.mark}</b>
                <code>{wrapping(card.title)}</code>
                <small>{card.aside}</small>
            </p>
            <div class="cells" aria-hidden="true">{for cells}</div>
            <p>{wrapping(card.text)}</p>
            {buttons(ui, "buttons", card.buttons)}
        </div>
    }
}

/// Lets a name that is too long for a line break after a dot, not in the middle of a word.
fn wrapping(text: String) -> Html {
    const LINE: usize = 36;
    if text.split(' ').all(|word| word.len() <= LINE) {
        return text.into();
    }
    let parts = text.split_inclusive('.').map(|part| html! { <>{part}<wbr /></> });
    html! { <span>{parts.collect::<Html>()}</span> }
}

fn facts(all: Vec<(String, String)>) -> Html {
    let all = all.into_iter().map(|(name, value)| html! { <><dt>{name}</dt><dd>{value}</dd></> });
    html! { <dl class="facts">{for all}</dl> }
}

pub fn buttons(ui: Ui, class: &'static str, buttons: Vec<Button>) -> Html {
    let buttons = buttons.into_iter().map(|Button { label, look, deed }| {
        let is_on = if let Look::Switch(is_on) = look { Some(aria(is_on)) } else { None };
        let class = (look == Look::Primary).then_some("primary");
        let onclick = ui.handle.click(move |editor| deed(editor));
        html! { <button type="button" {class} aria-pressed={is_on} {onclick}>{wrapping(label)}</button> }
    });
    html! { <div {class}>{for buttons}</div> }
}

/// Keyed by its place, so that after an ack the focus is on the next message's button.
fn card(ui: Ui, place: usize, card: MessageCard) -> Html {
    let key = if card.routing_key.is_empty() { "(empty key)".into() } else { card.routing_key };
    html! {
        <li key={place}>
            <p>{controls::message_badge(card.id)}<code>{key}</code></p>
            if !card.body.is_empty() { <pre>{card.body}</pre> }
            {facts(card.facts)}
            if !card.buttons.is_empty() { {buttons(ui, "buttons", card.buttons)} }
        </li>
    }
}

fn field(ui: Ui, field: Field) -> Html {
    let (id, about) = (format!("field-{}", field.key), format!("about-{}", field.key));
    let label = match field.control {
        Control::Table => html! { <span class="label">{&field.label}</span> },
        _ => html! { <label for={id.clone()}>{&field.label}</label> },
    };
    let kind = match field.control {
        Control::Toggle => Some("toggle"),
        Control::Code => Some("code"),
        _ => None,
    };
    html! {
        <div class={classes!("field", kind)}>
            {label}
            {control(ui, &field, id, about.clone())}
            <div id={about} class="about">
                {field.error.map(|cause| html! { <p class="note bad">{cause}</p> })}
                {(!field.help.is_empty()).then(|| html! { <p class="note">{field.help}</p> })}
            </div>
        </div>
    }
}

fn control(ui: Ui, field: &Field, id: String, described_by: String) -> Html {
    let edited = field.clone();
    let set = ui.handle.on(move |editor, value: Value| editor.set_field(&edited, value));
    let set_text = set.reform(Value::Text);
    let value = if field.value == Value::Null { String::new() } else { field.value.cell() };
    let is_live = field.is_live;
    match &field.control {
        Control::Text(_) | Control::Number(..) | Control::Lines | Control::Code => {
            let key = field.key.clone();
            let on_type = field
                .on_type
                .map(|hear| ui.handle.on(move |editor, text| hear(editor, &key, text)));
            let (placeholder, is_number) = match field.control {
                Control::Text(placeholder) => (placeholder, false),
                Control::Number(placeholder, ref range) => (placeholder, *range.start() >= 0),
                _ => ("", false),
            };
            html! {
                <TextBox
                    {id} {described_by} {value} {placeholder} {is_number} {is_live}
                    has_lines={matches!(field.control, Control::Lines | Control::Code)}
                    is_invalid={field.error.is_some()}
                    on_commit={set_text} {on_type}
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
