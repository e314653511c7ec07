//! The Problems panel and the badges on the canvas. The analysis runs between other work.

mod cards;
mod expectations;
mod feeds;
mod imported;

use crate::analysis::{self, Analysis, Cause, Code, Finding, Group, Severity, Subject};
use crate::document::{Mend, Vhost};
use crate::editor::{Action, Context, Edit, Out, PanelMsg, ProblemsMsg, Tab};
use crate::playback::Tone;
use crate::player::{ComposerMsg, FocusTarget, SimulationMsg, TraceMsg};
use crate::topology::{EdgeId, Map, Message, NodeId, Set};
use std::rc::Rc;

/// Findings with one cause, and what mends them all.
struct Problem {
    group: Group,
    mends: Vec<Rc<Mend>>,
}

/// See the module.
#[derive(Default)]
pub struct ProblemsPanel {
    /// What the findings are about, or will be.
    vhost: Rc<Vhost>,
    running: Option<Analysis>,
    /// The gravest first.
    found: Vec<Problem>,
    /// The gravest at each node, and how many there are. Notes get no badge.
    badges: Map<NodeId, (Severity, usize)>,
    /// How often more cards were asked for.
    pages: usize,
    /// The causes whose findings are shown one by one.
    listed: Set<Cause>,
    imported: imported::ImportFindings,
    expectations: expectations::Expectations,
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

impl ProblemsPanel {
    /// Whether [`ProblemsMsg::Analyse`] has work to do.
    pub fn is_analysing(&self) -> bool {
        self.running.is_some()
    }

    /// Whether more findings may yet come, from the analysis or from the engine.
    pub(super) fn is_checking(&self, cx: Context) -> bool {
        self.is_analysing() || self.imported.is_awaited(cx) || self.expectations.is_waiting
    }

    /// The gravest error or warning at a node.
    pub fn badge(&self, node: &NodeId) -> Option<Severity> {
        self.badges.get(node).map(|(severity, _)| *severity)
    }

    /// The gravest error or warning at any of these nodes, and how many they have in all.
    pub fn badge_of_all(&self, nodes: &[NodeId]) -> Option<(Severity, usize)> {
        let badges = nodes.iter().filter_map(|node| self.badges.get(node).copied());
        badges.reduce(|all, one| (all.0.max(one.0), all.1 + one.1))
    }

    /// Of errors and warnings. Those with one cause count as one.
    pub fn count(&self) -> usize {
        self.faults() + self.expectations.failures()
    }

    /// How many of `found` are errors and warnings.
    fn faults(&self) -> usize {
        self.found.partition_point(|problem| problem.group.lead().severity > Severity::Note)
    }

    /// Forgets the vhost that was on show, but not what was noticed when files were opened.
    pub(super) fn clear(&mut self) {
        let old = std::mem::take(self);
        (self.imported, self.expectations.changes) = (old.imported, old.expectations.changes);
    }

    /// Starts the analysis anew, unless only positions have changed.
    pub(super) fn refresh(&mut self, cx: Context) {
        if Rc::ptr_eq(&self.vhost, cx.vhost()) {
            return;
        }
        if !self.vhost.equals_but_for_places(cx.vhost()) {
            self.running = Some(Analysis::new(cx.vhost().clone()));
            self.expectations.follow_change(cx);
        }
        self.vhost = cx.vhost().clone();
    }

    pub(super) fn update(&mut self, msg: ProblemsMsg, cx: Context, out: &mut Out) {
        let notice = cx.player.chrome().notice().map(|notice| notice.number);
        match msg {
            ProblemsMsg::Analyse => {
                if let Some(analysis) = self.running.take_if(|analysis| !analysis.step()) {
                    let mut findings = analysis.finish();
                    findings.extend(self.imported.standing(cx));
                    self.show(findings);
                    self.expectations.ask(cx, out);
                }
            }
            ProblemsMsg::AwaitImported => self.imported.expect(cx),
            ProblemsMsg::KeepImported(slot, findings) => {
                let is_news = self.imported.keep(slot, findings);
                // An analysis that is running takes them in at its end.
                if is_news && slot == cx.workspace.slot() && !self.is_analysing() {
                    let mut findings = Vec::new();
                    for problem in &self.found {
                        findings.extend_from_slice(problem.group.findings());
                    }
                    findings.extend(self.imported.standing(cx));
                    self.show(findings);
                }
            }
            ProblemsMsg::ShowMore => self.pages += 1,
            ProblemsMsg::ListAll(cause) => {
                self.listed.insert(cause);
                out.focus(FocusTarget::Panel);
            }
            ProblemsMsg::Mend(mend) => {
                let label = mend.label.clone();
                out.send(Edit::Mend(mend));
                out.send(ProblemsMsg::ReportMend { label, old_notice: notice });
            }
            ProblemsMsg::PinDraft => out.send(expectations::pin(cx)),
            ProblemsMsg::CheckExpectations => self.expectations.ask(cx, out),
            ProblemsMsg::TakeAnswer(ticket, it) => self.expectations.take_answer(ticket, it, cx),
            ProblemsMsg::ReportMend { label, old_notice } => {
                // What the edit cost, such as the messages of a queue, matters more than that it is done.
                if notice.is_none() || notice == old_notice {
                    out.notify(Tone::Plain, format!("Done: {label}."));
                }
                out.send(PanelMsg::Offer(Action::Undo));
                out.focus(FocusTarget::Panel);
            }
            ProblemsMsg::PublishExample(example) => {
                // Its expiration must not stay behind in the draft, to spoil the next message.
                out.send(ComposerMsg::Compose(Message { expiration: None, ..example.clone() }));
                out.send(SimulationMsg::Publish(Rc::new(example), None));
                out.send(ProblemsMsg::FollowExample);
            }
            ProblemsMsg::FollowExample => {
                out.send(TraceMsg::Follow(cx.player.simulation().last_published()));
                out.send(PanelMsg::Show(Tab::Why));
            }
        }
    }

    fn show(&mut self, findings: Vec<Finding>) {
        self.badges.clear();
        for finding in findings.iter().filter(|finding| finding.severity > Severity::Note) {
            if let Some(node) = badged_node(finding) {
                let badge = self.badges.entry(node).or_insert((finding.severity, 0));
                *badge = (finding.severity.max(badge.0), badge.1 + 1);
            }
        }
        self.found.clear();
        for group in analysis::group(findings) {
            let mends = group.mends().into_iter().map(Rc::new).collect();
            self.found.push(Problem { group, mends });
        }
    }
}

fn badged_node(finding: &Finding) -> Option<NodeId> {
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
