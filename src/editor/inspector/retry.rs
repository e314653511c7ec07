//! "Add a retry loop": the questions that it asks, and what it says when it is done.

use crate::broker::rules::MAX_TTL;
use crate::document::Acts;
use crate::editor::workspace::{RetryLoop, RetryPlan};
use crate::editor::{Context, Edit, InspectorMsg, Msg, Out};
use crate::form::{Button, Control, Field, Look, Row};
use crate::playback::{Tone, duration};
use crate::player::{DiagramMsg, FocusTarget};
use crate::scene::{Item, Port};
use crate::topology::{Kind, Name, NodeId, Value, listed, plural};
use kurbo::Point;

/// The button, and under it the questions while there is a `plan`.
pub(super) fn rows(queue: &Name, plan: Option<RetryPlan>, cx: Context) -> Vec<Row<Msg>> {
    let toggled = InspectorMsg::PlanRetryLoop(plan.is_none().then_some(RetryPlan::USUAL));
    let toggle =
        Button { look: Look::Switch(plan.is_some()), ..Button::new("Add a retry loop", toggled) };
    let mut rows = vec![Row::Buttons(vec![toggle])];
    let Some(plan) = plan else { return rows };
    let delay = Field::new(
        "retry-delay",
        "Delay (ms)",
        Control::Number("5000", 0..=MAX_TTL),
        Value::or_null(plan.delay),
        move |it| {
            InspectorMsg::PlanRetryLoop(Some(RetryPlan { delay: it.number(), ..plan })).into()
        },
    );
    let attempts = Field::new(
        "retry-attempts",
        "Attempts",
        Control::Number("no limit", Acts::ATTEMPTS),
        Value::or_null(plan.attempts.map(i64::from)),
        move |it| {
            InspectorMsg::PlanRetryLoop(Some(RetryPlan { attempts: it.number(), ..plan })).into()
        },
    );
    let build = Button::new("Build it", InspectorMsg::AddRetryLoop(queue.clone()));
    rows.extend([
        delay.live().into(),
        attempts.live().into(),
        Row::note(about(&RetryLoop::for_queue(queue, plan, cx.vhost()))),
        Row::Buttons(vec![Button { look: Look::Primary, ..build }]),
    ]);
    rows
}

pub(super) fn add(queue: Name, plan: RetryPlan, cx: Context, out: &mut Out) {
    let retry = RetryLoop::for_queue(&queue, plan, cx.vhost());
    let about = about(&retry);
    let places = places(&queue, &retry, cx).unwrap_or_default();
    out.send(Edit::All(vec![Edit::AddRetryLoop(retry), Edit::Place(places)]));
    out.send(DiagramMsg::Fit);
    out.send(InspectorMsg::ShowRetryLoop(queue.clone()));
    out.send(Msg::pick(vec![Item::Node(Kind::Queue.named(&queue))]));
    out.notify(Tone::Plain, about);
    out.focus(FocusTarget::Canvas);
}

/// In a diagram that was drawn by hand, the loop gets a row under all else and the parking a row
/// above, so that no lines cross. Any other is arranged anew.
fn places(queue: &Name, retry: &RetryLoop, cx: Context) -> Option<Vec<(NodeId, Point)>> {
    const COLUMN: f64 = 280.0;
    let (scene, queue) = (cx.scene(), Kind::Queue.named(queue));
    if !scene.uses_places() || scene.is_compact() || cx.vhost().places.is_empty() {
        return None;
    }
    let (x, bounds) = (scene.nodes.get(&queue)?.area.center().x, scene.bounds()?);
    let (above, below) = (bounds.y0 - 110.0, bounds.y1 + 120.0);
    let mut places = vec![
        (Kind::Exchange.named(&retry.again), Point::new(x - COLUMN, below)),
        (Kind::Exchange.named(&retry.retry), Point::new(x, below)),
        (Kind::Queue.named(&retry.wait), Point::new(x + COLUMN, below)),
    ];
    if retry.attempts > 0 {
        places.push((Kind::Exchange.named(&Name::default()), Point::new(x, above)));
        places.push((Kind::Queue.named(&retry.parked), Point::new(x + COLUMN, above)));
        let worker = Kind::Consumer.named(&retry.consumers[0]);
        places.push((worker, scene.room_after(&queue, Port::Onward)));
    }
    places.retain(|(id, _)| !scene.nodes.contains_key(id));
    Some(places)
}

fn about(retry: &RetryLoop) -> String {
    let mut text = format!(
        "What a consumer rejects without requeue waits {} in {}, then comes back.",
        duration(retry.delay.unsigned_abs()),
        retry.wait
    );
    if retry.attempts > 0 {
        text += &format!(
            " After {} it is parked in {} by {}{}.",
            plural(retry.attempts.into(), "attempt"),
            retry.parked,
            listed(&retry.consumers),
            if retry.adds_consumer { ", a new consumer that always fails" } else { "" }
        );
    }
    text
}
