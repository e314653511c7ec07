//! The bar along the top.

use super::{Ui, buttons};
use crate::editor::{Action, DocumentMsg, Msg};
use crate::player::{ChromeMsg, Model, Popup};
use crate::ui::controls::{Icon, Select};
use yew::{Html, classes, html};

const FILE_MENU: Popup = Popup("file");

/// A narrow header has no room for the last few as buttons.
const SITE_MENU: [Action; 13] = [
    Action::New,
    Action::Documents,
    Action::Back,
    Action::Open,
    Action::Paste,
    Action::Examples,
    Action::Compare,
    Action::Download,
    Action::Export,
    Action::Share,
    Action::Embed,
    Action::Find,
    Action::Help,
];
const EMBEDDED_MENU: [Action; 6] =
    [Action::Back, Action::Compare, Action::Download, Action::Export, Action::Find, Action::Help];

pub fn view(ui: Ui) -> Html {
    let workspace = ui.editor.workspace();
    let status = ui.editor.storage().map(|storage| storage.status(workspace));
    let is_site = status.is_some();
    let file = || buttons::menu_items(ui, if is_site { &SITE_MENU } else { &EMBEDDED_MENU });
    let extras = if is_site {
        vec![
            buttons::shrinking(ui, Action::Find, Icon::Find),
            buttons::text(ui, Action::Embed, "wide"),
            buttons::text(ui, Action::Share, "wide"),
        ]
    } else if ui.editor.player().embed().site().is_empty() {
        Vec::new()
    } else {
        vec![buttons::shrinking(ui, Action::OpenInSite, Icon::Outside)]
    };
    html! {
        <@{if is_site { "header" } else { "div" }} class="header">
            if is_site {
                <h1>{"Hoplab"}</h1>
            }
            <p class="title">
                <span>{workspace.document().name()}</span>
                if let Some(status) = status {
                    <span class={classes!("status", (status.len() > 12).then_some("long"))}>{status}</span>
                }
            </p>
            {vhosts(ui).unwrap_or_default()}
            {ui.popups().menu(FILE_MENU, "File", file)}
            if is_site {
                {buttons::text(ui, Action::Lessons, "quiet")}
            }
            {buttons::icon(ui, Action::Undo, Icon::Undo)}
            {buttons::icon(ui, Action::Redo, Icon::Redo)}
            <span class="extras">{extras}{buttons::icon(ui, Action::Help, Icon::Help)}</span>
        </@>
    }
}

fn vhosts(ui: Ui) -> Option<Html> {
    let workspace = ui.editor.workspace();
    let vhosts = &workspace.document().vhosts;
    if vhosts.len() == 1 {
        return None;
    }
    let names = vhosts.iter().map(|vhost| &vhost.name);
    let choices: Vec<_> = names.map(|name| (name.to_string(), format!("vhost {name}"))).collect();
    let on_choose = ui.send.reform(|name: String| {
        Msg::from(ChromeMsg::DismissNotice).then(DocumentMsg::ShowVhost(Some(name.into())))
    });
    let value = workspace.vhost().name.to_string();
    Some(html! { <Select label="Virtual host" {choices} {value} {on_choose} /> })
}
