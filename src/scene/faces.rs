//! What is written on a node, where, and how large that makes it.

use super::Node;
use super::style::Style;
use crate::document::Density;
use crate::layout::text::Font;
use crate::topology::Kind;
use kurbo::{Point, Size};

/// A roomy name that is wider than this takes two lines.
const ONE_LINE_WIDTH: f64 = 200.0;
const NOTE_WIDTH: f64 = 210.0;
const NOTE_LINES: usize = 16;
/// At the right end of a compact queue.
const COUNT_WIDTH: f64 = 40.0;

/// Text on a node.
#[derive(Clone, Debug, PartialEq)]
pub struct Words {
    /// What they say of the node.
    pub role: Role,
    /// The start or the middle of the first baseline, from the node's corner.
    pub at: Point,
    /// Whether `at` is their middle.
    pub is_centred: bool,
    /// One or more lines.
    pub text: String,
}

/// What words say of their node.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// Its name, in bold.
    Title,
    /// The name of a compact queue, or the text of a note.
    Plain,
    /// Its small print.
    Caption,
    /// Under it: how many failure routes end there.
    Footnote,
}

impl Words {
    /// From one baseline to the next.
    pub const LINE: f64 = 15.0;

    /// What their lines take beyond the first.
    pub(crate) fn extra_height(text: &str) -> f64 {
        text.matches('\n').count() as f64 * Words::LINE
    }
}

impl Node {
    /// Writes its words, and makes it as large as they need. It is then at the origin.
    pub(super) fn measure(&mut self, mut style: Style) {
        if self.is_on_map {
            style.density = Density::Narrow;
        }
        self.words.clear();
        self.is_compact = style.has_small_nodes();
        let size = match self.id.kind {
            Kind::Note => self.note_face(style),
            Kind::Group => self.group_face(style),
            Kind::Queue if self.is_compact => self.row_face(style),
            _ if self.is_compact => self.small_face(style),
            Kind::Queue => self.queue_face(style),
            _ => self.round_face(style),
        };
        // Even sides keep the corners on whole pixels.
        self.area = ((size / 2.0).ceil() * 2.0).to_rect();
    }

    fn write(&mut self, role: Role, at: (f64, f64), is_centred: bool, text: String) {
        if !text.is_empty() {
            self.words.push(Words { role, at: at.into(), is_centred, text });
        }
    }

    fn filled_title(&self, font: Font, style: Style) -> String {
        let width = style.name_width();
        if self.is_compact || style.is_whole && font.width(&self.title) > 1.8 * width {
            return font.fill(&self.title, width, style.max_lines());
        }
        font.wrap(&self.title, ONE_LINE_WIDTH, width)
    }

    fn filled_caption(&self, style: Style) -> String {
        // Of the small print, an exchange's type and the reason for a ghost are always worth their room.
        let caption = match self.id.kind {
            _ if style.has_small_print() => &self.caption,
            Kind::Queue if self.declared || self.is_temporary => "",
            _ => self.caption.split(" · ").next().unwrap_or_default(),
        };
        let lines = if style.is_whole { usize::MAX } else { 1 };
        let width = style.name_width().min(280.0);
        // A cut in the middle could fall inside a number, so a queue leaves out its last parts whole.
        let (mut kept, mut shown) = (caption, caption.to_string());
        while self.id.kind == Kind::Queue
            && !style.is_whole
            && Font::Plain.width(&shown) > width
            && let Some((first, _)) = kept.rsplit_once(" · ")
        {
            (kept, shown) = (first, format!("{first} · …"));
        }
        Font::Plain.fill(&shown, width, lines)
    }

    /// The count sits beside the name, and the caption under the slots.
    fn queue_face(&mut self, style: Style) -> Size {
        let (title, caption) = (self.filled_title(Font::Title, style), self.filled_caption(style));
        let width = (Font::Title.width(&title) + 66.0).max(Font::Plain.width(&caption) + 24.0);
        let extra = Words::extra_height(&title);
        let height = if caption.is_empty() { 58.0 } else { 80.0 + Words::extra_height(&caption) };
        self.write(Role::Title, (12.0, 22.0), false, title);
        self.write(Role::Caption, (12.0, 67.0 + extra), false, caption);
        Size::new(width.max(150.0), height + extra)
    }

    /// Senders have a button on the left, and receivers a row of messages below.
    fn round_face(&mut self, style: Style) -> Size {
        let (title, caption) = (self.filled_title(Font::Title, style), self.filled_caption(style));
        let text_width = Font::Title.width(&title).max(Font::Plain.width(&caption));
        let (padding, least, height) = match self.id.kind {
            Kind::Exchange => (48.0, 136.0, 56.0),
            Kind::Producer if self.gets_replies => (62.0, 140.0, 72.0),
            Kind::Producer => (62.0, 128.0, 48.0),
            Kind::Shovel | Kind::Upstream => (52.0, 112.0, 48.0),
            Kind::Consumer => (30.0, 140.0, 72.0),
            _ => (56.0, 140.0, 72.0),
        };
        let width = (text_width + padding).max(least);
        let x = width / 2.0 + if self.send_button().is_some() { 14.0 } else { 0.0 };
        let y = if self.id.kind.is_client() { 22.0 } else { 26.0 };
        Size::new(width, height + self.write_stacked((x, y), title, caption))
    }

