//! What a lesson does for the reader, as the messages that the reader could have sent.

use crate::document::Move;
use crate::editor::{Action, CanvasMsg, Context, Edit, LessonMsg, Msg, PanelMsg, Tab};
use crate::playback::Tone;
use crate::player::{ChromeMsg, ComposerMsg, SimulationMsg, TraceMsg};
use crate::scene::Item;

pub(super) fn message(step: Move, cx: Context) -> Msg {
    match step {
        Move::Publish(message) => ComposerMsg::ComposeAndSend(message).into(),
        Move::Draft(message) => Msg::from(ComposerMsg::Compose((*message).clone()))
            .then(PanelMsg::TurnTo(Tab::Why))
            .then(TraceMsg::Clear),
        Move::Send(client, times) => SimulationMsg::SendFrom(client, times).into(),
        Move::Settle(client, verdict) => {
            let firsts = cx.playback().crew(&client).into_iter();
            let firsts = firsts.filter_map(|name| cx.playback().broker().unacked(name).next());
            match firsts.min_by_key(|it| it.copy.id) {
                Some(it) => {
                    SimulationMsg::Settle(it.consumer.client.clone(), it.tag, verdict).into()
                }
                None => {
                    ChromeMsg::Notify(Tone::Plain, format!("{client} holds no message.")).into()
                }
            }
        }
        Move::Declare(more) => Msg::from(Edit::Merge(more)).then(LessonMsg::ArrangeUnless {
            nodes: cx.scene().nodes.len(),
            edges: Some(cx.scene().edges.len()),
        }),
        // Those whose client is there became declarations as the lesson opened.
        Move::Extend(client, _) => {
            ChromeMsg::Notify(Tone::Warning, format!("The diagram has no client “{client}”."))
                .into()
        }
        Move::Select(name) => {
            let node =
                cx.scene().all_nodes().find(|id| id.name == name && !id.kind.is_annotation());
            let select = match node.cloned().map(Item::Node) {
                Some(item) if !cx.scene().contains(&item) => CanvasMsg::GoTo(item),
                item => CanvasMsg::Select(Vec::from_iter(item)),
            };
            Msg::from(select).then(PanelMsg::GoTo(Tab::Inspect))
        }
        Move::Skip => Action::Skip.into(),
        Move::Restart => Action::Restart.into(),
        Move::Reconnect => Action::Reconnect.into(),
        Move::Reset => SimulationMsg::Reset.into(),
    }
}
