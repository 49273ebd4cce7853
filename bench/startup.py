"""Starting up

Each figure is the median of seven fresh processes, and includes starting Python.
"""

import statistics
import subprocess
import sys
import timeit

COMMANDS = {
    "import torch": ["-c", "import torch"],
    "import lmguide": ["-c", "import lmguide"],
    "lmguide --help": ["-m", "lmguide", "--help"],
}


def seconds_for(arguments: list[str]) -> float:
    command = [sys.executable, *arguments]
    times = timeit.repeat(lambda: subprocess.check_output(command), number=1, repeat=7)
    return round(statistics.median(times), 4)


def run() -> dict:
    return {"seconds": {name: seconds_for(arguments) for name, arguments in COMMANDS.items()}}


def rows(result: dict) -> list[list[str]]:
    times = result["seconds"]
    return [["", "Time", "Share of `import torch`"]] + [
        [f"`{name}`", f"{seconds:.2f} s", f"{seconds / times['import torch']:.0%}"]
        for name, seconds in times.items()
    ]
