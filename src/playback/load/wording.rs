//! Rates and trends in words.

use super::{Need, Totals, Trend};
use crate::topology::{duration, plural};

impl Totals {
    /// A count over this window: "10/s", "2.5/s", "12/min".
    pub fn rate(&self, count: u64) -> String {
        let tenths_per = |unit: u64| (20 * count * unit + self.time) / (2 * self.time);
        let (tenths, unit) = match (tenths_per(1000), tenths_per(60_000)) {
            (tenths, _) if tenths >= 5 || count == 0 => (tenths, "s"),
            (_, tenths @ 10..) => (tenths, "min"),
            _ => (tenths_per(3_600_000), "h"),
        };
        match tenths {
            ..100 if tenths % 10 != 0 => format!("{}.{}/{unit}", tenths / 10, tenths % 10),
            _ => format!("{}/{unit}", (tenths + 5) / 10),
        }
    }

    /// The rates in and out and the waiting time, each with its name.
    pub fn facts(&self) -> Vec<(String, String)> {
        let rates = |main: u64, other: u64, what: &str| match other {
            0 => self.rate(main),
            _ => format!("{}, and {} {what}", self.rate(main), self.rate(other)),
        };
        let wait = match self.waited.checked_div(self.taken + self.dropped) {
            Some(0) => "none".into(),
            Some(mean) => format!("{} on average", duration(mean)),
            None => "no wait has ended".into(),
        };
        vec![
            ("In".into(), rates(self.arrived, self.returned, "coming back")),
            ("Out".into(), rates(self.taken, self.dropped, "expired or over the limit")),
            ("Wait".into(), wait),
        ]
    }
}

impl Trend {
    /// What the node says, if something is wrong.
    pub fn label(&self) -> Option<String> {
        let Trend::Behind { grows, need } = self else { return None };
        let state = if *grows { "growing" } else { "behind" };
        Some(match need {
            Need::Consumer => format!("{state}, no consumer"),
            Need::Workers { is_uneven: false, needs, .. } => format!("{state}, needs {needs}"),
            _ => state.into(),
        })
    }

    pub fn sentence(&self) -> String {
        match self {
            Trend::Limited => "Nothing consumes it, but its TTL or its limit bounds it.".into(),
            Trend::KeepsUp => "It keeps up.".into(),
            Trend::AtItsLimit => {
                "Its consumers have nothing to spare, so a backlog would not drain.".into()
            }
            Trend::CatchesUp => "It is catching up: its backlog drains.".into(),
            Trend::Behind { grows: true, need } => format!("It only grows. {}", need.sentence()),
            Trend::Behind { need, .. } => {
                format!(
                    "It falls behind, until its TTL or its limit takes the rest. {}",
                    need.sentence()
                )
            }
        }
    }
}

impl Need {
    fn sentence(&self) -> String {
        match self {
            Need::Consumer => "It needs a consumer.".into(),
            Need::Acks => "Its messages wait for you to ack them.".into(),
            Need::Success => "All that its consumers take comes back, so more would not help.".into(),
            Need::Shards(needs) => format!(
                "It needs the work of {needs} consumers, but lets only one work. Share its messages among {needs} queues."
            ),
            Need::Workers { is_uneven: true, .. } => {
                "Its consumers would be enough, but one with no prefetch limit takes more than it can do. Set a prefetch.".into()
            }
            Need::Workers { has, needs, .. } => {
                format!("It needs {}, and has {has}.", plural(*needs, "consumer"))
            }
        }
    }
}
