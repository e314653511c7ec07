//! A node's box: its text, its size and its handles.

use super::Port;
use crate::layout::text::Font;
use crate::topology::{Kind, NodeId};
use kurbo::{Point, Rect, Size};

/// A name that is wider than this takes two lines.
const ONE_LINE_WIDTH: f64 = 200.0;
const MAX_TEXT_WIDTH: f64 = 250.0;

/// An exchange, a queue or a client, as it is drawn.
#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    pub id: NodeId,
    pub area: Rect,
    /// The name on one or two lines, shortened to fit.
    pub title: String,
    /// The small print: a type, or limits.
    pub caption: String,
    /// Why the broker does not have this node.
    pub ghost: Option<String>,
    /// False for what only the broker or a reference puts there.
    pub declared: bool,
    /// A queue that a STOMP frame made.
    pub is_temporary: bool,
}

impl Node {
    /// The height of a line of the title.
    pub const LINE: f64 = 16.0;

    /// A declared one, at the origin, as large as its text needs.
    pub(super) fn new(id: NodeId, caption: &str) -> Node {
        let title = Font::Title.wrap(id.title(), ONE_LINE_WIDTH, MAX_TEXT_WIDTH);
        let caption = Font::Caption.fit(caption, MAX_TEXT_WIDTH);
        let title_width = title.lines().map(|line| Font::Title.width(line)).fold(0.0, f64::max);
        let caption_width = Font::Caption.width(&caption);
        let text_width = title_width.max(caption_width);
        let mut size = match id.kind {
            // The count sits beside the name, and the caption under the slots.
            Kind::Queue => {
                let width = (title_width + 66.0).max(caption_width + 24.0).max(150.0);
                Size::new(width, if caption.is_empty() { 58.0 } else { 80.0 })
            }
            Kind::Exchange => Size::new((text_width + 48.0).max(136.0), 56.0),
            // Senders have a button on the left, and receivers a row of messages below.
            Kind::Producer => Size::new((text_width + 62.0).max(128.0), 48.0),
            Kind::Consumer | Kind::Group | Kind::Note => {
                Size::new((text_width + 30.0).max(140.0), 72.0)
            }
            Kind::Stomp => Size::new((text_width + 56.0).max(140.0), 72.0),
        };
        if title.contains('\n') {
            size.height += Node::LINE;
        }
        // Even sides keep the corners on whole pixels.
        let area = ((size / 2.0).ceil() * 2.0).to_rect();
        Node { id, area, title, caption, ghost: None, declared: true, is_temporary: false }
    }

    /// That of a new node of this kind.
    pub fn usual_size(kind: Kind) -> Size {
        Node::new(NodeId::new(kind, "new"), "").area.size()
    }

    /// Whether it is a queue.
    pub fn is_queue(&self) -> bool {
        self.id.kind == Kind::Queue
    }

    /// Whether its name is the user's to choose.
    pub fn can_be_renamed(&self) -> bool {
        !self.id.is_predeclared() && !self.is_temporary
    }

    /// Where a connection is dragged from, if it can be.
    pub fn handle(&self, port: Port) -> Option<Point> {
        if self.is_temporary || self.id.kind == Kind::Consumer {
            return None;
        }
        match port {
            Port::Onward => Some(Point::new(self.area.x1, self.area.center().y)),
            Port::Aside if !self.declared || self.id.kind.is_client() => None,
            Port::Aside => Some(Point::new(self.area.center().x, self.area.y1)),
        }
    }

    /// The middle of its ▶, if it has one.
    pub fn send_button(&self) -> Option<Point> {
        let can_send = matches!(self.id.kind, Kind::Producer | Kind::Stomp);
        can_send.then(|| self.area.origin() + (24.0, 24.0))
    }

    pub(super) fn move_to(&mut self, centre: Point) {
        self.area = Rect::from_center_size(centre.round(), self.area.size());
    }
}
