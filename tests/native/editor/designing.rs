//! Building a retry loop on a diagram that was drawn by hand, and sending into it.

use crate::support::user::{User, notes, open};
use hoplab::editor::{Edit, Editor, Tab};
use hoplab::player::{ComposerMsg, DiagramMsg};
use hoplab::scene::Item;
use hoplab::topology::Kind;
use kurbo::{Line, Point, Size};

fn drawn() -> Editor {
    let mut editor = open(
        "producer shop -> orders\nexchange orders topic\nqueue jobs\nbind orders -> jobs order.#",
    );
    editor.send(DiagramMsg::Resize(Size::new(1006.0, 654.0)));
    let places = editor.scene().nodes.values().map(|it| (it.id.clone(), it.area.center()));
    editor.send(Edit::Place(places.collect()));
    editor
}

fn select(editor: &mut Editor, kind: Kind, name: &str) {
    editor.select([Item::Node(kind.named(&name.into()))]);
}

fn cross(one: Line, other: Line) -> bool {
    let side = |line: Line, point: Point| (line.p1 - line.p0).cross(point - line.p0);
    side(one, other.p0) * side(one, other.p1) < 0.0
        && side(other, one.p0) * side(other, one.p1) < 0.0
}

#[test]
fn a_retry_loop_has_no_crossing_and_no_label_on_another_line() {
    let mut editor = drawn();
    select(&mut editor, Kind::Queue, "jobs");
    editor.press(Tab::Inspect, "Add a retry loop");
    editor.press(Tab::Inspect, "Build it");
    assert!(!editor.scene().is_compact());
    let edges: Vec<_> = editor.scene().edges.values().collect();
    assert_eq!(edges.len(), 9);
    // The ends are left out, where lines meet at a node.
    let chords = |at: usize| -> Vec<Line> {
        let point = |step: u8| edges[at].curve.eval(f64::from(step) / 100.0);
        (8..92).map(|step| Line::new(point(step), point(step + 1))).collect()
    };
    for (one, other) in (0..9).flat_map(|one| (0..9).map(move |other| (one, other))) {
        let names = (&edges[one].id, &edges[other].id);
        for chord in chords(one).into_iter().filter(|_| one != other) {
            assert!(!chords(other).into_iter().any(|it| cross(chord, it)), "{names:?}");
            let mut labels = edges[other].labels.iter().map(|it| it.area_without_mark());
            assert!(!labels.any(|area| area.contains(chord.p0)), "{names:?}");
        }
    }
}

#[test]
fn a_producer_whose_empty_key_goes_nowhere_is_offered_one() {
    let mut editor = drawn();
    select(&mut editor, Kind::Producer, "shop");
    let warning = "With an empty key, it reaches no queue.".to_string();
    assert!(notes(editor.sections(Tab::Inspect)).contains(&warning));
    editor.press(Tab::Inspect, "Use order.x");
    assert!(!notes(editor.sections(Tab::Inspect)).contains(&warning));
}

#[test]
fn publishing_leaves_a_consumer_in_inspect() {
    let mut editor = open("queue q\nconsumer me q behaviour=manual\npublish \"\" q");
    select(&mut editor, Kind::Consumer, "me");
    editor.send(ComposerMsg::PublishDraft);
    assert_eq!(editor.tab(), Tab::Inspect);
}
