"""Runs scripts on Hoplab."""

import json
import subprocess
from dataclasses import dataclass

from recorder.management import Json

Script = list[Json]


class Unreadable(Exception):
    """Hoplab refused the script, or crashed on it."""


@dataclass(frozen=True)
class Simulator:
    program: str

    def run(self, script: Script) -> Json:
        case = json.dumps({"steps": script}).encode()
        done = subprocess.run([self.program, "run"], input=case, capture_output=True, check=False)
        if done.returncode:
            raise Unreadable(done.stderr.decode().strip())
        result: Json = json.loads(done.stdout)
        return result
