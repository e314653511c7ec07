#!/usr/bin/env python3
"""How the command line's cost grows with its input: growth.py HOPLAB. Exits with 1 on a miss."""

import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

RUNS = 5
QUEUES = (1_000, 10_000)
MOST_GROWTH = 20
# Each shape of shapes.py, with an exchange to publish to.
SHAPES = {
    "hub": "events",
    "policies": "events",
    "dangling": "events",
    "retry": "events",
    "types": "endpoint1",
}
KEYS = (10_000, 100_000)
FANOUT_QUEUES = 200
# What memory may grow by for each byte more of input: the text is read, and decoded.
MOST_BYTES_A_BYTE = 3


@dataclass
class Cost:
    millis: float  # of processor time, which other programs do not add to
    peak_bytes: int


def measure(*command: str | Path) -> Cost:
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    # 1 is an answer: `check` found an error, or the message reached no queue.
    if process.returncode not in (0, 1):
        raise subprocess.CalledProcessError(process.returncode, command)
    unit = 1 if sys.platform == "darwin" else 1024
    return Cost(1000 * (usage.ru_utime + usage.ru_stime), usage.ru_maxrss * unit)


def write_shape(folder: Path, shape: str, queues: int) -> Path:
    path = folder / f"{shape}-{queues}.json"
    with path.open("wb") as file:
        program = Path(__file__).with_name("shapes.py")
        subprocess.run([sys.executable, program, shape, str(queues)], stdout=file, check=True)
    return path


def time_holds(hoplab: str, folder: Path) -> bool:
    print(f"| Shape | Command | {QUEUES[0]:,} queues, ms | {QUEUES[1]:,} queues, ms | Growth |")
    print("|---|---|---|---|---|")
    holds = True
    for shape, exchange in SHAPES.items():
        files = [write_shape(folder, shape, queues) for queues in QUEUES]
        commands = {"route": ["--exchange", exchange, "--key", "service1.a"], "check": []}
        for command, options in commands.items():
            small, large = (
                min(measure(hoplab, command, file, *options).millis for _ in range(RUNS))
                for file in files
            )
            print(f"| `{shape}` | `{command}` | {small:.0f} | {large:.0f} | {large / small:.0f}× |")
            holds &= large <= MOST_GROWTH * small
    return holds


def memory_holds(hoplab: str, folder: Path) -> bool:
    fanout, keys = folder / "fanout.hoplab", folder / "keys.txt"
    lines = [f"queue q{n}\nbind all -> q{n}\n" for n in range(FANOUT_QUEUES)]
    fanout.write_text("exchange all fanout\n" + "".join(lines))
    print("| Keys | Input, MB | Peak memory, MB |\n|---|---|---|")
    texts, peaks = [], []
    for count in KEYS:
        with keys.open("w") as file:
            file.writelines(f"order.{n}\n" for n in range(count))
        cost = measure(hoplab, "route", fanout, "--exchange", "all", "--keys", keys)
        texts.append(keys.stat().st_size)
        peaks.append(cost.peak_bytes)
        print(f"| {count:,} | {texts[-1] / 1e6:.1f} | {peaks[-1] / 1e6:.1f} |")
    return peaks[1] - peaks[0] <= MOST_BYTES_A_BYTE * (texts[1] - texts[0])


def main() -> int:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        is_linear = time_holds(sys.argv[1], Path(folder))
        print()
        is_constant = memory_holds(sys.argv[1], Path(folder))
    if not is_linear:
        print(f"A command grew more than {MOST_GROWTH} times.", file=sys.stderr)
    if not is_constant:
        print("The memory of `route --keys` grew faster than its input.", file=sys.stderr)
    return 0 if is_linear and is_constant else 1


if __name__ == "__main__":
    sys.exit(main())
