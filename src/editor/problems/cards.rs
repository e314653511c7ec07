//! Findings as cards, for this panel and for the others that borrow them.

use super::{Problem, ProblemsPanel, badged_node, feeds};
use crate::analysis::{Finding, Missing, Severity, Subject};
use crate::document::Mend;
use crate::editor::{Action, CanvasMsg, Context, Edit, Msg, PanelMsg, ProblemsMsg, Tab};
use crate::form::{Button, Card, Row, Section};
use crate::player::{ChromeMsg, ComposerMsg, FocusTarget};
use crate::scene::Item;
use crate::topology::{ExchangeType, Message, NodeId, Set, plural};
use std::rc::Rc;

/// How many cards are shown before more are asked for.
const PAGE: usize = 40;
/// With more notes than this, their section starts folded.
const FEW_NOTES: usize = 10;
/// How many cards another panel borrows.
const BORROWED: usize = 5;

impl ProblemsPanel {
    pub(in crate::editor) fn sections(&self, cx: Context) -> Vec<Section<Msg>> {
        let (faults, notes) = self.found.split_at(self.faults());
        let title = if self.is_checking(cx) {
            "Checking…".into()
        } else if self.count() == 0 {
            "No errors or warnings".into()
        } else {
            plural(self.count(), "problem")
        };
        let mut rows = Vec::new();
        let holding = self.expectations.show(&mut rows, PAGE * (1 + self.pages));
        rows.extend(self.rows(faults));
        let mut sections = vec![Section::open(title, rows)];
        sections.extend(holding);
        if !notes.is_empty() {
            sections.push(Section {
                title: plural(notes.len(), "note"),
                folded: !faults.is_empty() || notes.len() > FEW_NOTES,
                rows: self.rows(notes),
            });
        }
        sections
    }

    /// The Why panel, with the references that miss its queue by a slip in the name.
    pub(in crate::editor) fn with_why(&self, cx: Context) -> Vec<Section<Msg>> {
        let why = cx.player.why();
        let slips = match why.missed_queue() {
            Some(queue) => self.borrowed(&|finding| may_mean(finding, &queue), true),
            None => Vec::new(),
        };
        let idle = why.queue_without_message().and_then(|name| cx.playback().broker().queue(name));
        if let Some(queue) = idle.filter(|_| !why.is_draft_routed()) {
            // That a key which nobody typed goes nowhere is no news.
            let mut head = why.head_without_message(&queue.declared.name).lift();
            head.rows.extend(slips);
            return [head].into_iter().chain(feeds::sections(queue, cx)).collect();
        }
        let answer = why.answer(slips.is_empty());
        let mut sections: Vec<_> = answer.head.into_iter().map(Section::lift).collect();
        let last_row = sections.first_mut().and_then(|head| head.rows.last_mut());
        if let Some(Row::Buttons(buttons)) = last_row.filter(|_| why.is_draft_sure()) {
            buttons.push(Button::new("Expect this", ProblemsMsg::PinDraft));
        }
        if let Some(why_not) = answer.why_not {
            let mut section = why_not.lift();
            section.rows.extend(slips);
            sections.push(section);
        }
        sections.extend(idle.into_iter().flat_map(|queue| feeds::sections(queue, cx)));
        sections.extend(answer.stops.into_iter().map(Section::lift));
        sections
    }

    /// For the overview: a link for each kind of error and warning, which leads to its first.
    pub(in crate::editor) fn in_brief(&self) -> Vec<Button<Msg>> {
        let mut kinds: Vec<(&Finding, usize)> = Vec::new();
        for problem in &self.found[..self.faults()] {
            let lead = problem.group.lead();
            let is_alike =
                |first: &Finding| (first.code, first.severity) == (lead.code, lead.severity);
            match kinds.iter_mut().find(|(first, _)| is_alike(first)) {
                Some((_, count)) => *count += 1,
                None => kinds.push((lead, 1)),
            }
        }
        let mut links = Vec::new();
        if self.expectations.failures() > 0 {
            let link = Button::new("expectation-failed", PanelMsg::GoTo(Tab::Problems));
            links.push(link.aside(plural(self.expectations.failures(), "error")));
        }
        for (first, count) in kinds {
            let mut show = Msg::from(PanelMsg::GoTo(Tab::Problems));
            if let Some(node) = badged_node(first) {
                show = Msg::from(CanvasMsg::GoTo(Item::Node(node))).then(show);
            }
            links.push(
                Button::new(first.code.name(), show).aside(plural(count, first.severity.name())),
            );
        }
        links
    }

    /// For the inspector. A group has those of its members.
    pub(in crate::editor) fn about(&self, item: &Item, cx: Context) -> Option<Section<Msg>> {
        let group = item.node().and_then(|id| cx.scene().nodes.get(id)?.group.as_ref());
        let members: Set<NodeId> = group.iter().flat_map(|it| &it.members).cloned().collect();
        let is_about = |finding: &Finding| match (item, &finding.subject) {
            (Item::Binding(selected), Subject::Binding(binding)) => selected == binding,
            _ if group.is_some() => badged_node(finding).is_some_and(|id| members.contains(&id)),
            (Item::Node(id), _) => {
                badged_node(finding).as_ref() == Some(id) || may_mean(finding, id)
            }
            _ => false,
        };
        let rows = self.borrowed(&is_about, group.is_some());
        (!rows.is_empty()).then(|| Section::open("Problems", rows))
    }

