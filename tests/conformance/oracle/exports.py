"""Tries what `hoplab convert` prints on a real broker, and compares it with `hoplab route`."""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path
from threading import Lock
from typing import Any
from urllib.parse import quote

from pika.data import LongLong
from recorder.amqp import AmqpClient, Message, spec
from recorder.management import AMQP_PORT, HOST, PASSWORD, USER, Json, Refused, list_queues, request

from .export_documents import Document, as_declared, documents

PROGRAM_SECONDS = 120
CONTROL = re.compile("[\x00-\x1f\x7f-\x9f]")
# What each queue holds before a program runs. No document has such a message.
SOMEBODYS = ["first of somebody's", "second of somebody's"]
TRACE = "oracle-trace"
# The broker keeps one list of traced vhosts, and loses changes that are made at once.
TRACING = Lock()
# By their names in a document, and in pika.
PROPERTIES = {
    "amqp-message-id": "message_id",
    "app-id": "app_id",
    "content-encoding": "content_encoding",
    "content-type": "content_type",
    "correlation-id": "correlation_id",
    "reply-to": "reply_to",
    "timestamp": "timestamp",
    "type": "type",
}


class Different(Exception):
    """An export did not do what Hoplab says."""


def expect_same(what: str, found: list[Any], wanted: list[Any]) -> None:
    """In any order. As JSON, since Python takes 1, 1.0 and True for equal."""
    got, want = (sorted(json.dumps(it, sort_keys=True) for it in side) for side in (found, wanted))
    if got != want:
        extra, lacking = (
            [it for it in a if it not in b][:2] for a, b in ((got, want), (want, got))
        )
        counts = f"{len(got)} in place of {len(want)}"
        raise Different(f"{what}: {counts}, with {extra!s:.400} and without {lacking!s:.400}")


def run(*command: str, **options: Any) -> tuple[str, str]:
    done = subprocess.run(
        command, capture_output=True, check=False, timeout=PROGRAM_SECONDS, **options
    )
    output, errors = done.stdout.decode(errors="replace"), done.stderr.decode(errors="replace")
    if done.returncode:
        raise Different(f"{Path(command[0]).name} ended with {done.returncode}: {errors[-1500:]}")
    return output, errors


def sent(message: Json) -> Json:
    """What the broker should be given of a message."""
    fields = {"priority": None, "expiration": None, "persistent": False, "headers": {}}
    fields |= {"properties": {}, "routing_key": "", "body": ""}
    return {name: message.get(name, default) for name, default in fields.items()}


def widened(value: Any) -> Any:
    """An import makes integers 64 bits wide, and within a list or a table the width must match."""
    if isinstance(value, dict):
        return {name: widened(it) for name, it in value.items()}
    if isinstance(value, list):
        return [widened(it) for it in value]
    return LongLong(value) if type(value) is int else value


def traced(trace: Message) -> Json:
    """What was published, from the broker's trace of it."""
    headers = trace.properties.headers
    it = headers["properties"]
    return {
        "routing_key": headers["routing_keys"][0],
        "body": trace.body,
        "headers": it.get("headers", {}),
        "priority": it.get("priority"),
        "expiration": it.get("expiration"),
        "persistent": it.get("delivery_mode") == 2,
        "properties": {name: it[field] for name, field in PROPERTIES.items() if field in it},
    }


