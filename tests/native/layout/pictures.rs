//! A picture leaves nothing out, and reads in a column of documentation.

use super::reading::assert_apart;
use super::shapes;
use crate::support::{for_seeds, vhost};
use hoplab::scene::{Room, Scene, mermaid, svg};

fn picture(text: &str) -> Scene {
    Scene::of(&vhost(text), Room::PICTURE)
}

/// What is written in the picture, with its lines joined again.
fn words(text: &str) -> String {
    let svg = svg::write(&picture(text), "");
    let shown = svg.split('<').filter(|tag| tag.starts_with("text") || tag.starts_with("tspan"));
    shown.filter_map(|tag| Some(tag.split_once('>')?.1)).collect()
}

#[test]
fn long_names_keys_and_conditions_are_wrapped_and_not_cut() {
    let (name, key) = ("a-long-name.".repeat(20), "word.".repeat(50));
    let conditions: String = (0..12).map(|at| format!(" header{at}=value{at}")).collect();
    let words = words(&format!(
        "exchange t topic\nexchange h headers\nqueue {name} x-dead-letter-exchange=t x-dead-letter-routing-key=dead.{key}
        bind t -> {name} {key}\nbind h -> {name} x-match=all{conditions}"
    ));
    for part in [&name, &key, &format!("dead.{key}")] {
        assert!(words.contains(part), "no {part} in {words}");
    }
    assert!(conditions.split_whitespace().all(|it| words.contains(it)), "{words}");
    assert!(!words.contains('…'), "{words}");
}

#[test]
fn bindings_that_the_canvas_folds_are_listed() {
    let bindings: String = (0..60).map(|at| format!("bind x -> q key{at}.\n")).collect();
    let words = words(&format!("exchange x direct\nqueue q\n{bindings}"));
    assert!((0..60).all(|at| words.contains(&format!("key{at}."))), "{words}");
}

#[test]
fn a_picture_of_25_nodes_is_no_wider_than_its_column_allows() {
    for_seeds(30, |rng| {
        let scene = picture(&shapes::lifelike(rng, 25));
        assert_apart(&scene);
        let svg = svg::write(&scene, "");
        let width: f64 =
            svg.split("width=\"").nth(1).unwrap().split('"').next().unwrap().parse().unwrap();
        assert!(12.0 * 690.0 / width >= 11.0, "{width}");
    });
}

#[test]
fn groups_and_notes_are_in_pictures() {
    let text = "exchange x topic\nqueue a\nqueue b\nbind x -> a k\ngroup \"Team <A>\" a b\nnote \"Ask & wait\" -> a";
    let words = words(text);
    assert!(words.contains("Team &lt;A&gt;") && words.contains("Ask &amp; wait"), "{words}");
    let mermaid = mermaid::write(&picture(text));
    assert!(mermaid.contains("subgraph") && mermaid.contains("wait"), "{mermaid}");
}
