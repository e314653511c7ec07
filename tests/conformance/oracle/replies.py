"""Scripts in which clients ask for direct replies, and come and go."""

from recorder.amqp import REPLY_TO
from recorder.run import REPLY_ALIAS

from . import amqp_steps as amqp
from .draft import Draft

REQUESTERS = ("main", "r1", "r2")


def addresses(d: Draft) -> list[str]:
    """Those that the script has made so far. A step that was refused made none."""
    results = d.simulator.run(d.steps)["steps"]
    return [
        f"{REPLY_ALIAS}{index}"
        for index, (step, result) in enumerate(zip(d.steps, results, strict=True))
        if step.get("queue") == REPLY_TO and "error" not in result
    ]


def listen(d: Draft) -> None:
    d.add("consume", consumer=d.pick(*REQUESTERS), queue=REPLY_TO, auto_ack=d.chance(0.9))


def ask(d: Draft) -> None:
    amqp.publish(d)
    d.steps[-1] |= {"client": d.pick(*REQUESTERS), "properties": {"reply-to": REPLY_TO}}


def reply(d: Draft) -> None:
    keys = [*addresses(d) * 4, REPLY_TO, f"{REPLY_TO}.nobody"]
    fields = d.flags(0.5, "mandatory") | d.some(0.15, {"headers": [{"CC": ["a"]}]})
    fields |= d.some(0.3, {"client": list(REQUESTERS)}) | d.some(0.1, {"exchange": ["amq.direct"]})
    d.add("publish", routing_key=d.pick(*keys), body=d.body(), **fields)


def check_presence(d: Draft) -> None:
    d.add("declare_queue", name=d.pick(REPLY_TO, *addresses(d)), client=d.pick(*REQUESTERS))


def stop_listening(d: Draft) -> None:
    if d.chance(0.5):
        d.add("cancel", consumer=d.pick(*REQUESTERS))
    else:
        d.add("disconnect", client=d.pick(*REQUESTERS))
