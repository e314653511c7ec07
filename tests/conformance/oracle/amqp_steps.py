"""Random AMQP and policy steps.

To keep results defined, each queue dead-letters to a place of its own, and policies differ in
priority.
"""

from recorder.management import Json

from .draft import Draft

KEYS = ["a", "a", "b", "a.b", "a.b", ""]
PATTERNS = [*KEYS, "#", "#", "*", "a.*", "a.#", "#.b"]
OVERFLOWS = ["drop-head", "reject-publish", "reject-publish-dlx"]
HEADERS: dict[str, list[object]] = {"h": ["1", "1", 1], "k": ["v", True]}


def dead_lettering(d: Draft, queue: str, prefix: str) -> Json:
    exchange, key = f"{prefix}dead-letter-exchange", f"{prefix}dead-letter-routing-key"
    if queue == "a" and d.chance(0.5):
        return {exchange: "dx"} | d.some(0.3, {key: KEYS[:-1]})
    return {exchange: "", key: queue if d.chance(0.15) else f"dead-{queue}"}


def limits(d: Draft, prefix: str) -> Json:
    chosen = d.some(0.4, {"max-length": [0, 1, 1, 2, 2, 3], "overflow": OVERFLOWS})
    chosen |= d.some(0.12, {"max-length-bytes": [0, 4, 7, 10]}) | d.some(0.06, {"message-ttl": [0]})
    return {prefix + key: value for key, value in chosen.items()}


def queue(d: Draft, name: str, quorum: bool = False) -> None:
    arguments = limits(d, "x-") if d.chance(0.6) else {}
    arguments |= d.flags(0.2, "x-single-active-consumer")
    if d.chance(0.7 if quorum else 0.4):
        arguments |= dead_lettering(d, name, "x-")
    flags: Json = {}
    if quorum:
        arguments.pop("x-message-ttl", None)  # a quorum queue's timer races with its consumers
        arguments |= {"x-queue-type": "quorum"} | d.some(0.4, {"x-delivery-limit": [0, 1, 2]})
    else:
        arguments |= d.some(0.3, {"x-max-priority": [1, 2, 5]})
        flags = d.flags(0.1, "auto_delete") | d.flags(0.04, "exclusive")
        flags |= d.some(0.2, {"durable": [False]})
    d.add("declare_queue", name=name, arguments=arguments, **flags)
    if name not in d.queues:
        d.queues.append(name)


def dead_ends(d: Draft) -> None:
    """Somewhere for the dead letters of the queue `a` to arrive, and sometimes those of `b`."""
    d.add("declare_queue", name="dead-a", arguments=d.some(0.15, {"x-max-priority": [3]}))
    if "b" in d.queues and d.chance(0.5):
        d.add("declare_queue", name="dead-b")
    if d.chance(0.7):
        d.add("declare_exchange", name="dx", type=d.pick("fanout", "topic", "direct", "headers"))
        d.add("bind", source="dx", destination="dead-a", **rule(d))


def exchange(d: Draft, name: str) -> None:
    kind = d.pick("direct", "fanout", "fanout", "topic", "topic", "headers")
    arguments = d.some(0.3, {"alternate-exchange": ["x", "y", "z", "amq.topic"]})
    flags = d.flags(0.15, "auto_delete") | d.flags(0.04, "internal")
    d.add("declare_exchange", name=name, type=kind, arguments=arguments, **flags)
    if name not in d.exchanges:
        d.exchanges.append(name)


def rule(d: Draft) -> Json:
    arguments = d.some(0.2, HEADERS) | d.some(0.15, {"x-match": ["all", "any", "any-with-x"]})
    return {"routing_key": d.pick(*PATTERNS), "arguments": arguments}


def bind(d: Draft) -> None:
    source = d.pick(*d.exchanges)
    # Never between two predeclared exchanges: such a binding would outlive the script.
    own = [name for name in d.exchanges if not name.startswith("amq.")]
    if len(d.exchanges) > 1 and d.chance(0.35):
        target = d.pick(*(d.exchanges if source in own else own))
        d.add("bind", source=source, destination=target, destination_type="exchange", **rule(d))
    else:
        d.add("bind", source=source, destination=d.pick(*d.queues), **rule(d))


