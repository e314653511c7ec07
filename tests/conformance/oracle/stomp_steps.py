"""Random STOMP frames."""

from recorder.management import Json

from .amqp_steps import KEYS, PATTERNS
from .draft import Draft

CLIENTS = ("s", "s", "t")


def destination(d: Draft, keys: list[str]) -> str:
    key, queue, exchange = d.pick(*keys), d.pick(*d.queues), d.pick(*d.exchanges)
    if d.chance(0.06):
        key = d.pick("a%2Fb", "a%b", "a.a b", "a.a:b", "a/b")
    if d.chance(0.05):
        return d.pick("/exchange/absent/a", "/amq/queue/absent", "/what/a", "/topic/", "/queue/a")
    options = [f"/exchange/{exchange}/{key}", f"/exchange/{exchange}", f"/topic/{key or 'a'}"]
    return d.pick(*options, *options, f"/amq/queue/{queue}", "/queue/n", "/queue/n")


def frame(d: Draft, client: str, command: str, **fields: object) -> None:
    d.add("stomp", client=client, command=command, **fields)


def subscribe(d: Draft) -> None:
    headers = {"destination": destination(d, PATTERNS), "id": str(len(d.steps))}
    headers |= d.some(0.6, {"ack": ["client", "client-individual"], "prefetch-count": ["1", "2"]})
    headers |= d.some(0.07, {"x-max-length": ["1"], "x-max-priority": ["3"], "id": ["same"]})
    if d.chance(0.2):
        headers |= d.some(0.7, {"durable": ["true", "true", "false"], "auto-delete": ["false"]})
    frame(d, d.pick(*CLIENTS), "SUBSCRIBE", headers=headers)


def share(d: Draft) -> None:
    """Subscribes to a queue that AMQP clients use too."""
    headers = {"destination": f"/amq/queue/{d.pick('a', 'a', 'dead-a')}", "id": str(len(d.steps))}
    headers |= d.some(0.8, {"ack": ["client", "client-individual"], "prefetch-count": ["1", "2"]})
    headers |= d.some(0.25, {"x-priority": ["-1", "1", "5"]})
    frame(d, d.pick(*CLIENTS), "SUBSCRIBE", headers=headers)


def send(d: Draft) -> None:
    headers = {"destination": destination(d, KEYS)}
    headers |= d.some(0.2, {"h": ["1"], "k": ["v"], "priority": ["1", "5"], "persistent": ["true"]})
    headers |= d.some(0.05, {"reply-to": ["/temp-queue/r", "/queue/n"]})
    frame(d, d.pick(*CLIENTS, "p"), "SEND", headers=headers, body=d.body())


def unsettled(d: Draft) -> list[tuple[str, str]]:
    """The deliveries that a client could settle now, according to the simulator."""
    held: list[tuple[str, str]] = []
    manual: dict[tuple[str, str], bool] = {}
    for step, outcome in zip(d.steps, d.simulator.run(d.steps)["steps"], strict=True):
        if step.get("command") == "SUBSCRIBE":
            manual[step["client"], step["headers"]["id"]] = "ack" in step["headers"]
        if step.get("command") in ("ACK", "NACK"):
            held = [it for it in held if it != (step["client"], step["message"])]
        for client, frames in outcome.get("frames", {}).items():
            messages = (it for it in frames if it["command"] == "MESSAGE")
            for message in messages:
                if manual.get((client, message.get("subscription"))):
                    held.append((client, message["body"]))
        held = [it for it in held if it[0] not in outcome.get("closed", [])]
    # Which of two copies arrived last is open.
    return [it for it in held if held.count(it) == 1]


def settle(d: Draft) -> None:
    if not (held := unsettled(d)):
        return send(d)
    client, body = d.pick(*held)
    headers: Json = d.some(0.4, {"requeue": ["false"]})
    return frame(d, client, d.pick("ACK", "NACK", "NACK"), message=body, headers=headers)


def leave(d: Draft) -> None:
    subscriptions = [step for step in d.steps if step.get("command") == "SUBSCRIBE"]
    if not subscriptions:
        return subscribe(d)
    old = d.pick(*subscriptions)
    if d.chance(0.35):
        return frame(d, old["client"], "DISCONNECT")
    headers = {"id": old["headers"]["id"]} | d.some(0.3, {"durable": ["true"]})
    return frame(d, old["client"], "UNSUBSCRIBE", headers=headers)
