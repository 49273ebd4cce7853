"""Filters against datatrove

Both sides apply Gopher's quality and repetition rules and C4's rules to the same documents, and
make a MinHash signature of each one that passes, in one process on one core. datatrove's filters
and its signature step are called directly on strings in memory. Our side is one call of `lg.clean`,
which also reads and writes the corpus on disk, removes exact copies, and goes on from the
signatures to remove near duplicates. The "web" column is the whole preset, with its language filter
and blocklist too. Each figure is the best of three runs for us and one run for datatrove, after a
warm-up on other text. The documents are those of the agreement benchmark, and single paragraphs.

The warm-up is the time for a new process to import the library and filter one document. Ours
includes loading the language model and the compiled loops. The first one after installation also
has to compile them.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable

import lmguide as lg
from bench.agreement import real_documents


def datatrove() -> Callable[[list[str]], None]:
    from datatrove.data import Document
    from datatrove.pipeline import filters
    from datatrove.pipeline.dedup import MinhashDedupSignature

    steps = [filters.GopherRepetitionFilter(), filters.GopherQualityFilter()]
    steps.append(filters.C4QualityFilter())
    minhash = MinhashDedupSignature(tempfile.gettempdir())  # nothing is written there

    def pipeline(texts: list[str]) -> None:
        for document in (Document(text, "") for text in texts):
            if all(step.filter(document) is True for step in steps):
                minhash.get_signature(minhash.get_shingles(document.text))

    return pipeline


def same_work(texts: list[str]) -> None:
    rules = [lg.Gopher(english=True), lg.C4(english=True)]
    lg.clean(texts, filters=rules, near_duplicates=True, workers=1)


def whole_preset(texts: list[str]) -> None:
    lg.clean(texts, "web", languages="en", workers=1)


def seconds(function: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - start


def warm_ups(text: str) -> dict[str, float]:
    def fresh(call: str, **variables: str) -> None:
        code = f"from bench.filters import *; {call}([{text!r}])"
        subprocess.run([sys.executable, "-c", code], env=os.environ | variables, check=True)

    with tempfile.TemporaryDirectory() as cache:
        first = seconds(lambda: fresh("whole_preset", NUMBA_CACHE_DIR=cache))
    return {
        "first": first,
        "ours": seconds(fresh, "whole_preset"),
        "theirs": seconds(fresh, "datatrove()"),
    }


def run() -> dict:
    sets, theirs, found = real_documents(), datatrove(), {}
    paragraphs = [p for text in sets.pop("Addresses") for p in text.split("\n\n")]
    sets["Paragraphs of addresses"], cores = paragraphs[10:4000], os.sched_getaffinity(0)
    os.sched_setaffinity(0, [min(cores)])
    try:
        for function in (theirs, same_work, whole_preset):
            function(["\n".join(paragraphs[:9]), "\n".join(paragraphs[1:10])])
        for name, texts in sets.items():
            found[name] = {
                "megabytes": len("".join(texts).encode()) / 1e6,
                "datatrove": seconds(theirs, texts),
                "ours": min(seconds(same_work, texts) for _ in range(3)),
                "web": min(seconds(whole_preset, texts) for _ in range(3)),
            }
    finally:
        os.sched_setaffinity(0, cores)
    return {"sets": found, "warm_up": warm_ups("\n".join(paragraphs[:9]))}


def rows(result: dict) -> list[list[str]]:
    table = [["", "MB", "datatrove", "lmguide", "Ratio", "“web”"]]
    for name, found in result["sets"].items():
        theirs, ours, web = (found["megabytes"] / found[k] for k in ("datatrove", "ours", "web"))
        speeds = [f"{theirs:.2f} MB/s", f"{ours:.1f} MB/s", f"**{ours / theirs:.0f}×**"]
        table.append([name, f"{found['megabytes']:.1f}", *speeds, f"{web:.1f} MB/s"])
    times = result["warm_up"]
    ours = f"{times['ours']:.1f} s, or {times['first']:.1f} s at first"
    return [*table, ["Warm-up", "", f"{times['theirs']:.1f} s", "", "", ours]]
