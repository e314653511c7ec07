//! The small print on nodes and edges.

use crate::broker::Act;
use crate::broker::policy::Applied;
use crate::broker::queue::{QueueType, Settings};
use crate::document::{Acts, Behaviour, Client, Consumer, Observed, Role};
use crate::exchange_types::Terms;
use crate::exchange_types::headers::{Mode, written_conditions};
use crate::formats::text::write_pairs;
use crate::playback::duration;
use crate::topology::{
    Binding, Destination, End, Exchange, ExchangeType, Policy, Queue, Shovel, plural,
};

pub(super) const ANY_KEY: &str = "(any key)";

/// What a binding asks of a message, on an exchange of this type.
pub fn binding_text(binding: &Binding, kind: &ExchangeType) -> String {
    match kind.rules().terms() {
        Terms::Conditions => conditions_text(binding),
        Terms::Nothing if binding.key.is_empty() => ANY_KEY.into(),
        Terms::Nothing => format!("{} (ignored)", binding.key),
        Terms::Weight if !binding.key.is_empty() => format!("weight {}", binding.key),
        Terms::Weight => "(no weight)".into(),
        Terms::Key if binding.lacks_key => "(no key)".into(),
        Terms::Key if binding.key.is_empty() => "(empty key)".into(),
        Terms::Key if binding.key.trim() != &*binding.key => format!("“{}”", binding.key),
        Terms::Key => binding.key.to_string(),
    }
}

fn conditions_text(binding: &Binding) -> String {
    let conditions = written_conditions(binding);
    let mode = Mode::of(&binding.arguments).map_or("invalid", Mode::name);
    if conditions.is_empty() {
        format!("{mode}: (no conditions)")
    } else {
        format!("{mode}: {}", write_pairs(&conditions))
    }
}

#[derive(Default)]
struct Caption(String);

impl Caption {
    fn and(mut self, part: Option<String>) -> Caption {
        if let Some(part) = part {
            self.0 += if self.0.is_empty() { "" } else { " · " };
            self.0 += &part;
        }
        self
    }

    fn when(self, applies: bool, part: &str) -> Caption {
        self.and(applies.then(|| part.into()))
    }

    fn under(self, policy: Option<&Policy>) -> Caption {
        self.and(policy.map(|it| it.id().to_string()))
    }
}

pub(super) fn of_exchange(exchange: &Exchange, policy: Option<&Policy>) -> String {
    Caption(exchange.kind.as_str().into())
        .when(exchange.routing_type() != exchange.kind, exchange.routing_type().as_str())
        .when(exchange.internal, "internal")
        .when(!exchange.routing_type().is_simulated(), "not simulated")
        .under(policy)
        .0
}

pub(super) fn of_queue(queue: &Queue, settings: &Settings, policies: &Applied) -> String {
    let seen = Observed::of(queue);
    Caption::default()
        .and(
            seen.depth()
                .filter(|_| seen.ready.max(seen.unacked) > Some(0))
                .map(|depth| format!("seen: {depth}")),
        )
        .when(settings.kind != QueueType::Classic, settings.kind.name())
        .when(settings.kind == QueueType::Stream, "not simulated")
        .and(settings.ttl.map(|it| format!("TTL {}", duration(it))))
        .and(settings.max_length.map(|it| format!("max {it}")))
        .and(settings.max_bytes.map(|it| format!("max {it} B")))
        .when(settings.holds_dead_letters, "at least once")
        .when(settings.max_priority > 0, "priorities")
        .when(settings.single_active, "single active")
        .when(!queue.durable, "transient")
        .under(policies.user.as_deref())
        .under(policies.operator.as_deref())
        .0
}

pub(super) fn of_client(client: &Client) -> String {
    match &client.role {
        Role::Producer(_) | Role::Shovel(_) if !client.is_connected => "stopped".into(),
        _ if !client.is_connected => "disconnected".into(),
        Role::Producer(it) => {
            let pace =
                it.every.map_or("on click".into(), |every| format!("every {}", duration(every)));
            Caption::default().and(Some(pace)).when(it.confirms, "confirms").0
        }
        Role::Consumer(it) => of_consumer(it),
        Role::Shovel(it) => of_shovel(it),
        Role::Upstream(it) => format!("upstream {}", it.place()),
        Role::Stomp(it) => format!("STOMP · {}", plural(it.subscriptions.len(), "subscription")),
    }
}

/// The words on the edge along which a consumer publishes, after those that it has already.
pub(super) fn of_act(acts: &Acts, act: Act, earlier: Option<String>) -> Option<String> {
    let words = match (act, &acts.target) {
        (Act::Forward, Some(Destination::Exchange(_))) => acts.key.as_deref().map(String::from),
        (Act::Forward, _) => Some("done".into()),
        (Act::Reply, _) => Some("replies".into()),
        (Act::Shovel, _) => None,
        (Act::Park(attempts), _) => Some(format!("after {}", plural(attempts.into(), "attempt"))),
    };
    Some(Caption::default().and(earlier).and(words).0).filter(|text| !text.is_empty())
}

/// It names the ends that have no edge.
fn of_shovel(shovel: &Shovel) -> String {
    if !shovel.is_complete() {
        return "shovel, unfinished".into();
    }
    let mut caption = String::from("shovel");
    for (end, word) in End::BOTH.into_iter().zip(["from", "to"]) {
        if shovel.local_node(end).is_none() {
            caption += &format!(" {word} {}", shovel.describe(end));
        }
    }
    caption
}

fn of_consumer(it: &Consumer) -> String {
    let rejects =
        if it.reject_every > 1 || it.reject_key.is_some() { "rejects some" } else { "rejects" };
    Caption::default()
        .when(it.observed, "observed")
        .when(it.behaviour == Behaviour::AutoAck, "auto ack")
        .when(it.behaviour == Behaviour::Manual && !it.observed, "waits for you")
        .when(it.behaviour == Behaviour::Reject, rejects)
        .and(it.is_worker().then(|| match it.spread() {
            0 => format!("{} each", duration(it.work)),
            spread => format!("{} ± {} each", duration(it.work), duration(spread)),
        }))
        .and(
            (it.prefetch > 0 && it.behaviour != Behaviour::AutoAck)
                .then(|| format!("prefetch {}", it.prefetch)),
        )
        .0
}
