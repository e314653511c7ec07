"""Tries `hoplab pull` on a real broker, as each kind of user, and records that broker's answers."""

import base64
import http.client
import json
import os
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable
from pathlib import Path
from urllib.parse import quote

import pika
from recorder.management import AMQP_PORT, HOST, HTTP_PORT, Json, request

from . import pull_estate as estate

RECORDINGS = Path(__file__).parents[2] / "pull"
OF_BROKER = ["vhosts", "parameters", "shovels", "federation-links", "topic-permissions"]
OF_VHOST = ["exchanges", "queues", "bindings", "policies", "operator-policies", "consumers"]


class Trial:
    def __init__(self, hoplab: str) -> None:
        self.hoplab = hoplab
        self.failures = 0

    def expect(self, what: str, got: object, wanted: object) -> None:
        if got != wanted:
            self.failures += 1
            print(f"different: {what}\n  got    {got}\n  wanted {wanted}", flush=True)

    def run(self, *arguments: str, text: str = "", user: str = "watcher") -> tuple[int, str, str]:
        login = {"HOPLAB_USER": user, "HOPLAB_PASSWORD": estate.PASSWORD}
        command = [self.hoplab, *arguments]
        done = subprocess.run(
            command, input=text, env=os.environ | login, capture_output=True, text=True, check=False
        )
        for secret in (estate.PASSWORD, estate.SECRET, "mover", "amqp://"):
            self.expect(f"{secret} is printed", secret in done.stdout + done.stderr, False)
        return done.returncode, done.stdout, done.stderr

    def pull(self, user: str, *options: str) -> tuple[int, str, str]:
        return self.run("pull", f"http://{HOST}:{HTTP_PORT}", *options, user=user)

    def drift(self, pulled: str) -> tuple[int, str, str]:
        with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
            json.dump(estate.DEFINITIONS, file)
            file.flush()
            return self.run("diff", file.name, "-", text=pulled)


def prove_pull(hoplab: str, queues: int, record: bool) -> bool:
    overview = request("GET", "overview")
    has_statistics = not overview.get("disable_stats")
    name = overview["rabbitmq_version"] + ("" if has_statistics else "-no-statistics")
    trial = Trial(hoplab)
    request("POST", "definitions", body=estate.DEFINITIONS)
    estate.add_users()
    for user in ("watcher", "boss"):
        status, output, errors = trial.drift(trial.pull(user)[1])
        trial.expect(f"drift after an import, to {user}\n{output}{errors}", status, 0)
    for user, cause in [("stranger", "set_permissions"), ("app", "monitoring"), ("x", "password")]:
        status, output, errors = trial.pull(user)
        trial.expect(f"{user}: {errors}", (status, output, cause in errors), (2, "", True))

    estate.add_what_no_file_has()
    with estate.clients():
        wait_until(lambda: is_settled(has_statistics))
        for user in ("watcher", "boss"):
            check_estate(trial, user, has_statistics)
        if record:
            record_answers(name)
    check_paging(trial, queues)
    print(f"Pulled RabbitMQ {name}: {trial.failures} different", flush=True)
    return trial.failures == 0


def wait_until(holds: Callable[[], bool]) -> None:
    deadline = time.monotonic() + 90
    while not holds() and time.monotonic() < deadline:
        time.sleep(1)


def is_settled(has_statistics: bool) -> bool:
    """Statistics trail the broker by some seconds."""
    queues = request("GET", "queues", estate.VHOST, query="?enable_queue_totals=true")
    depths = {it["name"]: it.get("messages_ready") for it in queues}
    links = request("GET", "shovels") + request("GET", "federation-links")
    running = [it for it in links if "running" in (it.get("state"), it.get("status"))]
    consumers = request("GET", "consumers", estate.VHOST) if has_statistics else []
    is_named = all(it["channel_details"] for it in consumers)
    return (depths["billing"], depths["audit"], len(running)) == (7, 10, 3) and is_named


