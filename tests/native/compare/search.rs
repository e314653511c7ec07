//! The search for one message.

use crate::support::vhost;
use hoplab::Message;
use hoplab::compare::search::{Answer, Budget, Condition, Doubt, Graph};

fn find(text: &str, pattern: &str, condition: Condition, mut budget: Budget) -> Answer {
    Graph::of(&vhost(text).provision().broker).find("in", pattern, condition, &mut budget)
}

#[test]
fn it_gives_the_shortest_key_or_says_that_there_is_none() {
    let text = "exchange in topic\nqueue q\nbind in -> q order.*\nbind in -> q order";
    let misses = Condition::MissesAny(&["q".into()]);
    let found = Answer::Found(Message::new("in", "order.x.x"));
    assert_eq!(find(text, "order.#", misses, Budget::QUESTION), found);
    assert_eq!(find(text, "order.*", misses, Budget::QUESTION), Answer::Impossible);
    assert_eq!(find(text, "order.#", misses, Budget(40)), Answer::Undecided(Doubt::Budget));
}

#[test]
fn a_plugin_leaves_open_only_what_lies_behind_it() {
    let text = "exchange in topic\nexchange last x-lvc\nqueue q\nbind in -> last a\nbind last -> q";
    let reaches = Condition::ReachesAny(&["q".into()]);
    let undecided = Answer::Undecided(Doubt::Plugin("last".into()));
    assert_eq!(find(text, "*", reaches, Budget::QUESTION), undecided);
    assert_eq!(find(text, "b.#", reaches, Budget::QUESTION), Answer::Impossible);
}

#[test]
fn no_example_has_a_key_that_cannot_be_published() {
    let (text, pattern) = ("exchange in fanout\nqueue q", ["*"; 200].join("."));
    let answer = find(text, &pattern, Condition::MissesAny(&["q".into()]), Budget::QUESTION);
    assert_eq!(answer, Answer::Undecided(Doubt::KeyTooLong));
}
