//! What one press can do about a finding.

use crate::analysis::{Finding, Missing, Subject};
use crate::document::Mend;
use crate::editor::actions::UNDO;
use crate::editor::form::Button;
use crate::editor::{Editor, Item, Request};
use crate::playback::Tone;
use crate::topology::{EdgeId, Message, NodeId};
use std::rc::Rc;

impl Editor {
    /// The buttons for what the finding misses, then one for each of `mends`.
    pub(in crate::editor) fn mend_buttons(
        &self,
        finding: &Finding,
        mends: &[Rc<Mend>],
    ) -> Vec<Button> {
        // The example of a binding is worth trying once the binding has both of its ends.
        let is_binding = matches!(finding.subject, Subject::Binding(_));
        let example = finding.example.as_ref().filter(|_| is_binding);
        let mut buttons = Vec::new();
        for missing in finding.missing() {
            buttons.extend(offers_for(missing, example));
        }
        for mend in mends {
            let mend = mend.clone();
            buttons.push(Button::new(mend.label.clone(), move |editor| editor.mend(&mend)));
        }
        buttons
    }

    fn mend(&mut self, mend: &Mend) {
        let before = self.notice.as_ref().map(|notice| notice.number);
        self.edit(|vhost| mend.apply(vhost));
        // What the edit cost, such as the messages of a queue, matters more than that it is done.
        if self.notice.as_ref().is_none_or(|notice| Some(notice.number) == before) {
            self.notify(Tone::Plain, format!("Done: {}.", mend.label));
        }
        self.offer(&UNDO);
        self.requests.push(Request::FocusPanel);
    }

    /// Makes `wanted` exist: by renaming the node or the references called `from`, or by declaring it.
    fn supply(&mut self, wanted: &NodeId, from: Option<&NodeId>, example: Option<&Message>) {
        self.attempt(|editor| {
            match from {
                Some(from) => editor.rename(from, &wanted.name)?,
                None => editor.declare_again(wanted),
            }
            let tab = editor.tab;
            if let Some(example) = example {
                editor.compose(example.clone());
            }
            editor.go_to(Item::Node(wanted.clone()));
            editor.tab = tab;
            editor.requests.push(Request::FocusPanel);
            Ok(())
        });
    }

    pub(super) fn is_bound(&self, node: &NodeId) -> bool {
        let mut edges = self.vhost().bindings.iter().map(|it| EdgeId::from(&**it));
        edges.any(|edge| edge.from == *node || edge.to == *node)
    }
}

fn offers_for(missing: &Missing, example: Option<&Message>) -> Vec<Button> {
    let offer = |label: String, wanted: &NodeId, from: Option<&NodeId>| {
        let wanted = wanted.clone();
        let from = from.cloned();
        let example = example.cloned();
        Button::new(label, move |editor| editor.supply(&wanted, from.as_ref(), example.as_ref()))
    };
    let node = &missing.node;
    let mut buttons = Vec::new();
    if let Some(meant) = &missing.meant {
        buttons.push(offer(format!("Use {}", meant.name), meant, Some(node)));
        if missing.is_meant_unused && !missing.is_reserved() {
            buttons.push(offer(format!("Rename it to {}", node.name), node, Some(meant)));
        }
    }
    // What an export leaves out has a type and flags that a declaration could only guess at.
    if !missing.is_presumed && !missing.is_reserved() {
        buttons.push(offer(format!("Declare the {}", node.kind.noun()), node, None));
    }
    buttons
}
