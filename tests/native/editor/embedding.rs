//! The Embed dialog's choices and sentences, and the message that an embed opens on.

use crate::support::user::{self, User, open};
use crate::support::{self, for_seeds, pick};
use hoplab::document::Document;
use hoplab::editor::{Action, DialogMsg, Editor};
use hoplab::export::{Choices, Scope, Shared};
use hoplab::form::{Content, Row};
use hoplab::formats::{definitions, read_document};
use hoplab::player::{self, Mode, Model, Options, Player};
use hoplab::topology::{Kind, Value};
use std::rc::Rc;

fn shared(text: &str, site: &str) -> Shared {
    let (site, styling) = (Some(site), Default::default());
    let choices =
        Choices { shown: 0, scope: Scope::Shown, message: None, focusing: None, site, styling };
    Shared::make(&read_document(text).unwrap(), &choices.to_json()).unwrap()
}

/// The preview, the HTML snippet, the Markdown block and the iframe.
fn offered(editor: &mut Editor) -> Vec<String> {
    editor.send(DialogMsg::TakeLink(Ok("v=1&doc=x".into())));
    let text = |row| match row {
        Row::Content(Content::Output(_, text) | Content::Page(text, _)) => Some(text),
        _ => None,
    };
    user::rows(editor.dialog().unwrap().1).filter_map(text).collect()
}

fn choose(editor: &mut Editor, label: &str, value: impl Into<Value>) {
    let fields = user::fields(editor.dialog().unwrap().1);
    editor.set_field(fields.iter().find(|it| it.label == label).unwrap(), value);
}

#[test]
fn the_choices_reach_the_preview_and_all_three_snippets() {
    let mut editor = open("queue jobs");
    editor.send(Action::Embed);
    let plain = offered(&mut editor);
    assert!(plain[3].contains("embed.html#v=1&amp;doc=x\"") && plain[3].contains("height=\"440\""));

    choose(&mut editor, "Theme", "dark");
    choose(&mut editor, "Height", "400");
    choose(&mut editor, "Autoplay", true);
    let [preview, html, markdown, iframe] = &offered(&mut editor)[..] else { panic!("four") };
    assert!(preview.ends_with(html));
    assert!(html.contains("<hop-lab theme=\"dark\" height=\"400\" autoplay><pre>\nqueue jobs\n"));
    assert_eq!(markdown, "```hoplab theme=dark height=400 autoplay\nqueue jobs\n```");
    assert!(iframe.contains("embed.html?theme=dark&amp;autoplay#v=1"), "{iframe}");
    assert!(iframe.contains("height=\"400\""));
    let said = user::notes(editor.dialog().unwrap().1).concat();
    assert!(said.contains("```{.hoplab theme=\"dark\" height=\"400\" .autoplay}"), "{said}");

    choose(&mut editor, "Theme", "");
    choose(&mut editor, "Height", "");
    choose(&mut editor, "Autoplay", false);
    assert_eq!(offered(&mut editor), plain);
}

#[test]
fn an_address_that_readers_cannot_reach_gets_a_warning() {
    for host in ["127.0.0.1:8080", "localhost", "docs.localhost:3000", "[::1]:80", "0.0.0.0"] {
        let warning = shared("", &format!("http://{host}/hoplab/")).warning_of_site;
        assert!(warning.starts_with(&format!("Readers cannot reach {host},")), "{host}");
    }
    for site in ["https://example.org/localhost/", "https://localhost.example.org/", ""] {
        assert_eq!(shared("", site).warning_of_site, "", "{site}");
    }
}

#[test]
fn a_snippet_escapes_only_what_a_host_could_take_for_markup() {
    let html = |key: &str| shared(&format!("queue q\nbind amq.topic -> q {key}"), "").html;
    for (key, written) in [
        ("a_b.*.#", "a_b.*.#"),
        ("*.a.*", "&#42;.a.&#42;"),
        ("_a_.`b`", "&#95;a&#95;.&#96;b&#96;"),
        ("{{a}}<b>&", "&#123;&#123;a}}&lt;b>&amp;"),
    ] {
        assert!(
            html(key).ends_with(&format!("{written}\n</pre></hop-lab></div>")),
            "{}",
            html(key)
        );
    }
}

fn compact(text: &str) -> Player {
    let mut player = Player::new(Options { mode: Mode::Compact, ..Options::default() });
    assert!(player.try_update(player::Msg::Load(text.into())).failure.is_none());
    player
}

#[test]
fn an_embed_opens_on_the_authors_message_or_else_a_binding_or_else_a_queues_name() {
    const BOUND: &str = "exchange x topic\nqueue q\nbind x -> q a.*";
    for (text, exchange, key) in [
        (format!("{BOUND}\npublish x miss\npublish x a.hit"), "x", "a.hit"),
        (format!("{BOUND}\npublish x miss"), "x", "a.x"),
        (BOUND.into(), "x", "a.x"),
        ("exchange x topic\nqueue q".into(), "", "q"),
        ("exchange x topic\npublish x miss".into(), "x", "miss"),
    ] {
        let player = compact(&text);
        assert_eq!((&*player.draft().exchange, &*player.draft().routing_key), (exchange, key));
        assert!(!player.scene().nodes.contains_key(&Kind::Exchange.named(&"".into())), "{text}");
    }
}

#[track_caller]
fn assert_reaches_a_queue_in_sight(player: &Player, context: &str) {
    let in_sight = |queue: &_| !player.scene().hidden.contains(&Kind::Queue.named(queue));
    if player.vhost().queues.iter().any(|queue| in_sight(&queue.name)) {
        let route = player.playback().broker().preview(player.draft()).unwrap();
        let arrives = route.possible_queues().iter().any(in_sight);
        assert!(arrives || !route.is_certain(), "{:?}\n{context}", player.draft());
    }
}

#[test]
fn any_embed_opens_on_a_message_that_reaches_a_queue_in_sight() {
    for_seeds(300, |rng| {
        let mut vhost = support::topology(rng);
        let kept = rng.usize(..16);
        vhost.bindings = vhost.bindings.iter().take(kept).map(|it| (**it).clone()).collect();
        (0..rng.usize(..3)).for_each(|_| vhost.messages.push(support::message(rng)));
        let document = Document { vhosts: vec![Rc::new(vhost)], ..Document::default() };
        let text = hoplab::formats::text::write(&document);
        let mut player = compact(&definitions::write(&document).to_string());
        assert_reaches_a_queue_in_sight(&player, &text);
        let node = pick(rng, &player.vhost().nodes().collect::<Vec<_>>());
        player.update(player::Msg::FocusOn(Some(node.name.clone())));
        assert_reaches_a_queue_in_sight(&player, &format!("{node:?}\n{text}"));
    });
}
