"""Runs random scripts on a real RabbitMQ and on Hoplab, and prints the smallest that differs.
Then tries Hoplab's exports on that broker. With `--only imports`, it has the broker import mutated
definitions files instead, and compares that with `hoplab check`. With `--only pull`, it tries
`hoplab pull`."""

import argparse
import json
import os
import random
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor, as_completed
from pathlib import Path

from .compare import Verdict, compare, smallest
from .exports import prove_exports
from .imports import compare_imports
from .pull import prove_pull
from .scripts import KINDS, generate
from .simulator import Simulator

SHRUNK = 3  # shrinking takes many recordings, so only the shortest few get it


def try_script(options: argparse.Namespace, number: int, simulator: Simulator) -> Verdict:
    return compare(*generate(options.seed, number, options.kind, simulator), simulator)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev oracle", description=__doc__)
    parser.add_argument("--seed", type=int, default=random.randrange(10**6), help="default: random")
    parser.add_argument("--count", type=int, default=200, help="scripts or imports (default 200)")
    parser.add_argument("--kind", choices=[it.__name__ for it in KINDS], help="default: a mix")
    parser.add_argument("--jobs", type=int, default=4, help="scripts run at once (default 4)")
    parser.add_argument("--save", type=Path, default=os.devnull, help="a file for the recordings")
    parser.add_argument(
        "--only", choices=["scripts", "exports", "imports", "pull"], help="default: the first two"
    )
    parser.add_argument(
        "--documents", type=int, default=6, help="random ones to export (default 6)"
    )
    parser.add_argument("--queues", type=int, default=1200, help="to pull in pages (default 1200)")
    parser.add_argument("--record", action="store_true", help="write tests/pull/ anew")
    parser.add_argument("--hoplab", required=True, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.count < 1 or options.jobs < 1:
        parser.error("--count and --jobs must be at least 1")
    if options.documents < 0:
        parser.error("--documents must be at least 0")
    return options


def main() -> int:
    options = parse_options()
    passed = True
    if options.only in (None, "scripts"):
        passed &= compare_scripts(options)
    if options.only in (None, "exports"):
        passed &= prove_exports(options.hoplab, options.seed, options.documents, options.jobs)
    if options.only == "imports":
        passed &= compare_imports(
            options.hoplab, options.seed, options.count, options.jobs, options.save
        )
    if options.only == "pull":
        passed &= prove_pull(options.hoplab, options.queues, options.record)
    return 0 if passed else 1


def compare_scripts(options: argparse.Namespace) -> bool:
    simulator = Simulator(options.hoplab)
    print(f"Seed {options.seed}, {options.count} scripts", flush=True)
    tally: Counter[str] = Counter()
    different: list[Verdict] = []
    pool = ProcessPoolExecutor(options.jobs)
    try:
        with options.save.open("w", encoding="utf-8") as saved:
            numbers = range(options.count)
            runs = [pool.submit(try_script, options, number, simulator) for number in numbers]
            for verdict in (run.result() for run in as_completed(runs)):
                tally[verdict.kind] += 1
                if verdict.kind != "open":
                    print(json.dumps(verdict.case, separators=(",", ":")), file=saved, flush=True)
                if verdict.kind != "same":
                    print(f"{verdict.kind}: {verdict.case['name']}: {verdict.detail}", flush=True)
                if verdict.kind == "different":
                    different.append(verdict)
                if tally.total() % 100 == 0:
                    print(f"{tally.total()} done", file=sys.stderr)
        print(f"{tally['same']} same, {tally['different']} different, {tally['open']} left open")
        if different:
            shortest = sorted(different, key=length)[:SHRUNK]
            show(min(pool.map(smallest, shortest, [simulator] * len(shortest)), key=length))
    finally:
        pool.shutdown(cancel_futures=True)
    return not different and tally["same"] > 0


def length(verdict: Verdict) -> int:
    return len(verdict.case["steps"])


def show(verdict: Verdict) -> None:
    print("\nThe smallest script that differs:")
    for index, step in enumerate(verdict.case["steps"]):
        print(f"{index:3} {json.dumps(step)}")
    print(f"At {verdict.detail}\n\nAs a recorded case:")
    print(json.dumps(verdict.case, separators=(",", ":")))


if __name__ == "__main__":
    sys.exit(main())
