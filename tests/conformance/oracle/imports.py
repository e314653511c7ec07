"""Imports mutated definitions files into a real broker, and compares that with `hoplab check`."""

import json
import re
import subprocess
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any

from recorder.management import Json, Refused, list_queues, request, send

from .import_files import File, files

# What is published to the exchange `x`, by the name of the answer.
PROBES = {"empty_key_is_routed": "", "key_is_routed": "k"}
# An import takes a name that AMQP cannot carry. Hoplab refuses to open that.
TOO_LONG = re.compile(r'"[^"]{256,}"')


def record(file: File) -> Json:
    """A case in the form of tests/formats/imports."""
    mark = uuid.uuid4().hex[:8]
    text = re.sub(r"\b([uvw])0\b", rf"\g<1>{mark}", file.text)
    vhost = f"v{mark}"
    case: Json = {"name": file.name, "text": file.text}
    try:
        if "single_virtual_host" in text:
            request("PUT", "vhosts", vhost, body={})
            send("POST", "definitions", vhost, body=text.encode())
        else:
            send("POST", "definitions", body=text.encode())
    except Refused:
        return case | {"expect": {"imports": False}}
    else:
        made = json.loads(json.dumps(what_it_made(vhost)).replace(mark, "0"))
        return case | {"expect": {"imports": True} | made}
    finally:
        for section, name in (("vhosts", "v"), ("vhosts", "w"), ("users", "u"), ("users", "w")):
            if name + mark in text:
                with suppress(Refused):
                    request("DELETE", section, name + mark)


def what_it_made(vhost: str) -> Json:
    """The broker cannot show all that it takes. What it cannot show is left out."""
    made: Json = {}
    with suppress(Refused):
        queues = [it for it in list_queues(vhost) if it["name"] not in ("from", "to")]
        made["queue_types"] = {it["name"]: it["type"] for it in queues}
    for answer, key in PROBES.items():
        message = {
            "routing_key": key,
            "properties": {},
            "payload": "",
            "payload_encoding": "string",
        }
        with suppress(Refused):
            made[answer] = request("POST", "exchanges", vhost, "x", "publish", body=message)[
                "routed"
            ]
    return made


def ask(hoplab: str, text: str, command: str, *options: str) -> Any:
    """What Hoplab prints, or nothing if it refuses."""
    done = subprocess.run(
        [hoplab, command, "-", *options], input=text.encode(), capture_output=True, check=False
    )
    return json.loads(done.stdout) if done.stdout else None


def difference(hoplab: str, case: Json) -> str | None:
    text, expect = case["text"], case["expect"]
    report = ask(hoplab, text, "check", "--json")
    if report is None:
        return None if TOO_LONG.search(text) else "Hoplab gives no verdict"
    if report["imports"] != expect["imports"]:
        return f"imports is {report['imports']}"
    findings = report["findings"]
    if not expect["imports"]:
        says_why = any(it["severity"] == "error" for it in findings)
        return None if says_why else "no error says why it fails"
    if any(it["code"] == "invalid-declaration" for it in findings):
        return None  # Hoplab says that it does not make what the file has
    document = ask(hoplab, text, "convert", "--to", "definitions")
    if document is None:
        return None  # the report says that it could not be opened
    queues = [it for it in document["queues"] if it["vhost"] == "v0"]
    types = {it["name"]: it["arguments"].get("x-queue-type", "classic") for it in queues}
    wanted = expect.get("queue_types", types)
    if types != wanted and (types.keys() == wanted.keys() or not findings):
        return f"the queues are {types}"
    is_simulated = '"type": "x-' not in text
    for answer, key in PROBES.items():
        if answer in expect and is_simulated:
            options = ["--vhost", "v0", "--exchange", "x", "--key", key, "--json"]
            reached = (ask(hoplab, text, "route", *options) or {}).get("queues")
            if bool(reached) != expect[answer]:
                return f"the key {key!r} reaches {reached}"
    return None


def compare_imports(hoplab: str, seed: int, count: int, jobs: int, save: Path) -> bool:
    print(f"Seed {seed}, {count} imports", flush=True)
    different = 0
    with ThreadPoolExecutor(jobs) as pool, save.open("w", encoding="utf-8") as saved:
        for case in pool.map(record, files(seed, count)):
            line = json.dumps(case, separators=(",", ":"))
            print(line, file=saved, flush=True)
            if found := difference(hoplab, case):
                different += 1
                print(f"different: {case['name']}: {found}\n{line}", flush=True)
    print(f"{count - different} same, {different} different")
    return not different