def publish(d: Draft) -> None:
    fields = d.some(0.5, {"priority": [0, 1, 2, 5, 9]}) | d.flags(0.3, "mandatory", "persistent")
    if d.exchanges and d.chance(0.7):
        headers = d.some(0.3, HEADERS) | d.some(0.08, {"CC": [["b"], ["a.b"]], "BCC": [["a"]]})
        fields |= {"exchange": d.pick(*d.exchanges), "headers": headers}
        fields["routing_key"] = d.pick(*KEYS)
    else:
        fields["routing_key"] = d.pick("a", *d.queues)
    d.add("publish", body=d.body(), **fields)


def publish_as_another(d: Draft) -> None:
    d.add("publish", routing_key="a", body=d.body(), **d.some(0.4, {"client": ["other", "third"]}))


def consume(d: Draft) -> None:
    d.consumers.append(f"c{len(d.consumers) + 1}")
    fields = d.some(0.7, {"prefetch": [1, 1, 2, 3]}) | d.some(0.3, {"priority": [-1, 1, 5]})
    fields |= d.flags(0.12, "auto_ack") | d.flags(0.07, "exclusive")
    d.add("consume", consumer=d.consumers[-1], queue=d.pick("a", *d.queues), **fields)


def settle(d: Draft) -> None:
    if not d.consumers or not d.bodies:
        return publish(d)
    fields = d.some(0.35, {"message": d.bodies[-4:]}) | d.flags(0.35, "multiple")
    if d.chance(0.35):
        return d.add("ack", consumer=d.pick(*d.consumers), **fields)
    return d.add("reject", consumer=d.pick(*d.consumers), **fields, **d.flags(0.55, "requeue"))


def requeue_all(d: Draft) -> None:
    for consumer in d.consumers:
        d.add("reject", consumer=consumer, requeue=True)


def leave(d: Draft) -> None:
    if not d.consumers or d.chance(0.1):
        d.add("disconnect")
    elif d.chance(0.4):
        d.add("cancel", consumer=d.pick(*d.consumers))
    else:
        d.add("disconnect", client=d.pick(*d.consumers))


def policy(d: Draft) -> None:
    if (old := d.earlier("set_policy")) and d.chance(0.25):
        return d.add("delete_policy", name=old["name"])
    priority, target = d.pick(0, 1, 2), d.pick("a", *d.queues)
    definition = limits(d, "")
    pattern = d.pick(f"^{target}$", f"^{target}", "^[ab]$")
    if pattern != "^[ab]$" and d.chance(0.6):
        definition |= dead_lettering(d, target, "")
    if d.exchanges and d.chance(0.3):
        definition, pattern = {"alternate-exchange": d.pick(*d.exchanges)}, d.pick("^x", "^[xy]")
    scope = d.some(0.3, {"apply-to": ["queues", "exchanges", "classic_queues", "quorum_queues"]})
    fields = {"pattern": pattern, "definition": definition, "priority": priority} | scope
    return d.add("set_policy", name=f"p{priority}", **fields)


def operator_policy(d: Draft) -> None:
    """It shares names and priorities with the policies, with which it never competes."""
    if (old := d.earlier("set_operator_policy")) and d.chance(0.25):
        return d.add("delete_operator_policy", name=old["name"])
    priority = d.pick(0, 1, 2)
    definition = d.some(0.6, {"max-length": [1, 2, 3]}) | limits(d, "")
    definition |= d.some(0.25, {"delivery-limit": [-1, 0, 1, 2]})
    definition |= d.some(0.04, {"dead-letter-exchange": [""]})
    if d.steps[0].get("arguments", {}).get("x-queue-type") == "quorum":
        definition.pop("message-ttl", None)
    scope = d.some(0.3, {"apply-to": ["queues", "exchanges", "classic_queues", "quorum_queues"]})
    pattern = d.pick("^a$", "^a", "^[ab]$")
    fields = {"pattern": pattern, "definition": definition, "priority": priority} | scope
    return d.add("set_operator_policy", name=f"p{priority}", **fields)


