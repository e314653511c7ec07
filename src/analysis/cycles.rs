//! Loops that dead letters go round with no consumer's doing, and that the broker cuts.

use super::arrivals::Arrival;
use super::dead_letters::{dead_letter, expiring};
use super::{Analysis, Fault, Finding, Subject};
use crate::broker::queue::{Overflow, Settings};
use crate::topology::{Message, Name, Set};

/// A message's time in one queue.
#[derive(Clone)]
struct Stay {
    queue: Name,
    /// As it arrived.
    message: Message,
    /// The position of the stay before, if there is one.
    previous: Option<usize>,
}

/// Whether a queue dead-letters by itself.
fn sheds(settings: &Settings) -> bool {
    let is_limited = settings.max_length.is_some() || settings.max_bytes.is_some();
    settings.ttl.is_some() || is_limited && settings.overflow != Overflow::RejectPublish
}

impl Analysis {
    pub(super) fn check_cycles(&mut self, queue: &Name, settings: &Settings, arrivals: &[Arrival]) {
        if !sheds(settings) || self.trails.in_cycles.contains(queue) {
            return;
        }
        for arrival in arrivals {
            if let Some(queues) = self.way_back(queue, &arrival.message) {
                return self.report_cycle(queues, &arrival.message);
            }
        }
    }

    /// The queues, from `start` on, that shed a message until it is back there.
    fn way_back(&mut self, start: &Name, first: &Message) -> Option<Vec<Name>> {
        let mut stays = vec![Stay { queue: start.clone(), message: first.clone(), previous: None }];
        let mut seen = Set::<(Name, Name)>::default();
        for at in 0.. {
            let Some(stay) = stays.get(at).cloned() else { break };
            if self.budget == 0 {
                self.undecided.push(Subject::queue(start));
                break;
            }
            let Some(settings) = self.settings(&stay.queue).filter(sheds) else { continue };
            let Some(letter) = dead_letter(&settings, &stay.message) else { continue };
            for queue in self.route(&letter).queues {
                if queue == *start {
                    return Some(queues_up_to(at, &stays));
                }
                if seen.insert((queue.clone(), letter.routing_key.clone())) {
                    stays.push(Stay { queue, message: letter.clone(), previous: Some(at) });
                }
            }
        }
        None
    }

    fn report_cycle(&mut self, queues: Vec<Name>, first: &Message) {
        self.trails.in_cycles.extend(queues.iter().cloned());
        let start = queues[0].clone();
        // One message alone goes all the way round only if every later queue expires it.
        let has_ttl = |queue: &Name| self.settings(queue).is_some_and(|it| it.ttl.is_some());
        let example = queues[1..].iter().all(has_ttl).then(|| expiring(first));
        let cause = (queues.len() == 1).then(|| self.cause_of_return(&start));
        // The last queue of the loop is the one that cannot hand them over.
        let Some(last) = self.settings(&queues[queues.len() - 1]) else { return };
        let finding =
            Finding::of(Fault::DeadLetterCycle { queues }, Subject::queue(&start)).holding(&last);
        self.add(finding.shown_by(example).caused_by(cause));
    }
}

fn queues_up_to(last: usize, stays: &[Stay]) -> Vec<Name> {
    let backwards = std::iter::successors(Some(last), |&at| stays[at].previous);
    let mut queues: Vec<Name> = backwards.map(|at| stays[at].queue.clone()).collect();
    queues.reverse();
    queues
}
