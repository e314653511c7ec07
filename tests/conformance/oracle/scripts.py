"""The kinds of script, each a small topology and a mix of steps."""

from collections.abc import Callable
from random import Random

from . import amqp_steps as amqp
from . import replies as direct
from . import stomp_steps as stomp
from .chance import chance
from .draft import Draft
from .hashing import hashing
from .patterns import patterns
from .shovels import shovels
from .simulator import Script, Simulator

Mix = dict[Callable[[Draft], None], int]
TRAFFIC: Mix = {amqp.publish: 10, amqp.consume: 3, amqp.settle: 7, amqp.leave: 2}
UPSETS: Mix = {amqp.remove: 1, amqp.provoke: 1}


def play(d: Draft, mix: Mix, length: int) -> None:
    for write in d.random.choices(list(mix), list(mix.values()), k=length):
        write(d)


def queues(d: Draft) -> None:
    for name in d.pick("a", "a", "ab"):
        amqp.queue(d, name)


def graph(d: Draft) -> None:
    for name in d.pick("x", "xy", "xy", "xyz"):
        amqp.exchange(d, name)
    play(d, {amqp.bind: 1}, len(d.exchanges) + 2)


def consumers(d: Draft) -> None:
    queues(d)
    amqp.dead_ends(d)
    play(d, {amqp.consume: 1}, d.pick(0, 1, 2))
    play(d, TRAFFIC | UPSETS, 13)


def policies(d: Draft) -> None:
    queues(d)
    amqp.dead_ends(d)
    if d.chance(0.7):
        amqp.dead_letter_policy(d)
    play(d, {amqp.publish: 2, amqp.consume: 1}, 3)
    play(d, TRAFFIC | {amqp.policy: 6}, 12)


def operators(d: Draft) -> None:
    """Arguments, policies and operator policies that set the same limits."""
    is_quorum = d.chance(0.25)
    if is_quorum:
        amqp.queue(d, "a", quorum=True)
        d.steps[0]["arguments"].pop("x-single-active-consumer", None)
        d.add("declare_queue", name="dead-a")
    else:
        queues(d)
        amqp.dead_ends(d)
    policy = amqp.quorum_policy if is_quorum else amqp.dead_letter_policy
    if d.chance(0.7):
        policy(d)
    amqp.operator_policy(d)
    play(d, {amqp.publish: 3, amqp.consume: 1}, 3)
    play(d, TRAFFIC | {amqp.operator_policy: 4, policy: 2, amqp.requeue_all: 2}, 12)


def routing(d: Draft) -> None:
    queues(d)
    graph(d)
    mix: Mix = {amqp.publish: 10, amqp.bind: 2, amqp.policy: 1, amqp.consume: 1, amqp.leave: 1}
    play(d, mix | {amqp.remove: 3, amqp.provoke: 3}, 10)


def frames(d: Draft) -> None:
    amqp.queue(d, "a")
    d.exchanges.append("amq.topic")
    graph(d)
    play(d, {stomp.subscribe: 1}, 2)
    mix: Mix = {stomp.send: 8, stomp.subscribe: 1, stomp.settle: 5, stomp.leave: 2}
    play(d, mix | {amqp.publish: 2, amqp.remove: 1}, 8)


def medley(d: Draft) -> None:
    """Both protocols on one queue, behind an exchange graph and under a policy."""
    amqp.queue(d, "a")
    amqp.dead_ends(d)
    graph(d)
    amqp.dead_letter_policy(d)
    play(d, {stomp.share: 2, amqp.consume: 1}, 2)
    mix: Mix = {stomp.send: 3, stomp.share: 1, stomp.settle: 6, stomp.leave: 2}
    play(d, TRAFFIC | mix | {amqp.dead_letter_policy: 2, amqp.remove: 1}, 13)


def quorum(d: Draft) -> None:
    amqp.queue(d, "a", quorum=True)
    d.add("declare_queue", name="dead-a")
    play(d, {amqp.consume: 1}, d.pick(0, 1, 2))
    play(d, TRAFFIC | UPSETS | {amqp.quorum_policy: d.pick(0, 4), amqp.requeue_all: 4}, 13)
    if "x-single-active-consumer" in d.steps[0]["arguments"]:
        # Only a consumer can read such a queue.
        for consumer in d.consumers:
            d.add("cancel", consumer=consumer)
        d.add("consume", consumer="last", queue="a")


