//! What is selected, and how it is put into words.

use crate::editor::scene::{Edge, binding_text};
use crate::editor::{Editor, Tab};
use crate::topology::{Binding, EdgeId, ExchangeType, Link, NodeId, Set, plural};
use kurbo::Rect;
use std::rc::Rc;

/// Something on the canvas that can be selected.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Item {
    Node(NodeId),
    Binding(Rc<Binding>),
    /// All that joins two nodes in one way.
    Edge(EdgeId),
}

impl Editor {
    pub fn selection(&self) -> &Set<Item> {
        &self.selection
    }

    /// The selected item, if there is exactly one.
    pub fn selected(&self) -> Option<&Item> {
        self.selection.first().filter(|_| self.selection.len() == 1)
    }

    pub fn is_edge_selected(&self, edge: &Edge) -> bool {
        let mut bindings = edge.bindings.iter().cloned().map(Item::Binding);
        !self.selection.is_empty()
            && (self.selection.contains(&Item::Edge(edge.id.clone()))
                || bindings.any(|item| self.selection.contains(&item)))
    }

    pub(in crate::editor) fn selected_node(&self) -> Option<&NodeId> {
        if let Some(Item::Node(id)) = self.selected() { Some(id) } else { None }
    }

    pub(in crate::editor) fn selected_nodes(&self) -> Set<NodeId> {
        let node = |item: &Item| if let Item::Node(id) = item { Some(id.clone()) } else { None };
        self.selection.iter().filter_map(node).collect()
    }

    pub fn select(&mut self, items: impl IntoIterator<Item = Item>) {
        let items = items.into_iter().filter(|item| self.scene.area_of(item).is_some()).collect();
        if self.selection != items {
            self.selections += 1;
            self.binding_list = Default::default();
        }
        self.selection = items;
        (self.rejected, self.typing) = (None, None);
        self.ask_about_selection();
        if !self.selection.is_empty() {
            self.tab = Tab::Inspect;
        }
        match self.selected() {
            Some(item) => self.announce(self.describe(item)),
            None if self.selection.is_empty() => {}
            None => self.announce(format!("{} selected.", plural(self.selection.len(), "item"))),
        }
    }

    pub(in crate::editor) fn toggle_selected(&mut self, item: Item) {
        let mut items = self.selection.clone();
        if !items.shift_remove(&item) {
            items.insert(item);
        }
        self.select(items);
    }

    /// Selects an item and brings it into view.
    pub fn go_to(&mut self, item: Item) {
        if self.scene.area_of(&item).is_none() {
            self.unfocus();
        }
        // It would cover part of what the user asked to see.
        self.notice = None;
        let edge = match &item {
            Item::Node(_) => None,
            Item::Binding(binding) => Some(EdgeId::from(&**binding)),
            Item::Edge(edge) => Some(edge.clone()),
        };
        if let Some(area) = self.scene.area_of(&item) {
            let ends = edge.iter().flat_map(|edge| [&edge.from, &edge.to]);
            let ends = ends.filter_map(|id| self.scene.nodes.get(id));
            self.viewport.approach(ends.fold(area, |all, end| all.union(end.area)));
        }
        self.reveal(&item);
        self.select([item]);
    }

    pub(in crate::editor) fn reveal(&mut self, item: &Item) {
        if let Some(area) = self.scene.area_of(item) {
            self.viewport.reveal(area);
        }
    }

    /// What is being typed on stays in view when a keyboard or a panel takes room.
    pub fn resize(&mut self, size: kurbo::Size) {
        let (before, was_narrow) = (self.viewport.size, self.is_narrow_lesson());
        self.viewport.resize(size);
        // How a compact diagram is arranged depends on its room.
        if self.mode == crate::editor::Mode::Compact && self.viewport.size != before {
            self.redraw();
            self.fit();
        }
        if self.is_narrow_lesson() != was_narrow {
            self.arrange();
        }
        if let Some(item) = self.selected().cloned() {
            self.reveal(&item);
        }
    }

    /// Moves the diagram from under a notice in this part of the screen. True if it had to.
    pub fn make_room(&mut self, notice: Rect) -> bool {
        let view = &self.viewport;
        let hidden = Rect::from_points(
            view.to_canvas(notice.origin()),
            view.to_canvas((notice.x1, notice.y1).into()),
        );
        let must_move =
            matches!(self.gesture, crate::editor::Gesture::Idle | crate::editor::Gesture::Placed)
                && self.scene.nodes.values().any(|node| node.area.overlaps(hidden));
        if must_move {
            self.viewport.covered = view.size.height - notice.y0 + 16.0;
            self.resize(self.viewport.size);
            self.viewport.covered = 0.0;
        }
        must_move
    }

    pub fn fit(&mut self) {
        self.viewport.is_bare = self.is_narrow_lesson();
        self.viewport.fit(self.scene.bounds().unwrap_or(Rect::new(-160.0, -50.0, 160.0, 50.0)));
        if self.scene.nodes.is_empty() {
            self.viewport.zoom_by(1.0 / self.viewport.zoom);
        }
    }

    pub(in crate::editor) fn type_of(&self, exchange: &str) -> ExchangeType {
        self.vhost().any_exchange(exchange).map_or(ExchangeType::Direct, |it| it.kind.clone())
    }

    /// For a screen reader, where the diagram is only a picture.
    pub fn describe_diagram(&self) -> String {
        const MOST: usize = 30;
        self.scene
            .items()
            .take(MOST)
            .fold(format!("Diagram of {}", self.document().inventory()), |text, item| {
                text + "; " + &self.describe(&item)
            })
    }

    /// An item as a screen reader should say it.
    pub fn describe(&self, item: &Item) -> String {
        match item {
            Item::Node(id) => {
                let mut parts = vec![format!("{} {}", id.kind.noun(), id.title())];
                if let Some(node) = self.scene.nodes.get(id) {
                    parts.extend([node.caption.clone()].into_iter().filter(|it| !it.is_empty()));
                    parts.extend(
                        node.is_queue()
                            .then(|| plural(self.playback.shown().ready(&id.name), "message")),
                    );
                    parts.extend(Some(self.activity(node).status).filter(|it| !it.is_empty()));
                    parts.extend(node.ghost.clone());
                    parts.extend(self.badge(id).map(|it| it.name().into()));
                }
                parts.join(", ")
            }
            Item::Binding(binding) => {
                let text = binding_text(binding, &self.type_of(&binding.source));
                format!("binding from {} to {}, {text}", binding.source, binding.destination.name())
            }
            Item::Edge(edge) => {
                format!("{} from {} to {}", edge.link.noun(), edge.from.title(), edge.to.title())
            }
        }
    }
}

impl Link {
    /// The ways that a message takes only when something went wrong.
    pub fn is_dashed(self) -> bool {
        matches!(self, Link::Alternate | Link::DeadLetter)
    }

    pub fn noun(self) -> &'static str {
        match self {
            Link::Binding => "bindings",
            Link::QueueName => "implicit binding",
            Link::Alternate => "alternate route",
            Link::DeadLetter => "dead-letter route",
            Link::Publish => "publishing",
            Link::Consume => "subscription",
        }
    }
}
