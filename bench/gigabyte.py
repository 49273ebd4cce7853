"""A gigabyte

`lmguide clean --preset web` and `lmguide audit` each run as a command, from start to finish, on
JSON Lines files of 100 MB and 1 GB. A seeded generator makes the documents, of 3 kB on average, by
joining short runs of words from the addresses. One in twenty is a copy of a recent document, and
one in twenty a near copy. Memory is the peak of the private memory of the command and all its
workers, added up, with a page that they share counted once. It is read from Linux's `/proc` five
times a second. Files that are mapped from disk are not counted, since the system can drop them.
"""

import json
import re
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import numpy as np

import lmguide as lg


def generate(path: Path, size: int) -> None:
    text, rng = " ".join(" ".join(lg.read_corpus()["text"]).split()), np.random.default_rng(0)
    spaces = np.array([found.start() for found in re.finditer(" ", text)])
    runs = [text[a:b] for a, b in zip(spaces[::8], spaces[8::8], strict=False)]
    with path.open("w", encoding="utf-8") as file:
        recent, written = "", 0
        while written < size:
            chosen = rng.integers(len(runs), size=(1 + int(rng.exponential(7.5)), 8)).tolist()
            fresh = "\n".join("".join(runs[n] for n in line).strip() + "." for line in chosen)
            chance = rng.random()
            recent = recent if chance < 0.05 else f"{recent} Read on." if chance < 0.1 else fresh
            written += file.write(json.dumps({"text": recent}) + "\n")


def private_bytes(process: int) -> int:
    with suppress(OSError, TypeError):  # it may end while we look
        own = re.search(r"Pss_Anon:\s+(\d+)", Path(f"/proc/{process}/smaps_rollup").read_text())[1]
        children = Path(f"/proc/{process}/task/{process}/children").read_text().split()
        return 1024 * int(own) + sum(private_bytes(int(child)) for child in children)
    return 0


def measure(*arguments: object) -> dict[str, float]:
    command, peak = [sys.executable, "-m", "lmguide", *map(str, arguments)], 0
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=sys.stderr) as process:
        while process.poll() is None:
            peak = max(peak, private_bytes(process.pid))
            time.sleep(0.2)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return {"seconds": time.perf_counter() - start, "megabytes": peak / 1e6}


def run() -> dict:
    lg.clean(["So that nothing has to be compiled or fetched under the clock."], "web")
    found = {"clean": [], "audit": []}
    for size in (10**8, 10**9):
        with tempfile.TemporaryDirectory() as folder:
            generate(path := Path(folder, "corpus.jsonl"), size)
            found["clean"].append(measure("clean", path, "--preset=web", f"--out={folder}/clean"))
            found["audit"].append(measure("audit", path, f"--out={folder}/audit.html"))
    return {"commands": found}


def rows(result: dict) -> list[list[str]]:
    table = [["", "100 MB", "1 GB", "Ratio of times", "Memory, 100 MB", "Memory, 1 GB"]]
    for name, runs in result["commands"].items():
        times, ratio = (
            [f"{r['seconds']:.0f} s" for r in runs],
            runs[1]["seconds"] / runs[0]["seconds"],
        )
        table.append(
            [f"`{name}`", *times, f"{ratio:.1f}", *(f"{r['megabytes']:,.0f} MB" for r in runs)]
        )
    return table
