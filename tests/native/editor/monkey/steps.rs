//! What the monkey can do. A step names what it acts on, and prints as the Rust that makes it.

use crate::support::user::{self, User};
use hoplab::document::Document;
use hoplab::editor::{Action, CanvasMsg, DocumentMsg, Editor, Msg, PanelMsg, StorageMsg};
use hoplab::editor::{Tab, TextMsg};
use hoplab::form::{Field, Section};
use hoplab::formats::read_document;
use hoplab::library::{MemoryStore, Slot};
use hoplab::player::{self, ChromeMsg, ComposerMsg, Mode, Model, Options, Pointer, PointerMsg};
use hoplab::scene::Port;
use hoplab::topology::{ExchangeType, Kind, NodeId, Value};
use kurbo::Point;
use std::collections::HashMap;
use std::rc::Rc;

pub type Text = &'static str;

#[derive(Clone, Copy, Debug)]
pub enum Step {
    Down(Hand, Spot),
    Drag(Hand, Spot),
    Up(Hand, Spot),
    DownOnPalette(Kind, Hand, Spot),
    Key(Text),
    Run(Action),
    /// In milliseconds.
    Wait(u32),
    /// To this exchange, with this key.
    Publish(Text, Text),
    OpenFile(Text),

    /// Types into the field on the canvas, and presses Enter.
    EnterInPlace(Text),
    /// Types into it, and leaves it.
    LeaveInPlace(Text),
    CancelInPlace,
    /// By its position among the built-in types.
    ChooseTypeInPlace(usize),

    /// Turns to a tab, once the analysis is done.
    Look(Tab),
    /// A button of the open dialog, or else of the tab. The number skips others with its label.
    Press(Text, usize),
    /// The field with this id, with a value in JSON.
    Fill(Text, Text),
    CloseDialog,

    /// At the end of the Text tab.
    TypeLine(Text),
    EraseLine(usize),
    PauseTyping,
    LeaveText,

    Save,
    /// By its position in My diagrams.
    OpenDiagram(usize),
    ShowVhost(Text),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hand {
    Mouse,
    MouseWithShift,
    Finger,
    OtherFinger,
}

#[derive(Clone, Copy, Debug)]
pub enum Spot {
    Node(Kind, Text),
    Handle(Kind, Text, Port),
    Label(Text),
    Screen(i32, i32),
}

/// The site in one tab of a browser.
pub struct Site {
    pub editor: Editor,
    pub store: MemoryStore,
    /// Each diagram, as it was with nothing to undo.
    pub opened: HashMap<Slot, Rc<Document>>,
    /// In milliseconds. It tells a double tap from two.
    time: f64,
}

impl Site {
    pub fn open(store: MemoryStore) -> Site {
        let options = Options { mode: Mode::Site, ..Options::default() };
        let editor = Editor::with_store(options, Box::new(store.clone()));
        let opened = HashMap::from([(editor.workspace().slot(), editor.document().clone())]);
        Site { editor, store, opened, time: 0.0 }
    }

    /// The open dialog, or else the tab.
    pub fn panel(&self) -> Vec<Section<Msg>> {
        match self.editor.dialog() {
            Some((_, sections)) => sections,
            None => self.editor.sections(self.editor.tab()),
        }
    }

    /// `None` if what the step acts on is not there.
    pub fn take(&mut self, step: Step) -> Option<()> {
        self.time += 100.0;
        self.store.disk.borrow_mut().now += 100;
        let msg = self.message(step)?;
        self.editor.update(msg);
        if !self.editor.workspace().can_undo() && !self.editor.workspace().can_redo() {
            self.opened.insert(self.editor.workspace().slot(), self.editor.document().clone());
        }
        Some(())
    }

