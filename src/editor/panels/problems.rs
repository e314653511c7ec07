//! The Problems panel and the badges on the canvas. The analysis runs between other work.

use crate::analysis::{Analysis, Code, Finding, Severity, Subject};
use crate::document::Vhost;
use crate::editor::form::{Button, Card, Row, Section};
use crate::editor::{Editor, Item, Tab};
use crate::playback::Tone;
use crate::topology::{EdgeId, Map, Message, NodeId, plural};
use std::rc::Rc;

const LISTED: usize = 40;
const FEW_NOTES: usize = 10;

#[derive(Default)]
pub(in crate::editor) struct Problems {
    /// What the findings are about, or will be.
    vhost: Rc<Vhost>,
    running: Option<Analysis>,
    findings: Vec<Finding>,
    /// The gravest at each node. Notes get no badge.
    badges: Map<NodeId, Severity>,
    pages: usize,
}

impl Severity {
    pub fn tone(self) -> Tone {
        match self {
            Severity::Error => Tone::Bad,
            Severity::Warning => Tone::Warning,
            Severity::Note => Tone::Plain,
        }
    }
}

fn may_mean(finding: &Finding, node: &NodeId) -> bool {
    finding.missing.iter().any(|it| it.meant.as_ref() == Some(node))
}

impl Editor {
    /// Starts the analysis anew, unless only positions changed.
    pub(in crate::editor) fn suspect_problems(&mut self) {
        let vhost = self.vhost().clone();
        if (Vhost { places: vhost.places.clone(), ..(*self.problems.vhost).clone() }) != *vhost {
            (self.problems.running, self.problems.vhost) =
                (Some(Analysis::new(vhost.clone())), vhost);
        }
    }

    pub fn is_analysing(&self) -> bool {
        self.problems.running.is_some() && self.shows_problems()
    }

    /// Does a little of the analysis. False once it is over.
    pub fn analyse(&mut self) -> bool {
        if let Some(analysis) = self.problems.running.take_if(|it| !it.step()) {
            let findings = analysis.finish();
            let grave = findings.iter().rev().filter(|it| it.severity > Severity::Note);
            self.problems.badges =
                grave.filter_map(|it| Some((self.badged_node(it)?, it.severity))).collect();
            self.problems.findings = findings;
        }
        self.is_analysing()
    }

    fn badged_node(&self, finding: &Finding) -> Option<NodeId> {
        match &finding.subject {
            Subject::Node(id) => Some(id.clone()),
            Subject::Binding(binding) => {
                let EdgeId { from, to, .. } = (&**binding).into();
                let is_missing = self.scene.nodes.get(&to).is_some_and(|it| it.ghost.is_some());
                Some(if finding.code == Code::DanglingBinding && is_missing { to } else { from })
            }
            Subject::Policy(_) | Subject::Entry(_) => None,
        }
    }

    pub fn badge(&self, node: &NodeId) -> Option<Severity> {
        self.problems.badges.get(node).copied()
    }

    /// Errors and warnings.
    pub fn problem_count(&self) -> usize {
        self.problems.findings.partition_point(|it| it.severity > Severity::Note)
    }

    pub fn problem_sections(&self) -> Vec<Section> {
        let (grave, notes) = self.problems.findings.split_at(self.problem_count());
        let title = match grave.len() {
            _ if self.is_analysing() => "Checking…".into(),
            0 => "No errors or warnings".into(),
            count => plural(count, "problem"),
        };
        let listed = LISTED * (1 + self.problems.pages);
        let rows = |findings: &[Finding]| {
            let more = Button::new(
                format!("Show more ({} left)", findings.len().saturating_sub(listed)),
                |editor| editor.problems.pages += 1,
            );
            findings
                .iter()
                .take(listed)
                .map(|it| self.finding_card(it, true))
                .chain((findings.len() > listed).then(|| Row::Buttons(vec![more])))
                .collect()
        };
        let notes = (!notes.is_empty()).then(|| Section {
            folded: !grave.is_empty() || notes.len() > FEW_NOTES,
            ..Section::open(plural(notes.len(), "note"), rows(notes))
        });
        [Section::open(title, rows(grave))].into_iter().chain(notes).collect()
    }

    /// For the inspector.
    pub(in crate::editor) fn problems_of_selection(&self) -> Option<Section> {
        let is_about = |finding: &&Finding| match (self.selected(), &finding.subject) {
            (Some(Item::Binding(selected)), Subject::Binding(binding)) => selected == binding,
            (Some(Item::Node(id)), _) => {
                self.badged_node(finding).as_ref() == Some(id) || may_mean(finding, id)
            }
            _ => false,
        };
        let grave = self.problems.findings[..self.problem_count()].iter().filter(is_about);
        let rows: Vec<_> = grave.take(5).map(|it| self.finding_card(it, false)).collect();
        (!rows.is_empty()).then(|| Section::open("Problems", rows))
    }

    /// The references that miss this node by a slip in its name.
    pub(super) fn near_misses(&self, node: &NodeId) -> Vec<Row> {
        let grave = self.problems.findings[..self.problem_count()].iter();
        grave
            .filter(|it| may_mean(it, node))
            .take(5)
            .map(|it| self.finding_card(it, true))
            .collect()
    }

    fn finding_card(&self, finding: &Finding, offers_to_show: bool) -> Row {
        let subject = finding.subject.clone();
        let show = Button::new("Show", move |editor| {
            match &subject {
                Subject::Node(id) => editor.go_to(Item::Node(id.clone())),
                Subject::Binding(binding) => editor.go_to(Item::Binding(binding.clone())),
                Subject::Policy(_) | Subject::Entry(_) => editor.select([]),
            }
            editor.inspect();
        });
        let example = finding.example.clone().map(|example| {
            Button::new("Publish an example", move |editor| editor.publish_example(&example))
        });
        Row::Card(Card {
            tone: finding.severity.tone(),
            mark: ["i", "!", "✕"][finding.severity as usize],
            title: finding.subject.to_string(),
            aside: format!("{}: {}", finding.severity.name(), finding.code.name()),
            cells: Vec::new(),
            text: finding.message.clone(),
            buttons: offers_to_show
                .then_some(show)
                .into_iter()
                .chain(example)
                .chain(self.mends(finding))
                .collect(),
        })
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
