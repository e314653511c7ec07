"""Scripts with shovels within the vhost. Messages only move towards later names, so none loops."""

from .draft import Draft

KEYS = ["", "k", "k.1", "j.1"]
PATTERNS = ["", "k", "k.*", "*.1", "#"]


def start(d: Draft) -> None:
    source = d.pick(
        {"src-queue": "a"},
        {"src-queue": "a"} | d.some(0.7, {"src-consumer-args": [{"x-priority": 1}]}),
        {"src-exchange": "in"} | d.some(0.8, {"src-exchange-key": PATTERNS}),
    )
    target = d.pick(
        {"dest-queue": d.pick("b", "c", "new")},
        {"dest-exchange": "out"} | d.some(0.5, {"dest-exchange-key": KEYS}),
    )
    options = {
        "ack-mode": ["on-confirm", "on-publish", "no-ack"],
        "dest-publish-properties": [{"priority": 3}],
    }
    d.add("set_shovel", name="s", definition=source | target | d.some(0.3, options))


def replace(d: Draft) -> None:
    d.add("delete_shovel", name="s")
    publish(d)
    start(d)


def publish(d: Draft) -> None:
    headers = d.some(0.4, {"h": [1, 2]}) | d.some(0.15, {"CC": [["k"]], "BCC": [["k.1"]]})
    fields = d.some(0.3, {"priority": [1, 5]}) | d.flags(0.3, "mandatory")
    exchange, key = d.pick(("in", d.pick(*KEYS)), ("in", d.pick(*KEYS)), ("", "a"))
    d.add("publish", exchange=exchange, routing_key=key, body=d.body(), headers=headers, **fields)


def consume(d: Draft) -> None:
    d.consumers.append(f"c{len(d.consumers) + 1}")
    fields = d.some(0.5, {"prefetch": [1, 2]})
    d.add("consume", consumer=d.consumers[-1], queue=d.pick("a", "a", "b"), **fields)


def reject(d: Draft) -> None:
    if d.consumers:
        d.add("reject", consumer=d.pick(*d.consumers), **d.flags(0.4, "requeue"))


def shovels(d: Draft) -> None:
    """A shovel among consumers, before an exchange or a queue that may trim and dead-letter."""
    for name in ("in", "out"):
        d.add("declare_exchange", name=name, type=d.pick("topic", "topic", "direct", "headers"))
    dead = {"x-dead-letter-exchange": "", "x-dead-letter-routing-key": "dead"}
    d.add("declare_queue", name="dead")
    d.add("declare_queue", name="a", arguments=d.pick({}, dead))
    d.add("declare_queue", name="b", arguments=dead | d.some(0.4, {"x-max-length": [1, 2]}))
    d.add("declare_queue", name="c", arguments=d.some(0.5, {"x-max-priority": [5]}))
    for source, queue in (("in", "a"), ("in", "a"), ("out", "b"), ("out", "c")):
        rule = {"routing_key": d.pick(*PATTERNS), "arguments": d.some(0.5, {"h": [1, 2]})}
        d.add("bind", source=source, destination=queue, **rule)
    for _ in range(d.pick(0, 2)):
        publish(d)
    start(d)
    mix = {publish: 10, consume: 2, reject: 3, replace: 1}
    for write in d.random.choices(list(mix), list(mix.values()), k=10):
        write(d)
