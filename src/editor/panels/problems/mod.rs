//! The Problems panel and the badges on the canvas. The analysis runs between other work.

mod imported;

use crate::analysis::{self, Analysis, Cause, Code, Finding, Group, Severity, Subject};
use crate::document::{Mend, Vhost};
use crate::editor::form::{Button, Card, Row, Section};
use crate::editor::{Editor, Item, Request, Tab};
use crate::playback::Tone;
use crate::topology::{EdgeId, Map, Message, NodeId, Set, plural};
use std::rc::Rc;

/// How many cards are shown before more are asked for.
const PAGE: usize = 40;
/// With more notes than this, their section starts folded.
const FEW_NOTES: usize = 10;
/// How many cards another panel borrows.
const BORROWED: usize = 5;

#[derive(Default)]
pub(in crate::editor) struct Problems {
    /// What the findings are about, or will be.
    vhost: Rc<Vhost>,
    running: Option<Analysis>,
    /// The gravest first.
    found: Vec<Problem>,
    /// The gravest at each node. Notes get no badge.
    badges: Map<NodeId, Severity>,
    /// How often more cards were asked for.
    pages: usize,
    /// The causes whose findings are shown one by one.
    listed: Set<Cause>,
    imported: imported::ImportFindings,
}

impl Problems {
    /// Forgets the vhost that was on show, but not what was noticed when files were opened.
    pub fn restart(&mut self) {
        *self = Problems { imported: std::mem::take(&mut self.imported), ..Problems::default() };
    }
}

/// Findings with one cause, and what mends them all.
struct Problem {
    group: Group,
    mends: Vec<Rc<Mend>>,
}

impl Severity {
    /// The colour of a finding.
    pub fn tone(self) -> Tone {
        match self {
            Severity::Error => Tone::Bad,
            Severity::Warning => Tone::Warning,
            Severity::Note => Tone::Plain,
        }
    }
}

fn may_mean(finding: &Finding, node: &NodeId) -> bool {
    finding.missing().iter().any(|missing| missing.meant.as_ref() == Some(node))
}

impl Editor {
    /// Starts the analysis anew, unless only positions changed.
    pub(in crate::editor) fn suspect_problems(&mut self) {
        let vhost = self.vhost().clone();
        let moved = Vhost { places: vhost.places.clone(), ..(*self.problems.vhost).clone() };
        if moved != *vhost {
            self.problems.running = Some(Analysis::new(vhost.clone()));
            self.problems.vhost = vhost;
        }
    }

    /// Whether [`Editor::analyse`] has work to do.
    pub fn is_analysing(&self) -> bool {
        self.problems.running.is_some() && self.shows_problems()
    }

    /// Does a little of the analysis. False once it is over.
    pub fn analyse(&mut self) -> bool {
        if let Some(analysis) = self.problems.running.take_if(|analysis| !analysis.step()) {
            let mut findings = analysis.finish();
            findings.extend(self.standing_import_findings());
            self.show_findings(findings);
        }
        self.is_analysing()
    }

    fn show_findings(&mut self, findings: Vec<Finding>) {
        let mut badges = Map::<NodeId, Severity>::default();
        for finding in findings.iter().filter(|it| it.severity > Severity::Note) {
            if let Some(node) = self.badged_node(finding) {
                let badge = badges.entry(node).or_insert(finding.severity);
                *badge = finding.severity.max(*badge);
            }
        }
        self.problems.badges = badges;
        self.problems.found.clear();
        for group in analysis::group(findings) {
            let mends = group.mends().into_iter().map(Rc::new).collect();
            self.problems.found.push(Problem { group, mends });
        }
    }

    fn badged_node(&self, finding: &Finding) -> Option<NodeId> {
        match &finding.subject {
            Subject::Node(id) => Some(id.clone()),
            Subject::Binding(binding) => {
                let EdgeId { from, to, .. } = (&**binding).into();
                let is_missing = finding.missing().iter().any(|missing| missing.node == to);
                Some(if finding.code == Code::DanglingBinding && is_missing { to } else { from })
            }
            Subject::Policy(_) | Subject::Entry(_) => None,
        }
    }

    /// The gravest error or warning at a node.
    pub fn badge(&self, node: &NodeId) -> Option<Severity> {
        self.problems.badges.get(node).copied()
    }

    /// Errors and warnings. Those with one cause count as one.
    pub fn problem_count(&self) -> usize {
        self.problems.found.partition_point(|it| it.group.lead().severity > Severity::Note)
    }

    /// The Problems panel.
    pub fn problem_sections(&self) -> Vec<Section> {
        let (faults, notes) = self.problems.found.split_at(self.problem_count());
        let title = match faults.len() {
            _ if self.is_analysing() => "Checking…".into(),
            0 => "No errors or warnings".into(),
            count => plural(count, "problem"),
        };
        let mut sections = vec![Section::open(title, self.problem_rows(faults))];
        if !notes.is_empty() {
            sections.push(Section {
                folded: !faults.is_empty() || notes.len() > FEW_NOTES,
                ..Section::open(plural(notes.len(), "note"), self.problem_rows(notes))
            });
        }
        sections
    }

