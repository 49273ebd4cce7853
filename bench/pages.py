"""Drawing the site

Each page of the rendered site is opened in Chromium from a server on the same machine. Its time
runs from the request until the text and every figure are drawn. The pages are opened in turn in one
tab, as a reader would, so the scripts come from the browser's cache after the first page. That one
is the front page, and is shown apart as well. It needs `make site` first.
"""

from bench.chapters import spread
from tools.check_site import SITE, browsing, draw, serving


def run() -> dict:
    if not SITE.exists():
        raise FileNotFoundError("the site has not been rendered")
    names = sorted(path.relative_to(SITE).as_posix() for path in SITE.rglob("*/*.html"))
    with serving(SITE) as root, browsing([], guarded=False) as page:
        return {
            "pages": {name: round(draw(page, root + name), 2) for name in ["index.html", *names]}
        }


def rows(result: dict) -> list[list[str]]:
    times = [(seconds, name.rpartition("/")[2]) for name, seconds in result["pages"].items()]
    return [
        ["", "How many", "Median", "Slowest", "Slow ones"],
        spread("Pages", times, 2, 2),
        spread("The first visit", times[:1], 2, 2),
    ]