def check_estate(trial: Trial, user: str, has_statistics: bool) -> None:
    status, output, errors = trial.pull(user)
    trial.expect(f"{user}: {errors}", status, 0)
    trial.expect("a vhost is closed", "set_permissions" in errors, user == "watcher")
    trial.expect("consumers are said to lack", "the consumers" in errors, not has_statistics)
    pulled = json.loads(output)

    def of(entries: list[Json]) -> Json:
        return {it["name"]: it for it in entries if it["vhost"] == estate.VHOST}

    queues, clients = of(pulled["queues"]), of(pulled["hoplab"]["clients"])
    trial.expect("internal", of(pulled["exchanges"])["inner"]["internal"], True)
    trial.expect("exclusive", any(it.get("exclusive") for it in queues.values()), True)
    trial.expect("operator policies", sorted(of(pulled["parameters"])), ["at-once", "cap"])
    depth = [queues["billing"].get(f"observed_{it}") for it in ("ready", "unacked")]
    trial.expect("depth", depth, [7, 3])
    consumers = ["biller", "tail"] if has_statistics else []
    trial.expect("clients", sorted(clients), sorted([*consumers, "carry", "copy", "hq"]))
    trial.expect("a shovel's key", clients["copy"]["settings"]["src-exchange-key"], "copy.#")
    answers = {"flash": ("flash.x", "operator policy at-once expires it at once")}
    if has_statistics:
        trial.expect("crew", [clients["biller"][it] for it in ("count", "prefetch")], [3, 1])
        answers["billing"] = ("order.eu.paid", "consumer biller takes it")
    for queue, (key, phrase) in answers.items():
        question = ["--exchange", "orders", "--key", key, "--why-not", queue]
        answer = trial.run("route", "-", *question, text=output)[1]
        trial.expect(answer, phrase in answer, True)
    status, output, _ = trial.run("check", "-", text=output)
    trial.expect(output, status, 0)


def check_paging(trial: Trial, count: int) -> None:
    """Queues come and go at the start of the list, which shifts every page."""
    names = [f"q{number:05}" for number in range(count)]
    stop = threading.Event()
    where = pika.ConnectionParameters(HOST, AMQP_PORT, heartbeat=0)
    with pika.BlockingConnection(where) as connection:
        channel = connection.channel()
        for name in names:
            channel.queue_declare(name, exclusive=True)

        def churn() -> None:
            while not stop.is_set():
                for number in range(20):
                    channel.queue_declare(f"a{number}", exclusive=True)
                for number in range(20):
                    channel.queue_delete(f"a{number}")

        churner = threading.Thread(target=churn)
        churner.start()
        start = time.monotonic()
        try:
            status, output, errors = trial.pull("watcher", "--vhost", "/")
        finally:
            stop.set()
            churner.join()
    print(f"{count} queues in {time.monotonic() - start:.1f} s", flush=True)
    trial.expect(errors, status, 0)
    pulled = [it["name"] for it in json.loads(output or "{}").get("queues", [])]
    trial.expect("queues that were missed", sorted(set(names) - set(pulled))[:5], [])
    trial.expect("queues that came twice", len(pulled), len(set(pulled)))
    trial.expect("progress", "read 500 of" in errors, count >= 500)


def record_answers(name: str) -> None:
    """What the monitor gets, one answer a line, for tests/native/cli/pull."""
    paths = ["overview?columns=rabbitmq_version", "nodes?columns=enabled_plugins", *OF_BROKER]
    for vhost in ("/", estate.CLOSED, estate.VHOST):
        part = quote(vhost, safe="")
        paths += [f"{kind}/{part}?enable_queue_totals=true" for kind in OF_VHOST]
        paths.append(f"vhosts/{part}/connections")
    token = base64.b64encode(f"watcher:{estate.PASSWORD}".encode()).decode()
    RECORDINGS.mkdir(exist_ok=True)
    with (RECORDINGS / f"{name}.jsonl").open("w", encoding="utf-8") as file:
        for path in paths:
            connection = http.client.HTTPConnection(HOST, HTTP_PORT, timeout=20)
            connection.request("GET", f"/api/{path}", headers={"Authorization": f"Basic {token}"})
            response = connection.getresponse()
            answer = [path.split("?")[0], response.status, json.loads(response.read())]
            connection.close()
            print(json.dumps(answer, separators=(",", ":")), file=file)
    text = json.dumps(estate.DEFINITIONS, separators=(",", ":"))
    (RECORDINGS / "definitions.json").write_text(text + "\n", encoding="utf-8")
