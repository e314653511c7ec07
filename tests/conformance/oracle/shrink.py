"""Makes a script smaller for as long as it keeps a property."""

from collections.abc import Callable, Iterator

from recorder.management import Json

from .simulator import Script

OPTIONAL = {"arguments", "headers", "priority", "mandatory", "persistent", "multiple", "prefetch"}
OPTIONAL |= {"auto_delete", "auto_ack", "exclusive", "durable", "internal", "apply-to"}


def simpler(step: Json) -> Iterator[Json]:
    for key, value in step.items():
        if isinstance(value, dict):
            for entry in value:
                yield step | {key: {k: v for k, v in value.items() if k != entry}}
        if key in OPTIONAL and not (value and isinstance(value, dict)):
            yield {k: v for k, v in step.items() if k != key}


def shrink(script: Script, holds: Callable[[Script], bool]) -> Script:
    for size in (4, 1):
        for end in range(len(script), 0, -size):
            if holds(shorter := script[: max(0, end - size)] + script[end:]):
                script = shorter
    for index in range(len(script)):
        while True:
            options = ([*script[:index], it, *script[index + 1 :]] for it in simpler(script[index]))
            if not (found := next(filter(holds, options), None)):
                break
            script = found
    return script
