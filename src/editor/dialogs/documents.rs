//! Ways to another document: pasting one, the lessons, the examples, and one to compare with.

use super::rows::asking;
use crate::editor::lesson::LESSONS;
use crate::editor::storage::Storage;
use crate::editor::{Action, CompareMsg, Context, DialogMsg, Effect, Msg, StorageMsg};
use crate::form::{Button, Control, Field, Row, Section};

/// The ids and titles of those in `www/examples/` that are fetched on demand, in order.
pub const EXAMPLE_TITLES: [(&str, &str); 12] = [
    ("hello", "Hello, queue"),
    ("work-queues", "Work queues"),
    ("publish-subscribe", "Publish and subscribe"),
    ("routing", "Routing by key"),
    ("topics", "Topics"),
    ("rpc", "Remote procedure calls"),
    ("confirms", "Publisher confirms"),
    ("retry", "Retry, then park"),
    ("delay", "A delay"),
    ("priorities", "Priorities"),
    ("sharding", "Sharding"),
    ("stomp-chat", "A chat over STOMP"),
];
/// So many of the first have the scenarios of RabbitMQ's tutorials.
const TUTORIALS: usize = 7;

pub(super) fn paste(pasted: &str) -> Vec<Section<Msg>> {
    let label = "A definitions.json, or the text form";
    let field = Field::new("pasted", label, Control::Code, pasted, |value| {
        DialogMsg::SetPasted(value.text().into()).into()
    });
    let help = "Users, passwords and parameters are left out. Nothing leaves this browser.";
    let open = Button::new("Open", DialogMsg::OpenPasted).primary();
    vec![Section::plain(vec![field.live().help(help).into(), Row::Buttons(vec![open])])]
}

pub(super) fn lessons(finished: &[String]) -> Vec<Section<Msg>> {
    let mut links = Vec::new();
    for ((id, title), number) in LESSONS.iter().zip(1..) {
        let tick = if finished.iter().any(|other| other == id) { " ✓" } else { "" };
        links.push(asking(&format!("{number}. {title}{tick}"), Effect::OpenLesson(id)));
    }
    let about = Row::note("Each takes a few minutes. Your own diagram stays as it is.");
    let examples = Row::button(Action::Examples.label(), Action::Examples);
    vec![Section::plain(vec![about, Row::Links(links), examples])]
}

pub(super) fn examples() -> Vec<Section<Msg>> {
    let mut links = Vec::new();
    for (&(id, title), number) in EXAMPLE_TITLES.iter().zip(1..) {
        let mut link = asking(title, Effect::OpenExample(id));
        if number <= TUTORIALS {
            link.aside = format!("RabbitMQ tutorial {number}");
        }
        links.push(link);
    }
    links.push(Button::new(Action::Example.label(), Action::Example));
    let about = Row::note("Change one, and it is saved. Your own diagram stays as it is.");
    vec![Section::plain(vec![about, Row::Links(links)])]
}

pub(super) fn to_compare(storage: Option<&Storage>, cx: Context) -> Vec<Section<Msg>> {
    let opened = CompareMsg::With("the diagram as it was opened".into(), None);
    let mut links = vec![
        Button::new("This diagram as it was opened", opened),
        asking("A file…", Effect::PickFile),
    ];
    let own_key = storage.and_then(|it| it.library().key(cx.workspace.slot()));
    for stored in storage.map_or(&[][..], Storage::documents) {
        if let (Ok((name, _)), None) = (&stored.summary, &stored.deleted)
            && own_key != Some(&stored.key)
        {
            let link =
                Button::new(name, StorageMsg::Compare(stored.key.clone(), format!("“{name}”")));
            links.push(link.aside(stored.changed.clone().unwrap_or_default()));
        }
    }
    let about = Row::note("What you choose counts as before, and the open diagram as now.");
    vec![Section::plain(vec![about, Row::Links(links)])]
}
