use crate::editor::Popup;
use crate::editor::actions::{
    DOCUMENTS, DOWNLOAD, EMBED, EXAMPLE, EXPORT, FIND, HELP, LESSONS, NEW, OPEN, OPEN_IN_SITE,
    PASTE, REDO, SHARE, UNDO,
};
use crate::ui::Ui;
use crate::ui::controls::{self, Icon, Select};
use yew::{Html, html};

/// `status` says whether the document is saved. Only the site has one.
pub fn view(ui: Ui, status: Option<&'static str>) -> Html {
    // A narrow header has no room for the last few as buttons.
    let file = || match status {
        Some(_) => controls::menu_items(
            ui,
            &[
                &NEW, &DOCUMENTS, &OPEN, &PASTE, &EXAMPLE, &DOWNLOAD, &EXPORT, &SHARE, &EMBED,
                &FIND, &HELP,
            ],
        ),
        None => controls::menu_items(ui, &[&DOWNLOAD, &EXPORT, &FIND, &HELP]),
    };
    let buttons = match status {
        Some(_) => vec![
            controls::action(ui, &FIND, Icon::Find),
            controls::text_action(ui, &EMBED, "wide"),
            controls::text_action(ui, &SHARE, "wide"),
        ],
        None if ui.editor.has_site() => vec![controls::action(ui, &OPEN_IN_SITE, Icon::Outside)],
        None => Vec::new(),
    };
    html! {
        <@{if status.is_some() { "header" } else { "div" }} class="header">
            if status.is_some() {
                <h1>{"Hoplab"}</h1>
            }
            <p class="title">
                <span>{ui.editor.document().name()}</span>
                {status.map(|status| html! { <span class="status">{status}</span> }).unwrap_or_default()}
            </p>
            {vhosts(ui).unwrap_or_default()}
            {controls::menu(ui, Popup::File, "File", file)}
            if status.is_some() {
                {controls::text_action(ui, &LESSONS, "quiet")}
            }
            {controls::icon_action(ui, &UNDO, Icon::Undo)}
            {controls::icon_action(ui, &REDO, Icon::Redo)}
            <span class="spacer" />
            <span class="extras">{buttons}{controls::icon_action(ui, &HELP, Icon::Help)}</span>
        </@>
    }
}

fn vhosts(ui: Ui) -> Option<Html> {
    let vhosts = &ui.editor.document().vhosts;
    let choices: Vec<_> =
        vhosts.iter().map(|it| (it.name.to_string(), format!("vhost {}", it.name))).collect();
    let on_choose = ui.handle.on(|editor, name: String| editor.show_vhost(&name.into()));
    let value = ui.editor.vhost().name.to_string();
    (vhosts.len() > 1)
        .then(|| html! { <Select label="Virtual host" {choices} {value} {on_choose} /> })
}
