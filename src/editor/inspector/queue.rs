//! A queue's state: its messages, and its depth over time.

use super::message_card::message_card;
use super::{Inspector, LISTED, binding_list, node, policies, queue_settings, remainder, retry};
use crate::editor::{Context, InspectorMsg, Msg};
use crate::form::{Content, Plot, Row, Section};
use crate::playback::{ShownQueue, duration, time_of_day};
use crate::player::{ChromeMsg, FocusTarget, SimulationMsg, WhyMsg};
use crate::topology::{Destination, Kind, Millis, Name, NodeId};
use std::fmt::Write;

pub(super) fn sections(
    id: &NodeId,
    mut head: Section<Msg>,
    inspector: &Inspector,
    cx: Context,
) -> Vec<Section<Msg>> {
    let name = &id.name;
    let declared = cx.vhost().queue(name);
    let shown = cx.playback().shown().queue(name);
    if declared.is_some() {
        head.rows.push(node::connect_field(("deliver-to", "Deliver to"), id, cx));
    } else if cx.scene().nodes[id].is_temporary {
        let text =
            "A STOMP frame or a shovel made this queue. It is the broker's, and is not saved.";
        head.rows.push(Row::note(text));
    }
    if let Some(seen) = declared.and_then(|queue| cx.vhost().observation(queue)) {
        head.rows.push(Row::note(seen + " The simulation starts with it empty."));
    }
    if shown.is_some() {
        let ask = Msg::from(WhyMsg::AskWhyNot(Some(name.clone())));
        head.rows
            .push(Row::button("Why not here?", ask.then(ChromeMsg::Focus(FocusTarget::Panel))));
    }
    let live = cx.playback().broker().queue(name);
    if declared.is_some() && live.is_some_and(|queue| queue.settings.dead_letter_exchange.is_none())
    {
        head.rows.extend(retry::rows(name, inspector.retry, cx));
    }

    let destination = Destination::Queue(name.clone());
    let incoming = cx.vhost().bindings.iter().filter(|binding| binding.destination == destination);
    let bindings = binding_list::section(incoming.collect(), Some(Kind::Queue), inspector, cx);
    let mut sections = vec![head];
    sections.extend(super::load::section(name, None, cx));
    if let Some(shown) = shown {
        sections.push(message_list(name, shown, cx));
        sections.extend(held_list(name, shown, cx));
    }
    sections.push(bindings);
    if let Some(queue) = declared {
        sections.extend(queue_settings::sections(queue, cx));
        let add_shovel = Row::button("Add a shovel", InspectorMsg::AddShovel(name.clone()));
        sections.push(Section::plain(vec![add_shovel]));
    }
    sections.extend(shown.and_then(|shown| policies::of_queue(&shown.declared, cx)));
    sections
}

fn message_list(name: &Name, queue: &ShownQueue, cx: Context) -> Section<Msg> {
    let title = format!("Messages: {} ready, {} unacked", queue.ready.len(), queue.unacked);
    let mut rows = Vec::new();
    if queue.depths.iter().any(|(_, depth)| *depth > 0) {
        rows.push(Content::Plot(depth_plot(queue, cx.playback().time_at(name))).into());
    }
    if queue.ready.is_empty() {
        let is_empty = queue.held.is_empty() && queue.unacked == 0;
        let text = if is_empty { "The queue is empty." } else { "None is ready." };
        return Section::open(title, rows).with(Row::note(text));
    }
    let mut cards = Vec::new();
    for (place, copy) in queue.ready.iter().take(LISTED).enumerate() {
        let mut card = message_card(copy);
        if let Some(left) = cx.playback().time_left(name, copy) {
            let text = if left == 0 && place > 0 {
                "overdue, but it waits: only the message at the head expires".into()
            } else {
                duration(left)
            };
            card.facts.push(("time left".into(), text));
        }
        cards.push(card);
    }
    rows.push(Row::button("Purge", SimulationMsg::Purge(name.clone())));
    rows.push(Row::Messages(cards));
    rows.extend(remainder(queue.ready.len()));
    Section::open(title, rows)
}

/// The dead letters that it could not hand over.
fn held_list(name: &Name, queue: &ShownQueue, cx: Context) -> Option<Section<Msg>> {
    let live = cx.playback().broker().queue(name).filter(|_| !queue.held.is_empty())?;
    let advice = match live.held.next_retry() {
        Some(time) => format!("The next try is at {}.", time_of_day(time)),
        None => "Give them a route that leads to a queue.".into(),
    };
    let mut rows = vec![Row::note(format!(
        "No consumer gets them, and they count towards its length limits. It tries the oldest 32 \
         again every 3 min, and when its policy changes. {advice}"
    ))];
    rows.push(Row::Messages(queue.held.iter().take(LISTED).map(message_card).collect()));
    rows.extend(remainder(queue.held.len()));
    Some(Section::open(format!("Held dead letters: {}", queue.held.len()), rows))
}

fn depth_plot(queue: &ShownQueue, now: Millis) -> Plot {
    let start = queue.depths.front().map_or(now, |(time, _)| *time);
    let elapsed = now.saturating_sub(start);
    // A margin after the last change keeps it in sight while the clock stands still.
    let span = (elapsed * 21 / 20).max(1000);
    let peak = queue.depths.iter().map(|(_, depth)| *depth).max().unwrap_or(0);
    let mut path = String::from("M0 100");
    for (time, depth) in &queue.depths {
        _ = write!(path, "H{}V{}", (time - start) * 100 / span, 100 - depth * 96 / peak.max(1));
    }
    let label = format!("Depth over the last {}: at most {peak}", duration(elapsed.max(1000)));
    Plot { label, path: path + "H100V100" }
}
