//! All that can be asked of a player, and all that it asks of the world around it.

use super::{BarField, Pointer, Popup};
use crate::broker::{DeliveryTag, Envelope, Event, MessageId, Settlement};
use crate::explain::Amendment;
use crate::form::Commit;
use crate::playback::{Receipt, Tone};
use crate::routing::Route;
use crate::scene::Item;
use crate::topology::{Binding, Frame, Map, Message, Name, NodeId, Value};
use kurbo::{Point, Rect, Size, Vec2};
use std::rc::Rc;

/// A message to a player. Each kind goes to the part that owns what it changes.
#[derive(Clone, Debug)]
pub enum Msg {
    /// This many milliseconds of real time have passed.
    Tick(f64),
    /// Opens a document in either form.
    Load(Rc<str>),
    /// Shows the vhost of this name, or with no name the first, which is how a link says which.
    ShowVhost(Option<Name>),
    /// Focuses on the node of this name, or with no name ends the focus.
    FocusOn(Option<Name>),
    /// Ends a focus that the user did not ask for, if it hides nothing.
    EndIdleFocus,
    /// Has screen readers say where the draft goes.
    AnnounceAnswer,
    /// Says why a message that was just sent stands still, unless a notice has more to say.
    TellOfPause,
    /// Starts the broker anew, and says so.
    Reset,
    OpenInSite,
    /// Says how something that the browser was asked to do turned out.
    Report(Tone, String),
    Escape,
    Pointer(PointerMsg),
    Commit(Commit<Msg>),
    Opening(OpeningMsg),
    Simulation(SimulationMsg),
    Diagram(DiagramMsg),
    Trace(TraceMsg),
    Composer(ComposerMsg),
    Suggestions(SuggestionsMsg),
    Why(WhyMsg),
    Embed(EmbedMsg),
    Chrome(ChromeMsg),
}

/// What a mouse, a pen or a finger did on the canvas.
#[derive(Clone, Copy, Debug)]
pub enum PointerMsg {
    Press(Pointer),
    /// With the middle button, which pans whatever it is on.
    PressToPan(Pointer),
    Move(Pointer),
    Release(Pointer),
    Cancel,
}

/// The steps of getting a large document ready.
#[derive(Clone, Debug)]
pub enum OpeningMsg {
    Read(Rc<str>, crate::formats::Reader),
    DeclareMore,
}

/// Tells a script's publish from the others, so that it can be answered.
pub type Ticket = u32;

/// To the broker, its clients and the clock.
#[derive(Clone, Debug)]
pub enum SimulationMsg {
    Publish(Rc<Message>, Option<Ticket>),
    /// A producer or a STOMP client sends, this many times.
    SendFrom(Name, u16),
    SendFrame(Name, Frame),
    Settle(Name, DeliveryTag, Settlement),
    Purge(Name),
    /// Declares a node again that the broker has deleted.
    Redeclare(NodeId),
    /// One client that was cut off, or all.
    Reconnect(Option<Name>),
    Restart,
    /// Starts the broker anew, with empty queues.
    Reset,
    SetPaused(bool),
    TogglePause,
    SetSpeed(f64),
    SetReducedMotion(bool),
    Step,
    Skip,
    Replay(MessageId),
    ClearLog,
}

/// To the scene and the view of it.
#[derive(Clone, Debug)]
pub enum DiagramMsg {
    Pan(Vec2),
    /// Keeps what is under this point of the screen in place.
    ZoomAt(Point, f64),
    ZoomBy(f64),
    /// Returns to an earlier view.
    SetView {
        offset: Vec2,
        zoom: f64,
    },
    /// Puts this point of the canvas in the middle.
    CentreOn(Point),
    Fit,
    /// Arranges the nodes of a focus anew.
    Arrange,
    Resize(Size),
    /// Moves the diagram from under a notice in this part of the screen.
    MakeRoom(Rect),
    /// Pans just far enough to show the item.
    Reveal(Item),
    RevealArea(Rect),
    /// Pans to where a message has just gone, unless all of the diagram can be seen at once.
    RevealRoute(Rc<Route>),
    /// Brings the item, with its ends, into view at a readable size. It opens groups to do so.
    Approach(Item),
    /// Opens or closes it for this reader. The document stays as it is.
    ToggleGroup(Name),
    SetAllGroupsClosed(bool),
    /// After a new arrangement, puts a node's corner back at this point of the screen.
    KeepAt(NodeId, Point),
    Focus(NodeId),
    Unfocus,
    /// Shows nodes at other places, until the next scene.
    Drag(Map<NodeId, Point>),
    CancelDrag,
}

/// To what is lit on the canvas.
#[derive(Clone, Debug)]
pub enum TraceMsg {
    /// Lights a message's whole journey.
    Follow(MessageId),
    LightDraft,
    /// Lights the draft anew if it is lit, and otherwise nothing.
    RelightDraft,
    LightRoute(Rc<Envelope>, Rc<Route>),
    /// Puts the light out, unless a message is followed.
    Dim,
    Clear,
}

