"""Scripts around a consistent-hash exchange."""

from . import amqp_steps as amqp
from .draft import Draft

ARGUMENTS = [
    {},
    {},
    {"hash-header": "k"},
    {"hash-header": "k"},
    {"hash-property": "correlation_id"},
    {"hash-property": "message_id"},
    {"hash-property": "timestamp"},
]


def text(d: Draft) -> str:
    return "".join(d.random.choices("abc.019-é订", k=d.pick(0, 1, 3, 11, 12, 13, 24, 40)))


def value(d: Draft, depth: int = 0) -> object:
    number = d.random.getrandbits(d.pick(4, 27, 28, 31, 32, 63)) * d.pick(1, -1)
    if depth < 2 and d.chance(0.25):
        # The broker fails on a header that is itself empty.
        items = [value(d, depth + 1) for _ in range(d.pick(1, 2, 1 - depth))]
        return d.pick(items, dict(zip("ba", items, strict=False)))
    return d.pick(text(d), text(d), number, number / 8, d.pick(True, False, None))


def bind(d: Draft) -> None:
    weight = d.pick("1", "1", "2", "3", "7", "20", "+2", "04", d.pick("0", "", "a", "100"))
    if d.chance(0.2):
        d.add("bind", source="h", destination="x", destination_type="exchange", routing_key=weight)
    else:
        d.add("bind", source="h", destination=d.pick(*d.queues), routing_key=weight)


def unbind(d: Draft) -> None:
    if step := d.earlier("bind"):
        d.steps.append(step | {"op": "unbind"})


def replace_queue(d: Draft) -> None:
    name = d.pick("b", "c", "d")
    d.add("delete_queue", name=name)
    d.add("declare_queue", name=name)


def publish(d: Draft) -> None:
    names = {"correlation-id": [text(d)], "amqp-message-id": [text(d)]}
    properties = d.some(0.8, names | {"timestamp": [d.random.getrandbits(31)]})
    headers = d.some(0.9, {"k": [value(d)]}) | d.some(0.1, {"CC": [["b"]]})
    fields = {"routing_key": text(d), "headers": headers, "properties": properties}
    exchange = d.pick("h", "h", "h", "in")
    d.add("publish", exchange=exchange, body=d.body(), **fields, **d.flags(0.3, "mandatory"))


def hashing(d: Draft) -> None:
    """A ring that changes under traffic, which comes directly, by a binding and as dead letters."""
    arguments = d.pick(*ARGUMENTS) | d.some(0.3, {"alternate-exchange": ["x"]})
    d.add("declare_exchange", name="h", type="x-consistent-hash", arguments=arguments)
    d.add("declare_exchange", name="in", type="fanout")
    amqp.exchange(d, "x")
    for name in "abcd":
        d.add("declare_queue", name=name)
        d.queues.append(name)
    amqp.bind(d)
    if d.chance(0.5):
        d.add("bind", source="in", destination="h", destination_type="exchange")
    else:
        dead = {"x-max-length": 1, "x-dead-letter-exchange": "h"}
        dead |= d.some(0.3, {"x-dead-letter-routing-key": [text(d)]})
        d.add("declare_queue", name="full", arguments=dead)
        d.add("bind", source="in", destination="full")
    mix = {publish: 12, bind: 3, unbind: 2, replace_queue: 1}
    for write in [bind] * 4 + d.random.choices(list(mix), list(mix.values()), k=20):
        write(d)