    /// Does what has to come first, and gives the step's last message.
    fn message(&mut self, step: Step) -> Option<Msg> {
        if let Some(inline) = self.editor.canvas().inline() {
            let number = inline.number;
            let finish = |typed: &str, by_enter| {
                Msg::from(CanvasMsg::FinishInline { number, typed: typed.into(), by_enter })
            };
            match step {
                Step::EnterInPlace(text) => return Some(finish(text, true)),
                Step::LeaveInPlace(text) => return Some(finish(text, false)),
                Step::CancelInPlace => return Some(CanvasMsg::CloseInline.into()),
                Step::ChooseTypeInPlace(at) => {
                    let kind = ExchangeType::BUILT_IN[at].clone();
                    return Some(CanvasMsg::SetInlineType(kind).into());
                }
                // Nothing else can be reached without the field losing the focus.
                _ => self.editor.send(finish(&inline.text, false)),
            };
        }
        Some(match step {
            Step::EnterInPlace(_)
            | Step::LeaveInPlace(_)
            | Step::CancelInPlace
            | Step::ChooseTypeInPlace(_) => return None,
            Step::Down(hand, spot) => PointerMsg::Press(self.pointer(hand, spot)?).into(),
            Step::Drag(hand, spot) => PointerMsg::Move(self.pointer(hand, spot)?).into(),
            Step::Up(hand, spot) => PointerMsg::Release(self.pointer(hand, spot)?).into(),
            Step::DownOnPalette(kind, hand, spot) => {
                CanvasMsg::PressPalette(kind, self.pointer(hand, spot)?).into()
            }
            Step::Key(chord) => self.editor.message_for_key(chord, true)?,
            Step::Run(action) => self.editor.can(action).then_some(action)?.into(),
            Step::Wait(millis) => {
                self.time += f64::from(millis);
                player::Msg::Tick(millis.into()).into()
            }
            Step::Publish(exchange, key) => Msg::from(ComposerMsg::AimAt(exchange.into()))
                .then(ComposerMsg::SetKey(key.into()))
                .then(ComposerMsg::PublishDraft),
            Step::OpenFile(text) => {
                let before = self.editor.document().clone();
                if self.editor.open_file("monkey", text).is_err() {
                    assert_eq!(self.editor.document(), &before);
                }
                Msg::All(Vec::new())
            }
            Step::Look(tab) => {
                self.editor.analyse();
                Msg::from(CanvasMsg::CancelGesture).then(PanelMsg::Show(tab))
            }
            Step::Press(label, skipped) => {
                let buttons = user::buttons(self.panel()).into_iter();
                buttons.filter(|button| button.label == label).nth(skipped)?.msg
            }
            Step::Fill(id, json) => {
                let field = user::fields(self.panel()).into_iter().find(|field| field.id == id)?;
                field.commit(Value::from_typed(json)).into()
            }
            Step::CloseDialog => ChromeMsg::ClosePopup.into(),
            Step::TypeLine(line) => {
                let field = self.text_field()?;
                field.on_type?(format!("{}\n{line}", field.value.text().trim_end()))
            }
            Step::EraseLine(at) => {
                let field = self.text_field()?;
                let mut lines: Vec<_> = field.value.text().lines().collect();
                lines.get(at)?;
                lines.remove(at);
                field.on_type?(lines.join("\n"))
            }
            Step::PauseTyping => TextMsg::Read.into(),
            Step::LeaveText => {
                let field = self.text_field()?;
                self.editor.set_field(&field, field.value.clone());
                if let Ok(typed) = read_document(field.value.text()) {
                    assert_eq!(self.editor.document().inventory(), typed.inventory());
                }
                Msg::All(Vec::new())
            }
            Step::Save => StorageMsg::Save.into(),
            Step::OpenDiagram(at) => {
                self.editor.send(Action::Documents);
                StorageMsg::Open(self.editor.storage()?.documents().get(at)?.key.clone()).into()
            }
            Step::ShowVhost(name) => DocumentMsg::ShowVhost(Some(name.into())).into(),
        })
    }

    fn text_field(&mut self) -> Option<Field<Msg>> {
        self.editor.send(Msg::from(ChromeMsg::ClosePopup).then(PanelMsg::Show(Tab::Text)));
        user::fields(self.panel()).pop()
    }

    fn pointer(&self, hand: Hand, spot: Spot) -> Option<Pointer> {
        let id = match hand {
            Hand::Mouse | Hand::MouseWithShift => 0,
            Hand::Finger => 1,
            Hand::OtherFinger => 2,
        };
        let extends = hand == Hand::MouseWithShift;
        Some(Pointer { id, at: self.locate(spot)?, is_touch: id > 0, extends, time: self.time })
    }

    /// On screen.
    fn locate(&self, spot: Spot) -> Option<Point> {
        let scene = self.editor.scene();
        let on_canvas = match spot {
            Spot::Screen(x, y) => return Some(Point::new(x.into(), y.into())),
            Spot::Node(kind, name) => scene.nodes.get(&NodeId::new(kind, name))?.area.center(),
            Spot::Handle(kind, name, port) => {
                scene.nodes.get(&NodeId::new(kind, name))?.handle(port)?
            }
            Spot::Label(text) => {
                let mut labels = scene.edges.values().flat_map(|edge| &edge.labels);
                labels.find(|label| label.text == text)?.area.center()
            }
        };
        Some(self.editor.viewport().to_screen(on_canvas))
    }
}
