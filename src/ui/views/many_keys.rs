//! The dialog that routes a list of keys.

use crate::editor::{KeyRow, KeyTable, Popup};
use crate::ui::Ui;
use crate::ui::controls::{self, TextBox, dialog};
use yew::{Html, html};

pub fn view(ui: Ui) -> Option<Html> {
    dialog(ui, Popup::Keys, "Many keys at once", || {
        let result = match ui.editor.key_table() {
            Ok(it) if it.rows.is_empty() => Html::default(),
            Ok(it) => table(ui, it),
            Err(cause) => html! { <p class="note bad">{cause}</p> },
        };
        html! {
            <>
                <TextBox
                    label="Routing keys, one a line"
                    placeholder="Paste routing keys, one a line"
                    has_lines=true
                    is_live=true
                    value={ui.editor.many_keys().to_string()}
                    on_commit={ui.handle.on(|editor, text| editor.set_many_keys(text))}
                />
                {result}
            </>
        }
    })
}

fn table(ui: Ui, KeyTable { summary, queues, rows }: KeyTable) -> Html {
    let heads = ["Key", "Queues"]
        .into_iter()
        .chain(queues.iter().map(|it| &**it))
        .map(|it| html! { <th scope="col">{it}</th> });
    html! {
        <>
            <p role="status">{summary}</p>
            <div class="key-table">
                <table>
                    <thead><tr>{for heads}</tr></thead>
                    <tbody>{for rows.into_iter().map(|it| row(ui, it))}</tbody>
                </table>
            </div>
        </>
    }
}

fn row(ui: Ui, KeyRow { key, reach, is_unrouted, reaches }: KeyRow) -> Html {
    let label = if key.is_empty() { "(empty key)".into() } else { key.clone() };
    let marks = reaches.into_iter().map(|it| if it { "✓" } else { "" });
    html! {
        <tr class={if is_unrouted { "bad" } else { "" }}>
            <th scope="row">{controls::button(&label, ui.handle.click(move |editor| editor.explain_key(&key)))}</th>
            {for [&*reach].into_iter().chain(marks).map(|it| html! { <td>{it}</td> })}
        </tr>
    }
}
