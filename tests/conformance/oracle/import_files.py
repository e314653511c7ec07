"""Definitions files that differ from a clean one in a place or two.

The names `u0`, `v0` and `w0` are made unique for each import. An address is only ever this broker.
"""

import json
import random
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

from recorder.management import Json

ABSENT = object()
# With no host, it means the broker itself.
HERE = "amqp:///v0"
HASH = "kI3GCqW5JLMJa4iX1lo7X4D6XbYqlLgxIs30+P6tENUV2POR"
RIGHTS = {"user": "u0", "vhost": "v0", "write": ".*", "read": ".*"}
NODE = {"vhost": "v0", "durable": True, "auto_delete": False, "arguments": {}}
SHOVEL = {"src-uri": HERE, "src-queue": "from", "dest-uri": HERE, "dest-queue": "to"}
OPERATOR = {"pattern": "^no$", "definition": {"max-length": 5}, "priority": 1, "apply-to": "queues"}


def parameter(component: str, value: Any) -> Json:
    return {"vhost": "v0", "component": component, "name": "n", "value": value}


# One clean entry of each kind, with its section.
ENTRIES: dict[str, tuple[str, Json]] = {
    "user": ("users", {"name": "u0", "password_hash": HASH, "tags": ["management"]}),
    "vhost": ("vhosts", {"name": "v0", "metadata": {}}),
    "permission": ("permissions", RIGHTS | {"configure": ".*"}),
    "topic-permission": ("topic_permissions", RIGHTS | {"exchange": "x"}),
    "global": ("global_parameters", {"name": "w0", "value": "a"}),
    "limits": ("parameters", parameter("vhost-limits", {"max-queues": 9}) | {"name": "limits"}),
    "operator": ("parameters", parameter("operator_policy", OPERATOR)),
    "shovel": ("parameters", parameter("shovel", SHOVEL)),
    "upstream": ("parameters", parameter("federation-upstream", {"uri": HERE})),
    "set": ("parameters", parameter("federation-upstream-set", [{"upstream": "n"}])),
    "exchange": ("exchanges", NODE | {"name": "x", "type": "direct"}),
    "queue": ("queues", NODE | {"name": "q"}),
    "binding": (
        "bindings",
        {"vhost": "v0", "source": "x", "destination": "q", "destination_type": "queue"}
        | {"routing_key": "", "arguments": {}},
    ),
    "policy": (
        "policies",
        {"vhost": "v0", "name": "p", "pattern": "^none$", "definition": {"max-length": 9}},
    ),
}
NEEDS = {"permission": ["user"], "topic-permission": ["user"], "binding": ["exchange", "queue"]}

