//! Picks the monkey's next steps from what is on screen.

use super::steps::{Hand, Site, Spot, Step, Text};
use crate::playback::properties::system;
use crate::support::user::{self, User};
use crate::support::{self, pick};
use fastrand::Rng;
use hoplab::document::Document;
use hoplab::editor::actions::ACTIONS;
use hoplab::editor::{Action, Tab};
use hoplab::form::Control;
use hoplab::formats::{definitions, text};
use hoplab::player::exchange_choices;
use hoplab::scene::Port;
use hoplab::topology::{ExchangeType, Kind, Value};
use std::rc::Rc;

const TYPED: [&str; 9] = ["", "#", "a=1", "audit", "orders", "订单", "amq.topic", "amq.x", "a\nb"];
const LINES: [&str; 12] = [
    "queue typed",
    "queue audit x-max-length=1",
    "exchange typed fanout",
    "bind orders -> typed #",
    "bind typed -> audit",
    "consumer reader audit",
    "group typed orders audit closed",
    "note typed -> audit",
    "queue described @description=typed",
    "vhost other",
    "// A comment",
    "queue",
];

/// Steps hold literals, so that a printed one can be pasted into a test.
fn literal(text: &str) -> Text {
    text.to_string().leak()
}

/// `last` is the step before. What was looked at is then used.
pub fn next_steps(rng: &mut Rng, site: &Site, last: Option<Step>) -> Vec<Step> {
    let editor = &site.editor;
    if editor.canvas().inline().is_some() {
        return vec![in_place(rng)];
    }
    if let Some(Step::Look(_)) = last {
        return vec![in_panel(rng, site)];
    }
    let hand = match rng.usize(..10) {
        0 => Hand::Finger,
        1 => Hand::OtherFinger,
        2 => Hand::MouseWithShift,
        _ => Hand::Mouse,
    };
    let here = spot(rng, site);
    let there = spot(rng, site);
    let step = match rng.usize(..35) {
        0..5 => return vec![Step::Down(hand, here), Step::Up(hand, pick(rng, &[here, there]))],
        5 => return vec![Step::Down(hand, here), Step::Drag(hand, there)],
        6 => Step::Up(hand, here),
        7 => Step::DownOnPalette(pick(rng, &[Kind::Exchange, Kind::Queue]), hand, here),
        8..11 => {
            let modifier = pick(rng, &["", "", "Shift+", "Alt+"]);
            let arrow = pick(rng, &["Left", "Right", "Up", "Down"]);
            Step::Key(literal(&format!("{modifier}Arrow{arrow}")))
        }
        11 => Step::Key(pick(rng, &["Enter", "Escape", "Delete", "b"])),
        12 => Step::Wait(rng.u32(..250)),
        13 => {
            let (exchange, _) = pick(rng, &exchange_choices(editor.vhost()));
            Step::Publish(literal(&exchange), pick(rng, &TYPED))
        }
        14 if rng.usize(..4) == 0 => {
            Step::Run(pick(rng, &[Action::New, Action::Example, Action::Reset, Action::Restart]))
        }
        15 if rng.usize(..4) == 0 => Step::OpenFile(file(rng)),
        16..22 => Step::Look(pick(
            rng,
            &[Tab::Inspect, Tab::Inspect, Tab::Inspect, Tab::Why, Tab::Problems, Tab::Overview],
        )),
        22..24 => return typing(rng),
        24 => match rng.usize(..4) {
            0 => Step::Save,
            1 => Step::Run(Action::Documents),
            2 => Step::OpenDiagram(rng.usize(..3)),
            _ => Step::ShowVhost(literal(&pick(rng, &editor.document().vhosts).name)),
        },
        25..29 => {
            let chords = ["Mod+g", "Mod+g", "z", "z", "Shift+n", "Mod+Shift+g"];
            return vec![
                Step::Down(hand, here),
                Step::Up(hand, here),
                Step::Key(pick(rng, &chords)),
            ];
        }
        _ => {
            let chords: Vec<_> = ACTIONS.iter().filter_map(|(action, ..)| action.key()).collect();
            Step::Key(pick(rng, &chords))
        }
    };
    vec![step]
}

fn in_place(rng: &mut Rng) -> Step {
    match rng.usize(..6) {
        0 => Step::CancelInPlace,
        1 => Step::ChooseTypeInPlace(rng.usize(..ExchangeType::BUILT_IN.len())),
        2 | 3 => Step::EnterInPlace(pick(rng, &TYPED)),
        _ => Step::LeaveInPlace(pick(rng, &TYPED)),
    }
}

fn in_panel(rng: &mut Rng, site: &Site) -> Step {
    if rng.bool()
        && let Some(field) = rng.choice(user::fields(site.panel()))
    {
        return Step::Fill(literal(&field.id), literal(&value(rng, &field.control).to_string()));
    }
    let buttons = user::buttons(site.panel());
    let Some(at) = rng.choice(0..buttons.len()) else { return Step::CloseDialog };
    let label = &buttons[at].label;
    Step::Press(literal(label), buttons[..at].iter().filter(|other| other.label == *label).count())
}

fn value(rng: &mut Rng, control: &Control) -> Value {
    match control {
        Control::Number(_, range) => {
            let (least, most) = (*range.start(), *range.end());
            pick(rng, &[Value::Null, least.into(), most.into(), 3.clamp(least, most).into()])
        }
        Control::Toggle => rng.bool().into(),
        Control::Choice(choices) => rng.choice(choices).map_or("", |(value, _)| value).into(),
        Control::Table => (&support::table(rng)).into(),
        Control::Text(_) | Control::Lines | Control::Code => pick(rng, &TYPED).into(),
    }
}

/// Now and then it is left unread, or its error is given up.
fn typing(rng: &mut Rng) -> Vec<Step> {
    let change = match rng.usize(..3) {
        0 => Step::EraseLine(rng.usize(..16)),
        _ => Step::TypeLine(pick(rng, &LINES)),
    };
    let give_up = Step::Press("Go back to the diagram's text", 0);
    match rng.usize(..6) {
        0 => vec![change],
        1 | 2 => vec![change, Step::PauseTyping],
        _ => vec![change, Step::LeaveText, give_up],
    }
}

fn spot(rng: &mut Rng, site: &Site) -> Spot {
    let scene = site.editor.scene();
    let node = rng.choice(scene.nodes.keys());
    let label = rng.choice(scene.edges.values()).and_then(|edge| rng.choice(&edge.labels));
    match (rng.usize(..12), node, label) {
        (0..4, Some(id), _) => Spot::Node(id.kind, literal(&id.name)),
        (4..6, Some(id), _) => Spot::Handle(id.kind, literal(&id.name), Port::Onward),
        (6, Some(id), _) => Spot::Handle(id.kind, literal(&id.name), Port::Aside),
        (7..9, _, Some(label)) => Spot::Label(literal(&label.text)),
        _ => Spot::Screen(rng.i32(-50..1050), rng.i32(-30..670)),
    }
}

/// Of either form, and now and then cut off, or so large that it gets proposed groups.
fn file(rng: &mut Rng) -> Text {
    if rng.usize(..4) == 0 {
        return literal(&crate::editor::groups::teams(4));
    }
    let document = Document { vhosts: vec![Rc::new(system(rng))], ..Document::default() };
    let source =
        if rng.bool() { definitions::write(&document).to_string() } else { text::write(&document) };
    let length = if rng.usize(..4) == 0 { rng.usize(..=source.len()) } else { source.len() };
    literal(&source[..source.floor_char_boundary(length)])
}