def holding(d: Draft) -> None:
    """At-least-once dead-lettering, whose route comes and goes. Policies bring the retries."""
    arguments = {"x-queue-type": "quorum", "x-dead-letter-exchange": "dx"}
    arguments |= {"x-dead-letter-strategy": "at-least-once", "x-overflow": "reject-publish"}
    arguments |= d.some(0.7, {"x-max-length": [1, 2, 3]})
    arguments |= d.some(0.25, {"x-max-length-bytes": [4, 10], "x-delivery-limit": [0, 1]})
    d.add("declare_queue", name="a", arguments=arguments)
    d.queues.append("a")
    full = {"x-max-length": 1, "x-overflow": "reject-publish"} if d.chance(0.3) else {}
    d.add("declare_queue", name="dead-a", arguments=full)
    play(d, {amqp.mend_dead_end: 1}, d.pick(0, 1))
    d.add("consume", consumer="c1", queue="a", prefetch=d.pick(1, 2))
    d.consumers.append("c1")
    mix: Mix = {amqp.publish_as_another: 8, amqp.reject: 7, amqp.settle: 2, amqp.leave: 1}
    play(d, mix | {amqp.mend_dead_end: 2, amqp.holding_policy: 2, amqp.remove: 1}, 14)
    amqp.mend_dead_end(d)
    amqp.holding_policy(d)


def replies(d: Draft) -> None:
    """Direct reply-to among ordinary traffic, whose refusals close the requester's channel."""
    queues(d)
    amqp.dead_ends(d)
    play(d, {direct.listen: 1}, 2)
    mix: Mix = {direct.ask: 6, direct.reply: 8, direct.listen: 2, direct.stop_listening: 2}
    play(d, mix | {direct.check_presence: 1, amqp.consume: 2, amqp.settle: 2} | UPSETS, 14)


def crowded(d: Draft) -> None:
    """Several publishers at a quorum queue's limit, which refuses each of them separately."""
    arguments = {"x-queue-type": "quorum", "x-overflow": "reject-publish"}
    d.add("declare_queue", name="a", arguments=arguments | {"x-max-length": d.pick(1, 2, 3)})
    d.queues.append("a")
    d.add("consume", consumer="c1", queue="a", prefetch=1)
    d.consumers.append("c1")
    play(d, {amqp.publish_as_another: 1}, 4)
    mix: Mix = {amqp.publish_as_another: 10, amqp.settle: 5, amqp.leave: 1, amqp.quorum_policy: 2}
    play(d, mix | UPSETS, 10)


def timed(d: Draft) -> None:
    """Steps fall on whole seconds, messages expire 350 ms after one and queues 700 ms: no ties."""
    arguments = d.some(0.5, {"x-message-ttl": [350, 1350], "x-max-length": [2]})
    arguments |= d.some(0.3, {"x-max-priority": [2], "x-expires": [700, 1700, 2700]})
    dead = {"x-dead-letter-exchange": "", "x-dead-letter-routing-key": "dead-a"}
    d.add("declare_queue", name="a", arguments=arguments | dead)
    d.add("declare_queue", name="dead-a")
    d.queues.append("a")
    if definition := d.some(0.25, {"message-ttl": [350, 1350], "expires": [1700, 2700]}):
        amqp.queue_policy(d, definition)
    for _ in range(2):
        for _ in range(d.pick(1, 2, 3)):
            fields = d.some(0.7, {"expiration": [350, 1350, 60000], "priority": [1, 2]})
            d.add("publish", routing_key="a", body=d.body(), **fields)
        play(d, {amqp.consume: 1, amqp.settle: 2}, 1)
        d.add("advance", ms=1000)
    # A consumer takes the rest, or an expired message could be left behind a live one.
    d.add("consume", consumer="last", queue="a")


KINDS: Mix = {
    consumers: 18,
    policies: 14,
    operators: 6,
    routing: 13,
    frames: 15,
    medley: 13,
    hashing: 4,
    chance: 2,
    shovels: 2,
    quorum: 4,
    holding: 3,
    replies: 3,
    crowded: 1,
    timed: 2,
    patterns: 2,
}


def generate(seed: int, number: int, only: str | None, simulator: Simulator) -> tuple[str, Script]:
    """A script's name and steps. They do not depend on which other scripts are generated."""
    d = Draft(Random(f"{seed}/{number}"), simulator)
    kinds = {kind: share for kind, share in KINDS.items() if only in (None, kind.__name__)}
    [kind] = d.random.choices(list(kinds), list(kinds.values()))
    kind(d)
    steps = [
        {key: value for key, value in step.items() if value != {} or key == "definition"}
        for step in d.steps
    ]
    return f"oracle/{kind.__name__}-{seed}-{number}", steps
