"""Finding personal information

`lg.find_pii` reads all the visible text of 120 real web pages, menus and footers included. The
pages are from Zyte's article extraction benchmark. They are not in the catalog, so this runs only
if `LMGUIDE_DATA` holds them, as `web_pages/html/NAME.html.gz`. Each find is model-labelled as right
or wrong, from the words around it. The labels are in `bench/pii_labels.json`, and a find that has
none stops the run. The pages show no IP address, so they say nothing about that finder.
"""

import gzip
import json
from pathlib import Path

import lmguide as lg
from lmguide.data.catalog import data_folder
from lmguide.data.pii import FINDERS
from lmguide.data.webpages import parse, visible_text

LABELS = Path(__file__).with_name("pii_labels.json")


def finds() -> dict[str, str]:
    """The kind of each find, under its page and its place there."""
    folder, found = data_folder() / "web_pages" / "html", {}
    for path in sorted(folder.iterdir()):
        text = visible_text(parse(gzip.decompress(path.read_bytes()).decode()))
        found |= {f"{path.name[:8]}:{f.start}-{f.end}": f.kind for f in lg.find_pii(text)}
    return found


def run() -> dict:
    labels, found = json.loads(LABELS.read_bytes()), finds()
    if unlabelled := found.keys() - labels.keys():
        raise RuntimeError(f"Read these finds, and add them to {LABELS.name}: {sorted(unlabelled)}")
    judged = {kind: [labels[key] for key in found if found[key] == kind] for kind in FINDERS}
    return {"kinds": {kind: {"found": len(v), "right": sum(v)} for kind, v in judged.items()}}


def rows(result: dict) -> list[list[str]]:
    names = {"email": "E-mail addresses", "phone": "Phone numbers", "ip": "IP addresses"}
    counts = ((names[kind], r["found"], r["right"]) for kind, r in result["kinds"].items())
    return [["", "Found", "Right", "Precision"]] + [
        [name, str(found), str(right), f"{right / found:.0%}" if found else "–"]
        for name, found, right in counts
    ]