    fn problem_rows(&self, problems: &[Problem]) -> Vec<Row> {
        let room = PAGE * (1 + self.problems.pages);
        let mut rows = Vec::new();
        let mut total = 0;
        for problem in problems {
            let findings = problem.group.findings();
            let left = room - rows.len();
            if self.is_listed(&problem.group) {
                total += findings.len();
                rows.extend(findings.iter().take(left).map(|it| self.finding_card(it, true)));
            } else {
                total += 1;
                if left > 0 {
                    rows.push(self.problem_card(problem));
                }
            }
        }
        if total > room {
            let label = format!("Show more ({} left)", total - room);
            rows.push(Row::Buttons(vec![Button::new(label, |editor| editor.problems.pages += 1)]));
        }
        rows
    }

    fn is_listed(&self, group: &Group) -> bool {
        !self.problems.listed.is_empty() && self.problems.listed.contains(&group.cause())
    }

    /// The errors and warnings that pass a test, each by itself.
    fn borrowed_cards(&self, is_wanted: &dyn Fn(&Finding) -> bool, can_show: bool) -> Vec<Row> {
        let faults = &self.problems.found[..self.problem_count()];
        let findings = faults.iter().flat_map(|problem| problem.group.findings());
        let wanted = findings.filter(|finding| is_wanted(finding)).take(BORROWED);
        wanted.map(|finding| self.finding_card(finding, can_show)).collect()
    }

    /// For the inspector.
    pub(in crate::editor) fn problems_of_selection(&self) -> Option<Section> {
        let is_about = |finding: &Finding| match (self.selected(), &finding.subject) {
            (Some(Item::Binding(selected)), Subject::Binding(binding)) => selected == binding,
            (Some(Item::Node(id)), _) => {
                self.badged_node(finding).as_ref() == Some(id) || may_mean(finding, id)
            }
            _ => false,
        };
        let rows = self.borrowed_cards(&is_about, false);
        (!rows.is_empty()).then(|| Section::open("Problems", rows))
    }

    /// The references that miss this node by a slip in its name.
    pub(super) fn near_misses(&self, node: &NodeId) -> Vec<Row> {
        self.borrowed_cards(&|finding| may_mean(finding, node), true)
    }

    fn problem_card(&self, Problem { group, mends }: &Problem) -> Row {
        let mut card = self.card(group.lead(), mends, true);
        if let Some(others) = group.others() {
            card.text = format!("{} {others}", card.text);
            let cause = group.cause();
            let label = format!("List all {}", group.findings().len());
            card.buttons.push(Button::new(label, move |editor| {
                editor.problems.listed.insert(cause.clone());
                editor.requests.push(Request::FocusPanel);
            }));
        }
        Row::Card(card)
    }

    fn finding_card(&self, finding: &Finding, can_show: bool) -> Row {
        let mends: Vec<Rc<Mend>> = finding.mends.iter().cloned().map(Rc::new).collect();
        Row::Card(self.card(finding, &mends, can_show))
    }

    fn card(&self, finding: &Finding, mends: &[Rc<Mend>], can_show: bool) -> Card {
        let mut buttons = Vec::new();
        if can_show && let Some(show) = show_button(&finding.subject) {
            buttons.push(show);
        }
        if let Some(example) = finding.example.clone() {
            let publish = move |editor: &mut Editor| editor.publish_example(&example);
            buttons.push(Button::new("Publish an example", publish));
        }
        // A finding outlives an edit until the next analysis is over, and its mend might undo it.
        if self.problems.running.is_none() {
            buttons.extend(self.mend_buttons(finding, mends));
        }
        Card {
            tone: finding.severity.tone(),
            mark: match finding.severity {
                Severity::Note => "i",
                Severity::Warning => "!",
                Severity::Error => "✕",
            },
            title: finding.subject.to_string(),
            aside: format!("{}: {}", finding.severity.name(), finding.code.name()),
            cells: Vec::new(),
            text: finding.message.clone(),
            buttons,
        }
    }

    fn publish_example(&mut self, example: &Message) {
        // The example's expiration must not stay behind in the draft, to spoil the next message.
        self.compose(Message { expiration: None, ..example.clone() });
        self.attempt(|editor| {
            let id = editor.publish(Rc::new(example.clone()))?.envelope.id;
            editor.follow(id);
            editor.show_tab(Tab::Why);
            Ok(())
        });
    }
}

/// `None` for what is no part of the diagram.
fn show_button(subject: &Subject) -> Option<Button> {
    let item = match subject {
        Subject::Node(id) => Some(Item::Node(id.clone())),
        Subject::Binding(binding) => Some(Item::Binding(binding.clone())),
        // The inspector has the policies while nothing is selected.
        Subject::Policy(_) => None,
        Subject::Entry(_) => return None,
    };
    Some(Button::new("Show", move |editor| {
        match &item {
            Some(item) => editor.go_to(item.clone()),
            None => editor.select([]),
        }
        editor.inspect();
    }))
}
