//! What can go wrong with a stored diagram, and its wording.

use crate::formats::ReadError;
use std::fmt;

/// Why a store did not take a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StoreError {
    Blocked,
    Full,
}

impl fmt::Display for StoreError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            StoreError::Blocked => "This browser blocks storage, so your work is not saved.",
            StoreError::Full => {
                "The browser's storage is full, so this version is not saved. Nothing older is lost."
            }
        })
    }
}

impl std::error::Error for StoreError {}

/// Why a stored diagram was not opened.
#[derive(Clone, Debug, PartialEq)]
pub enum OpenError {
    Gone,
    /// It can still be restored.
    Deleted,
    Unreadable(ReadError),
    UnknownFormat,
    TextIsMissing,
}

impl fmt::Display for OpenError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            OpenError::Gone => f.write_str("That diagram is no longer there."),
            OpenError::Deleted => {
                f.write_str("That diagram was deleted. File › My diagrams can restore it.")
            }
            OpenError::Unreadable(cause) => write!(
                f,
                "The saved diagram cannot be read ({cause}). It is kept, and nothing is saved over it."
            ),
            OpenError::UnknownFormat => f.write_str(
                "The saved diagram cannot be read: a later Hoplab may have saved it. It is kept, and nothing is saved over it.",
            ),
            OpenError::TextIsMissing => f.write_str(
                "The saved diagram cannot be read: the browser's database did not give its text. Reloading the page may help.",
            ),
        }
    }
}

impl std::error::Error for OpenError {}

/// Why a tab may not write under the key of the diagram that it shows.
#[derive(Clone, Debug, PartialEq)]
pub enum Conflict {
    /// By another tab.
    Changed,
    /// By another tab.
    Deleted,
    NotOpened(OpenError),
}

/// What the user needs to know about the saving of the diagram on show.
#[derive(Clone, Debug, PartialEq)]
pub enum Trouble {
    Store(StoreError),
    Conflict {
        /// That of the other version.
        key: String,
        conflict: Conflict,
        /// This tab's version has been saved as a diagram of its own.
        has_copy: bool,
    },
}

impl fmt::Display for Trouble {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (conflict, has_copy) = match self {
            Trouble::Store(error) => return error.fmt(f),
            Trouble::Conflict { conflict, has_copy, .. } => (conflict, has_copy),
        };
        f.write_str(match (conflict, has_copy) {
            (Conflict::NotOpened(error), _) => return error.fmt(f),
            (Conflict::Changed, false) => {
                "Another tab changed this diagram. What you change here will be saved as a copy."
            }
            (Conflict::Changed, true) => {
                "Another tab changed this diagram. Your version is saved as a copy, in My diagrams."
            }
            (Conflict::Deleted, false) => {
                "Another tab deleted this diagram. What you change here will be saved as a copy."
            }
            (Conflict::Deleted, true) => {
                "Another tab deleted this diagram. Your later changes are saved as a copy."
            }
        })
    }
}
