//! A diff for people: as plain text, and as Markdown for the comment on a pull request.

use super::{Diff, Direction, wording};
use crate::analysis::Severity;
use crate::topology::{Name, plural, printable};

/// GitHub refuses a comment of over 65,536 characters. Six sections of this size fit in one.
const SECTION_BYTES: usize = 10_000;

const NO_DIFFERENCE: &str = "No difference.";

struct Section {
    title: &'static str,
    lines: Vec<String>,
}

impl Diff {
    /// Every row but the findings that are notes, and then the totals.
    pub fn to_text(&self) -> String {
        let mut text = String::new();
        for Section { title, lines } in self.sections() {
            text += &format!("{title}:\n");
            for line in lines {
                text += &format!("  {line}\n");
            }
            text.push('\n');
        }
        text + &self.totals()
    }

    /// The totals, and as many rows as fit in a comment. No name in it is taken for markup.
    pub fn to_markdown(&self) -> String {
        let mut text = format!("### What this change does to messages\n\n{}", self.totals());
        for Section { title, lines } in self.sections() {
            text += &format!("\n\n#### {title}\n");
            let end = text.len() + SECTION_BYTES;
            for (number, line) in lines.iter().enumerate() {
                let item = format!("\n- {}", markdown(line));
                if text.len() + item.len() > end {
                    let left = lines.len() - number;
                    text += &format!("\n- And {left} more, which `hoplab diff` lists.");
                    break;
                }
                text += &item;
            }
        }
        text
    }

    fn sections(&self) -> Vec<Section> {
        let line = |vhost: &Name, text: &str| {
            let place =
                if self.names_vhosts { format!("In “{vhost}”: ") } else { String::new() };
            printable(&(place + text))
        };
        let routes = |direction| {
            let rows = self.routes.iter().chain(&self.dead_letters);
            rows.filter(|it| it.direction == direction)
                .map(|it| line(&it.vhost, &it.text))
                .collect()
        };
        let findings = self.findings.iter().filter(|(_, it)| it.severity > Severity::Note);
        let findings = findings.map(|(vhost, it)| line(vhost, &wording::finding(it)));
        let sections = [
            ("Lost", routes(Direction::Lost)),
            ("Gained", routes(Direction::Gained)),
            ("Undecided", self.undecided.iter().map(|it| line(&it.vhost, &it.text)).collect()),
            ("Changes", self.entities.iter().map(|it| line(&it.vhost, &it.text)).collect()),
            ("New findings", findings.collect()),
            (
                "Left to do after an import",
                self.not_imported.iter().map(|it| line(&it.vhost, &it.text)).collect(),
            ),
        ];
        let sections = sections.into_iter().map(|(title, lines)| Section { title, lines });
        sections.filter(|section| !section.lines.is_empty()).collect()
    }

    fn totals(&self) -> String {
        if !self.has_difference() {
            return NO_DIFFERENCE.into();
        }
        let rows = self.routes.iter().chain(&self.dead_letters);
        let lost = rows.clone().filter(|it| it.direction == Direction::Lost).count();
        let mut totals = vec![
            format!("{} lost", plural(lost, "route")),
            format!("{} gained", rows.count() - lost),
        ];
        if !self.undecided.is_empty() {
            totals.push(format!("{} undecided", self.undecided.len()));
        }
        totals.push(plural(self.entities.len(), "change"));
        for severity in [Severity::Error, Severity::Warning] {
            let count = self.findings.iter().filter(|(_, it)| it.severity == severity).count();
            if count > 0 {
                totals.push(plural(count, &format!("new {}", severity.name())));
            }
        }
        totals.join(", ") + "."
    }
}

/// What stands in curly quotes becomes code, and the rest is escaped.
fn markdown(line: &str) -> String {
    let (mut text, mut rest) = (String::new(), line);
    while let Some((before, after)) = rest.split_once('“')
        && let Some((inside, after)) = after.split_once('”')
    {
        text += &escaped(before);
        // Two spans with nothing between them would run their fences together.
        if text.ends_with('`') {
            text.push(' ');
        }
        text += &code(inside);
        rest = after;
    }
    text + &escaped(rest)
}

fn escaped(prose: &str) -> String {
    let mut text = String::new();
    for letter in prose.chars() {
        if "\\`*_[]<>&~|$#@".contains(letter) {
            text.push('\\');
        }
        text.push(letter);
        // GitHub looks for mentions and issue numbers after it has undone escapes.
        if "#@".contains(letter) {
            text += "&#8203;";
        }
    }
    text
}

fn code(text: &str) -> String {
    if text.is_empty() {
        return "`\"\"`".into();
    }
    let longest_run = text.split(|letter| letter != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run + 1);
    let space = if longest_run > 0 || text.starts_with(' ') { " " } else { "" };
    format!("{fence}{space}{text}{space}{fence}")
}
