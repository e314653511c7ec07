//! Lists of steps that once failed.

use super::steps::Step::{self, *};
use super::steps::{Hand::*, Spot::*};
use super::{check_run, take_and_check};
use hoplab::editor::Tab::*;
use hoplab::scene::Port::*;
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

#[test]
fn a_reload_gives_no_position_to_the_member_of_a_closed_group() {
    keep(&[
        OpenFile(
            "exchange a topic\nexchange b direct alternate-exchange=c\nexchange c topic\nexchange d direct alternate-exchange=c\nqueue p x-dead-letter-exchange=missing x-max-length=2 x-queue-type=quorum\nqueue q x-max-length=2 x-message-ttl=2000\nqueue 订单 x-overflow=reject-publish-dlx\nqueue a\n\nbind c -> a . h=\"two words\" x-h=\"1\"\nbind d -> 订单\nbind b -> q #\nbind d -> a *.# x-match=any\nbind c -> (exchange) a *..# h=\"two words\"\nbind b -> c #.a. h=true\nbind a -> b #.q.# h=[1] x-match=any-with-x\nbind b -> c h=null x-h=\"two words\"\nbind b -> c a.# h=1.0 k={\"z\":1,\"a\":2} x-match=any\nbind a -> b h=[1] x-h={\"z\":1,\"a\":2} x-match=any\nbind d -> 订单 a h={\"z\":1,\"a\":2} k=true x-h=1 x-match=any-with-x\nbind a -> p #.#\nbind b -> q h=null x-match=all-with-x\nbind c -> q q k=\"two words\" x-h=1\nbind d -> c # h=1 k={\"z\":1,\"a\":2} x-h=1 x-match=all\nbind d -> d q.#.# x-h=1 x-match=all\n\noperator-policy policy \"\" apply-to=queues priority=-1 dead-letter-exchange=b delivery-limit=2 max-length=1\n\nconsumer c1 q work=400 reject-every=3 reject-key=#.q.q requeue priority=1\nproducer c2 -> 订单 every=130 burst=18\nsend c2 CC=[\"\"] h={\"z\":1,\"a\":2} x-h=true priority=2\nsend c2 \"\" BCC=[\"*.a\"] k={\"z\":1,\"a\":2} x-h={\"z\":1,\"a\":2} persistent priority=2\nproducer c3 -> c every=130\nsend c3 \"\" h=null mandatory expiration=500\nsend c3 a.a.a h=1 k=true\nconsumer c4 p work=400 behaviour=auto reject-every=3 priority=1\nproducer c5 -> c every=700 burst=16\nsend c5 #.a. k={\"z\":1,\"a\":2} x-h=[1] mandatory\nsend c5 * CC=[\"\"] persistent expiration=500\nproducer c6 -> q every=700 burst=6\nsend c6 \"\" h=1 x-h=[1] mandatory persistent\nsend c6 a mandatory persistent priority=1\n",
        ),
        Down(OtherFinger, Node(Producer, "c5")),
        Up(OtherFinger, Node(Producer, "c5")),
        Key("Mod+g"),
        Fill("name", "\"a=1\""),
        Look(Overview),
        Press("Close all", 0),
        Down(Mouse, Screen(245, 81)),
        Up(Mouse, Screen(245, 81)),
        Key("Mod+g"),
        Down(Mouse, Handle(Exchange, "c", Onward)),
        Up(Mouse, Screen(151, 467)),
        Down(OtherFinger, Handle(Queue, "订单", Aside)),
        Up(OtherFinger, Node(Group, "a=1")),
    ]);
}
