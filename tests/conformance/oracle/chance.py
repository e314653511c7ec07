"""Scripts around a random exchange, which gets a message only while it has no choice."""

from . import amqp_steps as amqp
from .draft import Draft


def chance(d: Draft) -> None:
    """Bindings, some of them refused, to one destination at a time."""
    kind = d.pick("x-random", "x-local-random")
    arguments = d.some(0.4, {"alternate-exchange": ["x"]})
    d.add("declare_exchange", name="r", type=kind, arguments=arguments)
    d.add("declare_exchange", name="in", type="fanout")
    d.add("bind", source="in", destination="r", destination_type="exchange")
    amqp.exchange(d, "x")
    d.queues += ["a", "b"]
    d.add("declare_queue", name="a")
    d.add("declare_queue", name="b", arguments=d.some(0.3, {"x-queue-type": ["quorum"]}))
    d.add(
        "declare_queue", name="full", arguments={"x-max-length": 0, "x-dead-letter-exchange": "r"}
    )
    amqp.bind(d)
    for _ in range(3):
        target = d.pick(*d.queues, "x", "missing")
        ends = {"source": "r", "destination": target}
        ends |= {"destination_type": "exchange"} if target == "x" else {}
        keys = d.random.sample(["", "k", "#"], k=d.pick(0, 1, 2, 3))
        for key in keys:
            d.add("bind", **ends, routing_key=key)
        for _ in range(d.pick(1, 2, 3)):
            exchange, key = d.pick(("r", ""), ("r", "other"), ("in", "k"), ("", "full"))
            fields = d.flags(0.5, "mandatory") | {"headers": d.some(0.1, {"CC": [["k"]]})}
            d.add("publish", exchange=exchange, routing_key=key, body=d.body(), **fields)
        for key in keys:
            d.add("unbind", **ends, routing_key=key)
