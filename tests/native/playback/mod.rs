//! Producers, consumers, STOMP clients and the clock, at work on a broker.

mod clients;
mod clock;
mod dots;
pub mod properties;
mod saving;
mod stomp;

use hoplab::document::{Client, Producer, Role};
use hoplab::editor::form::{Field, Row};
use hoplab::editor::{Editor, Item};
use hoplab::formats::read_document;
use hoplab::playback::Playback;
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
    Editor::new(document)
}

fn send(editor: &mut Editor, count: u16) {
    editor.playback.send_from(&"source".into(), count).unwrap();
}

fn play(editor: &mut Editor, seconds: usize) {
    (0..seconds * 10).for_each(|_| _ = editor.tick(100.0));
}

/// Ready and unacked, as shown.
fn counts(editor: &Editor, queue: &str) -> (usize, usize) {
    let queue = editor.playback.shown().queue(queue).unwrap();
    (queue.ready.len(), queue.unacked)
}

/// The messages that a client is shown to have got, oldest first.
fn received(editor: &Editor, client: &str) -> Vec<u64> {
    let client = editor.playback.shown().client(client).unwrap();
    client.received.iter().rev().map(|it| it.copy.envelope.id).collect()
}

fn logged(playback: &Playback, text: &str) -> usize {
    playback.log.newest_first().filter(|it| it.text().contains(text)).count()
}

fn notice(editor: &Editor) -> &str {
    editor.notice.as_ref().map_or("", |it| &it.text)
}

fn select(editor: &mut Editor, kind: Kind, name: &str) {
    editor.select([Item::Node(NodeId::new(kind, name))]);
}

fn rows(editor: &Editor) -> impl Iterator<Item = Row> + use<> {
    editor.inspector().into_iter().flat_map(|section| section.rows)
}

fn field(editor: &Editor, label: &str) -> Field {
    let fields =
        rows(editor).filter_map(|row| if let Row::Field(it) = row { Some(it) } else { None });
    fields
        .filter(|it| it.label == label)
        .last()
        .unwrap_or_else(|| panic!("no field is called {label}"))
}

/// Sets a field of the inspector, which must accept the value.
fn set(editor: &mut Editor, label: &str, value: impl Into<Value>) {
    editor.set_field(&field(editor, label), value.into());
    assert_eq!(field(editor, label).error, None);
}
