//! All that can be asked of an editor, and all that it asks of the browser.

use super::actions::Action;
use super::tickets::Asker;
use super::workspace::{Edit, Grouping, WayBack};
use crate::analysis::{Cause, Finding};
use crate::document::{Mend, Move, Step};
use crate::export::{Format, Scope, Styling};
use crate::form::Commit;
use crate::formats::Note;
use crate::jobs::Job;
use crate::library::{FieldDraft, Loaded, Slot};
use crate::playback::Tone;
use crate::player::{self, Pointer, Popup, wrap_messages};
use crate::scene::{Item, Port};
use crate::topology::{ExchangeType, Kind, Message, Name, NodeId};
use kurbo::{Point, Rect, Vec2};
use std::rc::Rc;

/// A message to an editor. Each kind goes to the part that owns what it changes.
#[derive(Clone, Debug)]
pub enum Msg {
    /// In order, until one fails.
    All(Vec<Msg>),
    /// A failure is shown, and stops nothing that follows.
    Attempt(Box<Msg>),
    Commit(Commit<Msg>),
    Run(Action),
    /// Whatever this chord means on the canvas by then.
    Key(String),
    Edit(Edit, Grouping),
    Player(player::Msg),
    /// The engine's judgement on the source of the document in this slot, or why there is none.
    Judged(Slot, Result<String, String>),
    Document(DocumentMsg),
    Canvas(CanvasMsg),
    Overview(OverviewMsg),
    Problems(ProblemsMsg),
    Text(TextMsg),
    Inspector(InspectorMsg),
    Lesson(LessonMsg),
    Compare(CompareMsg),
    Dialog(DialogMsg),
    Panel(PanelMsg),
    Storage(StorageMsg),
}

/// About which document, version and vhost is on show.
#[derive(Clone, Debug)]
pub enum DocumentMsg {
    /// Opens a text in either form. If it cannot be read, the open document is untouched.
    Open(Rc<str>, Source),
    OpenStored(Loaded),
    OpenBlank,
    OpenExample,
    /// Sends the first message that the document offers, and says what to try next.
    Demonstrate,
    /// Points to Problems or the overview, if a file that has just been opened calls for that.
    OfferNextStep,
    /// Publishes the message that a link came with.
    PublishFromLink(Message),
    /// The browser's Back button has taken the link or the lesson out of the address.
    EndVisit,
    /// Shows the diagram that was on show before, which also leaves a lesson.
    GoBack,
    /// Shows a diagram that this tab had open, as it was left.
    Resume(Slot),
    /// Puts the way back on the notice, or on a new one.
    OfferWayBack,
    SetWayBack(Option<WayBack>),
    KeepLesson,
    /// Plays the steps of the open document, on a diagram of their own.
    PlayLesson,
    /// Leaves the lesson that is being played for its text.
    EditLesson,
    /// By its name, or with no name the first, which is how a link says which.
    ShowVhost(Option<Name>),
    /// By its position, once any focus has ended.
    SwitchVhost(usize),
    Undo,
    Redo,
}

/// Where a text that is being opened comes from.
#[derive(Clone, Debug)]
pub enum Source {
    Script,
    /// With the file's name, or a few words on where else it came from.
    File(String),
    /// A link or a lesson's address. `fragment` is the part after the `#`.
    Address {
        fragment: String,
        message: Option<Message>,
        focus: Option<Name>,
    },
}

