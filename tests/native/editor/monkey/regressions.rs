//! Lists of steps that once failed.

use super::steps::Step::{self, *};
use super::steps::{Hand::*, Spot::*};
use super::{check_run, take_and_check};
use hoplab::topology::Kind::*;

/// Every step must find what it acts on, or the list would go on passing and try nothing.
fn keep(steps: &[Step]) {
    check_run(|site| {
        for step in steps {
            assert!(take_and_check(site, *step), "{step:?} has nothing to act on");
        }
    });
}

#[test]
fn a_redo_puts_a_node_that_was_a_ghost_back_in_its_place() {
    keep(&[
        OpenFile("queue lost\nconsumer reader lots"),
        Down(Mouse, Node(Queue, "lost")),
        Up(Mouse, Node(Queue, "lost")),
        Key("F2"),
        EnterInPlace("lots"),
    ]);
}
