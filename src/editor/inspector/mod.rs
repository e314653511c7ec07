//! The inspector: the settings and the state of what is selected.

mod acts;
mod binding;
mod binding_list;
mod client;
mod consumer;
mod exchange;
mod group;
mod links;
mod load;
mod message_card;
mod node;
mod note;
mod policies;
mod producer;
mod queue;
mod queue_settings;
mod retry;
mod stomp;
mod typing;

use crate::broker::stomp::TOPIC_EXCHANGE;
use crate::editor::canvas::Selection;
use crate::editor::problems::ProblemsPanel;
use crate::editor::workspace::RetryPlan;
use crate::editor::{Action, Context, DocumentMsg, Edit, InspectorMsg, Msg, Out, PanelMsg, Tab};
use crate::form::{Button, Control, Field, Row, Section};
use crate::library::FieldDraft;
use crate::player::{self, ChromeMsg, DiagramMsg, FocusTarget, Handled, exchange_choices};
use crate::scene::Item;
use crate::topology::{Kind, Name, plural};
use typing::Typing;

/// A list shows this many entries, and says how many more there are.
const LISTED: usize = 50;

/// What the user has typed into the inspector that is no part of the document.
#[derive(Default)]
pub(super) struct Inspector {
    typing: Typing,
    /// The document's count of changes when the typing was last looked at.
    changes: u64,
    /// The revision of the selection that the next four are about.
    selection: u64,
    binding_filter: String,
    /// How often more bindings or members were asked for.
    pages: usize,
    /// The answers so far, while "Add a retry loop" asks its questions.
    retry: Option<RetryPlan>,
    shows_policies: bool,
    /// What the STOMP console holds.
    frame: String,
}

impl Inspector {
    pub fn refresh(&mut self, selection: &Selection, cx: Context) {
        let is_new_selection = self.selection != selection.revision();
        if is_new_selection {
            self.binding_filter.clear();
            self.retry = None;
            self.shows_policies = false;
            self.pages = 0;
        }
        // The field then shows the document's value again.
        if !self.typing.is_restored && (is_new_selection || self.changes != cx.workspace.changes())
        {
            self.typing = Typing::default();
        }
        self.selection = selection.revision();
        self.changes = cx.workspace.changes();
    }

    /// The field that is half typed, or whose value was refused.
    pub fn draft(&self) -> Option<FieldDraft> {
        self.typing.draft.clone()
    }

    /// Starts afresh on another diagram, with its draft if it has one.
    pub fn restore(&mut self, draft: Option<FieldDraft>, out: &mut Out) {
        if let Some(draft) = draft.clone() {
            let show_vhost = DocumentMsg::ShowVhost(Some(draft.vhost.as_str().into()));
            out.send(Msg::from(show_vhost).then(InspectorMsg::ShowDraft(draft)));
        }
        self.shows_policies = false;
        self.typing = Typing { is_restored: draft.is_some(), draft };
    }

    pub fn finish_typing(&mut self, field: &str) {
        if self.typing.text_in(field).is_some() {
            self.typing = Typing::default();
        }
    }

    pub fn update(
        &mut self,
        msg: InspectorMsg,
        selection: &Selection,
        cx: Context,
        out: &mut Out,
    ) -> Handled {
        match msg {
            InspectorMsg::Type(field, text) => self.typing.set(field, text, selection, cx),
            InspectorMsg::ShowDraft(draft) => show_draft(&draft, cx, out),
            InspectorMsg::DiscardTyping => {
                self.typing = Typing::default();
                out.send(ChromeMsg::ClearRejection);
            }
            InspectorMsg::FilterBindings(filter) => {
                self.binding_filter = filter;
                self.pages = 0;
            }
            InspectorMsg::ShowPolicies => self.shows_policies = true,
            InspectorMsg::ShowMore => self.pages += 1,
            InspectorMsg::SetFrame(text) => self.frame = text,
            InspectorMsg::SendFrame(client) => stomp::send_pasted(&client, &self.frame, cx, out)?,
            InspectorMsg::PlanRetryLoop(plan) => self.retry = plan,
            InspectorMsg::AddRetryLoop(queue) => {
                retry::add(queue, self.retry.unwrap_or(RetryPlan::USUAL), cx, out)
            }
            InspectorMsg::AddShovel(queue) => links::add_shovel(&queue, cx, out),
            InspectorMsg::ShowRetryLoop(queue) => {
                self.retry = None;
                if cx.player.diagram().focus().is_some() || cx.player.diagram().is_large() {
                    out.send(DiagramMsg::Focus(Kind::Queue.named(&queue)));
                    out.send(player::Msg::EndIdleFocus);
                }
            }
        }
        Ok(())
    }