    /// Gives the height of the lines beyond one of each.
    fn write_stacked(&mut self, (x, y): (f64, f64), title: String, caption: String) -> f64 {
        let under = y + Words::extra_height(&title) + Words::LINE;
        let extra = Words::extra_height(&title) + Words::extra_height(&caption);
        self.write(Role::Title, (x, y), true, title);
        self.write(Role::Caption, (x, under), true, caption);
        extra
    }

    /// A compact queue: its name, its small print and its count, in one line.
    fn row_face(&mut self, style: Style) -> Size {
        let (title, caption) = (self.filled_title(Font::Plain, style), self.filled_caption(style));
        let height = if style.density == Density::Dense { 18.0 } else { 22.0 };
        let y = height / 2.0 + 4.2;
        let mut size = Size::new(Font::Plain.width(&title), height + Words::extra_height(&title));
        let caption_width = Font::Plain.width(&caption);
        if size.width + caption_width <= style.name_width() && !caption.contains('\n') {
            let gap = if caption.is_empty() { 0.0 } else { 8.0 };
            self.write(Role::Caption, (8.0 + size.width + gap, y), false, caption);
            size.width += gap + caption_width;
        } else if !caption.is_empty() {
            let under = y + Words::extra_height(&title) + Words::LINE;
            size.height += Words::LINE + Words::extra_height(&caption);
            size.width = size.width.max(caption_width);
            self.write(Role::Caption, (8.0, under), false, caption);
        }
        self.words.insert(
            0,
            Words { role: Role::Plain, at: (8.0, y).into(), is_centred: false, text: title },
        );
        Size::new((size.width + 8.0 + COUNT_WIDTH).max(96.0), size.height)
    }

    /// A compact exchange or client.
    fn small_face(&mut self, style: Style) -> Size {
        let (title, caption) = (self.filled_title(Font::Title, style), self.filled_caption(style));
        let (title_width, caption_width) = (Font::Title.width(&title), Font::Plain.width(&caption));
        if style.density == Density::Dense && self.id.kind == Kind::Exchange {
            let size = Size::new(title_width + caption_width + 30.0, 20.0);
            let extra = Words::extra_height(&title);
            self.write(Role::Title, (12.0, 14.4), false, title);
            self.write(Role::Caption, (18.0 + title_width, 14.4), false, caption);
            return size + Size::new(0.0, extra);
        }
        if style.density == Density::Dense && self.id.kind == Kind::Consumer {
            let size = Size::new(title_width + 24.0, 20.0 + Words::extra_height(&title));
            self.write(Role::Title, (12.0, 14.4), false, title);
            self.has_status_beside = true;
            return size;
        }
        let button = if self.send_button().is_some() { 22.0 } else { 0.0 };
        let padding = if self.id.kind.is_link() { 36.0 } else { 26.0 };
        let width = (title_width.max(caption_width) + padding + button).max(84.0);
        let y = if caption.is_empty() { 22.5 } else { 15.0 };
        Size::new(width, 36.0 + self.write_stacked(((width + button) / 2.0, y), title, caption))
    }

    fn group_face(&mut self, style: Style) -> Size {
        let title = Font::Title.fill(&self.title, style.name_width().max(180.0), style.max_lines());
        let (title_width, extra) = (Font::Title.width(&title), Words::extra_height(&title));
        if self.is_heading() {
            self.write(Role::Title, (24.0, 15.5), false, title);
            return Size::new(title_width + 30.0, 22.0 + extra);
        }
        let mut caption = self.caption.clone();
        if Font::Plain.width(&caption) > style.name_width().max(180.0)
            && let Some((most, last)) = self.caption.rsplit_once(" · ")
        {
            caption = format!("{most}\n{last}");
        }
        let width = (title_width + 24.0 + COUNT_WIDTH).max(Font::Plain.width(&caption) + 18.0);
        let height = 44.0 + extra + Words::extra_height(&caption);
        self.write(Role::Title, (24.0, 19.5), false, title);
        self.write(Role::Caption, (9.0, 36.0 + extra), false, caption);
        Size::new(width, height)
    }

    fn note_face(&mut self, style: Style) -> Size {
        let lines = if style.is_whole { usize::MAX } else { NOTE_LINES };
        let text = Font::Plain.fill(self.title.trim_end(), NOTE_WIDTH, lines);
        let size = Size::new(Font::Plain.width(&text).max(60.0), Words::extra_height(&text));
        self.write(Role::Plain, (9.0, 18.0), false, text);
        size + Size::new(18.0, 28.0)
    }
}
