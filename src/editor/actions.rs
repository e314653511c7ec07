//! One table behind buttons, menus, keys and the help sheet.

use super::{Editor, Item, Popup, Request, Tab, Way};
use crate::playback::{SPEEDS, Tone, time_of_day};
use crate::topology::Kind;

pub struct Action {
    pub label: &'static str,
    /// `Mod` is Ctrl or ⌘. The first is the one that help shows.
    pub keys: &'static [&'static str],
    /// Its keys mean something else, or nothing, away from the canvas.
    pub(super) needs_canvas: bool,
    is_enabled: fn(&Editor) -> bool,
    run: fn(&mut Editor),
}

const fn action(
    label: &'static str,
    keys: &'static [&'static str],
    run: fn(&mut Editor),
) -> Action {
    Action { label, keys, needs_canvas: false, is_enabled: |_| true, run }
}

impl Action {
    const fn when(self, is_enabled: fn(&Editor) -> bool) -> Action {
        Action { is_enabled, ..self }
    }

    const fn on_canvas(self) -> Action {
        Action { needs_canvas: true, ..self }
    }
}

fn has_nodes(editor: &Editor) -> bool {
    !editor.scene.nodes.is_empty()
}

pub const NEW: Action = action("New", &[], Editor::open_blank);
pub const EXAMPLE: Action = action("Open the example", &[], |it| {
    it.open(Editor::example());
    it.mark_visit("");
    it.demonstrate();
});
pub const OPEN: Action =
    action("Open a file…", &["Mod+o"], |it| it.requests.push(Request::PickFile));
pub const DOWNLOAD: Action = action("Save as a file", &["Mod+s"], Editor::download);
pub const DOCUMENTS: Action = action("My diagrams…", &[], |it| it.open_dialog(Popup::Documents));
pub const PASTE: Action = action("Paste a document…", &[], |it| it.open_dialog(Popup::Paste));
pub const EXPORT: Action = action("Export…", &["x"], |it| it.open_dialog(Popup::Export));
pub const SHARE: Action = action("Share link", &["Shift+l"], |it| it.open_dialog(Popup::Share));
pub const EMBED: Action = action("Embed", &[], |it| it.open_dialog(Popup::Embed));
pub const LESSONS: Action = action("Lessons", &[], |it| it.open_dialog(Popup::Lessons));
pub const OPEN_IN_SITE: Action = action("Open in Hoplab", &[], Editor::open_in_site);
pub const FIND: Action = action("Find…", &["/"], |it| it.open_dialog(Popup::Find));
pub const FOCUS: Action =
    action("Focus", &["o"], |it| it.selected_node().cloned().iter().for_each(|id| it.focus_on(id)))
        .when(|it| it.selected_node().is_some());
pub const SHOW_ALL: Action =
    action("Show all", &["Shift+o"], Editor::unfocus).when(|it| it.focus().is_some());
pub const UNDO: Action = action("Undo", &["Mod+z"], Editor::undo)
    .when(|it| it.history.can_undo() && !it.is_at_start_of_step());
pub const REDO: Action =
    action("Redo", &["Mod+Shift+z", "Mod+y"], Editor::redo).when(|it| it.history.can_redo());

const ADD_EXCHANGE: Action = action("Add an exchange", &["e"], |it| it.add(Kind::Exchange, None));
const ADD_QUEUE: Action = action("Add a queue", &["q"], |it| it.add(Kind::Queue, None));
const ADD_PRODUCER: Action = action("Add a producer", &["p"], |it| it.add(Kind::Producer, None));
const ADD_CONSUMER: Action = action("Add a consumer", &["c"], |it| it.add(Kind::Consumer, None));
const ADD_STOMP: Action = action("Add a STOMP client", &["t"], |it| it.add(Kind::Stomp, None));
pub const CONNECT: Action =
    action("Bind or connect from the selection", &["b"], |it| it.start_wire(Way::Onward))
        .when(|it| it.selected_node().is_some());
const DIVERT: Action =
    action("Draw an alternate or dead-letter route", &["d"], |it| it.start_wire(Way::Aside)).when(
        |it| it.selected_node().is_some_and(|id| it.scene.nodes[id].handle(Way::Aside).is_some()),
    );
pub const SEND: Action = action("Send", &["s"], |it| it.send_from_selected(false))
    .when(|it| it.selected_sender().is_some());
pub const BURST: Action = action("Send a burst", &["Shift+s"], |it| it.send_from_selected(true))
    .when(|it| it.selected_sender().is_some());
const RENAME: Action = action("Edit the name or key", &["Enter", "F2"], |it| {
    it.selected().cloned().into_iter().for_each(|item| it.edit_in_place(item, false));
})
.when(|it| it.selected().is_some())
.on_canvas();
const INSPECT: Action = action("Go to the inspector", &["i"], Editor::inspect);
const SELECT_ALL: Action = action("Select all", &["Mod+a"], |it| {
    it.select(it.scene.nodes.keys().cloned().map(Item::Node).collect::<Vec<_>>());
})
.on_canvas();
pub const SELECT_MANY: Action = action("Select several", &[], |it| it.selects_many ^= true);
pub const DUPLICATE: Action = action("Duplicate", &["Mod+d"], Editor::duplicate_selection)
    .when(|it| it.selected_nodes().iter().any(|id| it.scene.nodes[id].declared));