def printed(*fields: str) -> str:
    """As the programs print a line."""
    escaped = (CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", it) for it in fields)
    return "\t".join(escaped)


class Trial:
    def __init__(self, document: Document, hoplab: str) -> None:
        self.vhost, self.sections, self.hoplab = document.vhost, document.sections, hoplab
        self.document = document
        self.source = json.dumps(document.json()).encode()
        self.routes = [(it, self.route(it)) for it in self.sections["messages"]]
        self.deliveries = [(queue, it) for it, queues in self.routes for queue in queues]

    def route(self, message: Json) -> list[str]:
        options = [f"--exchange={message['exchange']}", f"--key={message['routing_key']}"]
        options += [f"--header={k}={json.dumps(v)}" for k, v in message.get("headers", {}).items()]
        output, _ = run(self.hoplab, "route", "-", "--json", *options, input=self.source)
        return list(json.loads(output)["queues"])

    def convert(self, form: str) -> tuple[str, str]:
        return run(self.hoplab, "convert", "-", "--to", form, input=self.source)

    def remove_vhost(self) -> None:
        with suppress(Refused):
            request("DELETE", "vhosts", self.vhost)

    def load(self, definitions: Json) -> None:
        self.remove_vhost()
        request("POST", "definitions", body=definitions)
        everything = dict.fromkeys(("configure", "write", "read"), ".*")
        request("PUT", "permissions", self.vhost, USER, body=everything)

    def drain(self) -> list[tuple[str, Message]]:
        found = []
        with closing(AmqpClient(self.vhost)) as client:
            for queue in self.queue_names():
                while isinstance(it := client.call(spec.Basic.Get(0, queue, True)), Message):
                    found.append((queue, it))
        return found

    def definitions(self) -> None:
        text, cautions = self.convert("definitions")
        will_fail = "An import will fail" in cautions
        try:
            self.load(json.loads(text))
        except Refused:
            if will_fail:
                return
            raise
        if will_fail:
            raise Different(f"the broker imported it, in spite of: {cautions}")
        if "keeps the line break" in cautions:
            self.check_declarations(str)
            return
        with closing(AmqpClient(self.vhost)) as client:
            for it in self.sections["messages"]:
                method = spec.Basic.Publish(0, it["exchange"], it["routing_key"])
                properties = spec.BasicProperties(headers=widened(it.get("headers")))
                client.publish(method, properties, b"%d" % id(it))
        found = [(queue, int(it.body)) for queue, it in self.drain()]
        expect_same("deliveries", found, [(queue, id(it)) for queue, it in self.deliveries])
        self.check_declarations(str)

    def check_declarations(self, naming: Callable[[str], str]) -> None:
        # Not the vhost's definitions: the broker cannot export those under a name in Chinese.
        exchanges = request("GET", "exchanges", self.vhost, query="?disable_stats=true")
        own = [it for it in exchanges if it["name"] and not it["name"].startswith("amq.")]
        declared = {"exchanges": own, "queues": list_queues(self.vhost)}
        for section, defaults in (
            ("exchanges", {"type": "", "durable": True, "auto_delete": False, "internal": False}),
            ("queues", {"durable": True, "auto_delete": False}),
        ):
            found, wanted = (
                [
                    {name: it.get(name, default) for name, default in defaults.items()}
                    | {"name": name_of(it["name"])}
                    | {"arguments": {"x-queue-type": "classic"} | it.get("arguments", {})}
                    for it in side[section]
                ]
                for side, name_of in ((declared, str), (self.sections, naming))
            )
            expect_same(section, found, wanted)

    def java(self) -> None:
        classpath = os.environ["HOPLAB_JAVA_CLASSPATH"]
        self.program("java", "Topology.java", "java", "-XX:TieredStopAtLevel=1", "-cp", classpath)

    def python(self) -> None:
        self.program("python", "topology.py", sys.executable)

    def program(self, form: str, file: str, *command: str) -> None:
        # AMQP cannot set policies, as the programs say.
        policies = self.sections["policies"] + self.document.broker_policies
        self.load({"vhosts": [{"name": self.vhost}], "policies": policies})
        url = f"amqp://{USER}:{PASSWORD}@{HOST}:{AMQP_PORT}/{quote(self.vhost, safe='')}"
        # A locale that knows only ASCII, as in many containers.
        settings = os.environ | {"AMQP_URL": url, "LC_ALL": "C", "PYTHONIOENCODING": "ascii"}
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, file).write_bytes(self.convert(form)[0].encode())
            output, _ = run(*command, file, cwd=folder, env=settings)
            expect_same("printed without --demo", output.split(), [])
            expect_same("published without --demo", [queue for queue, _ in self.drain()], [])
            self.check_declarations(as_declared)

            self.fill_queues()
            self.start_trace()
            output, errors = run(*command, file, "--demo", cwd=folder, env=settings)

        lines = [printed(queue, it["routing_key"], it["body"]) for queue, it in self.deliveries]
        expect_same("printed lines", output.split("\n"), [*lines, ""])
        expect_same(
            "returns",
            [line for line in errors.split("\n") if line.startswith("returned: ")],
            [
                f"returned: {printed(it['routing_key'])}"
                for it, queues in self.routes
                if it.get("mandatory") and not queues
            ],
        )
        expect_same("published", self.end_trace(), [sent(it) for it in self.sections["messages"]])
        self.check_queues_untouched()
        # The copy is gone.
        self.check_declarations(as_declared)

    def queue_names(self) -> list[str]:
        return [as_declared(it["name"]) for it in self.sections["queues"]]

    def fill_queues(self) -> None:
        with closing(AmqpClient(self.vhost)) as client:
            for queue in self.queue_names():
                for body in SOMEBODYS:
                    method = spec.Basic.Publish(0, "", queue)
                    client.publish(method, spec.BasicProperties(), body.encode())

    def check_queues_untouched(self) -> None:
        """Each queue has what it had, in that order, and has never delivered it."""
        held: dict[str, list[Any]] = {queue: [] for queue in self.queue_names()}
        for queue, it in self.drain():
            held[queue].append([it.body, it.method.redelivered])
        untouched = [[body, False] for body in SOMEBODYS]
        expect_same("somebody's messages", list(held.items()), [(it, untouched) for it in held])

    def start_trace(self) -> None:
        """The demonstration's queues are its own, so only a trace shows what it publishes."""
        with closing(AmqpClient(self.vhost)) as client:
            client.call(spec.Queue.Declare(0, TRACE, durable=True))
            client.call(spec.Queue.Bind(0, TRACE, "amq.rabbitmq.trace", "publish.#"))
        with TRACING:
            request("PUT", "vhosts", self.vhost, body={"tracing": True})

    def end_trace(self) -> list[Json]:
        with TRACING:
            request("PUT", "vhosts", self.vhost, body={"tracing": False})
        found = []
        with closing(AmqpClient(self.vhost)) as client:
            while isinstance(it := client.call(spec.Basic.Get(0, TRACE, True)), Message):
                found.append(traced(it))
            client.call(spec.Queue.Delete(0, TRACE))
        return found


def faults_of(document: Document, hoplab: str) -> list[str]:
    trial, faults = Trial(document, hoplab), []
    for export in (trial.definitions, trial.java, trial.python):
        try:
            export()
        except (Different, Refused, subprocess.TimeoutExpired) as fault:
            faults.append(f"{export.__name__} of {document.vhost!a}: {fault!r}")
    trial.remove_vhost()
    return faults


def prove_exports(hoplab: str, seed: int, count: int, jobs: int) -> bool:
    tried = documents(seed, count)
    print(f"Seed {seed}, the exports of {len(tried)} documents", flush=True)
    with ThreadPoolExecutor(jobs) as pool:
        faults = [it for found in pool.map(faults_of, tried, [hoplab] * len(tried)) for it in found]
    for fault in faults:
        print(f"different: {fault}")
    print(
        f"{3 * len(tried) - len(faults)} exports as predicted, {len(faults)} different", flush=True
    )
    return not faults
