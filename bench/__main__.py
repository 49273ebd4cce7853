"""Run benchmarks, and record their results with the machine that they ran on."""

import argparse
import json
import os
import platform
import re
import sys
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

import torch

from bench import NAMES, RESULTS
from lmguide.training.recipes import pick_precision


def processor() -> str:
    info = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    return named[1] if named else platform.processor() or platform.machine()


def machine(precision: str) -> str:
    libraries = ", ".join(f"{name} {version(name)}" for name in ("torch", "transformers"))
    return (
        f"{os.cpu_count()} cores of {processor()}, where lmguide trains in {precision}; "
        f"Python {platform.python_version()}, {libraries}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench", description=__doc__)
    parser.add_argument("names", nargs="*", help=f"any of {', '.join(NAMES)} (default: all)")
    parser.add_argument("--no-save", action="store_true", help="only print the results")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(NAMES):
        parser.error(f"no benchmark is called {min(unknown)}")
    precision = pick_precision(torch.device("cpu"))
    kind = f"{re.split(r'\W', processor())[0]}, {precision}"  # each kind keeps its own result
    faults = []
    for name in arguments.names or NAMES:
        module = import_module(f"bench.{name}")
        try:
            result = module.run() | {"machine": machine(precision)}
        except FileNotFoundError as error:
            if arguments.names:
                raise
            print(f"Skipped {name}: {error}\n")
            continue
        print(*(" | ".join(row) for row in module.rows(result)), "", sep="\n", flush=True)
        if hasattr(module, "faults"):
            faults += [f"{name}: {fault}" for fault in module.faults(result)]
        if not arguments.no_save:
            results = json.loads(RESULTS.read_bytes())
            results.setdefault(name, {})[kind] = result
            RESULTS.write_text(json.dumps(results, indent=2) + "\n", encoding="utf-8")
    if faults:
        sys.exit("\n".join(faults))


if __name__ == "__main__":
    main()
