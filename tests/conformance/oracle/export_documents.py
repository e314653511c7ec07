"""The documents whose exports are tried: a few fixed ones, and random ones from a seed.

Each has one vhost, of a name that no other has, and no queue that drops or delays one of its messages.
"""

from random import Random
from typing import Any

from recorder.management import Json

# Each means something in Java, Python, JSON, a URL or a template.
AWKWARD = [
    "say \"hi\" 'there'",
    "<b>&amp;</b>",
    "back\\slash\\",
    "\\u000a \\u0022 \\订",
    "@@ %s {0} ${x}",
    '"""*/ // #',
    "订单 🐇",
    "tab\t\x01\x7f\u2028é",
]
# An import keeps these in a name, and AMQP takes them out.
BROKEN = "two\nlines\r\n"
VALUES = [1, 1.0, "1", True, False, "true", 0, -2.5, 1e300, 1e-7, 2**40, -(2**63), "", [1, "a"]]
VALUES += [[], {"a": 1.5, "b": [True]}]


class Document:
    def __init__(self, vhost: str) -> None:
        self.vhost = vhost
        # Those that the broker has when a program runs, and that the document knows nothing of.
        self.broker_policies: list[Json] = []
        self.sections: dict[str, list[Json]] = {
            name: []
            for name in (
                "exchanges",
                "queues",
                "bindings",
                "policies",
                "parameters",
                "messages",
                "clients",
            )
        }

    def add(self, section: str, **fields: Any) -> None:
        self.sections[section].append({"vhost": self.vhost} | fields)

    def exchange(self, name: str, kind: str, **fields: Any) -> None:
        self.add("exchanges", name=name, type=kind, **fields)

    def queue(self, name: str, **fields: Any) -> None:
        self.add("queues", name=name, **fields)

    def bind(self, source: str, destination: str, key: str = "", **fields: Any) -> None:
        self.add("bindings", source=source, destination=destination, routing_key=key, **fields)

    def publish(self, exchange: str, key: str = "", **fields: Any) -> None:
        fields.setdefault("body", f"m{len(self.sections['messages'])}")
        self.add("messages", exchange=exchange, routing_key=key, **fields)

    def consume(self, queue: str, prefetch: int = 0) -> None:
        name = f"c{len(self.sections['clients'])}"
        self.add("clients", kind="consumer", name=name, queue=queue, prefetch=prefetch)

    def json(self) -> Json:
        top = dict(self.sections)
        own = {name: top.pop(name) for name in ("messages", "clients")}
        return top | {"vhosts": [{"name": self.vhost}], "hoplab": own}


def orders() -> Document:
    """Every flag and property, policies, and more statements than one Java method is given."""
    it = Document("/")
    it.exchange("orders", "topic", arguments={"alternate-exchange": "unrouted"})
    it.exchange("unrouted", "fanout", internal=True)
    it.exchange("refunds", "direct", durable=False, auto_delete=True)
    it.queue("billing", arguments={"x-queue-type": "quorum"})
    it.queue("audit", arguments={"x-message-ttl": 3_600_000, "x-max-priority": 5})
    it.queue("lost", durable=False)
    it.bind("orders", "billing", "order.*.success")
    it.bind("orders", "audit", "order.#")
    it.bind("orders", "refunds", "*.refund", destination_type="exchange")
    it.bind("unrouted", "lost")
    it.bind("amq.topic", "audit", "#")
    for number in range(120):
        it.bind("refunds", "billing", f"shop{number}.refund")
    it.add("policies", name="p", pattern="^refunds$", definition={"alternate-exchange": "unrouted"})
    it.add("policies", name="long", pattern="^audit", definition={"max-length": 1000}, priority=1)
    cap = {"pattern": "^audit", "definition": {"max-length": 500}, "priority": 0}
    it.add("parameters", component="operator_policy", name="long", value=cap)
    it.consume("billing", prefetch=1)
    properties = {"content-type": "text/plain", "correlation-id": "7", "reply-to": "lost"}
    properties |= {"amqp-message-id": "a", "app-id": "b", "content-encoding": "c", "type": "d"}
    properties |= {"timestamp": 1_700_000_000}
    it.publish("orders", "order.pay.success", persistent=True, priority=3, properties=properties)
    it.publish("orders", "order.pay.failed", expiration="600000", body="订" * 30_000)
    for key in ("shop119.refund", "other.refund", "nothing"):
        it.publish("orders", key)
    it.publish("amq.topic", "a", body="")
    it.publish("amq.direct", "nowhere", mandatory=True)
    it.publish("", "lost", headers={"CC": ["billing"]})
    return it


