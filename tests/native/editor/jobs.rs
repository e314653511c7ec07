//! Verdicts, cautions and links, when the engine's answer is late, overtaken or missing.

use crate::support::user::{self, User, open, run};
use crate::support::{self, for_seeds, pick};
use hoplab::document::Document;
use hoplab::editor::{Action, DialogMsg, DocumentMsg, Edit, Editor, Effect, Msg, Source, Tab};
use hoplab::export::{Choices, Excerpt, Format, Scope, Shared, pretty};
use hoplab::form::Look;
use hoplab::formats::{self, Judgement, definitions, read_document};
use hoplab::jobs::{Job, Task};
use hoplab::player::{DiagramMsg, Model};
use hoplab::topology::{Kind, NodeId};
use kurbo::Size;
use serde_json::json;
use std::fs;
use std::rc::Rc;

const REFUSED: &str = r#"{"vhosts": [{"name": "/"}],
    "queues": [{"vhost": "/", "name": "jobs", "x-message-ttl": 5}],
    "permissions": [{"vhost": "/", "user": "ann", "configure": "", "read": "", "write": ""}]}"#;
const SOUND: &str = r#"{"vhosts": [{"name": "/"}], "queues": [{"vhost": "/", "name": "jobs"}]}"#;
const SECRET: &str = "queue a x-password=hunter2\nvhost other\nqueue b";
const OFFLINE: &str = "hoplab-engine_bg.wasm could not be fetched";

/// Sends a message, and leaves its jobs unanswered.
fn jobs_of(editor: &mut Editor, msg: impl Into<Msg>) -> Vec<(u32, Job)> {
    let job = |it| if let Effect::RunJob { ticket, job } = it { Some((ticket, job)) } else { None };
    editor.update(msg.into()).effects.into_iter().filter_map(job).collect()
}

fn job_of(editor: &mut Editor, msg: impl Into<Msg>) -> (u32, Job) {
    jobs_of(editor, msg).pop().expect("a job")
}

fn file(source: &str) -> DocumentMsg {
    DocumentMsg::Open(source.into(), Source::File("f.json".into()))
}

fn answer(editor: &mut Editor, (ticket, job): (u32, Job)) -> Vec<Effect> {
    editor.send(Msg::answer(ticket, run(job)))
}

fn overview(editor: &Editor) -> String {
    user::notes(editor.sections(Tab::Overview)).join("\n")
}

fn titles(editor: &Editor, tab: Tab) -> Vec<String> {
    editor.sections(tab).into_iter().map(|section| section.title).collect()
}

fn dialog_notes(editor: &Editor) -> String {
    user::notes(editor.dialog().unwrap().1).join("\n")
}

/// The labels of the dialog's buttons that can be pressed.
fn offered(editor: &Editor) -> Vec<String> {
    let buttons = user::buttons(editor.dialog().unwrap().1).into_iter();
    buttons.filter(|button| button.look != Look::Waiting).map(|button| button.label).collect()
}

fn press(editor: &mut Editor, label: &str) -> Vec<Effect> {
    let mut buttons = user::buttons(editor.dialog().unwrap().1).into_iter();
    editor.send(buttons.find(|button| button.label == label).expect(label).msg)
}

#[test]
fn a_file_opens_at_once_and_its_verdict_takes_the_place_that_was_held() {
    let mut editor = open("");
    let job = job_of(&mut editor, file(REFUSED));
    editor.analyse();
    assert!(editor.vhost().queue("jobs").is_some());
    assert_eq!(titles(&editor, Tab::Problems)[0], "Checking…");
    assert!(overview(&editor).contains("Checking whether") && !overview(&editor).contains('✓'));
    let before = titles(&editor, Tab::Overview);

    answer(&mut editor, job);
    assert!(overview(&editor).contains("would refuse this file"));
    assert_eq!(titles(&editor, Tab::Overview)[..2], before[..2]);
    assert_eq!(editor.problems().count(), 2);
}

