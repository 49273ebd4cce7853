"""Agreement with datatrove

Each document goes through `lg.Gopher(english=True)` and `lg.C4(english=True)`, and through
datatrove's Gopher quality, Gopher repetition and C4 filters with their defaults. The table gives
the share of documents that both sides keep or both remove. The web pages are the 120 of Zyte's
benchmark, once as their main text and once with their menus. They are not in the catalog, so this
runs only if `LMGUIDE_DATA` holds them. The books are cut into passages at the ends of paragraphs.

The limits are the same on both sides. The differences come from where words and sentences are cut:
datatrove uses spaCy, which knows more abbreviations and keeps web addresses whole, so a document
that is close to a limit can fall on either side of it. "Close" counts the Gopher differences in
which one of our measures is within a tenth of its limit.
"""

import gzip
import json
import re
from collections.abc import Callable

import lmguide as lg
from lmguide.data.catalog import data_folder
from lmguide.data.rules import C4, GOPHER_LIMITS, Gopher, gopher_measures
from lmguide.data.webpages import parse, visible_text


def real_documents() -> dict[str, list[str]]:
    folder = data_folder() / "web_pages"
    truth = json.loads((folder / "ground-truth.json").read_bytes())
    pages = (gzip.decompress(path.read_bytes()).decode() for path in sorted(folder.glob("html/*")))
    books = "\n\n".join(lg.read_corpus(lg.fetch("books"))["text"])
    passages = re.findall(r"(?s)\S.{3000}.*?(?=\n\n)", re.sub(r"(?<!\n)\n(?!\n)", " ", books))
    return {
        "Web pages, main text": [page["articleBody"] for page in truth.values()],
        "Web pages, all text": [visible_text(parse(page)) for page in pages],
        "Passages of books": passages[::8],
        "Addresses": list(lg.read_corpus()["text"])[::4],
    }


def peers() -> dict[str, Callable[[str], bool]]:
    """Whether datatrove keeps a text, under each set of rules."""
    from datatrove.data import Document
    from datatrove.pipeline import filters

    def keeps(*steps: filters.base_filter.BaseFilter) -> Callable[[str], bool]:
        return lambda text: all(step.filter(Document(text, "")) is True for step in steps)

    return {
        "gopher": keeps(filters.GopherRepetitionFilter(), filters.GopherQualityFilter()),
        "c4": keeps(filters.C4QualityFilter()),
    }


def is_close(text: str) -> bool:
    found = gopher_measures(text)
    limits = [(found[rule], end) for rule, ends in GOPHER_LIMITS.items() for end in ends]
    return any(abs(value - end) < end / 10 for value, end in limits if end not in (0, 1))


def compare(texts: list[str], theirs: dict[str, Callable[[str], bool]]) -> dict[str, int]:
    def differing(name: str, ours: Callable[[str], str]) -> list[str]:
        return [text for text in texts if theirs[name](text) == bool(ours(text))]

    gopher, c4 = Gopher(english=True), C4(english=True)
    different = differing("gopher", gopher)
    return {
        "documents": len(texts),
        "removed": sum(bool(gopher(text) or c4(text)) for text in texts),
        "gopher": len(different),
        "close": sum(map(is_close, different)),
        "c4": len(differing("c4", c4)),
    }


def run() -> dict:
    theirs = peers()
    return {"sets": {name: compare(texts, theirs) for name, texts in real_documents().items()}}


def rows(result: dict) -> list[list[str]]:
    table = [["", "Documents", "We remove", "Gopher", "Close", "C4"]]
    for name, found in result["sets"].items():
        same = {k: f"{1 - found[k] / found['documents']:.1%}" for k in ("gopher", "c4")}
        close = f"{found['close']} of {found['gopher']}"
        counts = [str(found["documents"]), str(found["removed"])]
        table.append([name, *counts, same["gopher"], close, same["c4"]])
    return table