    pub fn sections(
        &self,
        cx: Context,
        selection: &Selection,
        problems: &ProblemsPanel,
    ) -> Vec<Section<Msg>> {
        let mut sections = self.about_selection(cx, selection, problems);
        self.typing.watch(&mut sections, selection, cx);
        sections
    }

    fn about_selection(
        &self,
        cx: Context,
        selection: &Selection,
        problems: &ProblemsPanel,
    ) -> Vec<Section<Msg>> {
        let count = selection.items().len();
        let mut sections = match selection.only() {
            Some(Item::Node(id)) => {
                let node = &cx.scene().nodes[id];
                match &node.group {
                    Some(group) => group::sections(node, group, self, problems, cx),
                    None if id.kind == Kind::Note => note::sections(id, cx),
                    None => node::sections(node, self, cx),
                }
            }
            Some(Item::Binding(binding)) => binding::sections(binding, cx),
            Some(Item::Edge(id)) => binding::edge_sections(id, self, cx),
            None if count == 0 => return document_sections(self.shows_policies, cx),
            None => {
                let title = format!("{} selected", plural(count, "item"));
                vec![Section::open(title, vec![Row::note("Drag one to move them all.")])]
            }
        };
        sections.extend(annotating(selection, cx));
        sections.extend(selection.only().and_then(|item| problems.about(item, cx)));
        let is_group = selection.node().is_some_and(|id| id.kind == Kind::Group);
        let mut buttons = vec![leaving(if is_group { Action::Ungroup } else { Action::Delete })];
        if selection.can_be_duplicated(cx.scene()) {
            buttons.insert(0, leaving(Action::Duplicate));
        }
        sections.push(Section::plain(vec![Row::Buttons(buttons)]));
        sections
    }
}

/// What can be said of the selected nodes, for the diagram's readers.
fn annotating(selection: &Selection, cx: Context) -> Option<Section<Msg>> {
    if !selection.can_be_grouped(cx.scene()) {
        return None;
    }
    let mut section = Section::open("Groups and notes", Vec::new());
    section.rows.extend(selection.node().and_then(|id| note::description_field(id, cx)));
    section.rows.extend(group::membership_field(selection, cx));
    let mut buttons = vec![Button::new(Action::Group.label(), Action::Group)];
    if selection.node().is_some() {
        buttons.push(Button::new(Action::AddNote.label(), Action::AddNote));
    }
    Some(section.with(Row::Buttons(buttons)))
}

fn show_draft(draft: &FieldDraft, cx: Context, out: &mut Out) {
    let nodes = cx.scene().all_nodes().cloned().map(Item::Node);
    let edges = cx.scene().edges.keys().cloned().map(Item::Edge);
    let bindings = cx.vhost().bindings.iter().cloned().map(Item::Binding);
    let item = nodes.chain(edges).chain(bindings).find(|item| item.id() == draft.item);
    out.send(match item {
        Some(item) if !cx.scene().closed_over(&item).is_empty() => Msg::go_to(item),
        item => Msg::pick(Vec::from_iter(item)),
    });
    out.send(PanelMsg::Show(Tab::Inspect));
}

/// A button that goes away when it is used, and so hands the focus to the canvas.
fn leaving(action: Action) -> Button<Msg> {
    Button::new(action.label(), Msg::from(action).then(ChromeMsg::Focus(FocusTarget::Canvas)))
}

fn document_sections(has_policies_first: bool, cx: Context) -> Vec<Section<Msg>> {
    let title =
        Field::new("title", "Title", Control::Text("Untitled"), &*cx.document().title, |value| {
            Edit::SetTitle(value.text().into()).into()
        });
    let mut exchanges = exchange_choices(cx.vhost());
    exchanges.retain(|(name, _)| !name.is_empty());
    let topic = Field::new(
        "default-topic-exchange",
        "Default topic exchange",
        Control::Choice(exchanges),
        &*cx.vhost().topic_exchange(),
        |value| {
            let name = value.filled().filter(|name| *name != TOPIC_EXCHANGE);
            Edit::SetTopicExchange(name.map(Name::from)).into()
        },
    );
    let topic = topic.help("stomp.default_topic_exchange: the exchange behind /topic/.");
    let hint = Row::note("Select a node or a binding to see and change it.");
    let add_note = Row::button(Action::AddNote.label(), Action::AddNote);
    let mut sections = vec![
        Section::open("Diagram", vec![title.into(), hint, add_note]),
        Section::folded("STOMP settings", vec![topic.into()]),
    ];
    let own = sections.len();
    sections.extend(policies::sections(cx));
    if has_policies_first {
        sections.rotate_left(own);
    }
    sections
}

/// Says how much of a list is not shown.
fn remainder(total: usize) -> Option<Row<Msg>> {
    (total > LISTED).then(|| Row::note(format!("…and {} more.", total - LISTED)))
}