/// To the selection, the gestures and the field that opens in place.
#[derive(Clone, Debug)]
pub enum CanvasMsg {
    Select(Vec<Item>),
    /// Selects an item and brings it into view.
    GoTo(Item),
    /// Clears the selection, the spotlight and any notice.
    Dismiss,
    SelectsMany(bool),
    /// Leaves no trace of the gesture under way.
    CancelGesture,
    PressPalette(Kind, Pointer),
    ClickPalette(Kind),
    /// At a point, or where there is room, with its name ready to type.
    Add(Kind, Option<Point>),
    Connect {
        from: NodeId,
        to: NodeId,
        port: Port,
    },
    /// Makes a node, at a point or where there is room, and connects `from` to it.
    ConnectToNew {
        from: NodeId,
        port: Port,
        at: Option<Point>,
    },
    /// Starts a connection from the selected node, for the keys to aim.
    StartWire(Port),
    AimWire(Vec2),
    FinishWire,
    /// Selects the next item in a direction, or adds the next node to the selection.
    Step {
        direction: Vec2,
        extends: bool,
    },
    /// Moves the selection or, with none, the view.
    Nudge(Vec2),
    Arrange,
    Duplicate,
    Delete,
    /// Says `done` or, if all of the items are still there, `refusal`.
    ReportDeletion {
        items: Vec<Item>,
        done: String,
        refusal: &'static str,
    },
    /// Makes a group of the selection, with its name ready to type.
    Group,
    /// Removes the groups of the selection, and leaves their members.
    Ungroup,
    /// Opens or closes the group of this name.
    ToggleGroup(Name),
    /// Brings a group that has just opened to where it stood closed.
    MakeRoomForGroup(NodeId, Rect),
    /// Tells a screen reader what is selected.
    AnnounceSelection,
    /// Adds one with its text ready to type, tied to the selected node if there is one.
    AddNote,
    /// `is_new` makes adding the item and naming it one step to undo.
    EditInPlace {
        item: Item,
        is_new: bool,
    },
    /// Has the open field lead on to the name of this new node.
    NameNext(NodeId),
    /// A node has just been clicked, so letters may be its new name.
    AwaitLetters,
    /// One of those letters, and the chord that typed it.
    TypeLetter(char, String),
    /// No second letter came, so the first was a shortcut.
    EndLetters,
    SetInlineType(ExchangeType),
    /// `number` tells one editing from the next, so that a late blur writes into no other item.
    FinishInline {
        number: u64,
        typed: String,
        by_enter: bool,
    },
    CloseInline,
}

/// To the Overview tab.
#[derive(Clone, Debug)]
pub enum OverviewMsg {
    /// What was said of the file that has just been opened.
    KeepNotes(Vec<Note>),
    /// Narrows the outline to the names and keys that have these words.
    Filter(String),
    /// Makes a list longer.
    ShowMore(OverviewList),
    /// Makes it the draft and publishes it.
    Try(Rc<Message>),
}

/// The lists of the Overview tab.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum OverviewList {
    /// Where messages enter.
    Entrances,
    /// Where they fail into.
    Failures,
    /// Those worth trying.
    Keys,
    /// The groups and the other nodes, or what the filter finds.
    Outline,
    /// Those of the group of this name.
    Members(Name),
}

/// To the Problems panel.
#[derive(Clone, Debug)]
pub enum ProblemsMsg {
    /// Does a little of the analysis.
    Analyse,
    /// The document that has just been opened is being judged.
    AwaitImported,
    /// What was noticed in the source of the document in this slot, each with its vhost.
    KeepImported(Slot, Vec<(Name, Finding)>),
    ShowMore,
    ListAll(Cause),
    Mend(Rc<Mend>),
    /// Says that a mend is done, unless a notice other than this one has appeared.
    ReportMend {
        label: String,
        old_notice: Option<u64>,
    },
    PublishExample(Message),
    FollowExample,
    /// Expects the result that the draft has now.
    PinDraft,
    CheckExpectations,
    /// As [`DialogMsg::TakeAnswer`].
    TakeAnswer(u32, Result<String, String>),
}

/// To the Text tab.
#[derive(Clone, Debug)]
pub enum TextMsg {
    Type(String),
    /// In a pause, when the line may be half typed.
    Read,
    /// The user has left the field, which ends one step of the history.
    Finish,
    /// The document has taken the text. Before, it had this many nodes.
    Taken {
        nodes_before: usize,
        is_final: bool,
    },
    /// The latest message is the example's own, and so nothing to protect.
    NoteDemonstration,
    /// Goes back to the diagram's text.
    Discard,
}