ODD = [ABSENT, None, True, 1, 1.5, "w0", "", "true", [], ["a"], {}, {"a": 1}]
# The fields that get each odd value.
FIELDS = {
    "user": "name password_hash tags hashing_algorithm limits permissions",
    "vhost": "name metadata description tags tracing metadata.default_queue_type metadata.tags",
    "permission": "user vhost configure",
    "topic-permission": "user exchange write",
    "global": "name value",
    "limits": "vhost component name value value.max-queues",
    "operator": "value.priority value.definition value.apply-to",
    "exchange": "name vhost type durable internal arguments arguments.alternate-exchange",
    "queue": "name vhost durable auto_delete exclusive arguments arguments.x-queue-type",
    "binding": "vhost source destination destination_type routing_key arguments",
    "policy": "name vhost pattern definition priority apply-to",
}
# Values that mean something in one place.
CHOICES: dict[str, list[Any]] = {
    "user.password": ["secret"],
    "user.password_hash": ["abc", "ab==", "ab=", "a-b_", "YWJj\nZA==", "YQ==YQ=="],
    "user.tags": ["administrator, b", [1], [None], [1.5], [{}]],
    "user.limits": [{"max-channels": 5}, {"max-channels": "5"}],
    "vhost.name": ["w0 /é", "w0" + "-" * 300],
    "vhost.default_queue_type": ["quorum", "bogus"],
    "vhost.metadata.default_queue_type": [
        *("quorum", "stream", "Quorum", "undefined", "rabbit_quorum_queue")
    ],
    "permission.read": ["*", "(", "^(?!amq).*", "{username}-.*"],
    "permission.user": ["guest"],
    "permission.vhost": ["/"],
    "topic-permission.read": ["*", "^{username}-.*"],
    "topic-permission.vhost": [ABSENT, "w0"],
    "limits.component": ["policy", "federation"],
    "limits.value.max-queues": [0, -1],
    "limits.value.max-users": [1],
    "operator.value.pattern": [ABSENT, "("],
    "operator.value.definition": [
        *({"dead-letter-exchange": "x"}, {"ha-mode": "all"}, {"expires": 0}),
        *({"overflow": "drop-head"}, {"target-group-size": 3}),
    ],
    "shovel.value": [[], "a"],
    "shovel.value.src-uri": [ABSENT, "", "w0", "amqp:///w0", [HERE], [], 1],
    "shovel.value.dest-uri": [ABSENT, "http://127.0.0.1"],
    "shovel.value.src-queue": [ABSENT, 1],
    "shovel.value.src-exchange": ["amq.topic"],
    "shovel.value.dest-exchange": ["amq.topic"],
    "shovel.value.dest-queue": [ABSENT, 1],
    "shovel.value.src-protocol": ["amqp091", "amqp10", "local", "w0"],
    "shovel.value.ack-mode": ["no-ack", "w0"],
    "shovel.value.src-delete-after": ["never", "w0"],
    "shovel.value.prefetch-count": [5, "5"],
    "shovel.value.dest-add-forward-headers": [False, "false"],
    "shovel.value.colour": ["red"],
    "upstream.value.uri": [ABSENT, "w0", [HERE]],
    "upstream.value.expires": [5, "5", None],
    "upstream.value.ha-policy": ["all"],
    "upstream.value.ack-mode": ["on-confirm", "w0"],
    "set.value": [[], {}, [{}], ["n"], {"upstream": "n"}],
    "exchange.name": ["amq.x", "amq.topic", "x\n", "x" * 300],
    "exchange.type": [
        *("fanout", "topic", "headers", "Topic", " topic", "x-random", "x-consistent-hash"),
        *("x-local-random", "x-modulus-hash", "x-recent-history"),
    ],
    "exchange.auto_delete": [True, "false"],
    "exchange.internal": ["false"],
    "exchange.durable": [False, "false"],
    "exchange.arguments.a": [None, [None]],
    "queue.name": ["amq.q", "amq.gen-a", "q\n", "q" * 300],
    "queue.type": ["quorum", "w0"],
    "queue.durable": [False],
    "queue.arguments": [
        *({"x-queue-type": kind} for kind in ("quorum", "stream", "undefined", "Quorum")),
        {"x-queue-type": "rabbit_quorum_queue"},
        {"x-queue-type": "quorum", "x-max-priority": 5},
        {"x-queue-type": "stream", "x-message-ttl": 5},
        {"x-queue-type": "stream", "x-stream-filter-size-bytes": 5},
        {"x-queue-type": "stream", "x-stream-max-segment-size-bytes": 4_000_000_000},
        *({"x-message-ttl": ttl} for ttl in ("5", -1, 5.0, 5)),
        *({"x-dead-letter-routing-key": "k"}, {"x-delivery-limit": 5}, {"x-ha-policy": "all"}),
        *({"x-max-priority": 256}, {"x-overflow": "w0"}, {"a": None}, {"a" * 300: 1}),
        {"x-queue-master-locator": "min-masters"},
    ],
    "binding.source": ["amq.topic", "amq.rabbitmq.trace", "amq.rabbitmq.log", "x\n"],
    "binding.destination_type": ["exchange", "Queue", "q"],
    "binding.routing_key": ["k", "#", "1", "0", "+2", "k" * 300],
    "binding.arguments": [{"x-match": "any"}, {"x-match": "some"}, {"a": None}],
    "policy.pattern": ["(", "*", ".*"],
    "policy.apply-to": ["exchanges", "Queues", "streams"],
    "policy.priority": ["1", -1],
    "policy.definition": [
        *({"ha-mode": "all"}, {"max-length": "9"}, {"max-length": None}, {"x-expires": 5}),
        *({"federation-upstream-set": "all"}, {"federation-upstream-set": 1}),
        *({"federation-upstream-pattern": "^a"}, {"routing-key": "a"}),
        {"federation-upstream-set": "all", "federation-upstream": "a"},
    ],
}
# What other changes are combined with, since it alters what they do.
SETTINGS = [
    *(("exchange.type", kind) for kind in CHOICES["exchange.type"] if kind == kind.strip().lower()),
    ("vhost.metadata.default_queue_type", "quorum"),
    ("vhost.metadata.default_queue_type", "stream"),
    ("queue.arguments.x-queue-type", "quorum"),
]

