//! Where a route ends, in words.

use super::Route;
use crate::topology::{Destination, Name, duration, listed};

impl Route {
    /// What follows a subject, as in “reaches a and b”. `None` if it is known to get nowhere.
    pub fn reach_in_words(&self) -> Option<String> {
        self.reach_with(&self.queues)
    }

    /// As [`Route::reach_in_words`], with these as the queues that it is sure to reach.
    pub(crate) fn reach_with(&self, sure: &[Name]) -> Option<String> {
        let mut parts = Vec::new();
        if !sure.is_empty() {
            parts.push(format!("reaches {}", listed(sure)));
        }
        if self.is_one_of() {
            parts.push(format!("goes to one of {} at random", listed(&self.by_chance)));
        } else if !self.by_chance.is_empty() {
            parts.push(format!("may reach {} by chance", listed(&self.by_chance)));
        }
        if let Some(visit) = self.visits.iter().find(|visit| visit.delay.wait().is_some()) {
            let verb = if visit.is_sure { "waits" } else { "may wait" };
            parts.push(format!("{verb} {} at {}", duration(self.wait()?), visit.exchange));
        }
        (!parts.is_empty()).then(|| parts.join(", and "))
    }

    /// Whether exactly one of the queues that it may reach gets it.
    fn is_one_of(&self) -> bool {
        let mut choices = self.visits.iter().filter(|visit| visit.is_undecided);
        let (Some(choice), None) = (choices.next(), choices.next()) else { return false };
        choice.hops.iter().all(|hop| hop.first && matches!(hop.to, Destination::Queue(_)))
    }
}
