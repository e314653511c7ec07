"""A script being written, and the random choices that every kind of script shares."""

from random import Random
from typing import Any, TypeVar

from recorder.management import Json

from .simulator import Script, Simulator

T = TypeVar("T")


class Draft:
    def __init__(self, random: Random, simulator: Simulator) -> None:
        self.random = random
        self.simulator = simulator
        self.steps: Script = []
        self.queues: list[str] = []
        self.exchanges: list[str] = []
        self.consumers: list[str] = []
        self.bodies: list[str] = []

    def add(self, op: str, **fields: Any) -> None:
        self.steps.append({"op": op} | fields)

    def pick(self, *options: T) -> T:
        return self.random.choice(options)

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def some(self, probability: float, options: dict[str, list[Any]]) -> Json:
        """Each key with this probability, with one of its values."""
        return {k: self.pick(*values) for k, values in options.items() if self.chance(probability)}

    def flags(self, probability: float, *names: str) -> Json:
        return self.some(probability, {name: [True] for name in names})

    def body(self) -> str:
        self.bodies.append(f"m{len(self.bodies) + 1}" + self.pick("", "", "-long"))
        return self.bodies[-1]

    def earlier(self, op: str) -> Json | None:
        steps = [step for step in self.steps if step["op"] == op]
        return dict(self.pick(*steps)) if steps else None
