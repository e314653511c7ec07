//! Estimates how wide text is drawn. A layout must be the same for every reader, so it does not
//! follow the font. The estimate allows for wide fonts, and a still wider one is set tighter.

/// No text on the canvas is smaller than this, in pixels, before it is zoomed.
pub const SIZE: f64 = 12.0;

#[derive(Clone, Copy)]
pub enum Font {
    /// A node's name: 13 px, bold.
    Title,
    /// All other words: 12 px.
    Plain,
    /// A binding's key: 12 px, monospace.
    Code,
}

impl Font {
    fn advance(self, letter: char) -> f64 {
        let ems = match (self, letter) {
            (_, '\u{1f000}'..) => 1.35,
            (_, '\u{1100}'..='\u{1fff}' | '\u{2600}'..) => 1.02,
            (Font::Code, _) => 0.61,
            (_, 'i' | 'j' | 'l' | 'I' | '.' | ',' | ':' | ' ' | '\'' | '|' | '·') => 0.33,
            (_, 'f' | 'r' | 't' | '-' | '(' | ')' | '/') => 0.45,
            (_, 'm' | 'w' | 'M' | 'W' | '@' | '…' | '%') => 1.0,
            (_, 'a'..='z' | '0'..='9' | '_') => 0.64,
            _ => 0.76,
        };
        ems * match self {
            Font::Title => 13.0,
            Font::Plain => 11.6,
            Font::Code => 12.0,
        }
    }

    /// How many times wider than estimated the reader's font is. `measure` gives the width of a
    /// text in that font at a size of one pixel.
    pub fn excess(self, measure: &dyn Fn(&str) -> f64) -> f64 {
        let size = if matches!(self, Font::Title) { 13.0 } else { SIZE };
        let samples = ["orders.payment.dead-letter", "quorum · TTL 30 s · max 1000", "AUDIT_LOG"];
        samples.iter().map(|text| size * measure(text) / self.width(text)).fold(1.0, f64::max)
    }

    /// That of the longest line.
    pub fn width(self, text: &str) -> f64 {
        let line_width = |line: &str| line.chars().map(|letter| self.advance(letter)).sum();
        text.split('\n').map(line_width).fold(0.0, f64::max)
    }

    /// Breaks text into lines of at most this width, after a separator where there is one. What
    /// `max_lines` cannot hold is cut out before the last of them.
    pub fn fill(self, text: &str, width: f64, max_lines: usize) -> String {
        let mut filled = String::new();
        let mut rest = text;
        for line in 1.. {
            let paragraph = rest.split('\n').next().unwrap_or(rest);
            let first = rest.chars().next().map_or(0, char::len_utf8);
            let fitting = self.bytes_that_fit(&mut paragraph.chars(), width).max(first);
            if fitting == rest.len() {
                break;
            }
            if line == max_lines {
                return filled + &self.fit(&rest.replace('\n', " "), width);
            }
            let mut end = fitting.min(paragraph.len());
            if end < paragraph.len() {
                end = last_break(&rest[..end]);
            }
            filled += &rest[..end];
            filled.push('\n');
            rest = &rest[end..];
            rest = rest.strip_prefix('\n').unwrap_or(rest);
        }
        filled + rest
    }

    /// One line if that fits, or else two with a line break between them. They are about as long,
    /// and broken after a dot if possible, or else after another separator.
    pub fn wrap(self, text: &str, width: f64, longest: f64) -> String {
        let text = text.replace(['\n', '\r'], " ");
        let total = self.width(&text);
        if total <= width {
            return text;
        }
        let (mut best, mut before) = ((f64::INFINITY, 0), 0.0);
        for (at, letter) in text.char_indices() {
            before += self.advance(letter);
            let longer = before.max(total - before);
            let penalty = match letter {
                _ if longer > longest => 1000.0,
                '.' => 0.0,
                '-' | '_' | ':' | '/' | ' ' => 40.0,
                _ => 500.0,
            };
            if longer + penalty < best.0 && before < total {
                best = (longer + penalty, at + letter.len_utf8());
            }
        }
        // A word is broken only where it must be.
        if best.0 > 500.0 && total <= longest {
            return text;
        }
        // What two lines cannot hold is cut out once, between them.
        if best.0 > 1000.0 {
            let room = longest - self.advance('…');
            let head = self.bytes_that_fit(&mut text.chars(), room);
            let tail = self.bytes_that_fit(&mut text[head..].chars().rev(), longest);
            return format!("{}…\n{}", &text[..head], &text[text.len() - tail..]);
        }
        let (first, second) = text.split_at(best.1);
        format!("{first}\n{second}")
    }

    /// Shortens text in the middle, since long names tend to differ at their ends.
    pub fn fit(self, text: &str, width: f64) -> String {
        if self.width(text) <= width {
            return text.into();
        }
        let half = (width - self.advance('…')) / 2.0;
        let head = self.bytes_that_fit(&mut text.chars(), half);
        let tail = self.bytes_that_fit(&mut text.chars().rev(), half);
        format!("{}…{}", &text[..head], &text[text.len() - tail..])
    }

    fn bytes_that_fit(self, letters: &mut dyn Iterator<Item = char>, width: f64) -> usize {
        let mut used = 0.0;
        let fitting = letters.take_while(|&letter| {
            used += self.advance(letter);
            used <= width
        });
        fitting.map(char::len_utf8).sum()
    }
}

/// Where best to end a full line, if that leaves a quarter of it: after a space, or else after
/// another separator, or else before a capital.
fn last_break(line: &str) -> usize {
    let space = line.rfind(' ').map(|at| at + 1);
    let separator = line.rfind(['.', '-', '_', ':', '/', ',', '=']).map(|at| at + 1);
    let capital = line.rfind(|letter: char| letter.is_ascii_uppercase());
    let mut breaks = [space, separator, capital].into_iter().flatten();
    breaks.find(|&at| at > line.len() / 4).unwrap_or(line.len())
}
