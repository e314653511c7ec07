//! "Does it keep up?", for a queue that a stream feeds and for its consumers.

use crate::document::{Client, Consumer, Role};
use crate::editor::{Context, Edit, Msg};
use crate::form::{Content, Row, Section};
use crate::playback::{Need, Tone, Trend};
use crate::topology::duration;

/// With a `consumer`, the figures are its own, and the verdict is still its queue's.
pub(super) fn section(queue: &str, consumer: Option<&str>, cx: Context) -> Option<Section<Msg>> {
    let playback = cx.playback();
    let mut section =
        playback.is_streaming(queue).then(|| Section::open("Does it keep up?", Vec::new()))?;
    let Some(load) = playback.load(queue) else {
        return Some(section.with(Row::note("Measuring, as the clock runs…")));
    };
    let tone = match load.trend {
        Trend::Behind { .. } => Tone::Warning,
        Trend::KeepsUp | Trend::CatchesUp => Tone::Good,
        Trend::Limited | Trend::AtItsLimit => Tone::Plain,
    };
    let subject = if consumer.is_some() { format!("{queue}: ") } else { String::new() };
    section.rows.push(Row::toned(tone, subject + &load.trend.sentence()));
    if let Trend::Behind { need: Need::Workers { has, needs, like, is_uneven: false }, .. } =
        &load.trend
    {
        section.rows.push(offer(like, needs - has));
    }
    let figures = match consumer {
        Some(name) => playback.consumer_load(name),
        None => Some((load.totals, load.busy)),
    };
    if let Some((totals, busy)) = figures {
        let mut facts = totals.facts();
        facts.extend(busy.map(|busy| ("Busy".into(), busy)));
        facts.push(("Over".into(), format!("the last {}", duration(totals.time / 1000 * 1000))));
        section.rows.push(Content::Facts(facts).into());
    }
    Some(section)
}

fn offer(like: &Client, more: usize) -> Row<Msg> {
    let (mut client, mut count) = (like.clone(), more);
    if let Role::Consumer(consumer) = &mut client.role {
        count = count.saturating_add(consumer.count.into());
        consumer.count = count as u16;
    }
    if count > *Consumer::COUNT.end() as usize {
        return Row::note("One consumer can stand for at most 1,000.");
    }
    Row::button(format!("Make it {} ×{count}", like.name), Edit::SetClient(client))
}