def awkward(vhost: str, names: list[str]) -> Document:
    it = Document(vhost)
    it.exchange("headers", "headers")
    it.queue("unread")
    it.bind("headers", "unread", BROKEN, arguments={BROKEN: BROKEN})
    it.publish("headers", BROKEN, headers={BROKEN: BROKEN}, body=BROKEN)
    for text in names:
        it.exchange(text, "direct")
        it.queue(text, arguments={text: text})
        it.bind(text, text, text)
        it.bind("headers", text, arguments={text: text})
        it.bind("headers", "unread", arguments={text: text})
        it.consume(text)
        it.publish(as_declared(text), text, body=text)
        it.publish("headers", text, headers={text: text}, body=text + "\0")
    return it


def typed(vhost: str, values: list[Any]) -> Document:
    it = Document(vhost)
    it.exchange("values", "headers")
    it.queue("unread")
    it.bind("values", "unread")
    for number, value in enumerate(values):
        it.queue(f"q{number}")
        it.bind("values", f"q{number}", arguments={"x-match": "all", "h": value})
        it.consume(f"q{number}")
        it.publish("values", headers={"h": value, "nothing": None})
    it.publish("values", headers={"h": None})
    return it


def at_random(seed: int, number: int) -> Document:
    random = Random(f"{seed} export {number}")
    it = Document(f"export-{seed}-{number}")

    def key(*more: str) -> str:
        return ".".join(random.choices(["a", "b", "订", *more], k=random.randrange(4)))

    def table() -> Json:
        names = random.sample(["h", "k", "x-h", AWKWARD[0]], random.randrange(3))
        return {name: random.choice(VALUES[:5]) for name in names}

    exchanges, queues = (random.sample([*AWKWARD, "a", "b"], 4) for _ in range(2))
    for name in exchanges:
        alternate = {"alternate-exchange": random.choice(exchanges)}
        kind = random.choice(["direct", "fanout", "topic", "topic", "headers"])
        it.exchange(name, kind, arguments=random.choice([alternate, {}, {}]))
    for name in queues:
        it.queue(name, durable=random.random() < 0.8)
    for name in queues[:3]:
        it.consume(name, prefetch=random.randrange(3))
    for _ in range(14):
        kind, names = random.choice([("queue", queues)] * 3 + [("exchange", exchanges)])
        mode = random.choice([{}, {"x-match": "any"}, {"x-match": "all-with-x"}])
        ends = random.choice(exchanges), random.choice(names)
        it.bind(*ends, key("*", "#"), destination_type=kind, arguments=table() | mode)
    for _ in range(16):
        it.publish(random.choice(exchanges), key(), headers=table())
    return it


def fragile() -> Document:
    """Queues that lose what they hold if anybody reads from them or publishes to them."""
    it = Document("fragile")
    it.exchange("in", "topic")
    it.exchange("spare", "fanout")
    queues = {
        "full": {"x-max-length": 2},
        "full-of-bytes": {"x-max-length-bytes": 40},
        "one-delivery": {"x-queue-type": "quorum", "x-delivery-limit": 0},
        "dead-letters": {"x-max-length": 2, "x-dead-letter-exchange": "spare"},
        "full-by-policy": {},
    }
    for name, arguments in queues.items():
        it.queue(name, arguments=arguments)
        it.bind("in", name, "a.#")
        it.consume(name)
    it.queue("goes-with-its-consumer", auto_delete=True)
    it.bind("in", "goes-with-its-consumer", "a.#")
    it.bind("spare", "full")
    it.publish("in", "a.b")
    it.publish("in", "unrouted", mandatory=True)
    it.publish("", "full")
    # Each would also lead a message out of the demonstration's copy, and into a full queue.
    for name, pattern, definition in [
        ("exchanges", "^hoplab", {"alternate-exchange": "spare"}),
        ("queues", "^full-by|^hoplab", {"max-length": 2, "dead-letter-exchange": "spare"}),
    ]:
        policy = {"name": name, "pattern": pattern, "apply-to": name, "definition": definition}
        it.broker_policies.append(policy | {"vhost": it.vhost})
    return it


def flawed(vhost: str, queue: str, **fields: Any) -> Document:
    """One queue that works, and beside it a binding to `queue`."""
    it = Document(vhost)
    it.exchange("e", "headers")
    it.queue("q")
    it.bind("e", "q")
    it.bind("e", queue, "k", **fields)
    it.consume("q")
    it.publish("e")
    return it


def as_declared(name: str) -> str:
    """AMQP takes line breaks out of a name that is declared, but not of one published to."""
    return name.replace("\r", "").replace("\n", "")


def documents(seed: int, count: int) -> list[Document]:
    fixed = [orders(), awkward('a/b "订单" 100%+🐇', AWKWARD), awkward("broken", [BROKEN])]
    fixed += [fragile(), typed("typed", VALUES), typed("null", [None, 1, [None]])]
    fixed += [flawed("dangling", "missing"), flawed("invalid", "q", arguments={"x-match": "one"})]
    return fixed + [at_random(seed, number) for number in range(count)]
