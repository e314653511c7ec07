//! The one table behind buttons, menus, keys and the help sheet.

/// Something that the user can ask for by name. `commands.rs` says what each does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    New,
    Example,
    Examples,
    Back,
    Open,
    Download,
    Documents,
    Paste,
    Compare,
    Export,
    Share,
    Embed,
    Lessons,
    OpenInSite,
    Find,
    Focus,
    ShowAll,
    Undo,
    Redo,
    AddExchange,
    AddQueue,
    AddProducer,
    AddConsumer,
    AddStomp,
    AddNote,
    Connect,
    Divert,
    Send,
    Burst,
    Rename,
    Inspect,
    SelectAll,
    SelectMany,
    Duplicate,
    Delete,
    Group,
    Ungroup,
    ToggleGroup,
    Arrange,
    Fit,
    ZoomIn,
    ZoomOut,
    GoToCanvas,
    GoToKey,
    Publish,
    /// Turns to the Overview tab, where there is one.
    Overview,
    Why,
    Problems,
    Log,
    Pause,
    Step,
    Skip,
    Restart,
    Reconnect,
    Policies,
    Slower,
    Faster,
    Reset,
    Help,
}

/// Each action with its label and its keys, in the order of the help sheet. `Mod` is Ctrl or ⌘.
pub const ACTIONS: [(Action, &str, &[&str]); 59] = [
    (Action::AddExchange, "Add an exchange", &["e"]),
    (Action::AddQueue, "Add a queue", &["q"]),
    (Action::AddProducer, "Add a producer", &["p"]),
    (Action::AddConsumer, "Add a consumer", &["c"]),
    (Action::AddStomp, "Add a STOMP client", &["t"]),
    (Action::AddNote, "Add a note", &["Shift+n"]),
    (Action::Connect, "Bind or connect from the selection", &["b"]),
    (Action::Divert, "Draw an alternate or dead-letter route", &["d"]),
    (Action::Rename, "Edit the name, key or note", &["Enter", "F2"]),
    (Action::SelectAll, "Select all", &["Mod+a"]),
    (Action::Duplicate, "Duplicate", &["Mod+d"]),
    (Action::Delete, "Delete", &["Delete", "Backspace"]),
    (Action::Group, "Make a group", &["Mod+g"]),
    (Action::Ungroup, "Ungroup", &["Mod+Shift+g"]),
    (Action::ToggleGroup, "Open or close the group", &["z"]),
    (Action::Undo, "Undo", &["Mod+z"]),
    (Action::Redo, "Redo", &["Mod+Shift+z", "Mod+y"]),
    (Action::GoToKey, "Go to the routing key", &["k"]),
    (Action::Publish, "Publish", &["Mod+Enter"]),
    (Action::Send, "Send", &["s"]),
    (Action::Burst, "Send a burst", &["Shift+s"]),
    (Action::Pause, "Pause or play", &["Space"]),
    (Action::Step, "Step", &["."]),
    (Action::Skip, "Skip to the next deadline", &["n"]),
    (Action::Slower, "Slower", &["["]),
    (Action::Faster, "Faster", &["]"]),
    (Action::Find, "Find…", &["/"]),
    (Action::Focus, "Focus", &["o"]),
    (Action::ShowAll, "Show all", &["Shift+o"]),
    (Action::Arrange, "Arrange", &["a"]),
    (Action::Fit, "Fit", &["f"]),
    (Action::ZoomIn, "Zoom in", &["+", "="]),
    (Action::ZoomOut, "Zoom out", &["-"]),
    (Action::GoToCanvas, "Go to the canvas", &["g"]),
    (Action::Overview, "Show the overview", &["v"]),
    (Action::Why, "Show why", &["w"]),
    (Action::Inspect, "Go to the inspector", &["i"]),
    (Action::Log, "Show the log", &["l"]),
    (Action::Problems, "Show the problems", &["m"]),
    (Action::Open, "Open a file…", &["Mod+o"]),
    (Action::Download, "Save as a file", &["Mod+s"]),
    (Action::Export, "Export…", &["x"]),
    (Action::Share, "Share link", &["Shift+l"]),
    (Action::Help, "Help and keys", &["?"]),
    (Action::New, "New", &[]),
    (Action::Example, "Order events", &[]),
    (Action::Examples, "Examples…", &[]),
    (Action::Back, "Back", &[]),
    (Action::Documents, "My diagrams…", &[]),
    (Action::Paste, "Paste a document…", &[]),
    (Action::Compare, "Compare…", &[]),
    (Action::Embed, "Embed", &[]),
    (Action::Lessons, "Lessons", &[]),
    (Action::OpenInSite, "Open in Hoplab", &[]),
    (Action::SelectMany, "Select several", &[]),
    (Action::Restart, "Restart broker", &[]),
    (Action::Reconnect, "Reconnect clients", &[]),
    (Action::Policies, "Policies…", &[]),
    (Action::Reset, "Reset", &[]),
];

/// The keys that are not actions, for the help sheet.
pub const MOVEMENT_KEYS: [(&str, &str); 4] = [
    ("Select the next node or binding", "Arrows"),
    ("Add the next node to the selection", "Alt+Arrows"),
    ("Move the selection; with none, pan", "Shift+Arrows"),
    ("Cancel, or clear the selection", "Escape"),
];

impl Action {
    /// The one that a chord stands for. `on_canvas` is false when a button elsewhere has the focus.
    pub fn for_key(chord: &str, on_canvas: bool) -> Option<Action> {
        let (action, ..) = ACTIONS.iter().find(|(_, _, keys)| keys.contains(&chord))?;
        // Away from the canvas, their keys mean something else.
        let needs_canvas =
            matches!(action, Action::Rename | Action::SelectAll | Action::Delete | Action::Pause);
        (on_canvas || !needs_canvas).then_some(*action)
    }

    /// What its button says.
    pub fn label(self) -> &'static str {
        ACTIONS.iter().find(|(action, ..)| *action == self).map_or("", |(_, label, _)| label)
    }

    /// The chord that help shows.
    pub fn key(self) -> Option<&'static str> {
        let (_, _, keys) = ACTIONS.iter().find(|(action, ..)| *action == self)?;
        keys.first().copied()
    }
}

/// The label of [`Action::Back`], short enough for a button on a phone.
pub(super) fn back_to(name: &str) -> String {
    const LONGEST: usize = 18;
    if name.chars().count() <= LONGEST {
        return format!("Back to “{name}”");
    }
    let start: String = name.chars().take(LONGEST - 2).collect();
    format!("Back to “{}…”", start.trim_end())
}
