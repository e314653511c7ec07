"""The kinds of script, each a small topology and a mix of steps."""

from collections.abc import Callable
from random import Random

from . import amqp_steps as amqp
from . import stomp_steps as stomp
from .draft import Draft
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
    play(d, TRAFFIC | {amqp.policy: 6}, 12)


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


def quorum(d: Draft) -> None:
    amqp.queue(d, "a", quorum=True)
    d.add("declare_queue", name="dead-a")
    play(d, {amqp.consume: 1}, d.pick(0, 1, 2))
    play(d, TRAFFIC, 11)
    if "x-single-active-consumer" in d.steps[0]["arguments"]:
        # Only a consumer can read such a queue.
        for consumer in d.consumers:
            d.add("cancel", consumer=consumer)
        d.add("consume", consumer="last", queue="a")


def timed(d: Draft) -> None:
    """Steps fall on whole seconds and deadlines on halves, so that none is close to another."""
    arguments = d.some(0.5, {"x-message-ttl": [500, 1500], "x-max-length": [2]})
    dead = {"x-dead-letter-exchange": "", "x-dead-letter-routing-key": "dead-a"}
    d.add("declare_queue", name="a", arguments=arguments | dead)
    d.add("declare_queue", name="dead-a")
    d.queues.append("a")
    for _ in range(2):
        for _ in range(d.pick(1, 2, 3)):
            d.add("publish", routing_key="a", body=d.body(), expiration=d.pick(500, 1500, 60000))
        play(d, {amqp.consume: 1, amqp.settle: 2}, 1)
        d.add("advance", ms=1000)
    # A consumer takes the rest, or an expired message could be left behind a live one.
    d.add("consume", consumer="last", queue="a")


KINDS: Mix = {consumers: 34, policies: 20, routing: 22, frames: 20, quorum: 3, timed: 1}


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
