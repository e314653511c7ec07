"""What a broker holds while it is pulled: a definitions file, and clients that stay connected."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import pika
from recorder.management import AMQP_PORT, HOST, Json, request

VHOST = "shop/eu ü%"
CLOSED = "closed"  # no user of these tests has a permission on it
PASSWORD = "p@ss/w:rd%ü"
SECRET = "link-secret"
# Each has permissions that match nothing, on `/` and VHOST, except `stranger`.
USERS = {"watcher": "monitoring", "stranger": "monitoring", "boss": "administrator", "app": ""}


def exchange(name: str, kind: str, **more: object) -> Json:
    flags = {"durable": True, "auto_delete": False, "internal": False, "arguments": {}}
    return {"vhost": VHOST, "name": name, "type": kind} | flags | more


def queue(name: str, arguments: Json | None = None, vhost: str = VHOST) -> Json:
    flags = {"durable": True, "auto_delete": False}
    return {"vhost": vhost, "name": name, "arguments": arguments or {}} | flags


def binding(source: str, key: str, to: str, kind: str = "queue", **arguments: object) -> Json:
    ends = {"source": source, "destination": to, "destination_type": kind}
    return {"vhost": VHOST, "routing_key": key, "arguments": arguments} | ends


def policy(name: str, pattern: str, to: str, priority: int, definition: Json) -> Json:
    scope = {"pattern": pattern, "apply-to": to, "priority": priority}
    return {"vhost": VHOST, "name": name, "definition": definition} | scope


DEFINITIONS = {
    "vhosts": [{"name": "/"}, {"name": VHOST}],
    "exchanges": [
        exchange("orders", "topic"),
        exchange("inner", "headers", internal=True),
        exchange("dead", "fanout"),
        exchange("stray", "fanout"),
    ],
    "queues": [
        queue("billing", {"x-max-length": 500}),
        queue("audit", {"x-queue-type": "quorum"}),
        queue("mail.eu"),
        queue("mail.us", {"x-message-ttl": 1000}),
        queue("flash"),
        queue("parked"),
        queue("outbox"),
        queue("a/b c%2F+ü"),
        queue("plain", vhost="/"),
    ],
    "bindings": [
        binding("orders", "order.*.paid", "billing"),
        binding("orders", "order.#", "audit"),
        binding("orders", "flash.#", "flash"),
        binding("orders", "#", "inner", "exchange"),
        binding("inner", "", "mail.eu", **{"x-match": "any", "n": 1, "f": 1.5, "s": "1"}),
        binding("dead", "", "parked"),
        binding("stray", "", "parked"),
        binding("amq.topic", "a.*", "a/b c%2F+ü"),
    ],
    "policies": [
        policy("mail", r"^mail\.", "queues", 1, {"message-ttl": 60000, "max-length": 90}),
        policy("lost", "^(flash|billing)$", "queues", 0, {"dead-letter-exchange": "dead"}),
        policy("fetch", "^stray$", "exchanges", 0, {"federation-upstream": "hq"}),
        policy("else", "^orders$", "exchanges", 0, {"alternate-exchange": "stray"}),
    ],
}


def add_users() -> None:
    nothing = {"configure": "^$", "write": "^$", "read": "^$"}
    for user, tags in USERS.items():
        request("PUT", "users", user, body={"password": PASSWORD, "tags": tags})
        for vhost in () if user == "stranger" else ("/", VHOST):
            request("PUT", "permissions", vhost, user, body=nothing)


def add_what_no_file_has() -> None:
    request("PUT", "vhosts", CLOSED, body={})
    request("PUT", "queues", CLOSED, "hidden", body={"durable": True})
    for name, pattern, definition in [
        ("at-once", "^flash$", {"message-ttl": 0}),
        ("cap", r"^mail\.us$", {"max-length": 10}),
    ]:
        body = {"pattern": pattern, "apply-to": "queues", "definition": definition}
        request("PUT", "operator-policies", VHOST, name, body=body)
    request("PUT", "users", "mover", body={"password": SECRET, "tags": ""})
    for vhost in ("/", VHOST):
        everything = {"configure": ".*", "write": ".*", "read": ".*"}
        request("PUT", "permissions", vhost, "mover", body=everything)
    # With no host, a shovel connects within this broker.
    address = f"amqp://mover:{SECRET}@/"
    ends = {"src-uri": address + "shop%2Feu%20%C3%BC%25", "dest-uri": address + "%2F"}
    value = ends | {"src-queue": "outbox", "dest-queue": "plain"}
    request("PUT", "parameters", "shovel", VHOST, "carry", body={"value": value})
    value = ends | {"src-exchange": "orders", "src-exchange-key": "copy.#", "dest-queue": "plain"}
    request("PUT", "parameters", "shovel", VHOST, "copy", body={"value": value})
    value = {"uri": address + "%2F", "exchange": "amq.fanout"}
    request("PUT", "parameters", "federation-upstream", VHOST, "hq", body={"value": value})


@contextmanager
def clients() -> Iterator[None]:
    """Three workers on `billing`, each with one message unacked, and one on an exclusive queue."""
    with ExitStack() as stack:

        def channel(name: str) -> pika.adapters.blocking_connection.BlockingChannel:
            where = pika.ConnectionParameters(
                HOST, AMQP_PORT, VHOST, heartbeat=0, client_properties={"connection_name": name}
            )
            return stack.enter_context(pika.BlockingConnection(where)).channel()

        for _ in range(3):
            worker = channel("biller")
            worker.basic_qos(prefetch_count=1)
            worker.basic_consume("billing", print)
        tail = channel("tail")
        own = tail.queue_declare("", exclusive=True).method.queue
        tail.queue_bind(own, "orders", "log.#")
        tail.basic_consume(own, print, auto_ack=True)
        tail.confirm_delivery()
        for _ in range(10):
            tail.basic_publish("orders", "order.eu.paid", b"")
        yield
