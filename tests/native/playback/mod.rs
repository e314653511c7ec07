//! Producers, consumers, STOMP clients and the clock, at work on a broker.

mod acting;
mod clients;
mod clock;
mod crews;
mod dots;
mod holding;
mod load;
mod producers;
pub mod properties;
mod runaways;
mod saving;
mod stomp;
mod truth;

use crate::support::user::{self, User};
use hoplab::document::{Client, Producer, Role};
use hoplab::editor::{Editor, Msg, Tab};
use hoplab::form::Field;
use hoplab::formats::read_document;
use hoplab::playback::Playback;
use hoplab::player::SimulationMsg;
use hoplab::scene::Item;
use hoplab::topology::{Destination, Kind, Millis, NodeId, Value};
use std::rc::Rc;

/// A producer called `source` that sends straight to a queue.
fn source(queue: &str, every: Option<Millis>) -> Client {
    let target = Some(Destination::Queue(queue.into()));
    Client::new("source", Role::Producer(Producer { target, every, ..Producer::default() }))
}

fn open(text: &str, clients: impl IntoIterator<Item = Client>) -> Editor {
    let mut document = read_document(text).unwrap();
    clients.into_iter().for_each(|it| Rc::make_mut(&mut document.vhosts[0]).clients.push(it));
    Editor::with_document(document)
}

fn send(editor: &mut Editor, count: u16) {
    editor.send(SimulationMsg::SendFrom("source".into(), count));
}

fn play(editor: &mut Editor, seconds: usize) {
    for _ in 0..seconds * 10 {
        editor.tick(100.0);
    }
}

/// Ready and unacked, as shown.
fn counts(editor: &Editor, queue: &str) -> (usize, usize) {
    let queue = editor.playback().shown().queue(queue).unwrap();
    (queue.ready.len(), queue.unacked)
}

/// The messages that a client is shown to have got, oldest first.
fn received(editor: &Editor, client: &str) -> Vec<u64> {
    let client = editor.playback().shown().client(client).unwrap();
    client.received.iter().rev().map(|it| it.copy.envelope.id).collect()
}

fn logged(playback: &Playback, text: &str) -> usize {
    playback.log.newest_first().filter(|it| it.text().contains(text)).count()
}

fn notice(editor: &Editor) -> &str {
    editor.notice().map_or("", |it| &it.text)
}

fn select(editor: &mut Editor, kind: Kind, name: &str) {
    editor.select([Item::Node(NodeId::new(kind, name))]);
}

fn field(editor: &Editor, label: &str) -> Field<Msg> {
    user::fields(editor.sections(Tab::Inspect))
        .into_iter()
        .rfind(|field| field.label == label)
        .unwrap_or_else(|| panic!("no field is called {label}"))
}

/// Sets a field of the inspector, which must accept the value.
fn set(editor: &mut Editor, label: &str, value: impl Into<Value>) {
    editor.set_field(&field(editor, label), value);
    assert_eq!(field(editor, label).error, None);
}
