"""Tries what `hoplab convert` prints on a real broker, and compares it with `hoplab route`."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote

from pika.data import LongLong
from recorder.amqp import AmqpClient, Message, spec
from recorder.management import AMQP_PORT, HOST, PASSWORD, USER, Json, Refused, list_queues, request

from .export_documents import Document, as_declared, documents

PROGRAM_SECONDS = 120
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
        extra, lacking = ([it for it in a if it not in b][:2] for a, b in ((got, want), (want, got)))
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
    """What a consumer should see of a message."""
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


def received(message: Message) -> Json:
    it = message.properties
    properties = {name: getattr(it, field) for name, field in PROPERTIES.items()}
    return {
        "routing_key": message.method.routing_key,
        "body": message.body,
        "headers": it.headers or {},
        "priority": it.priority,
        "expiration": it.expiration,
        "persistent": it.delivery_mode == 2,
        "properties": {name: value for name, value in properties.items() if value is not None},
    }


class Trial:
    def __init__(self, document: Document, hoplab: str) -> None:
        self.vhost, self.sections, self.hoplab = document.vhost, document.sections, hoplab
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
            for queue in (as_declared(it["name"]) for it in self.sections["queues"]):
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
        self.load({"vhosts": [{"name": self.vhost}], "policies": self.sections["policies"]})
        url = f"amqp://{USER}:{PASSWORD}@{HOST}:{AMQP_PORT}/{quote(self.vhost, safe='')}"
        # A locale that knows only ASCII, as in many containers.
        settings = {"AMQP_URL": url, "LC_ALL": "C", "PYTHONIOENCODING": "ascii"}
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, file).write_bytes(self.convert(form)[0].encode())
            output, errors = run(*command, file, cwd=folder, env=os.environ | settings)

        consumed = {as_declared(it["queue"]) for it in self.sections["clients"]}
        lines = "".join(
            f"{queue}\t{it['routing_key']}\t{it['body']}\n"
            for queue, it in self.deliveries
            if queue in consumed
        )
        expect_same("printed lines", output.split("\n"), lines.split("\n"))
        expect_same(
            "returns",
            [line for line in errors.split("\n") if line.startswith("returned: ")],
            [
                f"returned: {it['routing_key']}"
                for it, queues in self.routes
                if it.get("mandatory") and not queues
            ],
        )
        expect_same(
            "messages left in queues",
            [(queue, received(it)) for queue, it in self.drain()],
            [(queue, sent(it)) for queue, it in self.deliveries if queue not in consumed],
        )
        self.check_declarations(as_declared)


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
    print(f"{3 * len(tried) - len(faults)} exports as predicted, {len(faults)} different", flush=True)
    return not faults
