use super::Ui;
use super::controls::{self, Icon, Select};
use crate::editor::Popup;
use crate::editor::actions::{DOWNLOAD, EXAMPLE, HELP, NEW, OPEN, REDO, UNDO};
use yew::{Html, html};

/// `status` says whether the document is saved, where saving is on.
pub fn view(ui: Ui, status: Option<&'static str>) -> Html {
    let file = || controls::menu_items(ui, &[&NEW, &OPEN, &DOWNLOAD, &EXAMPLE]);
    html! {
        <header class="header">
            <h1>{"Hoplab"}</h1>
            <p class="title">
                <span>{ui.editor.document().name()}</span>
                {status.map(|status| html! { <span class="status">{status}</span> })}
            </p>
            {vhosts(ui).unwrap_or_default()}
            {controls::menu(ui, Popup::File, "File", file)}
            {controls::icon_action(ui, &UNDO, Icon::Undo)}
            {controls::icon_action(ui, &REDO, Icon::Redo)}
            <span class="spacer" />
            {controls::icon_action(ui, &HELP, Icon::Help)}
        </header>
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
