use super::Icon;
use crate::editor::actions::Action;
use crate::ui::{Ui, aria, keys};
use yew::{Callback, Html, MouseEvent, html};

pub fn button(label: &str, onclick: Callback<MouseEvent>) -> Html {
    html! { <button type="button" {onclick}>{label}</button> }
}

pub fn icon_button(icon: Icon, label: &'static str, onclick: Callback<MouseEvent>) -> Html {
    html! {
        <button type="button" class="quiet square" aria-label={label} title={label} {onclick}>
            {icon.view()}
        </button>
    }
}

/// Shows its label, or its icon where there is little room.
pub fn action(ui: Ui, action: &'static Action, icon: Icon) -> Html {
    let content = html! { <>{icon.view()}<span>{action.label}</span></> };
    action_button(ui, action, "quiet shrinks", None, content)
}

pub fn text_action(ui: Ui, action: &'static Action, class: &'static str) -> Html {
    action_button(ui, action, class, None, action.label.into())
}

pub fn icon_action(ui: Ui, action: &'static Action, icon: Icon) -> Html {
    action_button(ui, action, "quiet square", None, icon.view())
}

pub fn toggle_action(ui: Ui, action: &'static Action, icon: Icon, is_on: bool) -> Html {
    action_button(ui, action, "quiet square", Some(is_on), icon.view())
}

pub fn menu_items(ui: Ui, actions: &[&'static Action]) -> Html {
    actions.iter().map(|it| menu_item(ui, it)).collect()
}

fn menu_item(ui: Ui, action: &'static Action) -> Html {
    let shortcut = action
        .keys
        .first()
        .map(|it| html! { <small aria-hidden="true">{keys::written(it)}</small> });
    action_button(ui, action, "", None, html! { <>{action.label}{shortcut}</> })
}

/// Not `disabled`, which would drop the focus when the last undo is used up.
fn action_button(
    ui: Ui,
    action: &'static Action,
    class: &'static str,
    is_on: Option<bool>,
    content: Html,
) -> Html {
    let title = match action.keys.first() {
        Some(chord) => format!("{} ({})", action.label, keys::written(chord)),
        None => action.label.into(),
    };
    // A menu item has no class and always shows its label, which then is its name.
    let name = (!class.is_empty()).then_some(action.label);
    html! {
        <button
            type="button"
            {class}
            {title}
            aria-label={name}
            aria-pressed={is_on.map(aria)}
            aria-disabled={aria(!ui.editor.can(action))}
            onclick={ui.handle.run(action)}
        >
            {content}
        </button>
    }
}
