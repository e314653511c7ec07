//! A picture in which messages travel, one after another and in a loop, with no script.
//!
//! A playback runs each message to its end (`casting`, `rehearsal`). What it did is shortened
//! (`laps`), given times (`timing`) and drawn (`painting`, `tags`, `legend`). Only CSS moves it
//! (`keyframes`), since a reader who asks for less motion can stop that, and cannot stop SMIL.

mod casting;
mod keyframes;
mod laps;
mod legend;
mod painting;
mod rehearsal;
mod tags;
mod timing;
mod trip;

use crate::document::{List, Vhost};
use crate::scene::Sketch;
use crate::topology::{Set, plural};
use casting::Cast;

/// A moving picture.
pub struct Animation {
    /// The whole file.
    pub svg: String,
    /// What its author should know of the choice of messages, in sentences.
    pub remarks: Vec<String>,
}

impl Animation {
    /// The sketch may show only a part of the vhost. Messages still take the routes of the whole.
    pub fn new(vhost: &Vhost, mut sketch: Sketch, title: &str) -> Animation {
        let vhost = with_clients_first(sketch.vhost(), vhost);
        let mut cast = Cast::choose(&vhost, sketch.nodes().cloned().collect());
        let moves = cast.trips.iter().flat_map(|trip| &trip.moves);
        sketch.add_edges(&moves.filter_map(|it| it.sight.edge().cloned()).collect::<Vec<_>>());
        let scene = sketch.finish();
        let rows = legend::rows(&cast, &scene);
        let length = timing::schedule(&mut cast.trips, &scene);
        Animation {
            svg: painting::paint(&scene, &cast, &rows, length, title),
            remarks: remarks(&cast),
        }
    }
}

/// The whole, in which the clients of the part connect first. The queues that the broker makes for
/// them then get the same numbers as in the picture.
fn with_clients_first(part: &Vhost, whole: &Vhost) -> Vhost {
    let first: Set<_> = part.clients.iter().map(|client| client.id()).collect();
    let (early, late): (Vec<_>, Vec<_>) =
        whole.clients.iter().cloned().partition(|client| first.contains(&client.id()));
    let mut vhost = Vhost { clients: List::default(), ..whole.clone() };
    early.into_iter().chain(late).for_each(|client| vhost.clients.push(client));
    vhost
}

fn remarks(cast: &Cast) -> Vec<String> {
    const HOW: &str = "add lines such as “publish EXCHANGE KEY” to the text form (--to text).";
    let mut remarks = Vec::new();
    if cast.trips.is_empty() {
        remarks
            .push(format!("nothing moves, as no message goes anywhere here. To send one, {HOW}"));
    } else if cast.are_samples {
        remarks.push(format!(
            "the document sends no message here, so the picture has samples. To choose them, {HOW}"
        ));
    }
    if cast.left_out > 0 {
        let (shown, others) = (plural(cast.trips.len(), "message"), cast.left_out);
        remarks.push(format!("the picture has room for {shown}, and leaves out {others} more."));
    }
    if cast.trips.iter().any(|trip| trip.is_cut) {
        remarks.push("a message goes too far to be drawn whole. Try --focus.".into());
    }
    remarks
}