/// To the publish bar.
#[derive(Clone, Debug)]
pub enum ComposerMsg {
    AimAt(Name),
    SetKey(Name),
    /// The draft, with one of its fields changed.
    SetDraft(Message),
    /// Another message in place of the draft.
    Compose(Message),
    /// Gives the draft the exchange, the key and the headers of a suggested message.
    TakeSample(Rc<Message>),
    /// Gives a draft that nobody has written a key that goes somewhere.
    Suggest,
    /// Makes the first draft of a compact diagram or an example one that reaches a queue, if any can.
    FindWay,
    /// Keeps the draft from going only where the focus on this node hides it.
    AimIntoFocus(NodeId),
    PublishDraft,
    Send(Rc<Message>),
    /// Makes it the draft, and sends it.
    ComposeAndSend(Rc<Message>),
    Remember(Rc<Message>),
}

/// To the list that opens over the publish bar.
#[derive(Clone, Debug)]
pub enum SuggestionsMsg {
    /// A click or a tap in a field.
    Press(BarField),
    /// The field holds this now.
    Type(BarField, String),
    /// Marks the next line or the one before, in a list that is opened if need be.
    Move {
        /// Where the key was pressed.
        field: BarField,
        /// Which way to go.
        is_down: bool,
    },
    /// Takes the line at this position.
    Choose(usize),
    /// The keyboard's focus has left a field.
    Leave(BarField),
    /// Takes nothing.
    Close,
}

/// To the Why panel.
#[derive(Clone, Debug)]
pub enum WhyMsg {
    /// Opens "why not here?" on a queue, or closes it.
    AskWhyNot(Option<Name>),
    /// The same, without turning to the panel.
    SetQueue(Option<Name>),
    ShowMore,
    SetKeys(String),
    /// Explains one of the many keys.
    ExplainKey(Name),
    /// Takes up an offer that would make the message match the binding.
    Amend {
        amendment: Amendment,
        binding: Rc<Binding>,
        message: Rc<Message>,
    },
    /// Asks for a binding that the message matches.
    Bind {
        binding: Binding,
        message: Rc<Message>,
    },
}

/// To the behaviour in somebody's page.
#[derive(Clone, Debug)]
pub enum EmbedMsg {
    SetOnScreen(bool),
    StopAutoplay,
    /// Autoplay goes on, having sent this many messages.
    ResumeAutoplay(usize),
    /// The reader sent something.
    TakeOver,
}

/// To the notices, popups and panel around the canvas.
#[derive(Clone, Debug)]
pub enum ChromeMsg {
    Notify(Tone, String),
    /// For screen readers only.
    Announce(String),
    /// Takes away a notice that is out of date or in the way. That of a loss stays a while.
    DismissNotice,
    /// Takes away any notice, as the user asked.
    CloseNotice,
    Open(Popup),
    Toggle(Popup),
    /// Closes this one, if it is the one that is open.
    Close(Popup),
    ClosePopup,
    SetPanelOpen(bool),
    TogglePanel,
    Focus(FocusTarget),
    /// The field keeps what was typed, and shows the cause.
    Reject {
        field: String,
        typed: Value,
        cause: String,
    },
    ClearRejection,
    /// The field is going out of sight, so a notice says that its value was not kept.
    AbandonRejection,
}

/// Where the keyboard's focus can be sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FocusTarget {
    Canvas,
    RoutingKey,
    Panel,
    Lesson,
}

/// What only the browser can do.
#[derive(Clone, Debug, PartialEq)]
pub enum Effect {
    Focus(FocusTarget),
    /// An event for the page.
    Tell {
        /// What follows `hoplab-` in the event's name.
        name: &'static str,
        /// Its own part of the detail, as JSON.
        detail: String,
        /// The message that makes up the rest. It is apart, since many events share it.
        envelope: Rc<Envelope>,
    },
    /// The document, as JSON.
    OpenInSite(String),
    /// The dots of a script's message have landed.
    Landed(Ticket, Receipt),
}

/// What happened in a player, for whatever holds it.
#[derive(Clone, Debug)]
pub enum Signal {
    DraftChanged,
    /// The user sent a message, which is or is not the draft.
    Sent {
        is_draft: bool,
    },
    Followed,
    AskedWhyNot,
    /// A client was asked to send, and has no destination.
    LacksDestination(NodeId),
    /// The user took up an offer to add a binding, or to put it in place of another.
    WantsBinding {
        binding: Binding,
        replaces: Option<Rc<Binding>>,
        message: Rc<Message>,
    },
    /// The picture has got to these events.
    Shown(Vec<Event>),
}

/// Lets each part's messages stand for a message of the whole.
macro_rules! wrap_messages {
    ($whole:ident: $($variant:ident($part:ty)),* $(,)?) => {
        $(impl From<$part> for $whole {
            fn from(msg: $part) -> $whole {
                $whole::$variant(msg)
            }
        })*
    };
}
pub(crate) use wrap_messages;

wrap_messages!(Msg:
    Pointer(PointerMsg),
    Commit(Commit<Msg>),
    Opening(OpeningMsg),
    Simulation(SimulationMsg),
    Diagram(DiagramMsg),
    Trace(TraceMsg),
    Composer(ComposerMsg),
    Suggestions(SuggestionsMsg),
    Why(WhyMsg),
    Embed(EmbedMsg),
    Chrome(ChromeMsg),
);
