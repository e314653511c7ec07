"""Records a script several times faster than the recorder, by reusing a vhost and polling less.

Its barriers are weaker, so a difference counts only once the full recorder has confirmed it.
"""

import os
from contextlib import suppress
from functools import cache

from recorder.amqp import REPLY_TO, spec
from recorder.management import Json, Refused, list_queues, request
from recorder.run import Run, Unrecordable

from .simulator import Script

# These move no message, or are complete when the broker replies.
AT_REST_AT_ONCE = ("declare_exchange", "declare_queue", "bind", "unbind", "delete_exchange")


@cache
def own_vhost() -> str:
    name = f"oracle-{os.getpid()}-{os.urandom(4).hex()}"
    request("PUT", "vhosts", name, body={})
    return name


class QuickRun(Run):
    def __init__(self, steps: Script) -> None:
        super().__init__(steps, restart=lambda: None)
        self.vhost = own_vhost()
        self.known: dict[str, Json] = {}
        self.stale = False
        self.drained = False

    def record(self) -> Json:
        try:
            result = self.play()
            self.empty_vhost()
            return result
        except BaseException:
            own_vhost.cache_clear()  # it may hold anything now
            raise
        finally:
            self.drop_clients()

    def settle(self, index: int) -> None:
        step = self.steps[index]
        if step["op"] == "declare_queue" and not step["name"].startswith(REPLY_TO):
            self.known.setdefault(step["name"], {"arguments": {}, "exclusive": False} | step)
        # Only STOMP and shovels make queues that the script does not name.
        headers = step.get("headers", {})
        self.stale = step["op"] == "stomp" and (
            step["command"] == "SUBSCRIBE"
            or "reply-to" in headers
            or headers.get("destination", "").startswith("/queue/")
        )
        self.stale |= "shovel" in step["op"]
        if step["op"] not in AT_REST_AT_ONCE:
            super().settle(index)

    def queues(self) -> list[Json]:
        if self.stale:
            self.known = {queue["name"]: queue for queue in list_queues(self.vhost)}
            self.stale = False
        return list(self.known.values())

    def count(self, queue: str) -> tuple[int, ...]:
        if self.known.get(queue, {}).get("exclusive") and not self.drained:
            return (405,)
        counts = super().count(queue)
        if counts == (404,):
            self.known.pop(queue, None)
        return counts

    def drain(self) -> Json:
        self.drained = True
        return super().drain()

    def empty_vhost(self) -> None:
        for name in {step["name"] for step in self.steps if step["op"] == "set_shovel"}:
            with suppress(Refused):
                self.op_delete_shovel({"name": name})
        for op, resource in (
            ("set_policy", "policies"),
            ("set_operator_policy", "operator-policies"),
        ):
            for name in {step["name"] for step in self.steps if step["op"] == op}:
                with suppress(Refused):
                    request("DELETE", resource, self.vhost, name)
        for name in {step["name"] for step in self.steps if step["op"] == "declare_exchange"}:
            with suppress(Refused):
                self.probe.call(spec.Exchange.Delete(exchange=name))
        for group in (self.amqp.values(), self.stomp.values()):
            for client in group:
                client.drop()
        # Exclusive queues go a moment after their connection.
        for _ in range(200):
            if not (queues := list_queues(self.vhost)):
                return
            for queue in queues:
                if not queue["exclusive"]:
                    with suppress(Refused):
                        self.probe.call(spec.Queue.Delete(queue=queue["name"]))
        raise Unrecordable("the vhost cannot be emptied")
