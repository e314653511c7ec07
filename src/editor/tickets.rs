//! A job's ticket goes to the page and comes back with the answer. It says who asked, and when.

/// The parts of the editor that have jobs run.
#[derive(Clone, Copy)]
pub(super) enum Asker {
    Export,
    Sharing,
    Judge,
    Expectations,
    Comparison,
}

const ASKERS: [Asker; 5] =
    [Asker::Export, Asker::Sharing, Asker::Judge, Asker::Expectations, Asker::Comparison];

impl Asker {
    /// `number` tells its own jobs apart. The ticket is that number, with the asker as one more digit.
    pub fn ticket(self, number: u32) -> u32 {
        number * 10 + self as u32
    }

    /// The opposite of [`Asker::ticket`].
    pub fn of(ticket: u32) -> (Asker, u32) {
        (ASKERS[ticket as usize % 10], ticket / 10)
    }
}
