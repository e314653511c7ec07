"""Runs one case in a vhost of its own and reports what the broker did."""

import json
import re
import time
import uuid
from collections.abc import Callable
from typing import Any

from pika import spec

from .amqp import CONSUMING, CONTROL, REPLY_TO, AmqpClient, Message
from .management import Json, Refused, list_queues, request
from .stomp import Frame, StompClient

MAX_LAG = 0.2  # seconds that real time may run ahead of a case's own clock
MAX_RETRY_LAG = 15  # the same where the only deadline is the retry of held dead letters
QUORUM_PAUSE = 0.08  # no read-only request waits for a quorum queue's log, or for a shovel
GENERATED = re.compile(r"(amq\.gen|stomp-subscription)-[\w-]{22}")
REPLY_ALIAS = f"{REPLY_TO}.channel-"


class TooSlow(Exception):
    """The machine fell too far behind the case's clock for the recording to be trusted."""


class Unrecordable(Exception):
    """The case has no well-defined result."""


def flags(step: Json, *names: str) -> dict[str, bool]:
    return {name: step.get(name, name == "durable") for name in names}


class Run:
    def __init__(self, steps: list[Json], restart: Callable[[], object]) -> None:
        self.steps = steps
        self.restart_broker = restart
        self.vhost = f"case-{uuid.uuid4().hex}"
        self.amqp: dict[str, AmqpClient] = {}
        self.stomp: dict[str, StompClient] = {}
        self.aliases: dict[str, str] = {}  # generated queue name -> the name the corpus shows
        self.existing: set[str] = set()  # the queues there were after the previous step
        self.started: float | None = None
        self.clock = 0.0
        text = json.dumps(steps)
        self.timed = any(step["op"] == "advance" for step in steps)
        is_retry = "at-least-once" in text and not re.search("ttl|expir|delay", text)
        self.max_lag = MAX_RETRY_LAG if is_retry else MAX_LAG
        self.index = 0  # of the step under way
        self.quorum = '"quorum"' in text
        self.expiry_policy = '"expires"' in text
        # In a case with none of these, the reply to each request is already a full barrier.
        self.active = bool(
            re.search('"consume"|"stomp"|policy|dead-letter|exclusive|ttl|shovel', text)
        )
        self.has_shovels = "set_shovel" in text

    def record(self) -> Json:
        request("PUT", "vhosts", self.vhost, body={})
        try:
            return self.play()
        finally:
            self.drop_clients()
            request("DELETE", "vhosts", self.vhost)

    def play(self) -> Json:
        self.probe = AmqpClient(self.vhost)
        outcomes = [self.step(index, step) for index, step in enumerate(self.steps)]
        queues = self.drain()
        self.check_lag()
        return {"steps": outcomes, "queues": queues}

    def step(self, index: int, step: Json) -> Json:
        self.index = index
        starts_timer = step["op"] in ("publish", "stomp") or "expires" in json.dumps(step)
        if starts_timer and self.started is None:
            self.started = time.monotonic()
        try:
            outcome: Json = getattr(self, "op_" + step["op"])(step) or {}
        except Refused as refusal:
            outcome = {"error": refusal.code}
        if self.active:
            self.settle(index)
        self.check_lag()
        return outcome | self.collect()

    # Barriers

    def check_lag(self) -> None:
        elapsed = time.monotonic() - self.started if self.started else 0
        if self.timed and elapsed > self.clock + self.max_lag:
            raise TooSlow

    def queues(self) -> list[Json]:
        return list_queues(self.vhost)

    def count(self, queue: str) -> tuple[int, ...]:
        try:
            reply = self.probe.call(spec.Queue.Declare(queue=queue, passive=True))
        except Refused as refusal:
            return (refusal.code,)
        return reply.message_count, reply.consumer_count

    def settle(self, index: int) -> None:
        """Makes round trips through every channel and queue until nothing moves any more."""
        clients: list[AmqpClient | StompClient] = [*self.amqp.values(), *self.stomp.values()]
        previous = None
        for _ in range(100):
            for client in clients:
                if not client.closed:
                    client.sync()
            if self.quorum or self.has_shovels:
                time.sleep(QUORUM_PAUSE)
            queues = self.queues()
            # A passive declare would renew the lease of a queue that can expire.
            counts = {
                queue["name"]: None
                if self.expiry_policy or "x-expires" in queue["arguments"]
                else self.count(queue["name"])
                for queue in queues
            }
            for client in clients:
                if not client.closed:
                    client.sync()
            state = (counts, [(len(client.inbox), client.closed) for client in clients])
            if state == previous:
                for name in counts.keys() - self.existing:
                    if match := GENERATED.fullmatch(name):
                        self.aliases[name] = f"{match[1]}-{index}"
                self.existing = set(counts)
                return
            previous = state
        raise Unrecordable("the broker never comes to rest")

    # Observations

    def shown(self, value: Any) -> Any:
        text = GENERATED.sub(lambda m: self.aliases.get(m[0], m[0]), json.dumps(value))
        for name, alias in self.aliases.items():
            if alias.startswith(REPLY_ALIAS):
                # A STOMP destination escapes the slashes in it.
                text = text.replace(name, alias).replace(name.replace("/", "%2F"), alias)
        return json.loads(text)

    def real(self, text: str) -> str:
        for name, alias in self.aliases.items():
            if text.endswith(alias):
                return text.removesuffix(alias) + name
        if REPLY_ALIAS in text:
            raise Unrecordable(f"no step made the reply address in {text!r}")
        return text

    def learn_reply_address(self, send_request: Callable[[str], object]) -> None:
        """Only a request shows its sender's address, so one is sent to a queue made for that."""
        queue = self.probe.call(spec.Queue.Declare(queue="", exclusive=True)).queue
        send_request(queue)
        got = self.probe.call(spec.Basic.Get(queue=queue, no_ack=True))
        self.probe.call(spec.Queue.Delete(queue=queue))
        self.aliases[got.properties.reply_to] = f"{REPLY_ALIAS}{self.index}"

    def collect(self) -> Json:
        seen: Json = {"deliveries": {}, "cancelled": [], "frames": {}, "closed": []}
        for name, client in sorted(self.amqp.items()):
            if client.inbox:
                seen["deliveries"][name] = [message.view() for message in client.inbox]
            if client.cancelled:
                seen["cancelled"].append(name)
            client.inbox, client.cancelled = [], False
        for name, peer in sorted(self.stomp.items()):
            if peer.inbox:
                views = [frame_view(frame) for frame in peer.inbox]
                seen["frames"][name] = sorted(views, key=lambda v: v.get("subscription", ""))
                peer.inbox = []
            if peer.closed:
                seen["closed"].append(name)
                del self.stomp[name]
        return {key: self.shown(value) for key, value in seen.items() if value}

    def drain(self) -> Json:
        queues = list_queues(self.vhost)
        ready = {q["name"]: self.count(q["name"])[0] for q in queues if not q["exclusive"]}
        result: Json = {queue["name"]: None for queue in queues}
        for name, count in ready.items():
            result[name] = []
            # Taken without acking, and never acked: nothing else moves as a consequence.
            try:
                while isinstance(got := self.probe.call(spec.Basic.Get(queue=name)), Message):
                    result[name].append(got.view())
            except Refused as refusal:  # as a quorum queue with a single active consumer does
                if count:
                    raise Unrecordable(f"queue {name!r} cannot be read") from refusal
            if len(result[name]) != count:
                raise Unrecordable(f"reading queue {name!r} changes it")
        return dict(sorted(self.shown(result).items()))

    # Clients

    def client(self, name: str) -> AmqpClient:
        if name not in self.amqp or self.amqp[name].closed:
            self.amqp[name] = AmqpClient(self.vhost)
        return self.amqp[name]

    def call(self, step: Json, method: Any) -> None:
        self.client(step.get("client", "main")).call(method)

    def drop_clients(self) -> None:
        for group in (self.amqp.values(), self.stomp.values()):
            for client in group:
                client.drop()
        self.amqp, self.stomp = {}, {}
        if hasattr(self, "probe"):
            self.probe.drop()

    # Operations

    def op_declare_exchange(self, step: Json) -> None:
        method = spec.Exchange.Declare(
            exchange=step["name"],
            type=step.get("type", "direct"),
            arguments=step.get("arguments"),
            **flags(step, "durable", "auto_delete", "internal"),
        )
        self.call(step, method)

    def op_declare_queue(self, step: Json) -> None:
        options = flags(step, "durable", "auto_delete", "exclusive")
        arguments = step.get("arguments")
        name = self.real(step["name"])
        self.call(step, spec.Queue.Declare(queue=name, arguments=arguments, **options))

    def change_binding(self, step: Json, verb: str) -> None:
        source, destination = step["source"], step["destination"]
        rule = {"routing_key": step.get("routing_key", ""), "arguments": step.get("arguments")}
        if step.get("destination_type", "queue") == "queue":
            method = getattr(spec.Queue, verb)(exchange=source, queue=destination, **rule)
        else:
            method = getattr(spec.Exchange, verb)(source=source, destination=destination, **rule)
        self.call(step, method)

    def op_bind(self, step: Json) -> None:
        self.change_binding(step, "Bind")

    def op_unbind(self, step: Json) -> None:
        self.change_binding(step, "Unbind")

    def op_delete_exchange(self, step: Json) -> None:
        self.call(step, spec.Exchange.Delete(exchange=step["name"], **flags(step, "if_unused")))

    def op_delete_queue(self, step: Json) -> None:
        options = flags(step, "if_unused", "if_empty")
        self.call(step, spec.Queue.Delete(queue=step["name"], **options))

    def op_purge(self, step: Json) -> None:
        self.call(step, spec.Queue.Purge(queue=step["queue"]))

    def op_set_policy(self, step: Json, resource: str = "policies") -> None:
        body = {key: value for key, value in step.items() if key not in ("op", "name")}
        request("PUT", resource, self.vhost, step["name"], body=body)

    def op_delete_policy(self, step: Json, resource: str = "policies") -> None:
        request("DELETE", resource, self.vhost, step["name"])

    def op_set_operator_policy(self, step: Json) -> None:
        self.op_set_policy(step, "operator-policies")

    def op_delete_operator_policy(self, step: Json) -> None:
        self.op_delete_policy(step, "operator-policies")

    def op_set_shovel(self, step: Json) -> None:
        # With no host, it is a direct connection within the broker, to the case's own vhost.
        uris = dict.fromkeys(("src-uri", "dest-uri"), f"amqp:///{self.vhost}")
        body = {"value": step["definition"] | uris}
        request("PUT", "parameters", "shovel", self.vhost, step["name"], body=body)
        for _ in range(200):
            shovels = request("GET", "shovels", self.vhost)
            if any(it["name"] == step["name"] and it["state"] == "running" for it in shovels):
                return
            time.sleep(0.02)
        raise Unrecordable(f"shovel {step['name']!r} does not start")

    def op_delete_shovel(self, step: Json) -> None:
        request("DELETE", "parameters", "shovel", self.vhost, step["name"])

    def op_publish(self, step: Json) -> Json:
        method = spec.Basic.Publish(
            exchange=step.get("exchange", ""),
            routing_key=self.real(step.get("routing_key", "")),
            **flags(step, "mandatory"),
        )
        given = step.get("properties", {})
        properties = spec.BasicProperties(
            headers=step.get("headers"),
            priority=step.get("priority"),
            expiration=str(step["expiration"]) if "expiration" in step else None,
            delivery_mode=2 if step.get("persistent") else 1,
            correlation_id=given.get("correlation-id"),
            reply_to=given.get("reply-to"),
            message_id=given.get("amqp-message-id"),
            timestamp=int(given["timestamp"]) if "timestamp" in given else None,
        )
        client = self.client(step.get("client", "main"))
        return client.publish(method, properties, step.get("body", "").encode())

    def op_consume(self, step: Json) -> None:
        client = self.client(step["consumer"])
        if step["queue"] == REPLY_TO:
            return self.consume_replies(client, step)
        client.auto_ack = step.get("auto_ack", False)
        client.call(spec.Basic.Qos(prefetch_count=step.get("prefetch", 0)), CONSUMING)
        method = spec.Basic.Consume(
            queue=self.real(step["queue"]),
            consumer_tag=step["consumer"],
            no_ack=client.auto_ack,
            arguments={"x-priority": step["priority"]} if "priority" in step else None,
            **flags(step, "exclusive"),
        )
        client.call(method, CONSUMING)
        return None

    def consume_replies(self, client: AmqpClient, step: Json) -> None:
        no_ack = step.get("auto_ack", False)
        client.call(
            spec.Basic.Consume(queue=REPLY_TO, consumer_tag=step["consumer"], no_ack=no_ack)
        )
        client.awaits_replies = True
        properties = spec.BasicProperties(reply_to=REPLY_TO)
        self.learn_reply_address(
            lambda queue: client.publish(spec.Basic.Publish(routing_key=queue), properties, b"")
        )

    def op_cancel(self, step: Json) -> None:
        client = self.client(step["consumer"])
        channel = CONTROL if client.awaits_replies else CONSUMING
        client.call(spec.Basic.Cancel(step["consumer"]), channel)
        client.awaits_replies = False

    def take_unacked(self, step: Json) -> int | None:
        """Forgets the deliveries that the step settles and returns the tag to send for them."""
        held = self.client(step["consumer"]).unacked
        for position, message in enumerate(held):
            if step.get("message", message.body) == message.body:
                del held[0 if step.get("multiple") else position : position + 1]
                return int(message.method.delivery_tag)
        return None

    def op_ack(self, step: Json) -> None:
        if tag := self.take_unacked(step):
            method = spec.Basic.Ack(tag, **flags(step, "multiple"))
            self.client(step["consumer"]).send(method, CONSUMING)

    def op_reject(self, step: Json) -> None:
        if tag := self.take_unacked(step):
            method = spec.Basic.Nack(tag, **flags(step, "multiple", "requeue"))
            self.client(step["consumer"]).send(method, CONSUMING)

    def op_disconnect(self, step: Json) -> None:
        name = step.get("client", "main")
        if name in self.amqp:
            self.amqp.pop(name).close()

    def op_advance(self, step: Json) -> None:
        self.started = self.started or time.monotonic()
        self.clock += step["ms"] / 1000
        time.sleep(max(0.0, self.started + self.clock - time.monotonic()))

    def op_restart(self, _step: Json) -> None:
        self.restart_broker()
        self.drop_clients()
        self.probe = AmqpClient(self.vhost)

    def op_stomp(self, step: Json) -> None:
        if step["client"] not in self.stomp:
            self.stomp[step["client"]] = StompClient(self.vhost)
        client = self.stomp[step["client"]]
        headers = {key: self.real(value) for key, value in step.get("headers", {}).items()}
        if "message" in step:
            if step["message"] not in client.ack_ids:
                raise Unrecordable(f"{step['message']!r} was not delivered to {step['client']!r}")
            headers["id"] = client.ack_ids[step["message"]]
        client.request(Frame(step["command"], headers, step.get("body", "")))
        is_for_replies = headers.get("destination", "").endswith(f"/{REPLY_TO}")
        has_failed = client.closed or any(frame.command == "ERROR" for frame in client.inbox)
        if step["command"] == "SUBSCRIBE" and is_for_replies and not has_failed:
            self.learn_reply_address(
                lambda queue: client.request(
                    Frame("SEND", {"destination": f"/amq/queue/{queue}", "reply-to": REPLY_TO}, "")
                )
            )


def frame_view(frame: Frame) -> Json:
    view: Json = {"command": frame.command}
    if frame.command == "ERROR":
        keys = ["message", "subscription"]
    else:
        keys = ["destination", "subscription", "reply-to"]
        view["body"] = frame.body
    view |= {key: frame.headers[key] for key in keys if key in frame.headers}
    if frame.headers.get("redelivered") == "true":
        view["redelivered"] = True
    return view
