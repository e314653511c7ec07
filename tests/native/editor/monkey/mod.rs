//! A user who does anything at any moment, even in the middle of a drag.
//!
//! A failure prints the shortest list of steps that it could be cut down to. Keep that list as a
//! test in `regressions.rs`: a seed would mean other steps after the next change to the editor.

mod choosing;
mod regressions;
mod shrinking;
mod steps;

use crate::playback::properties::calmed;
use crate::support::for_seeds;
use crate::support::user::User;
use hoplab::document::Document;
use hoplab::editor::{Action, Edit, Editor, StorageMsg};
use hoplab::formats::{definitions, read_document};
use hoplab::library::MemoryStore;
use hoplab::player::{Model, SimulationMsg};
use shrinking::{panics, shrink};
use std::collections::HashSet;
use std::rc::Rc;
use steps::{Site, Step};

const STEPS: usize = 200;

#[test]
fn whatever_is_done_can_be_saved_undone_and_redone() {
    for_seeds(24, |rng| {
        let mut taken = Vec::new();
        let has_failed = panics(|| {
            check_run(|site| {
                while taken.len() < STEPS {
                    for step in choosing::next_steps(rng, site, taken.last().copied()) {
                        taken.push(step);
                        take_and_check(site, step);
                    }
                }
            });
        });
        if has_failed {
            let shortest = shrink(taken, |steps| panics(|| replay(steps)));
            let lines: String = shortest.iter().map(|step| format!("    {step:?},\n")).collect();
            eprintln!("These steps fail:\n\nkeep(&[\n{lines}]);");
            replay(&shortest);
            panic!("the failure did not come again");
        }
    });
}

/// Skips the steps that have nothing to act on.
fn replay(steps: &[Step]) {
    check_run(|site| {
        for step in steps {
            take_and_check(site, *step);
        }
    });
}

/// False if the step had nothing to act on.
fn take_and_check(site: &mut Site, step: Step) -> bool {
    let is_taken = site.take(step).is_some();
    let editor = &site.editor;
    let scene = editor.scene();
    for node in editor.vhost().nodes() {
        let is_shown = scene.nodes.contains_key(scene.stand_in(&node));
        assert!(is_shown || scene.hidden.contains(&node), "{node:?}");
    }
    let mut grouped = HashSet::new();
    for group in editor.vhost().groups.iter() {
        assert!(group.members.iter().all(|it| !it.kind.is_annotation() && grouped.insert(it)));
    }
    for subject in editor.vhost().notes.iter().filter_map(|note| note.about.as_ref()) {
        assert!(!subject.kind.is_annotation() || editor.vhost().group(&subject.name).is_some());
    }
    assert!(scene.hidden.is_empty() || editor.player().diagram().focus().is_some());
    assert!(scene.nodes.values().all(|node| node.area.is_finite()));
    for edge in scene.edges.values() {
        assert!(edge.curve.parts.iter().all(|part| part.is_finite()), "{edge:?}");
        assert!([&edge.id.from, &edge.id.to].iter().all(|end| scene.nodes.contains_key(*end)));
    }
    assert!(editor.canvas().selection().items().iter().all(|item| scene.contains(item)));
    is_taken
}

/// Opens the site for the first time, lets `act` use it, and checks what it leaves behind.
fn check_run(act: impl FnOnce(&mut Site)) {
    let mut site = Site::open(MemoryStore::default());
    act(&mut site);
    let Site { mut editor, store, opened, .. } = site;
    let first = without_built_in_places(&opened[&editor.workspace().slot()]);

    // A node that is added during a focus gets its position when that ends.
    editor.send(Action::ShowAll);
    let written = definitions::write(editor.document()).to_string();
    assert_eq!(read_document(&written).as_ref(), Ok(&**editor.document()));
    let last = without_built_in_places(editor.document());

    editor.send(StorageMsg::Save);
    assert!(!editor.storage().unwrap().has_unsaved_work());
    if editor.workspace().visiting().is_none() {
        let reloaded = Site::open(store).editor;
        assert_eq!(without_built_in_places(reloaded.document()), last, "after a reload");
    }

    check_counts_at_rest(&mut editor);

    let mut undone = 0;
    while editor.can(Action::Undo) {
        editor.undo();
        undone += 1;
    }
    assert_eq!(without_built_in_places(editor.document()), first, "after undoing all");
    for _ in 0..undone {
        editor.send(Action::Redo);
    }
    assert_eq!(without_built_in_places(editor.document()), last, "after redoing all");
}

fn check_counts_at_rest(editor: &mut Editor) {
    let revision = editor.workspace().revision();
    editor.send(Edit::SetVhost(calmed(editor.vhost())));
    editor.send(SimulationMsg::SetPaused(false));
    let rests = (0..2000).any(|_| {
        editor.tick(250.0);
        editor.playback().is_at_rest()
    });
    assert!(rests, "it never rests");
    for (queue, shown) in editor.player().simulation().counts() {
        assert_eq!(shown, editor.playback().broker().queue(queue).unwrap().ready.len());
    }
    if editor.workspace().revision() != revision {
        editor.undo();
    }
}

/// A built-in exchange gets a place when it first appears, which is no step to undo.
fn without_built_in_places(document: &Document) -> Document {
    let mut document = document.clone();
    for vhost in document.vhosts.iter_mut().map(Rc::make_mut) {
        Rc::make_mut(&mut vhost.places).retain(|node, _| !node.is_predeclared());
    }
    document
}
