"""Runs one script on both brokers, and decides whether they really differ."""

from dataclasses import dataclass
from typing import Literal

from check import first_difference
from record import run_once
from recorder.management import Json, Refused
from recorder.run import TooSlow, Unrecordable

from .quick import QuickRun
from .shrink import shrink
from .simulator import Script, Simulator, Unreadable

CONFIRMATIONS = 3


@dataclass
class Verdict:
    case: Json  # with `expect`, unless the script is open
    kind: Literal["same", "different", "open"]
    detail: str = ""


def record_fully(script: Script) -> Json | str:
    return run_once({"steps": script}, restart=lambda: None)


def record_quickly(script: Script) -> Json | str:
    try:
        return QuickRun(script).record()
    except (Refused, TooSlow, Unrecordable) as error:
        return str(error)


def difference(script: Script, recording: Json, simulator: Simulator) -> str | None:
    try:
        return first_difference(recording, simulator.run(script))
    except Unreadable as error:
        return str(error)


def compare(name: str, script: Script, simulator: Simulator) -> Verdict:
    case: Json = {"name": name, "steps": script}
    quick = record_quickly(script)
    if isinstance(quick, dict) and not difference(script, quick, simulator):
        return Verdict(case | {"expect": quick}, "same")
    recordings: list[Json] = []
    for _ in range(CONFIRMATIONS):
        recording = record_fully(script)
        if isinstance(recording, str):
            return Verdict(case, "open", recording)
        if recordings and (varies := first_difference(recordings[0], recording)):
            return Verdict(case, "open", f"RabbitMQ's own runs differ at {varies}")
        if not (detail := difference(script, recording, simulator)):
            return Verdict(case | {"expect": recording}, "same")
        recordings.append(recording)
    return Verdict(case | {"expect": recordings[0]}, "different", detail or "")


def smallest(verdict: Verdict, simulator: Simulator) -> Verdict:
    """A smaller script that is confirmed to differ too, or else the one given."""

    def differs(script: Script) -> bool:
        recording = record_quickly(script)
        return isinstance(recording, dict) and bool(difference(script, recording, simulator))

    shrunk = compare(verdict.case["name"], shrink(verdict.case["steps"], differs), simulator)
    return shrunk if shrunk.kind == "different" else verdict
