"""The default build on four corpora

Each row is one run of `lmguide build SOURCE --device cpu` in a fresh process, with the default
budget of 60 seconds. The time is that of the whole command, imports included. The scores are bits
per byte on the run's own test split, where lower is better. The Python source is the top-level
modules of the standard library, so it varies with the version of Python.
"""

import json
import subprocess
import sys
import sysconfig
import tempfile
import time

import lmguide as lg


def build(*sources: object) -> dict:
    command = [sys.executable, "-m", "lmguide", "build", *map(str, sources), "--device=cpu"]
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        found = json.loads(subprocess.check_output([*command, "--json"], cwd=folder))
        seconds = time.perf_counter() - start
    print(*(f"    {''.join(sample)!r}" for sample in found["samples"]), sep="\n")
    scores = {"model": found["test"]["bits_per_byte"], **found["baselines"]}
    size = {"bytes": found["cleaning"]["kept"]["bytes"], "parameters": found["parameters"]}
    return {"seconds": round(seconds, 1), **size, **{k: round(v, 3) for k, v in scores.items()}}


def run() -> dict:
    corpora = {
        "The built-in sample": [],
        "29 books": [lg.fetch("books")],
        "Tiny Shakespeare": [lg.fetch("tinyshakespeare/input.txt")],
        "Python source": [f"{sysconfig.get_path('stdlib')}/*.py"],
    }
    return {"corpora": {name: build(*sources) for name, sources in corpora.items()}}


def faults(result: dict) -> list[str]:
    return [
        f"The model of {name} lost to {rival}."
        for name, scores in result["corpora"].items()
        for rival in ("xz", "unigram")
        if not scores["model"] < scores[rival]
    ]


def rows(result: dict) -> list[list[str]]:
    return [["Corpus", "Size", "Parameters", "Time", "Model", "xz", "Unigram"]] + [
        [name, f"{r['bytes'] / 1e6:.1f} MB", f"{r['parameters']:,}", f"{r['seconds']:.0f} s"]
        + [f"{r[rival]:.2f}" for rival in ("model", "xz", "unigram")]
        for name, r in result["corpora"].items()
    ]
