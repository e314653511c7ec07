//! Definitions files as brokers export them and as people write them.

use crate::cli::call;
use crate::support::user::User;
use crate::support::{self, exported, for_seeds, pick};
use fastrand::Rng;
use hoplab::document::Document;
use hoplab::editor::{Action, Editor, Effect, Msg};
use hoplab::export::Format;
use hoplab::formats::{EntryKind, LeftOut, definitions, import, limits, read_document};
use hoplab::player::Model;
use hoplab::topology::{Kind, NodeId, Queue, Value};
use serde_json::{Value as Json, json};
use std::rc::Rc;

const OLD: &str = include_str!("../../formats/definitions/old-two-vhosts.json");
const BROKER: &str = include_str!("../../formats/definitions/whole-broker.json");
const SINGLE: &str = include_str!("../../formats/definitions/single-vhost.json");
const BY_HAND: &str = include_str!("../../formats/definitions/hand-written.json");
const ALL: [&str; 4] = [OLD, BROKER, SINGLE, BY_HAND];

fn notes(source: &str) -> Vec<String> {
    import(source).unwrap().notes.into_iter().map(|note| note.to_string()).collect()
}

fn saved(source: &str) -> Json {
    json!(definitions::write(&read_document(source).unwrap()))
}

fn reached(source: &str, arguments: &str) -> Json {
    let arguments: Vec<_> =
        ["route", "-", "--json"].into_iter().chain(arguments.split(' ')).collect();
    let (status, output, errors) = call(&arguments, source);
    assert_eq!(status, 0, "{errors}");
    serde_json::from_str::<Json>(&output).unwrap()["queues"].take()
}

#[test]
fn an_old_export_keeps_its_vhosts_apart() {
    let inventory = read_document(OLD).unwrap().inventory();
    assert_eq!(inventory, "3 vhosts, 2 exchanges, 3 queues, 4 bindings");
    assert!(notes(OLD).is_empty());
    assert_eq!(reached(OLD, "--exchange amq.topic --key parcel.big"), json!(["mail"]));
    assert_eq!(reached(OLD, "--exchange mail --key parcel.big --vhost /annex"), json!(["letters"]));
}

#[test]
fn a_whole_broker_comes_with_its_policies_and_says_what_is_left_out() {
    assert_eq!(reached(BROKER, "--exchange scans --key other"), json!(["lost"]));
    assert_eq!(
        notes(BROKER),
        [
            "Left out: 1 global parameter, the addresses of 1 shovel, the addresses of 1 federation upstream, \
             1 permission, 1 topic permission, 2 users.",
        ]
    );
    let (saved, original) = (saved(BROKER), serde_json::from_str::<Json>(BROKER).unwrap());
    assert_eq!(saved["policies"], original["policies"]);
    assert_eq!(saved["exchanges"][2]["type"], "x-delayed-message");
    for field in ["type", "description", "arguments"] {
        assert_eq!(saved["queues"][0][field], original["queues"][0][field]);
    }
}

#[test]
fn an_operator_policy_that_cannot_be_read_is_left_out() {
    let source = r#"{"queues": [], "parameters": [{"component": "operator_policy"}]}"#;
    assert_eq!(import(source).unwrap().left_out, [LeftOut::Entries(1, EntryKind::OperatorPolicy)]);
}

#[test]
fn secrets_reach_no_export_file_link_or_notice() {
    let mut editor = Editor::with_document(Document::default());
    editor.open_file("definitions.json", BROKER).unwrap();
    assert!(!format!("{:?}", editor.document()).contains("SECRET"));
    assert!(!editor.notice().unwrap().text.contains("SECRET"));
    let mut outputs: Vec<_> = Format::ALL
        .map(|it| exported(it.0.write(editor.document(), editor.vhost(), &editor.player().view())))
        .into();
    for effect in editor.send(Msg::from(Action::Download).then(Action::Share)) {
        if let Effect::Download { text, .. } | Effect::MakeLink { document: text, .. } = effect {
            outputs.push(text);
        }
    }
    assert_eq!(outputs.len(), Format::ALL.len() + 2);
    assert!(outputs.iter().all(|it| it.contains("vans") && !it.contains("SECRET")));
}