pub const DELETE: Action = action("Delete", &["Delete", "Backspace"], Editor::delete_selection)
    .when(|it| !it.selection.is_empty())
    .on_canvas();

pub const ARRANGE: Action = action("Arrange", &["a"], Editor::arrange).when(has_nodes);
pub const FIT: Action = action("Fit", &["f"], Editor::fit);
pub const ZOOM_IN: Action = action("Zoom in", &["+", "="], |it| it.viewport.zoom_by(1.25));
pub const ZOOM_OUT: Action = action("Zoom out", &["-"], |it| it.viewport.zoom_by(0.8));
const CANVAS: Action =
    action("Go to the canvas", &["g"], |it| it.requests.push(Request::FocusCanvas));

const WRITE: Action = action("Go to the routing key", &["k"], Editor::write_message);
pub const PUBLISH: Action = action("Publish", &["Mod+Enter"], Editor::publish_draft);
pub const WHY: Action = action("Show why", &["w"], |it| {
    it.show_tab(Tab::Why);
    it.requests.push(Request::FocusPanel);
});
pub const PROBLEMS: Action = action("Show the problems", &["m"], |it| {
    it.show_tab(Tab::Problems);
    it.requests.push(Request::FocusPanel);
});
const LOG: Action = action("Show the log", &["l"], |it| it.show_tab(Tab::Log));
pub const PAUSE: Action = action("Pause or play", &["Space"], |it| {
    let paused = !it.playback.clock.is_paused();
    it.playback.clock.set_paused(paused);
    it.announce(if paused { "Paused." } else { "Playing." });
})
.on_canvas();
pub const STEP: Action = action("Step", &["."], |it| it.playback.step());
pub const SKIP: Action = action("Skip to the next deadline", &["n"], |it| {
    it.playback.skip();
    it.announce(format!("The time is {}.", time_of_day(it.playback.broker().now())));
})
.when(|it| it.playback.next_due().is_some());
pub const RESTART: Action = action("Restart broker", &[], |it| {
    let summary = it.playback.restart();
    it.notify(Tone::Warning, summary);
    it.offer(&RECONNECT);
});
pub const RECONNECT: Action = action("Reconnect clients", &[], |it| {
    it.notice = None;
    it.playback.reconnect(None);
})
.when(|it| it.playback.has_cut_off_clients());
pub const POLICIES: Action = action("Policies…", &[], |it| {
    it.select([]);
    it.inspect();
});
const SLOWER: Action = action("Slower", &["["], |it| change_speed(it, -1));
const FASTER: Action = action("Faster", &["]"], |it| change_speed(it, 1));
pub const RESET: Action = action("Reset", &[], |it| {
    it.reset();
    it.announce("The broker was reset, and its queues are empty.");
});
pub const HELP: Action = action("Help and keys", &["?"], |it| it.popup = Some(Popup::Help));

/// Those that have keys, in the order of the help sheet.
pub const ACTIONS: &[Action] = &[
    ADD_EXCHANGE,
    ADD_QUEUE,
    ADD_PRODUCER,
    ADD_CONSUMER,
    ADD_STOMP,
    CONNECT,
    DIVERT,
    RENAME,
    SELECT_ALL,
    DUPLICATE,
    DELETE,
    UNDO,
    REDO,
    WRITE,
    PUBLISH,
    SEND,
    BURST,
    PAUSE,
    STEP,
    SKIP,
    SLOWER,
    FASTER,
    FIND,
    FOCUS,
    SHOW_ALL,
    ARRANGE,
    FIT,
    ZOOM_IN,
    ZOOM_OUT,
    CANVAS,
    WHY,
    INSPECT,
    LOG,
    PROBLEMS,
    OPEN,
    DOWNLOAD,
    EXPORT,
    SHARE,
    HELP,
];

/// The keys that are not actions, for the help sheet.
pub const MOVEMENT_KEYS: [(&str, &str); 4] = [
    ("Select the next node or binding", "Arrows"),
    ("Add the next node to the selection", "Alt+Arrows"),
    ("Move the selection; with none, pan", "Shift+Arrows"),
    ("Cancel, or clear the selection", "Escape"),
];

fn change_speed(editor: &mut Editor, by: isize) {
    let clock = &mut editor.playback.clock;
    let position = SPEEDS.iter().position(|speed| *speed == clock.speed).unwrap_or_default();
    let speed = SPEEDS[position.saturating_add_signed(by).min(SPEEDS.len() - 1)];
    clock.speed = speed;
    editor.announce(format!("Speed {speed}×."));
}

impl Editor {
    pub fn can(&self, action: &Action) -> bool {
        (action.is_enabled)(self)
    }

    pub fn run(&mut self, action: &Action) {
        if self.can(action) {
            self.abandon_gesture();
            self.popup = None;
            (action.run)(self);
            self.catch_up();
        }
    }
}
