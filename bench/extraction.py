"""Extracting the main text

`lg.read_corpus` reads 120 real web pages from Zyte's article extraction benchmark, which gives the
main text of each. Both texts are cut into overlapping runs of four words. Precision is the share
of the extracted runs that are in the true text, recall is the share of the true runs that were
extracted, and F1 is their harmonic mean. Each is worked out for every page and then averaged. The
extractor is trafilatura at its usual setting. The pages are all articles, so they say little
about forums and shops. The pages are not in the catalog, so this runs only if
`LMGUIDE_DATA` holds them, as `web_pages/html/NAME.html.gz` and `web_pages/ground-truth.json`.
"""

import gzip
import json
import re
from collections import Counter
from pathlib import Path

import numpy as np

import lmguide as lg
from lmguide.data.catalog import data_folder
from lmguide.data.webpages import decoded, parse, visible_text


def runs(text: str) -> Counter:
    words = re.findall(r"\w+", text)
    return Counter(tuple(words[i : i + 4]) for i in range(max(len(words) - 3, 1)))


def scores(text: str, truth: str) -> tuple[float, float, float]:
    found, true = runs(text), runs(truth)
    both = (found & true).total()
    return both / found.total(), both / true.total(), 2 * both / (found.total() + true.total())


def run() -> dict:
    folder = data_folder() / "web_pages"
    truth = json.loads((folder / "ground-truth.json").read_bytes())
    main = {Path(row["source"]): row["text"] for row in lg.read_corpus(folder / "html")}
    if len(main) != len(truth):
        raise RuntimeError(f"Read {len(main)} of the {len(truth)} pages.")
    visible = {p: visible_text(parse(decoded(gzip.decompress(p.read_bytes())))) for p in main}
    means = {}
    for name, texts in {"lmguide": main, "All visible text": visible}.items():
        pages = [scores(t, truth[p.name.split(".")[0]]["articleBody"]) for p, t in texts.items()]
        means[name] = dict(
            zip(("precision", "recall", "f1"), np.mean(pages, 0).round(4), strict=True)
        )
    return {"pages": len(main), "methods": means}


def rows(result: dict) -> list[list[str]]:
    return [["", "Precision", "Recall", "F1"]] + [
        [name, *(f"{value:.3f}" for value in found.values())]
        for name, found in result["methods"].items()
    ]
