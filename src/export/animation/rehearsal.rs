//! Sends messages through a playback, one at a time, and notes what each of them does.

use super::laps;
use super::trip::{Meaning, Move, Sight, Trip};
use crate::broker::{Event, EventKind};
use crate::document::{Role, Vhost};
use crate::playback::{Clock, Fate, Path, Playback};
use crate::routing::Via;
use crate::topology::{Kind, Map, Message, Millis, Name, NodeId, Set, duration};
use std::rc::Rc;

/// A message that has not come to rest after this many events, or turns of the clock, never will.
const MAX_EVENTS: usize = 5000;
/// No more of one message is drawn.
const MAX_MOVES: usize = 120;

/// A message, and who sends it.
pub struct Sending {
    /// `None` for a message that the author offers.
    pub producer: Option<Name>,
    pub message: Rc<Message>,
}

pub struct Rehearsal<'a> {
    vhost: &'a Vhost,
    /// It lasts from one message to the next, so that consumers take turns and queues fill up.
    playback: Option<Playback>,
    /// How many messages each producer has sent.
    sent: Map<Name, usize>,
    /// How often the playback had to be started.
    pub starts: usize,
}

impl<'a> Rehearsal<'a> {
    pub fn new(vhost: &'a Vhost) -> Rehearsal<'a> {
        Rehearsal { vhost, playback: None, sent: Map::default(), starts: 0 }
    }

    /// A producer's messages must come in its own order. `None` if it goes only past `shown`.
    pub fn send(&mut self, sending: &Sending, shown: &Set<NodeId>) -> Option<Trip> {
        let mut playback = self.playback.take().unwrap_or_else(|| self.start());
        let message = sending.message.clone();
        match &sending.producer {
            Some(name) => {
                *self.sent.entry(name.clone()).or_default() += 1;
                playback.send_from(name, 1).ok();
            }
            None => _ = playback.publish(message.clone()),
        }
        let (events, is_over) = run_to_rest(&mut playback);
        let mut moves = moves_of(&events, &playback);
        if moves.is_empty() {
            moves.push(refusal(sending));
        }
        // The next message must not meet this one still going round, or miss a queue that expired.
        let is_deletion = |event: &Event| {
            matches!(event.what, EventKind::QueueDeleted { .. } | EventKind::ExchangeDeleted { .. })
        };
        if is_over && !events.iter().any(is_deletion) {
            self.playback = Some(playback);
        }

        let count = moves.len();
        moves.retain(|it| shown.contains(it.sight.ends().0) && shown.contains(it.sight.ends().1));
        let goes_elsewhere = moves.len() < count;
        let reaches_queue = moves.iter().any(|it| it.sight.ends().1.kind == Kind::Queue);
        if goes_elsewhere && !reaches_queue {
            return None;
        }
        let has_endless_loop = laps::shorten(&mut moves, is_over);
        let is_cut = moves.len() > MAX_MOVES || !is_over && !has_endless_loop;
        moves.truncate(MAX_MOVES);
        Some(Trip { message, moves, goes_elsewhere, is_cut, starts: 0, ends: 0 })
    }

    /// One in which producers send only when they are asked, each going on where it was.
    fn start(&mut self) -> Playback {
        self.starts += 1;
        let mut vhost = self.vhost.clone();
        vhost.clients.update_all(&|client| {
            if let Role::Producer(producer) = &mut client.role {
                producer.every = None;
                let sent = self.sent.get(&client.name).copied().unwrap_or(0);
                let next = sent % producer.messages.len().max(1);
                producer.messages.rotate_left(next);
            }
        });
        let mut playback = Playback::new(Rc::new(vhost), Clock::default());
        playback.catch_up_at_once();
        playback.take_news();
        playback
    }
}

/// Skips from one timer to the next. Gives what happened, and whether that is all.
fn run_to_rest(playback: &mut Playback) -> (Vec<Event>, bool) {
    let mut events = Vec::new();
    let mut first_count = None;
    for _ in 0..MAX_EVENTS {
        playback.catch_up_at_once();
        events.append(&mut playback.take_news());
        // A wide fan-out is no loop, so the publish itself does not count.
        let later = events.len() - *first_count.get_or_insert(events.len());
        // Only a limit pauses it.
        if playback.clock.is_paused() || later > MAX_EVENTS {
            break;
        }
        if playback.next_due().is_none() {
            return (events, true);
        }
        playback.skip();
    }
    (events, false)
}

fn moves_of(events: &[Event], playback: &Playback) -> Vec<Move> {
    let mut moves = Vec::new();
    let mut own = None;
    for event in events {
        let (Some(envelope), Some(sight)) = (event.what.envelope(), sight_of(event, playback))
        else {
            continue;
        };
        let bindings = match &event.what {
            EventKind::Hopped { hop, .. } if let Via::Bindings(bindings) = &hop.via => {
                bindings.clone()
            }
            _ => Vec::new(),
        };
        moves.push(Move {
            sight,
            is_own: *own.get_or_insert(envelope.id) == envelope.id,
            key: envelope.routing_key().clone(),
            bindings,
            happened: event.time,
            starts: 0,
            lands: 0,
        });
    }
    tell_waits(&mut moves);
    moves
}

fn sight_of(event: &Event, playback: &Playback) -> Option<Sight> {
    if let EventKind::Delayed { exchange, wait, .. } = &event.what {
        let text = format!("◷ waits {}", duration(*wait));
        return Some(Sight::mark(Kind::Exchange.named(exchange), text, Meaning::Lasting));
    }
    Some(match Path::of(&event.what, playback.clients())? {
        Path::Into(node) => Sight::Into(node),
        Path::Along(edge) => Sight::Along(edge),
        Path::Back(edge) => Sight::Back(edge),
        Path::End(node, fate) => {
            let meaning = match fate {
                Fate::Acked => Meaning::Acked,
                Fate::NoMatch => Meaning::Unmatched,
                Fate::Held | Fate::Unknown => Meaning::Lasting,
                _ => Meaning::Failed,
            };
            Sight::mark(node, fate.label(), meaning)
        }
    })
}

/// The picture skips a time to live, so its mark says how long that was.
fn tell_waits(moves: &mut [Move]) {
    let mut arrivals = Map::<NodeId, Millis>::default();
    for one in moves.iter_mut().filter(|it| it.is_own) {
        match &mut one.sight {
            Sight::Along(edge) => _ = arrivals.insert(edge.to.clone(), one.happened),
            Sight::Mark(node, mark) if mark.text == Fate::Expired.label() => {
                let wait = arrivals.get(&*node).map_or(0, |time| one.happened - time);
                if wait > 0 {
                    mark.text += &format!(" after {}", duration(wait));
                }
            }
            _ => {}
        }
    }
}

/// The mark of a publish that the broker did not take at all.
fn refusal(Sending { producer, message }: &Sending) -> Move {
    let exchange = Kind::Exchange.named(&message.exchange);
    let node = producer.as_ref().map_or(exchange, |name| Kind::Producer.named(name));
    Move {
        sight: Sight::mark(node, "✕ refused", Meaning::Failed),
        is_own: true,
        key: message.routing_key.clone(),
        bindings: Vec::new(),
        happened: 0,
        starts: 0,
        lands: 0,
    }
}