#[test]
fn a_single_vhost_has_typed_headers_and_its_default_queue_type() {
    assert_eq!(notes(SINGLE), ["9 entries named no vhost, and went to “/”."]);
    assert_eq!(reached(SINGLE, "--exchange 包裹 --header kg=1"), json!(["全部", "整数"]));
    assert_eq!(reached(SINGLE, "--exchange 包裹 --header kg=1.0"), json!(["全部", "小数"]));
    let vhost = support::vhost(SINGLE);
    let types: Vec<_> = vhost.queues.iter().map(|it| it.arguments.text("x-queue-type")).collect();
    assert_eq!(types, [Some("quorum"), Some("classic"), None]);
}

#[test]
fn a_classic_queue_stays_classic_in_a_vhost_of_quorum_queues() {
    let mut document = read_document(SINGLE).unwrap();
    Rc::make_mut(&mut document.vhosts[0]).queues.push(Queue::new("drawn"));
    let vhost = support::vhost(&definitions::write(&document).to_string());
    assert_eq!(vhost.queue("drawn").unwrap().arguments.text("x-queue-type"), Some("classic"));
}

#[test]
fn a_hand_written_file_takes_defaults_and_draws_ghosts() {
    assert_eq!(notes(BY_HAND), ["Left out: “//”."]);
    let editor = Editor::with_document(read_document(BY_HAND).unwrap());
    assert_eq!((&*editor.vhost().name, editor.vhost().queues.len()), ("works", 2));
    let ghosts = editor.scene().nodes.values().filter(|it| it.ghost.is_some()).map(|it| &it.id);
    let expected = [NodeId::new(Kind::Exchange, "job/new"), NodeId::new(Kind::Queue, "forgotten")];
    assert_eq!(ghosts.cloned().collect::<Vec<_>>(), expected);
    assert_eq!(reached(BY_HAND, "--exchange jobs/new"), json!(["new-->done"]));
}

#[test]
fn the_summary_counts_dangling_bindings_and_plugin_exchanges() {
    let summary = |source: &str| {
        let mut editor = Editor::with_document(Document::default());
        editor.open_file("f.json", source).unwrap();
        let mut sections = editor.sections(hoplab::editor::Tab::Overview);
        sections.retain(|section| section.title == "When the file was opened");
        support::user::notes(sections).join("\n")
    };
    assert!(summary(BY_HAND).contains("Drawn to a ghost: 2 bindings"), "{}", summary(BY_HAND));
    assert!(!summary(BROKER).contains("plugin exchange"));
    let unknown = BROKER.replace("x-delayed-message", "x-recent-history");
    assert!(summary(&unknown).ends_with("Kept, but not simulated: 1 plugin exchange."));
    assert_eq!(summary(OLD), "Nothing in this file would make RabbitMQ 4.2 refuse it.");
}

#[test]
fn convert_says_what_its_output_lacks() {
    let source =
        r#"{"vhosts": [{"name": "/"}], "users": [{}], "queues": [{"name": "q"}, {"name": "q"}]}"#;
    let (_, _, errors) = call(&["convert", "-", "--to", "definitions"], source);
    assert!(errors.contains("Merged 1 duplicate") && errors.contains("Left out: 1 user"));
}

