//! A node's box and its handles.

use super::faces::Words;
use super::style::Style;
use super::{Activity, Port};
use crate::document::Group;
use crate::layout::compact::Cell;
use crate::layout::outline;
use crate::topology::{Kind, NodeId};
use kurbo::{Circle, Insets, Point, Rect, Size, Vec2};
use std::rc::Rc;

/// An exchange, a queue, a client, a group or a note, as it is drawn.
#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    pub id: NodeId,
    /// Of an open group, that of its heading.
    pub area: Rect,
    /// Its whole name, or the text of a note.
    pub title: String,
    /// The small print: a type, or limits. There may be no room to draw it.
    pub caption: String,
    /// What its author says of it.
    pub description: Option<String>,
    /// What is written on it.
    pub words: Vec<Words>,
    /// Why the broker does not have this node.
    pub ghost: Option<String>,
    /// False for what only the broker or a reference puts there.
    pub declared: bool,
    /// A queue that a STOMP frame made.
    pub is_temporary: bool,
    /// It shows its count, and not its messages.
    pub is_compact: bool,
    /// Its line of counts is on its right, and not under it.
    pub has_status_beside: bool,
    /// How many more lines of counts a producer has, for its confirms and its returns.
    pub answer_lines: u8,
    /// It is a producer that shows the direct replies that it gets.
    pub gets_replies: bool,
    /// The group that it is, with the members that the scene has.
    pub group: Option<Rc<Group>>,
    /// Surrounds the members of an open group.
    pub frame: Option<Rect>,
    /// It has a place of its own on a map of groups, whose columns are narrow.
    pub(super) is_on_map: bool,
    /// The room that its labels, chips and status take around it.
    pub(super) margins: Insets,
    /// The width that the queues which it leads to share.
    pub(super) row_width: f64,
}

impl Node {
    /// A declared one, with no size yet.
    pub(super) fn new(id: NodeId, caption: &str) -> Node {
        Node {
            title: id.title().replace(['\n', '\r'], " "),
            id,
            area: Rect::ZERO,
            caption: caption.into(),
            description: None,
            words: Vec::new(),
            ghost: None,
            declared: true,
            is_temporary: false,
            is_compact: false,
            has_status_beside: false,
            answer_lines: 0,
            gets_replies: false,
            group: None,
            frame: None,
            is_on_map: false,
            margins: Insets::ZERO,
            row_width: 0.0,
        }
    }

    /// That of a new, roomy node of this kind.
    pub fn usual_size(kind: Kind) -> Size {
        let mut node = Node::new(NodeId::new(kind, "new"), "");
        node.measure(Style::default());
        node.area.size()
    }

    /// Its name exactly as it is, or the text of a note.
    pub fn full_title(&self) -> &str {
        if self.id.kind == Kind::Note { &self.title } else { self.id.title() }
    }

    /// Whether it is a queue.
    pub fn is_queue(&self) -> bool {
        self.id.kind == Kind::Queue
    }

    /// Whether it is the heading of an open group.
    pub fn is_heading(&self) -> bool {
        self.group.as_ref().is_some_and(|group| !group.is_closed)
    }

    /// The nodes that it shows: the members of a closed group, or else itself.
    pub fn stands_for(&self) -> &[NodeId] {
        let closed = self.group.as_ref().filter(|group| group.is_closed);
        closed.map_or(std::slice::from_ref(&self.id), |group| &group.members)
    }

    /// Whether its name is the user's to choose.
    pub fn can_be_renamed(&self) -> bool {
        !self.id.is_predeclared() && !self.is_temporary
    }

    /// Where a connection is dragged from, if it can be.
    pub fn handle(&self, port: Port) -> Option<Point> {
        if self.is_temporary || self.id.kind == Kind::Upstream || self.id.kind.is_annotation() {
            return None;
        }
        match port {
            Port::Onward => Some(Point::new(self.area.x1, self.area.center().y)),
            Port::Aside if !self.declared || self.id.kind.is_client() => None,
            Port::Aside => Some(Point::new(self.area.center().x, self.area.y1)),
        }
    }

    /// Its ▶, if it has one.
    pub fn send_button(&self) -> Option<Circle> {
        let (inset, radius) = if self.is_compact { (18.0, 12.0) } else { (24.0, 14.0) };
        let can_send = matches!(self.id.kind, Kind::Producer | Kind::Stomp);
        can_send.then(|| Circle::new(self.area.origin() + (inset, inset), radius))
    }

    /// The middle of the ▸ that opens and closes it, if it is a group.
    pub fn toggle(&self) -> Option<Point> {
        let down = if self.is_heading() { 11.0 } else { 15.0 };
        self.group.as_ref().map(|_| self.area.origin() + (13.0, down))
    }

    /// The path of its ▶ or its ▸, from its corner.
    pub fn triangle(&self) -> Option<String> {
        let centre = self.toggle().or(self.send_button().map(|button| button.center))?;
        let Vec2 { x, y } = centre - self.area.origin();
        Some(match &self.group {
            None => format!("M{}v12l10-6z", outline::exact_pair(x - 3.5, y - 6.0)),
            Some(group) if group.is_closed => {
                format!("M{}v9l7-4.5z", outline::exact_pair(x - 3.0, y - 4.5))
            }
            Some(_) => format!("M{}h9l-4.5 7z", outline::exact_pair(x - 4.5, y - 3.0)),
        })
    }

    /// Where a roomy queue shows a message, from its corner. The head is on the right, where they leave.
    pub fn slot(&self, place: usize) -> Rect {
        let pitch = (self.area.width() - 21.0) / Activity::SLOTS as f64;
        let x = self.area.width() - 9.0 - (place + 1) as f64 * pitch;
        let y = 34.0 + self.words.first().map_or(0.0, |title| Words::extra_height(&title.text));
        Rect::new(x, y, x + pitch - 3.0, y + 15.0)
    }

    /// For a picture: the path of what is on it besides words, from its corner.
    pub(super) fn still_marks(&self) -> Option<String> {
        if self.is_queue() && !self.is_compact {
            return Some((0..Activity::SLOTS).map(|at| outline::block(self.slot(at))).collect());
        }
        self.triangle()
    }

    /// All that it covers, with the words around it.
    pub fn extent(&self) -> Rect {
        self.frame.unwrap_or(self.area + self.margins)
    }

    pub(super) fn cell(&self) -> Cell {
        // A roomy arrangement leaves room for one line under a node, whatever its margins.
        let lines = if self.is_compact { 0.0 } else { f64::from(self.answer_lines) };
        Cell {
            body: self.area.size() + Size::new(0.0, 2.0 * lines * Words::LINE),
            margins: self.margins,
        }
    }

    pub(super) fn move_to(&mut self, centre: Point) {
        let by = centre.round() - self.area.center();
        self.area = self.area + by;
        self.frame = self.frame.map(|frame| frame + by);
    }
}