/// To the inspector.
#[derive(Clone, Debug)]
pub enum InspectorMsg {
    /// A keystroke in the field with this id.
    Type(String, String),
    /// Selects what a restored draft was typed about.
    ShowDraft(FieldDraft),
    DiscardTyping,
    /// Puts the policies first, until something is selected.
    ShowPolicies,
    FilterBindings(String),
    /// Of the list of bindings, or of members.
    ShowMore,
    SetFrame(String),
    /// Has this STOMP client send what the console holds.
    SendFrame(Name),
    /// Opens, changes or closes the questions about a retry loop.
    PlanRetryLoop(Option<super::workspace::RetryPlan>),
    /// Builds the loop as it is planned.
    AddRetryLoop(Name),
    /// Adds a shovel that takes the messages of this queue.
    AddShovel(Name),
    /// Brings the new retry loop of this queue into view.
    ShowRetryLoop(Name),
}

/// To the lesson.
#[derive(Clone, Debug)]
pub enum LessonMsg {
    /// With its id, if it is one of Hoplab's own.
    Begin(Rc<[Step]>, Option<&'static str>),
    /// Sets a step up, on the diagram as it is.
    SetUp(usize),
    /// The step is set up, so what happens from now on is the reader's doing.
    Ready,
    Next,
    /// Begins a step with the diagram that its words describe, whatever was done to it since.
    ReturnTo(usize),
    /// Goes on from where a reload interrupted it.
    Resume {
        at: usize,
        done: Vec<bool>,
    },
    ShowSolution,
    /// Picks a queue for a prediction, or unpicks it.
    Pick(Name),
    Choose(usize),
    CheckPrediction,
    Make(Move),
    /// Arranges the diagram unless it still has this many nodes and edges.
    ArrangeUnless {
        nodes: usize,
        edges: Option<usize>,
    },
}

/// To the comparison.
#[derive(Clone, Debug)]
pub enum CompareMsg {
    /// Starts comparing with a text of this name or, with none, with the diagram as it was opened.
    With(String, Option<Rc<str>>),
    /// Has the engine compare the two as they are now.
    Ask,
    TakeAnswer(u32, Result<String, String>),
    ShowMore,
    End,
}

/// To the dialogs.
#[derive(Clone, Debug)]
pub enum DialogMsg {
    Open(Popup),
    /// Says how something that the browser was asked to do turned out, where the user is looking.
    Report(Tone, String),
    Ask(Effect),
    OpenInSite,
    SaveDocument,
    SetQuery(String),
    GoToFirstMatch,
    SetPasted(String),
    OpenPasted,
    /// The stored diagram with this key.
    Delete(String),
    /// The store has no room to keep it among the deleted.
    OfferErase(String),
    SetFormat(Format),
    /// Whether messages travel in an exported picture.
    SetAnimated(bool),
    SetScope(Scope),
    /// Whether what a focus hides is shared too.
    SetIncludesHidden(bool),
    SetPublishes(bool),
    SetStyling(Styling),
    /// Whether the preview of an embed has the width of a phone.
    SetPreviewsPhone(bool),
    SaveExcerpt,
    /// The browser's answer to [`Effect::MakeLink`].
    TakeLink(Result<String, String>),
    /// See [`Msg::answer`].
    TakeAnswer(u32, Result<String, String>),
}

/// The tabs of the panel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tab {
    #[default]
    Why,
    Inspect,
    Log,
    Problems,
    Text,
    /// Only some diagrams have it.
    Overview,
    /// It has the place of the overview, for as long as a comparison lasts.
    Compare,
}

/// To the panel, and the button on a notice.
#[derive(Clone, Debug)]
pub enum PanelMsg {
    /// Leaves the panel open or folded, as it is.
    TurnTo(Tab),
    /// Also opens the panel.
    Show(Tab),
    /// Also moves the keyboard's focus there.
    GoTo(Tab),
    /// Puts a button on the notice that is on show.
    Offer(Action),
}

