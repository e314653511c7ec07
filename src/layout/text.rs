//! Estimates how wide text is drawn. A layout must be the same for every reader, so it does not
//! follow the font. Instead, a font that is wider than the estimate is drawn smaller.

#[derive(Clone, Copy)]
pub enum Font {
    /// A node's name: 13 px, bold.
    Title,
    /// The small print on a node: 11 px.
    Caption,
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
            Font::Caption => 10.4,
            Font::Code => 12.0,
        }
    }

    /// The size, in pixels, at which a font takes no more room than is estimated for it.
    /// `measure` gives the width of a text in that font at a size of one pixel.
    pub fn fitting_size(self, measure: &dyn Fn(&str) -> f64) -> f64 {
        let (usual, samples): (f64, &[&str]) = match self {
            Font::Title => {
                (13.0, &["orders.payment.dead-letter", "billing_queue.eu01", "AUDIT_LOG"])
            }
            Font::Caption => (11.0, &["quorum · expires after 30 s", "not declared"]),
            Font::Code => (12.0, &["order.*.success", "x-match=all"]),
        };
        samples.iter().map(|text| self.width(text) / measure(text)).fold(usual, f64::min)
    }

    pub fn width(self, text: &str) -> f64 {
        text.chars().map(|letter| self.advance(letter)).sum()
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
