#!/usr/bin/env python3
"""What a diff of one change costs beside a check: diffs.py HOPLAB. Exits with 1 on a miss."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from growth import RUNS, measure, write_shape

BINDINGS = 10_000
MOST_CHECKS = 3
# Each shape of shapes.py, with the number of queues at which it has that many bindings.
SHAPES = {"hub": 10_000, "policies": 10_000, "dangling": 10_000, "retry": 10_000, "types": 2_858}


def write_workload(folder: Path) -> Path:
    program = Path(__file__).with_name("workload.py")
    options = ["--bindings", str(BINDINGS), "--keys", "1"]
    command = [sys.executable, str(program), str(folder), *options]
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    return folder / "definitions.json"


def write_changed(old: Path) -> Path:
    """The file with its middle binding narrowed, or removed if it has no `#`."""
    definitions = json.loads(old.read_text())
    bindings = definitions["bindings"]
    middle = bindings[len(bindings) // 2]
    if "#" in middle["routing_key"]:
        middle["routing_key"] = middle["routing_key"].replace("#", "*")
    else:
        bindings.remove(middle)
    new = old.with_name(f"changed-{old.name}")
    new.write_text(json.dumps(definitions))
    return new


def holds(hoplab: str, name: str, old: Path) -> bool:
    new = write_changed(old)
    # In turns, so that a busy moment costs both alike.
    commands = [("check", new), ("diff", old, new)]
    runs = [[measure(hoplab, *command).millis for command in commands] for _ in range(RUNS)]
    check, diff = (min(times) for times in zip(*runs, strict=True))
    print(f"| `{name}` | {check:.0f} | {diff:.0f} | {diff / check:.1f}× |")
    return diff <= MOST_CHECKS * check


def main() -> int:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    print("| Shape | `check`, ms | `diff`, ms | Ratio |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        files = {shape: write_shape(folder, shape, queues) for shape, queues in SHAPES.items()}
        files["workload"] = write_workload(folder)
        results = [holds(sys.argv[1], shape, file) for shape, file in files.items()]
    if not all(results):
        print(f"A diff cost more than {MOST_CHECKS} checks.", file=sys.stderr)
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
