//! The parts of the page around the canvas, and what the editor asks of the browser.

/// How much of the playground a page gets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    /// It fills the window, and keeps documents.
    #[default]
    Site,
    /// In somebody's page, with editing.
    Editable,
    /// In somebody's page, only to publish into.
    Compact,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tab {
    Why,
    Inspect,
    Log,
    Problems,
    Text,
}

impl Tab {
    pub const ALL: [Tab; 5] = [Tab::Why, Tab::Inspect, Tab::Log, Tab::Problems, Tab::Text];

    pub fn label(self) -> &'static str {
        ["Why", "Inspect", "Log", "Problems", "Text"][self as usize]
    }
}

/// At most one of these is open.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Popup {
    File,
    Broker,
    Again,
    Message,
    Keys,
    Help,
    Documents,
    Paste,
    Export,
    Share,
    Embed,
    Find,
    Lessons,
}

/// What only the browser can do.
#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    FocusCanvas,
    FocusRoutingKey,
    FocusPanel,
    FocusLesson,
    PickFile,
    Download {
        name: String,
        text: String,
    },
    DownloadPng {
        name: String,
        svg: String,
    },
    Copy(String),
    /// The message is JSON, or empty. The answer comes to [`super::Editor::take_link`].
    MakeLink {
        document: String,
        message: String,
    },
    OpenInSite {
        document: String,
        message: String,
    },
    OpenLesson(&'static str),
    /// An event for the page, with its detail as JSON.
    Tell(&'static str, String),
    Library(Errand),
}

/// What only the site's storage can do.
#[derive(Clone, Debug, PartialEq)]
pub enum Errand {
    List,
    Open(String),
    /// Opens the user's own document that was open last.
    Resume,
    Delete(String),
    FinishLesson(&'static str),
}