def queue_policy(d: Draft, definition: Json) -> None:
    """Sets a policy for the queue `a`, which `policy` may outrank, replace or delete."""
    d.add("set_policy", name="p1", pattern="^a$", definition=definition, priority=1)


def dead_letter_policy(d: Draft) -> None:
    definition = d.some(0.7, {"max-length": [1, 2]}) | limits(d, "")
    queue_policy(d, definition | dead_lettering(d, "a", ""))


def quorum_policy(d: Draft) -> None:
    definition = limits(d, "") | d.some(0.6, {"delivery-limit": [-1, 0, 1, 2]})
    definition.pop("message-ttl", None)
    if d.chance(0.6):
        definition |= dead_lettering(d, "a", "")
    queue_policy(d, definition)


def reject(d: Draft) -> None:
    d.add("reject", consumer=d.pick(*d.consumers))


def mend_dead_end(d: Draft) -> None:
    d.add("declare_exchange", name="dx", type="fanout")
    if d.chance(0.8):
        d.add("bind", source="dx", destination="dead-a")


def holding_policy(d: Draft) -> None:
    """It differs from any before, so a queue tries its held dead letters again, or drops them."""
    definition = {"delivery-limit": 20 + len(d.steps)} | d.some(0.2, {"max-length": [1, 2]})
    queue_policy(d, definition | d.some(0.1, {"overflow": ["drop-head"]}))


def remove(d: Draft) -> None:
    kind = d.pick("binding", "binding", "exchange", "queue", "messages")
    if kind == "binding" and (binding := d.earlier("bind")):
        d.steps.append(binding | {"op": "unbind"})
    elif kind == "exchange":
        d.add("delete_exchange", name=d.pick("dx", *d.exchanges), **d.flags(0.4, "if_unused"))
    elif kind == "queue":
        d.add("delete_queue", name=d.pick(*d.queues), **d.flags(0.3, "if_unused", "if_empty"))
    else:
        d.add("purge", queue=d.pick(*d.queues), **d.some(0.2, {"client": ["other"]}))


def provoke(d: Draft) -> None:
    """A step that the broker is likely to refuse."""
    kind = d.pick("redeclare", "redeclare", "arguments", "publish", "bind", "exchange")
    odd: list[object] = [-1, 0, 1, 256, "1", "", True, 1.5]
    if kind == "redeclare" and (old := d.earlier("declare_queue")):
        change = d.some(0.2, {"durable": [False], "client": ["other"], "arguments": [{}]})
        d.steps.append(old | change | d.flags(0.15, "exclusive", "auto_delete"))
    elif kind == "arguments":
        names = ["max-length", "max-length-bytes", "max-priority", "overflow", "delivery-limit"]
        names += ["message-ttl", "dead-letter-routing-key", "single-active-consumer", "queue-mode"]
        d.add("declare_queue", name="odd", arguments={f"x-{d.pick(*names)}": d.pick(*odd)})
    elif kind == "publish":
        fields = d.some(0.4, {"exchange": ["absent", "amq.rabbitmq.trace"], "headers": [{"CC": 1}]})
        fields |= d.some(0.5, {"expiration": ["soon", "-1", ""]})
        d.add("publish", routing_key="a", body=d.body(), **fields)
    elif kind == "bind":
        source = d.pick("", "absent", "amq.headers", *d.exchanges)
        arguments = d.some(0.5, {"x-match": ["most", 1]})
        target = d.pick("absent", *d.queues)
        d.add(d.pick("bind", "unbind"), source=source, destination=target, arguments=arguments)
    else:
        name = d.pick("", "amq.mine", "amq.topic", *d.exchanges)
        d.add("declare_exchange", name=name, type=d.pick("topic", "fanout"))
