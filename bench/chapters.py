"""The chapters in JupyterLab

Each chapter with code is opened in a real JupyterLab, in Chromium, with a fresh kernel and an empty
folder, and all its cells are run. The browser shares the cores. Data and models are already on
disk. A chapter fails if it shows an error or a warning, or leaves a file behind.

Then each control of each widget is changed once: a slider by one step, a text by one character.
Its time is from the change until the answer is drawn, or for a conversation the first word of it.
The first change comes as soon as the last cell has run, when the browser may still be drawing.
"""

import statistics
import sys

import nbformat

import lmguide as lg
from tools import notebooks
from tools.check_lab import reading


def run() -> dict:
    lg.sample_model()  # or the first chapter to use it would have to train it
    found, failed = {}, []
    with reading() as reader:
        for path in notebooks():
            if not any(cell.cell_type == "code" for cell in nbformat.read(path, 4).cells):
                continue
            name = path.stem.lstrip("0123456789_")
            try:
                seconds, answers = reader.read(path)
                found[name] = {"seconds": round(seconds), "answers": [round(s, 2) for s in answers]}
            except (RuntimeError, AssertionError) as error:
                failed.append(name)
                print(error, file=sys.stderr)
            print(name, found.get(name, "failed"), file=sys.stderr, flush=True)
    return {"chapters": found, "failed": failed}


def faults(result: dict) -> list[str]:
    return [f"{name} failed." for name in result["failed"]]


def spread(what: str, times: list[tuple[float, str]], limit: float, digits: int) -> list[str]:
    """A row that sums up some times, each of which belongs to a chapter."""
    worst, name = max(times)
    median = statistics.median(seconds for seconds, _ in times)
    over = f"{sum(seconds > limit for seconds, _ in times)} over {limit} s"
    return [what, str(len(times)), f"{median:.{digits}f} s", f"{worst:.{digits}f} s, {name}", over]


def rows(result: dict) -> list[list[str]]:
    chapters = result["chapters"].items()
    return [
        ["", "How many", "Median", "Slowest", "Slow ones"],
        spread("Chapters", [(each["seconds"], name) for name, each in chapters], 90, 0),
        spread("Controls", [(s, name) for name, each in chapters for s in each["answers"]], 0.5, 2),
        *([f"Failed: {name}", "", "", "", ""] for name in result["failed"]),
    ]