/// To the site's storage.
#[derive(Clone, Debug)]
pub enum StorageMsg {
    Save,
    /// The document on show is as it was just read.
    MarkSaved,
    /// Another tab has written to the store, or the store has finished with a large text.
    StoreChanged,
    List,
    /// By its key, as in those that follow.
    Open(String),
    Delete(String),
    Restore(String),
    /// Deletes it for good.
    Erase(String),
    Download(String),
    /// With what to call it.
    Compare(String, String),
    /// Opens a diagram that this tab had open.
    Reopen(Slot),
    /// Opens the user's own document that was open last.
    Resume,
    /// Returns to where the user was before a reload, if that was in the diagram on show.
    ResumePlace,
    FinishLesson(&'static str),
    /// Ends a conflict, with this tab's version as a diagram of its own.
    KeepBoth,
}

/// What only the browser can do.
#[derive(Clone, Debug, PartialEq)]
pub enum Effect {
    Player(player::Effect),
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
    /// The document and the message are JSON. The message and the focus may be empty.
    MakeLink {
        document: String,
        message: String,
        focus: String,
    },
    /// The answer comes back with the ticket, so that one which is overtaken can be dropped.
    RunJob {
        ticket: u32,
        job: Job,
    },
    OpenLesson(&'static str),
    OpenExample(&'static str),
    /// Opens what a link has after its `#`.
    OpenLink(String),
    /// Puts this after the `#` of the page's address.
    ShowFragment(String),
}

wrap_messages!(Msg:
    All(Vec<Msg>),
    Commit(Commit<Msg>),
    Run(Action),
    Document(DocumentMsg),
    Canvas(CanvasMsg),
    Overview(OverviewMsg),
    Problems(ProblemsMsg),
    Text(TextMsg),
    Inspector(InspectorMsg),
    Lesson(LessonMsg),
    Dialog(DialogMsg),
    Panel(PanelMsg),
    Storage(StorageMsg),
    Compare(CompareMsg),
);

impl<T: Into<player::Msg>> From<T> for Msg {
    fn from(msg: T) -> Msg {
        Msg::Player(msg.into())
    }
}

impl From<Edit> for Msg {
    fn from(edit: Edit) -> Msg {
        Msg::Edit(edit, Grouping::NewStep)
    }
}

impl Msg {
    /// The browser's answer to the [`Effect::RunJob`] with this ticket.
    pub fn answer(ticket: u32, answer: Result<String, String>) -> Msg {
        match Asker::of(ticket) {
            (Asker::Export | Asker::Sharing, _) => DialogMsg::TakeAnswer(ticket, answer).into(),
            (Asker::Judge, slot) => Msg::Judged(slot, answer),
            (Asker::Expectations, _) => ProblemsMsg::TakeAnswer(ticket, answer).into(),
            (Asker::Comparison, _) => CompareMsg::TakeAnswer(ticket, answer).into(),
        }
    }

    /// This message and, unless it fails, another.
    pub fn then(self, next: impl Into<Msg>) -> Msg {
        match self {
            Msg::All(mut all) => {
                all.push(next.into());
                Msg::All(all)
            }
            first => Msg::All(vec![first, next.into()]),
        }
    }

    /// Selects, and turns to the inspector.
    pub fn pick(items: Vec<Item>) -> Msg {
        if items.is_empty() {
            return CanvasMsg::Select(items).into();
        }
        Msg::from(CanvasMsg::Select(items)).then(PanelMsg::TurnTo(Tab::Inspect))
    }

    /// Brings an item into view, selects it, and turns to the inspector.
    pub fn go_to(item: Item) -> Msg {
        Msg::from(CanvasMsg::GoTo(item)).then(PanelMsg::TurnTo(Tab::Inspect))
    }
}
