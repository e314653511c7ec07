//! The buttons that run an action.

use super::Ui;
use crate::editor::Action;
use crate::ui::controls::Icon;
use crate::ui::{aria, click, keys};
use yew::{Html, html};

/// Shows its label, or its icon where there is little room.
pub fn shrinking(ui: Ui, action: Action, icon: Icon) -> Html {
    let content = html! { <>{icon.view()}<span>{action.label()}</span></> };
    button(ui, action, "quiet shrinks", None, content)
}

pub fn text(ui: Ui, action: Action, class: &'static str) -> Html {
    button(ui, action, class, None, action.label().into())
}

pub fn icon(ui: Ui, action: Action, icon: Icon) -> Html {
    button(ui, action, "quiet square", None, icon.view())
}

pub fn toggle(ui: Ui, action: Action, icon: Icon, is_on: bool) -> Html {
    button(ui, action, "quiet square", Some(is_on), icon.view())
}

/// For a notice, which covers the diagram and so has room for one word.
pub fn offer(ui: Ui, action: Action) -> Html {
    let name = ui.editor.label(action);
    let word = match action {
        Action::Back => "Back",
        Action::Overview => "Overview",
        Action::Problems => "Problems",
        _ => &name,
    };
    html! {
        <button type="button" title={name.clone()} aria-label={name.clone()} onclick={click(ui.send, action)}>
            {word}
        </button>
    }
}

pub fn menu_items(ui: Ui, actions: &[Action]) -> Html {
    // With nowhere to go back to, it would have no name.
    let shown = actions.iter().filter(|action| **action != Action::Back || ui.editor.can(**action));
    shown.map(|action| menu_item(ui, *action)).collect()
}

fn menu_item(ui: Ui, action: Action) -> Html {
    let shortcut = action
        .key()
        .map(|chord| html! { <small aria-hidden="true">{keys::written(chord)}</small> });
    button(ui, action, "", None, html! { <>{ui.editor.label(action)}{shortcut}</> })
}

/// Not `disabled`, which would drop the focus when the last undo is used up.
fn button(ui: Ui, action: Action, class: &'static str, is_on: Option<bool>, content: Html) -> Html {
    let title = match action.key() {
        Some(chord) => format!("{} ({})", action.label(), keys::written(chord)),
        None => ui.editor.label(action),
    };
    // A menu item has no class and always shows its label, which then is its name.
    let name = (!class.is_empty()).then(|| action.label());
    html! {
        <button
            type="button"
            {class}
            {title}
            aria-label={name}
            aria-pressed={is_on.map(aria)}
            aria-disabled={aria(!ui.editor.can(action))}
            onclick={click(ui.send, action)}
        >
            {content}
        </button>
    }
}