    fn rows(&self, problems: &[Problem]) -> Vec<Row<Msg>> {
        let room = PAGE * (1 + self.pages);
        let mut rows = Vec::new();
        let mut total = 0;
        for problem in problems {
            let findings = problem.group.findings();
            let left = room - rows.len();
            if !self.listed.is_empty() && self.listed.contains(&problem.group.cause()) {
                total += findings.len();
                rows.extend(findings.iter().take(left).map(|one| self.finding_card(one, true)));
            } else {
                total += 1;
                if left > 0 {
                    rows.push(self.problem_card(problem));
                }
            }
        }
        if total > room {
            rows.push(Row::button(
                format!("Show more ({} left)", total - room),
                ProblemsMsg::ShowMore,
            ));
        }
        rows
    }

    /// The errors and warnings that pass a test, each by itself.
    fn borrowed(&self, is_wanted: &dyn Fn(&Finding) -> bool, can_show: bool) -> Vec<Row<Msg>> {
        let findings =
            self.found[..self.faults()].iter().flat_map(|problem| problem.group.findings());
        let wanted = findings.filter(|finding| is_wanted(finding)).take(BORROWED);
        wanted.map(|finding| self.finding_card(finding, can_show)).collect()
    }

    fn problem_card(&self, Problem { group, mends }: &Problem) -> Row<Msg> {
        let mut card = self.card(group.lead(), mends, true);
        if let Some(others) = group.others() {
            card.text = format!("{} {others}", card.text);
            let label = format!("List all {}", group.findings().len());
            card.buttons.push(Button::new(label, ProblemsMsg::ListAll(group.cause())));
        }
        Row::Card(card)
    }

    fn finding_card(&self, finding: &Finding, can_show: bool) -> Row<Msg> {
        let mends: Vec<Rc<Mend>> = finding.mends.iter().cloned().map(Rc::new).collect();
        Row::Card(self.card(finding, &mends, can_show))
    }

    fn card(&self, finding: &Finding, mends: &[Rc<Mend>], can_show: bool) -> Card<Msg> {
        let mut buttons = Vec::new();
        if can_show {
            buttons.extend(show_button(&finding.subject));
        }
        if let Some(example) = finding.example.clone() {
            buttons.push(Button::new("Publish an example", ProblemsMsg::PublishExample(example)));
        }
        // A finding outlives an edit until the next analysis is over, and its mend might undo it.
        if !self.is_analysing() {
            buttons.extend(mend_buttons(finding, mends));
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
}

fn may_mean(finding: &Finding, node: &NodeId) -> bool {
    finding.missing().iter().any(|missing| missing.meant.as_ref() == Some(node))
}

/// `None` for what is no part of the diagram.
fn show_button(subject: &Subject) -> Option<Button<Msg>> {
    let select = match subject {
        Subject::Node(id) => CanvasMsg::GoTo(Item::Node(id.clone())),
        Subject::Binding(binding) => CanvasMsg::GoTo(Item::Binding(binding.clone())),
        Subject::Policy(_) => return Some(Button::new("Show", Action::Policies)),
        Subject::Entry(_) => return None,
    };
    Some(Button::new("Show", Msg::from(select).then(PanelMsg::GoTo(Tab::Inspect))))
}

/// The buttons for what the finding misses, then one for each of `mends`.
fn mend_buttons(finding: &Finding, mends: &[Rc<Mend>]) -> Vec<Button<Msg>> {
    // The example of a binding is worth trying once the binding has both of its ends.
    let is_binding = matches!(finding.subject, Subject::Binding(_));
    let example = finding.example.as_ref().filter(|_| is_binding);
    let mut buttons = Vec::new();
    for missing in finding.missing() {
        buttons.extend(offers_for(missing, example));
    }
    for mend in mends {
        buttons.push(Button::new(&mend.label, ProblemsMsg::Mend(mend.clone())));
    }
    buttons
}

fn offers_for(missing: &Missing, example: Option<&Message>) -> Vec<Button<Msg>> {
    let offer = |label: String, edit: Edit, result: &NodeId| {
        let mut msg = Msg::from(edit);
        if let Some(example) = example {
            msg = msg.then(ComposerMsg::Compose(example.clone()));
        }
        let go_to = CanvasMsg::GoTo(Item::Node(result.clone()));
        Button::new(label, msg.then(go_to).then(ChromeMsg::Focus(FocusTarget::Panel)))
    };
    let rename = |from: &NodeId, to: &NodeId| Edit::Rename(from.clone(), to.name.to_string());
    let node = &missing.node;
    let mut buttons = Vec::new();
    if let Some(meant) = &missing.meant {
        buttons.push(offer(format!("Use {}", meant.name), rename(node, meant), meant));
        if missing.is_meant_unused && !missing.is_reserved() {
            buttons.push(offer(format!("Rename it to {}", node.name), rename(meant, node), node));
        }
    }
    // What an export leaves out has a type and flags that a declaration could only guess at.
    if !missing.is_presumed && !missing.is_reserved() {
        let declare = Edit::AddNode(node.clone(), ExchangeType::Topic);
        buttons.push(offer(format!("Declare the {}", node.kind.noun()), declare, node));
    }
    buttons
}
