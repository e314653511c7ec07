//! Expectations in the editor, with the engine's part played by running its jobs here.

use crate::support::user::{User, buttons, notes, open, rows};
use hoplab::editor::{Edit, Editor, Effect, ProblemsMsg, Tab};
use hoplab::form::Row;
use hoplab::formats::text;
use hoplab::jobs::Job;
use hoplab::player::{ComposerMsg, Model};
use hoplab::scene::Item;
use hoplab::topology::{Kind, Message, NodeId};

const SHOP: &str = "exchange orders topic\nqueue audit\nqueue stats\n\
    bind orders -> audit order.*\nbind orders -> stats #.failed\n";

/// Finishes the analysis, and gives the jobs that it asks for.
fn jobs(editor: &mut Editor) -> Vec<(u32, Job)> {
    let mut jobs = Vec::new();
    while editor.problems().is_analysing() {
        for effect in editor.send(ProblemsMsg::Analyse) {
            if let Effect::RunJob { ticket, job } = effect {
                jobs.push((ticket, job));
            }
        }
    }
    jobs
}

fn answer(editor: &mut Editor, (ticket, job): (u32, Job)) {
    let verdicts = Job::from_json(&job.into_json()).unwrap().run().unwrap();
    editor.send(hoplab::editor::Msg::answer(ticket, Ok(verdicts)));
}

/// The titles of the first two sections of Problems, once all is checked.
fn checked(editor: &mut Editor) -> Vec<String> {
    for job in jobs(editor) {
        answer(editor, job);
    }
    let titles = editor.sections(Tab::Problems).into_iter().map(|it| it.title);
    titles.filter(|it| !it.contains("note")).collect()
}

fn written(editor: &Editor) -> Vec<String> {
    let text = text::write(editor.document());
    text.lines().filter(|it| it.starts_with("expect")).map(String::from).collect()
}

#[test]
fn a_document_without_them_asks_nothing_of_the_engine() {
    let mut editor = open(SHOP);
    assert_eq!(jobs(&mut editor), []);
    assert_eq!(checked(&mut editor), ["No errors or warnings"]);
}

#[test]
fn a_failure_is_a_problem_whose_example_goes_to_the_publish_bar() {
    let mut editor =
        open(&format!("{SHOP}expect-all orders order.# -> audit\nexpect orders order.a -> audit"));
    assert_eq!(checked(&mut editor), ["1 problem", "1 expectation met"]);
    let Some(Row::Card(card)) = rows(editor.sections(Tab::Problems)).next() else { panic!() };
    assert_eq!(card.title, "expect-all orders order.# -> audit");
    assert!(card.text.starts_with("The key “order” does not reach audit."), "{}", card.text);

    editor.press(Tab::Problems, "See why");
    assert_eq!(**editor.player().composer().draft(), Message::new("orders", "order"));
    assert_eq!(editor.tab(), Tab::Why);
    assert_eq!(editor.player().why().missed_queue(), Some(NodeId::new(Kind::Queue, "audit")));

    editor.press(Tab::Problems, "Remove");
    assert_eq!(checked(&mut editor), ["No errors or warnings", "1 expectation met"]);
    editor.undo();
    assert_eq!(checked(&mut editor), ["1 problem", "1 expectation met"]);
}

#[test]
fn they_follow_a_rename_and_outlive_a_deletion() {
    let mut editor = open(&format!(
        "{SHOP}expect orders k -> // One.\nexpect orders order.a -> audit // Two.\nexpect \"\" audit -> audit"
    ));
    editor.rename(&NodeId::new(Kind::Queue, "audit"), "log");
    editor.rename(&NodeId::new(Kind::Exchange, "orders"), "shop");
    assert_eq!(checked(&mut editor), ["No errors or warnings", "3 expectations met"]);
    editor.press(Tab::Problems, "Remove");
    let kept = ["expect shop order.a -> log  // Two.", "expect \"\" log -> log"];
    assert_eq!(written(&editor), kept);

    for (kind, name, failures) in [(Kind::Exchange, "shop", 1), (Kind::Queue, "log", 2)] {
        editor.send(Edit::Remove([Item::Node(NodeId::new(kind, name))].into_iter().collect()));
        checked(&mut editor);
        assert_eq!(
            (written(&editor), editor.problems().count()),
            (kept.map(String::from).into(), failures)
        );
    }
}

#[test]
fn a_stale_answer_is_ignored() {
    let mut editor = open(&format!("{SHOP}expect orders order.a -> stats"));
    let stale = jobs(&mut editor).remove(0);
    editor.load(&format!("{SHOP}expect orders order.a -> audit")).unwrap();
    answer(&mut editor, stale.clone());
    let fresh = jobs(&mut editor).remove(0);
    answer(&mut editor, stale);
    assert_eq!(checked(&mut editor), ["Checking…"]);
    answer(&mut editor, fresh);
    assert_eq!(checked(&mut editor), ["No errors or warnings", "1 expectation met"]);

    editor.send(Edit::Place(vec![(NodeId::new(Kind::Queue, "audit"), (9.0, 9.0).into())]));
    assert_eq!(jobs(&mut editor), [], "a move changes no route");
}

#[test]
fn an_engine_that_cannot_be_fetched_is_a_problem_until_it_can() {
    let mut editor = open(&format!("{SHOP}expect orders k ->"));
    let (ticket, _) = jobs(&mut editor).remove(0);
    editor.send(ProblemsMsg::TakeAnswer(ticket, Err("no network".into())));
    assert_eq!(checked(&mut editor), ["1 problem"]);
    assert_eq!(notes(editor.sections(Tab::Problems)), ["Expectations are unchecked: no network."]);
    let Effect::RunJob { ticket, job } = editor.send(ProblemsMsg::CheckExpectations).remove(0)
    else {
        panic!("it asks again")
    };
    answer(&mut editor, (ticket, job));
    assert_eq!(checked(&mut editor), ["No errors or warnings", "1 expectation met"]);
}

#[test]
fn why_pins_the_present_result_in_place_of_an_older_one() {
    let mut editor = open(&format!("{SHOP}expect orders order.failed -> audit // Old."));
    for key in ["order.failed", "lost", "lost"] {
        editor.send(ComposerMsg::Compose(Message {
            body: "b".into(),
            ..Message::new("orders", key)
        }));
        editor.press(Tab::Why, "Expect this");
    }
    let pinned = ["expect orders order.failed -> audit stats  // Old.", "expect orders lost ->"];
    assert_eq!(written(&editor), pinned);
    assert_eq!(checked(&mut editor), ["No errors or warnings", "2 expectations met"]);
    editor.undo();
    assert_eq!(written(&editor), pinned[..1]);
}

#[test]
fn a_result_that_is_not_sure_cannot_be_pinned() {
    for (kind, is_offered) in [("fanout", true), ("x-random", false), ("x-recent-history", false)] {
        let mut editor =
            open(&format!("exchange e {kind}\nqueue a\nqueue b\nbind e -> a\nbind e -> b"));
        editor.send(ComposerMsg::Compose(Message::new("e", "k")));
        let has_button =
            buttons(editor.sections(Tab::Why)).iter().any(|it| it.label == "Expect this");
        assert_eq!(has_button, is_offered, "{kind}");
    }
}

#[test]
fn a_notice_offers_undo_only_until_the_next_edit() {
    let mut editor = open(SHOP);
    editor.send(ProblemsMsg::PinDraft);
    assert_eq!(editor.offers(), [hoplab::editor::Action::Undo]);
    editor.send(hoplab::editor::Edit::SetTitle("Shop".into()));
    assert_eq!(editor.offers(), []);
}
