//! How direct and headers routing, and one edit, scale with the number of bindings. Native.

use hoplab::broker::Command;
use hoplab::document::{Document, Vhost};
use hoplab::editor::{Edit, Editor};
use hoplab::player::Model;
use hoplab::routing::Address;
use hoplab::topology::{Binding, Destination, Exchange, ExchangeType, Name, Queue, Table};
use std::rc::Rc;
use std::time::Instant;

const SIZES: [usize; 3] = [1000, 10_000, 100_000];
const ROUNDS: usize = 50_000;

fn key(number: usize) -> String {
    format!("eu.service{}.entity{}", number / 10, number % 10)
}

fn headers(number: usize) -> Table {
    [("region", "eu".into()), ("tenant", (number as i64).into())].into_iter().collect()
}

/// Each message matches one binding, so any growth in cost comes from the others.
fn binding(number: usize) -> Binding {
    let queue = Destination::Queue(format!("q{}", number / 5).into());
    Binding { arguments: headers(number), ..Binding::new("x", queue, &key(number)) }
}

fn vhost(kind: ExchangeType, size: usize) -> Vhost {
    let mut vhost = Vhost::new("/");
    vhost.exchanges.push(Exchange::new("x", kind));
    (0..size / 5).for_each(|number| vhost.queues.push(Queue::new(&format!("q{number}"))));
    (0..size).for_each(|number| vhost.bindings.push(binding(number)));
    vhost
}

/// Microseconds for one of the inputs, at best.
fn best<T>(inputs: &[T], mut work: impl FnMut(&T)) -> f64 {
    let runs = (0..5).map(|_| {
        let start = Instant::now();
        inputs.iter().for_each(&mut work);
        start.elapsed().as_secs_f64() * 1e6 / inputs.len() as f64
    });
    runs.fold(f64::INFINITY, f64::min)
}

fn main() {
    println!("| Native, µs | 1,000 bindings | 10,000 | 100,000 |\n|---|---|---|---|");
    for kind in [ExchangeType::Direct, ExchangeType::Headers, ExchangeType::Topic] {
        let (mut routing, mut editing) = (String::new(), String::new());
        for size in SIZES {
            let (mut broker, mut rng) =
                (vhost(kind.clone(), size).provision().broker, fastrand::Rng::with_seed(1));
            let numbers: Vec<usize> = (0..ROUNDS).map(|_| rng.usize(..size)).collect();
            let messages: Vec<([Name; 1], Table)> =
                numbers.iter().map(|&it| ([key(it).into()], headers(it))).collect();
            let micros = best(&messages, |(keys, headers)| {
                assert_eq!(
                    broker
                        .router()
                        .route("x", Address { keys, headers, properties: headers, seed: None })
                        .queues
                        .len(),
                    1
                );
            });
            routing += &format!(" {micros:.2} |");
            let bindings: Vec<_> = numbers.iter().map(|&it| Rc::new(binding(it))).collect();
            let micros = best(&bindings, |it| {
                assert_eq!(broker.apply(Command::Unbind(it.clone())).events.len(), 1);
                assert_eq!(broker.apply(Command::Bind(it.clone())).events.len(), 1);
            });
            editing += &format!(" {micros:.2} |");
        }
        println!(
            "| Route one message, {0} |{routing}\n| Unbind and bind again, {0} |{editing}",
            kind.as_str()
        );
    }
    let cells = SIZES.map(|size| format!(" {:.0} |", edit_in_editor(size)));
    println!("| Change a key in the editor, without drawing |{}", cells.concat());
}

fn edit_in_editor(size: usize) -> f64 {
    let vhosts = vec![Rc::new(vhost(ExchangeType::Direct, size))];
    let mut editor = Editor::with_document(Document { vhosts, ..Document::default() });
    best(&["one", "other"], |key| {
        let old = editor.workspace().vhost().bindings[0].clone();
        let new = Binding { key: (*key).into(), ..(*old).clone() };
        assert!(editor.try_update(Edit::ReplaceBinding(old, new).into()).failure.is_none());
    })
}