#[test]
fn nothing_is_dropped_without_a_note() {
    for (source, note) in [
        (r#"{"queues": [], "queues": [{"name": "q"}]}"#, "Left out: the second “queues”"),
        (r#"{"hoplab": {"colour": "red"}}"#, "Left out: “hoplab.colour”"),
        (
            r#"{"hoplab": {"clients": [{"kind": "consumer", "name": "c", "prefech": 1}]}}"#,
            "prefech",
        ),
        (
            r#"{"vhosts": [{"name": "a"}, {"name": "b"}], "queues": [{"name": "q"}]}"#,
            "1 entry named no",
        ),
        (r#"{"queues": [{"name": "q"}, {"name": "q"}]}"#, "Merged 1 duplicate: queue “q”"),
    ] {
        assert!(notes(source).concat().contains(note), "{source}: {:?}", notes(source));
    }
}

#[test]
fn of_two_with_one_name_the_first_node_and_the_last_policy_are_kept() {
    let source = r#"{"vhosts": [{"name": "/"}],
        "exchanges": [{"name": "x", "type": "topic"}, {"name": "x", "type": "fanout"}],
        "policies": [{"name": "p", "pattern": "a"}, {"name": "p", "pattern": "b"}]}"#;
    let vhost = support::vhost(source);
    assert_eq!((vhost.exchanges.len(), vhost.exchanges[0].kind.as_str()), (1, "topic"));
    assert_eq!((vhost.policies.len(), &*vhost.policies[0].pattern), (1, "b"));
    assert_eq!(notes(source), ["Left out: 2 repeated entries."]);
}

#[test]
fn the_ways_that_windows_and_people_spell_a_file_change_nothing() {
    let convert = |bytes: Vec<u8>| call(&["convert", "-", "--to", "definitions"], bytes);
    for source in ALL {
        let clean = convert(source.into());
        assert_eq!(clean.0, 0);
        let windows = format!("\u{feff}{}", source.replace('\n', "\r\n"));
        for spelling in [
            windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            windows.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            windows.into_bytes(),
            source.replace("true,", "\"true\",").replace("false,", "\"False\",").into_bytes(),
        ] {
            assert_eq!(convert(spelling), clean);
        }
    }
}

#[test]
fn a_refusal_names_its_cause_and_leaves_the_open_document() {
    let entries =
        |section: &str, count| format!(r#"{{"{section}": [{}]}}"#, vec!["{}"; count].join(","));
    let mut editor = Editor::with_document(read_document(OLD).unwrap());
    let before = editor.document().clone();
    for (source, cause) in [
        (
            include_str!("../../formats/definitions/trailing-comma.json").into(),
            "line 4, column 3: not valid JSON: trailing comma",
        ),
        (format!("```json\n{BROKER}```"), "line 2, column 1: JSON starts here"),
        (format!("// Production\n\n{BROKER}"), "line 3, column 1: JSON starts here"),
        (BROKER[..900].into(), "cut off"),
        ("\u{feff}\r\n".into(), "it is empty"),
        (r#"[{"name": "q"}]"#.into(), "no topology"),
        (r#"{"queues": 3}"#.into(), "“queues” must be a list"),
        (format!(r#"{{"vhosts": [{{"name": "{}"}}]}}"#, "v".repeat(256)), "limit of 255"),
        (entries("queues", limits::NODES + 1), "limit of 50000"),
        (entries("bindings", limits::BINDINGS + 1), "limit of 200000"),
    ] {
        let refusal = editor.open_file("f.json", &source).unwrap_err();
        assert!(
            refusal.starts_with("f.json was not opened: ") && refusal.contains(cause),
            "{refusal}"
        );
    }
    assert!(Rc::ptr_eq(editor.document(), &before) && !editor.can(Action::Undo));
}

#[test]
fn a_chain_of_20000_exchanges_is_routed_and_checked() {
    let exchanges = (0..20_000).map(|at| json!({"name": format!("x{at}"), "type": "fanout"}));
    let bindings = (0..20_000).map(|at| {
        let kind = if at == 19_999 { "queue" } else { "exchange" };
        json!({"source": format!("x{at}"), "destination": format!("x{}", at + 1), "destination_type": kind})
    });
    let source = json!({
        "exchanges": Json::from_iter(exchanges), "bindings": Json::from_iter(bindings), "queues": [{"name": "x20000"}]
    })
    .to_string();
    assert_eq!(reached(&source, "--exchange x0"), json!(["x20000"]));
    assert_eq!(call(&["check", "-"], &source).0, 0);
}

fn odd_value(rng: &mut Rng) -> Json {
    let values = [
        "1",
        "1.0",
        "-0.0",
        "1e300",
        "\"1\"",
        "true",
        "null",
        "[]",
        r#"{"a":[1,1.0]}"#,
        "\"\"",
        "\"quorum\"",
    ];
    if rng.usize(..8) == 0 {
        json!(rng.f64())
    } else {
        serde_json::from_str(pick(rng, &values)).unwrap()
    }
}

/// Every entry is complete, and has a field that no broker knows.
fn random_file(rng: &mut Rng) -> Json {
    let names = pick(rng, &[&["/"][..], &["shop"], &["shop", "/", "订 \"单\""]]);
    let vhost = |name: &&str| {
        let mut vhost = support::topology(rng);
        vhost.name = (*name).into();
        vhost.policies.push(hoplab::topology::Policy::new("p", "^a"));
        Rc::new(vhost)
    };
    let document = Document { vhosts: names.iter().map(vhost).collect(), ..Document::default() };
    let mut file = json!(Value::from(definitions::write_for_broker(&document)));
    for section in file.as_object_mut().unwrap().values_mut() {
        for entry in section.as_array_mut().unwrap() {
            entry[pick(rng, &["description", "//", "x-owner", "备注"])] = odd_value(rng);
            if let Some(arguments) = entry.get_mut("arguments") {
                arguments["x-unknown"] = odd_value(rng);
            }
        }
    }
    file
}

#[test]
fn a_file_is_exported_as_it_was_imported() {
    for_seeds(100, |rng| {
        let file = random_file(rng);
        let opened = import(&file.to_string()).unwrap();
        assert_eq!(opened.notes, []);
        let exported = json!(Value::from(definitions::write_for_broker(&opened.document)));
        assert_eq!(exported.to_string(), file.to_string());
    });
}

/// Damages one value somewhere in it, and leaves it valid JSON.
fn mutate(rng: &mut Rng, value: &mut Json) {
    match value {
        Json::Object(fields) if !fields.is_empty() && rng.usize(..12) > 0 => {
            let name = fields.keys().nth(rng.usize(..fields.len())).unwrap().clone();
            match rng.usize(..6) {
                0 => drop(fields.remove(&name)),
                _ => mutate(rng, &mut fields[&name]),
            }
        }
        Json::Array(items) if !items.is_empty() && rng.usize(..12) > 0 => {
            let at = rng.usize(..items.len());
            match rng.usize(..4) {
                0 => items.push(items[at].clone()),
                _ => mutate(rng, &mut items[at]),
            }
        }
        _ => *value = odd_value(rng),
    }
}

#[test]
fn a_damaged_file_is_refused_or_opens_and_saves_stably() {
    let sources = [OLD, BROKER, SINGLE, BY_HAND, include_str!("../../formats/1/saved.json")];
    let opened = std::cell::Cell::new(0);
    for_seeds(1500, |rng| {
        let mut file: Json = serde_json::from_str(pick(rng, &sources)).unwrap();
        (0..rng.usize(1..5)).for_each(|_| mutate(rng, &mut file));
        match read_document(&file.to_string()) {
            Err(error) => {
                let cause = error.kind().to_string();
                assert!(!cause.is_empty() && !cause.contains("SECRET"));
            }
            Ok(document) => {
                opened.set(opened.get() + 1);
                let written =
                    definitions::write(Editor::with_document(document).document()).to_string();
                assert!(!written.contains("SECRET"));
                assert_eq!(
                    definitions::write(&read_document(&written).unwrap()).to_string(),
                    written
                );
            }
        }
    });
    assert!((300..1200).contains(&opened.get()), "{opened:?} opened");
}
