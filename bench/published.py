"""Published results

GPT-2 in float32, on whole tests. WikiText-2 is the raw test split, with its rows joined by two line
breaks and blank rows empty, read with a window and a stride of 1,024 and no boundary token. It is
not in the catalog, so put `wiki.test.raw` in the folder `wikitext2` of `LMGUIDE_DATA`. LAMBADA is
marked on the whole last word. The figures beside ours are those that are reported for these
protocols.
"""

import lmguide as lg
from bench.peers import MODELS
from lmguide.data.catalog import data_folder

REPORTED = {
    "WikiText-2 perplexity": 29.94,
    "LAMBADA accuracy (%)": 32.56,
    "LAMBADA perplexity": 40.06,
}


def wikitext() -> list[str]:
    lines = (data_folder() / "wikitext2/wiki.test.raw").read_text(encoding="utf-8").split("\n")
    return [f"{line}\n" if line.strip() else "" for line in lines[:-1]]


def run() -> dict:
    text, lm = "\n\n".join(wikitext()), lg.load(MODELS["GPT-2"])
    wiki, lambada = lg.perplexity(lm, text, 1024, 1024, boundary=False), lg.evaluate(lm, "lambada")
    found = wiki.perplexity, 100 * lambada.score, lambada.perplexity
    return {"found": {name: round(value, 3) for name, value in zip(REPORTED, found, strict=True)}}


def faults(result: dict) -> list[str]:
    return [
        f"{name} is {result['found'][name]}, and {reported} is reported."
        for name, reported in REPORTED.items()
        if not abs(result["found"][name] / reported - 1) < 0.001
    ]


def rows(result: dict) -> list[list[str]]:
    return [["", "Reported", "lmguide", "Difference"]] + [
        [name, f"{REPORTED[name]:.2f}", f"{value:.2f}", f"{value / REPORTED[name] - 1:+.2%}"]
        for name, value in result["found"].items()
    ]