Change = tuple[str, Any]


@dataclass(frozen=True)
class File:
    name: str
    text: str


def changed(*changes: Change, beside: str = "") -> File:
    """The entries that are changed, those `beside` them, and all that they need."""
    kinds = ["vhost", *beside.split(), *(path.split(".")[0] for path, _ in changes)]
    kinds += [needed for kind in kinds for needed in NEEDS.get(kind, [])]
    entries = {kind: deepcopy(entry) for kind, (_, entry) in ENTRIES.items() if kind in kinds}
    for path, value in changes:
        *parents, field = path.split(".")
        target: Any = entries
        for parent in parents:
            target = target.get(parent) if isinstance(target, dict) else None
        if isinstance(target, dict) and value is ABSENT:
            target.pop(field, None)
        elif isinstance(target, dict):
            target[field] = deepcopy(value)
    file: Json = {}
    for kind, entry in entries.items():
        file.setdefault(ENTRIES[kind][0], []).append(entry)
    words = [f"{path}={'' if it is ABSENT else json.dumps(it)[:60]}" for path, it in changes]
    return File(" ".join(words + beside.split()), json.dumps(file))


def single_changes() -> Iterator[Change]:
    for path, values in CHOICES.items():
        yield from ((path, value) for value in values)
    for kind, fields in FIELDS.items():
        for path in (f"{kind}.{field}" for field in fields.split()):
            # A user or a vhost needs a unique name, or it would be there for later imports.
            unfit = ("", "true") if path in ("user.name", "vhost.name") else ()
            yield from ((path, value) for value in ODD if value not in unfit)


def reshaped() -> Iterator[File]:
    """Changes to sections, and to the file as a whole."""
    clean = json.loads(changed(beside="binding policy permission limits").text)
    for section, entries in clean.items():
        others = {name: it for name, it in clean.items() if name != section}
        yield File(f"no {section}", json.dumps(others))
        # Whether a user that is listed twice fails the import is a race.
        twice = [] if section == "users" else [entries * 2]
        for shape in (None, {}, [*entries, 1], *twice):
            name = f"{section} as {json.dumps(shape)[-20:]}"
            yield File(name, json.dumps(others | {section: shape}))
    text = json.dumps(clean)
    yield File("a section again", text[:-1] + ', "bindings": []}')
    yield File("a field again", text.replace('"routing_key"', '"routing_key": "k", "routing_key"'))
    yield File("a byte-order mark", "\ufeff" + text)
    yield File("an old export", json.dumps({"rabbit_version": "3.8.9"} | clean))
    for second in ({"durable": "true"}, {"arguments": {"x-queue-type": "quorum"}}):
        queues = [*clean["queues"], *({**NODE, "name": f"q{n}"} for n in range(5))]
        queues.append(clean["queues"][0] | second)
        yield File(f"queue again {json.dumps(second)}", json.dumps(clean | {"queues": queues}))


def of_one_vhost(file: File) -> File:
    """As the management API exports one vhost."""
    whole = json.loads(file.text)
    one: Json = {"rabbit_version": "4.2.5", "rabbitmq_definition_format": "single_virtual_host"}
    one["original_vhost_name"] = "v0"
    for section in ("parameters", "policies", "exchanges", "queues", "bindings"):
        entries = whole.get(section, [])
        one[section] = [
            {k: v for k, v in it.items() if (k, v) != ("vhost", "v0")} for it in entries
        ]
    return File(f"one vhost: {file.name}", json.dumps(one))


def combined(rng: random.Random) -> File:
    """A change to the topology, in a setting that may alter what it does."""
    setting = rng.choice(SETTINGS)
    kinds = ("binding.", "exchange.arg") if setting[0] == "exchange.type" else ("queue.",)
    change = rng.choice([it for it in single_changes() if it[0].startswith(kinds)])
    file = changed(setting, change, beside=rng.choice(["binding", "binding", ""]))
    return of_one_vhost(file) if rng.random() < 0.15 else file


def files(seed: int, count: int) -> list[File]:
    rng = random.Random(seed)
    every = [changed(change) for change in single_changes()] + list(reshaped())
    every += [combined(rng) for _ in range(max(count - len(every), 200))]
    return rng.sample(every, count)