#[test]
fn the_head_of_the_overview_tells_of_an_export_that_is_refused() {
    let mut editor = open("");
    editor.send(file(&REFUSED.replacen('{', r#"{"rabbit_version": "4.2.0","#, 1)));
    editor.analyse();
    assert!(overview(&editor).starts_with("2 problems · the file would not import"));
}

#[test]
fn a_late_verdict_goes_to_its_own_diagram_alone() {
    let mut editor = open("");
    editor.send(DiagramMsg::Resize(Size::new(390.0, 600.0)));
    let job = job_of(&mut editor, file(REFUSED));
    editor.send(file(SOUND));
    answer(&mut editor, job);
    editor.analyse();
    assert_eq!(editor.problems().count(), 0);
    assert!(overview(&editor).contains("Nothing in this file"));
    assert!(!editor.notice().unwrap().text.contains("refuse"));

    editor.send(DocumentMsg::GoBack);
    editor.analyse();
    assert_eq!(editor.problems().count(), 2);
    assert!(overview(&editor).contains("would refuse this file"));
}

#[test]
fn a_finding_that_an_edit_has_overtaken_never_shows() {
    let mut editor = open("");
    let job = job_of(&mut editor, file(REFUSED));
    editor.send(Edit::Rename(NodeId::new(Kind::Queue, "jobs"), "work".into()));
    editor.analyse();
    answer(&mut editor, job);
    assert_eq!(editor.problems().count(), 1);
}

#[test]
fn a_file_that_was_not_judged_says_so() {
    for failure in [Err(OFFLINE.into()), Ok("no JSON".into())] {
        let mut editor = open("");
        editor.send(DiagramMsg::Resize(Size::new(390.0, 600.0)));
        let (ticket, _) = job_of(&mut editor, file(SOUND));
        let offers = editor.offers();
        editor.send(Msg::answer(ticket, failure));
        editor.analyse();
        assert!(overview(&editor).contains("was not judged") && !overview(&editor).contains('✓'));
        assert_eq!(editor.problems().count(), 1);
        assert!(editor.notice().unwrap().text.contains("was not judged"));
        assert_eq!(editor.offers(), offers);
    }
}

#[test]
fn text_and_saved_files_need_no_engine_unless_something_is_amiss() {
    let saved = |text: &str| pretty(definitions::write(&read_document(text).unwrap()));
    let example = include_str!("../../../www/examples/orders.hoplab");
    let is_judged = |source: &str| !jobs_of(&mut open(""), file(source)).is_empty();
    assert!(!is_judged(example) && !is_judged(&saved(example)));
    assert!(!is_judged(&format!("\u{feff}{}", saved(example).replace('\n', "\r\n"))));
    assert!(is_judged("queue a\nqueue a x-message-ttl=5"));
    assert!(is_judged(&saved("exchange x fanout\nbind x -> gone")));
    assert!(is_judged(&saved(example).replacen('{', r#"{"users": [{}],"#, 1)));
}

/// Checks that the editor's two steps give what one reading gives. Returns whether it took a job.
fn assert_judged_alike(source: &str) -> bool {
    let Ok(whole) = formats::import(source) else { return false };
    let first = formats::import_unjudged(source).unwrap();
    assert_eq!((&first.document, &first.notes), (&whole.document, &whole.notes));
    let is_needed = Judgement::is_needed(source, &first);
    let mut judgement = Judgement { is_refused: false, findings: Vec::new() };
    if is_needed {
        let json = run(Job { task: Task::Judge, inputs: vec![source.into()] }).unwrap();
        judgement = Judgement::from_json(&json).unwrap();
    }
    // Unlike a comparison, this sees extras.
    assert_eq!(format!("{judgement:?}"), format!("{:?}", Judgement::from(whole)), "{source}");
    is_needed
}

fn assert_judged_alike_also_when_saved(source: &str) {
    assert_judged_alike(source);
    if let Ok(document) = read_document(source) {
        assert_judged_alike(&definitions::write(&document).to_string());
    }
}

#[test]
fn a_judgement_travels_whole() {
    let mendable = json!({
        "vhosts": [{"name": "/"}],
        "exchanges": [
            {"vhost": "/", "name": "x", "type": "topic", "durabel": false, "kind": "mine"},
            {"vhost": "/", "name": "y", "type": "x-delayed-mesage"},
        ],
        "queues": [{"vhost": "/", "name": "q", "type": "quorum", "extras": [1.5, null]}],
        "bindings": [{"vhost": "/", "source": "x", "destination": "q", "destination_type": "queue"}],
        "policies": [
            {"vhost": "/", "name": "a", "pattern": "", "definition": {"ha-mode": "all"}},
            {"vhost": "/", "name": "b", "pattern": "", "definition": {"ha-mode": "all", "expires": 9}},
        ],
    });
    let findings = formats::import(&mendable.to_string()).unwrap().findings;
    assert!(findings.iter().filter(|(_, finding)| !finding.mends.is_empty()).count() >= 4);
    assert_judged_alike_also_when_saved(&mendable.to_string());
    assert_judged_alike_also_when_saved("queue a\nqueue a x-message-ttl=5");
    for file in
        fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/formats/definitions")).unwrap()
    {
        if let Ok(source) = fs::read_to_string(file.unwrap().path()) {
            assert_judged_alike_also_when_saved(&source);
        }
    }
}

#[test]
fn a_saved_file_that_skips_the_judge_has_no_findings() {
    let lines = [
        "queue e exclusive",
        "queue s x-queue-type=stream\nbind x -> s a",
        "queue t x-queue-type=quorum auto-delete",
        "queue u x-message-ttl=-1",
        "queue n x-mine=null",
        "queue amq.gen-1\nbind x -> amq.gen-1 a",
        "queue \"two\\nlines\"",
        "queue d @durabel=true",
        "exchange p x-randon",
        "exchange h x-consistent-hash\nbind h -> q 1",
        "bind amq.rabbitmq.log -> q a",
        "bind amq.topic -> q a",
        "bind x -> gone a",
        "policy p .* ha-mode=all",
        "policy l .* max-length=5",
    ];
    let skipped = std::cell::Cell::new(0);
    for_seeds(150, |rng| {
        let text = format!("exchange x topic\nqueue q\n{}", pick(rng, &lines));
        let random =
            Document { vhosts: vec![Rc::new(support::topology(rng))], ..Document::default() };
        for document in read_document(&text).into_iter().chain([random]) {
            let is_needed = assert_judged_alike(&definitions::write(&document).to_string());
            skipped.set(skipped.get() + usize::from(!is_needed));
        }
    });
    assert!(skipped.get() > 10, "only {} skipped the judge", skipped.get());
}

#[test]
fn an_export_is_offered_at_once_and_its_cautions_follow() {
    let mut editor = open("exchange x fanout\nbind x -> gone");
    let stale = job_of(&mut editor, Action::Export);
    assert_eq!(offered(&editor), ["Download", "Copy"]);
    assert!(dialog_notes(&editor).contains("Checking whether"));
    editor.send(DialogMsg::SetFormat(Format::Text));
    let (ticket, _) = job_of(&mut editor, DialogMsg::SetFormat(Format::Definitions));
    answer(&mut editor, stale);
    assert!(dialog_notes(&editor).contains("Checking whether"));

    editor.send(Msg::answer(ticket, Err(OFFLINE.into())));
    assert!(dialog_notes(&editor).contains("It was not judged, so it may not import"));
    press(&mut editor, "Try again");
    assert_eq!(dialog_notes(&editor), definitions::cautions(editor.document()).join("\n"));
}

#[test]
fn nothing_is_shared_until_the_last_job_has_answered() {
    let mut editor = open(SECRET);
    let export = job_of(&mut editor, Action::Export);
    let first = job_of(&mut editor, Action::Share);
    let all = job_of(&mut editor, DialogMsg::SetScope(Scope::All));
    let last = job_of(&mut editor, DialogMsg::SetScope(Scope::Shown));
    for stale in [export, first, all] {
        assert_eq!(answer(&mut editor, stale), []);
    }
    editor.send(DialogMsg::TakeLink(Ok("earlier".into())));
    assert_eq!(editor.send(DialogMsg::SaveExcerpt), []);
    assert!(offered(&editor).is_empty());

    let effects = answer(&mut editor, last);
    let [Effect::MakeLink { document, .. }] = &effects[..] else { panic!("{effects:?}") };
    assert!(!document.contains("hunter2") && !document.contains("other"));
    editor.send(DialogMsg::TakeLink(Ok("v=1".into())));
    assert_eq!(offered(&editor), ["Copy the link", Action::Download.label()]);
}

#[test]
fn nothing_is_shared_when_the_job_fails() {
    for action in [Action::Share, Action::Embed] {
        let mut editor = open(SECRET);
        editor.send(action);
        let (ticket, _) = job_of(&mut editor, DialogMsg::SetScope(Scope::All));
        editor.send(Msg::answer(ticket, Err(OFFLINE.into())));
        assert_eq!(offered(&editor), ["Try again"]);
        assert_eq!(editor.send(DialogMsg::SaveExcerpt), []);
        let said = dialog_notes(&editor);
        assert!(said.contains(OFFLINE) && said.contains(Action::Download.label()), "{said}");
        assert!(matches!(press(&mut editor, "Try again")[..], [Effect::MakeLink { .. }]));
    }
}

#[test]
fn a_job_shares_what_the_document_itself_would() {
    for_seeds(60, |rng| {
        let mut document = read_document(SECRET).unwrap();
        document.vhosts[0] = Rc::new(support::topology(rng));
        let (shown, scope) = (rng.usize(..2), pick(rng, &[Scope::Shown, Scope::All]));
        let message = support::message(rng);
        let json = formats::write_message(&message);
        let styling = Default::default();
        let choices =
            Choices { shown, scope, message: Some(&json), focusing: None, site: None, styling };
        let inputs = vec![definitions::write(&document).to_string(), choices.to_json()];
        let shared = Shared::from_json(&run(Job { task: Task::Share, inputs }).unwrap()).unwrap();
        let excerpt = Excerpt::of(&document, shown, scope, Some(&message));
        assert_eq!((shared.json, shared.message), (excerpt.json, excerpt.message));
        assert_eq!(shared.credentials.len(), excerpt.credentials.len());
    });
}
