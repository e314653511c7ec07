//! The dialog that routes a list of keys.

use crate::player::{KeyRow, KeyTable, Msg, Player, Popup, WhyMsg};
use crate::ui::click;
use crate::ui::controls::{self, Popups, TextBox};
use yew::{Callback, Html, html};

pub fn view(player: &Player, send: &Callback<Msg>) -> Option<Html> {
    Popups::new(player, send).dialog(Popup::KEYS, "Many keys at once", || {
        let result = match player.why().key_table() {
            Ok(keys) if keys.rows.is_empty() => Html::default(),
            Ok(keys) => table(send, keys),
            Err(cause) => html! { <p class="note bad">{cause.to_string()}</p> },
        };
        html! {
            <>
                <TextBox
                    label="Routing keys, one a line"
                    placeholder="Paste routing keys, one a line"
                    has_lines=true
                    is_live=true
                    value={player.why().many_keys().to_string()}
                    on_commit={send.reform(|text| WhyMsg::SetKeys(text).into())}
                />
                {result}
            </>
        }
    })
}

fn table(send: &Callback<Msg>, KeyTable { summary, queues, rows }: KeyTable) -> Html {
    let heads = ["Key", "Queues"].into_iter().chain(queues.iter().map(|queue| &**queue));
    html! {
        <>
            <p role="status">{summary}</p>
            <div class="key-table">
                <table>
                    <thead><tr>{for heads.map(|head| html! { <th scope="col">{head}</th> })}</tr></thead>
                    <tbody>{for rows.into_iter().map(|key| row(send, key))}</tbody>
                </table>
            </div>
        </>
    }
}

fn row(send: &Callback<Msg>, KeyRow { key, reach, is_unrouted, reaches }: KeyRow) -> Html {
    let label = if key.is_empty() { "(empty key)".into() } else { key.clone() };
    let marks = reaches.into_iter().map(|is_reached| if is_reached { "✓" } else { "" });
    html! {
        <tr class={if is_unrouted { "bad" } else { "" }}>
            <th scope="row">{controls::button(&label, click(send, WhyMsg::ExplainKey(key)))}</th>
            {for [&*reach].into_iter().chain(marks).map(|cell| html! { <td>{cell}</td> })}
        </tr>
    }
}
