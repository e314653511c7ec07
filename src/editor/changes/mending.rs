//! What one press can do about a finding that something does not exist.

use crate::analysis::{Finding, Missing, Subject};
use crate::editor::form::Button;
use crate::editor::{Editor, Item, Request};
use crate::playback::Tone;
use crate::topology::{EdgeId, NodeId};

impl Editor {
    pub(in crate::editor) fn mends(&self, finding: &Finding) -> Vec<Button> {
        let mut buttons = Vec::new();
        let binding = if let Subject::Binding(it) = &finding.subject { Some(it) } else { None };
        // A finding outlives its mend until the next analysis is over.
        if binding.is_some_and(|it| !self.vhost().bindings.contains(it)) {
            return buttons;
        }
        let example = binding.and(finding.example.as_ref());
        let mut offer = |label: String, from: Option<&NodeId>, to: &NodeId| {
            let (from, to, example) = (from.cloned(), to.clone(), example.cloned());
            buttons.push(Button::new(label, move |editor| {
                editor.attempt(|editor| {
                    match &from {
                        Some(from) => editor.rename(from, &to.name)?,
                        None => editor.declare_again(&to),
                    }
                    let tab = editor.tab;
                    example.iter().for_each(|it| editor.compose(it.clone()));
                    editor.go_to(Item::Node(to.clone()));
                    editor.tab = tab;
                    editor.requests.push(Request::FocusPanel);
                    Ok(())
                })
            }));
        };
        for Missing { node, meant } in &finding.missing {
            if self.vhost().declares(node) {
                continue;
            }
            if let Some(meant) = meant {
                offer(format!("Use {}", meant.name), Some(node), meant);
                // With no binding of its own, it may well be the one that is misspelt.
                if self.vhost().declares(meant) && !self.is_bound(meant) {
                    offer(format!("Rename it to {}", node.name), Some(meant), node);
                }
            }
            offer(format!("Declare the {}", node.kind.noun()), None, node);
        }
        if let Some(binding) = binding.filter(|_| !finding.missing.is_empty()).cloned() {
            buttons.push(Button::new("Remove the binding", move |editor| {
                editor.edit(|vhost| vhost.bindings.remove_where(|it| *it == *binding));
                editor.notify(Tone::Plain, "Removed the binding.");
                editor.offer(&crate::editor::actions::UNDO);
                editor.requests.push(Request::FocusPanel);
            }));
        }
        buttons
    }

    pub(super) fn is_bound(&self, node: &NodeId) -> bool {
        let mut edges = self.vhost().bindings.iter().map(|it| EdgeId::from(&**it));
        edges.any(|edge| edge.from == *node || edge.to == *node)
    }
}
