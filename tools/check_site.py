"""Open every page of the site, and a build's report, in Chromium, and list what is wrong."""

import argparse
import shutil
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urlsplit

from playwright.sync_api import Page, Route, sync_playwright

import lmguide as lg
from tools import ROOT, notebooks

SITE = ROOT / "_docs"
EMPTY_FIGURES = """[...document.querySelectorAll('.chart .plot, .plotly-graph-div')]
    .filter(plot => !plot.querySelector('.point, .box, .js-line, .hm image')).length"""
LAST_SLIDER_STEP = """[...document.querySelectorAll('.js-plotly-plot')]
    .filter(plot => plot.layout.sliders)
    .map(plot => Plotly.update(plot, ...plot.layout.sliders[0].steps.at(-1).args)).length"""
DRAWN = """() => [...document.querySelectorAll('.chart .plot, .plotly-graph-div')]
    .every(plot => plot.querySelector('.main-svg')) && performance.now()"""
TOO_WIDE = "document.documentElement.scrollWidth > innerWidth"
DESKTOP, PHONE = {"width": 1400, "height": 900}, {"width": 375, "height": 800}


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *arguments: object) -> None:
        pass


@contextmanager
def serving(folder: Path) -> Iterator[str]:
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@contextmanager
def browsing(problems: list[str], guarded: bool = True) -> Iterator[Page]:
    """A page that notes its errors in `problems`. If `guarded`, it can reach only this machine,
    at the price of having no cache."""
    path = shutil.which("chromium") or shutil.which("google-chrome")
    flags = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=flags)
        page = browser.new_page(viewport=DESKTOP)

        def refuse(route: Route) -> None:
            problems.append(f"{page.url}: outside request to {route.request.url}")
            route.abort()

        if guarded:
            page.route(lambda url: urlsplit(url).hostname not in ("127.0.0.1", None), refuse)
        page.on("pageerror", lambda error: problems.append(f"{page.url}: {error}"))
        page.on("console", lambda m: m.type == "error" and problems.append(f"{page.url}: {m.text}"))
        yield page


def draw(page: Page, url: str) -> float:
    """Open a page, and return the seconds until its last figure was drawn."""
    page.goto(url)
    return page.wait_for_function(DRAWN).json_value() / 1000


def visit(page: Page, url: str, picture: Path | None) -> Iterator[str]:
    page.set_viewport_size(PHONE)
    draw(page, url)
    if page.evaluate(TOO_WIDE):
        yield f"{url}: the page is wider than a phone"
    if picture:
        page.screenshot(path=picture.with_stem(f"{picture.stem}_phone"), full_page=True)
    page.set_viewport_size(DESKTOP)
    if picture:
        draw(page, url)
        page.screenshot(path=picture, full_page=True)
    empty = page.evaluate(EMPTY_FIGURES)
    if page.evaluate(LAST_SLIDER_STEP):
        page.wait_for_timeout(200)
    if empty or page.evaluate(EMPTY_FIGURES):
        yield f"{url}: a figure is empty"
    if page.locator(".math:not(:has(math))").count():
        yield f"{url}: a formula was not typeset"
    if page.locator(".cell-output-error, .cell-output-stderr").count():
        yield f"{url}: a cell shows an error or a warning"


def check_site(page: Page, pictures: Path | None) -> Iterator[str]:
    pages = sorted(path.relative_to(SITE).as_posix() for path in SITE.rglob("*.html"))
    for path in notebooks():
        name = path.with_name(path.stem.lstrip("0123456789_") + ".html")  # as nbdev names it
        if name.relative_to(ROOT / "nbs").as_posix() not in pages:
            yield f"{path.name} has no page"
    links, anchors = set(), {}
    with serving(SITE) as root:
        for name in pages:
            picture = pictures and pictures / f"{Path(name).stem}.png"
            yield from visit(page, root + name, picture)
            anchors[name] = page.eval_on_selector_all("[id]", "all => all.map(e => e.id)")
            found = page.eval_on_selector_all("a[href]", "all => all.map(a => a.href)")
            links |= {(name, link) for link in map(str, found) if link.startswith(root)}
            if not page.locator("#quarto-sidebar a.active").count():
                yield f"{name}: not in the sidebar"
            if page.locator(".cell").count() and not page.locator("a[download]").count():
                yield f"{name}: no download"
        page.locator("#quarto-search input").first.press_sequentially("perplexity")
        page.locator(".aa-Item").first.wait_for()
    for name, link in sorted(links):
        target, anchor = unquote(urlsplit(link).path[1:]) or "index.html", urlsplit(link).fragment
        if not (SITE / target).is_file() or (anchor and unquote(anchor) not in anchors[target]):
            yield f"{name}: dead link to {link.removeprefix(root)}"
    print(f"Opened {len(pages)} pages and followed {len(links)} links.")


def check_report(page: Page, pictures: Path | None) -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder:
        crawled = lg.read_corpus(lg.fetch("warc/cc-main-2020-34-sample.warc.gz"))
        lg.clean(crawled, "web", languages="all").save(Path(folder, "clean"))
        lg.audit(crawled, test=crawled["text"][:1]).save(Path(folder, "audit.html"))
        models = {"sample": lg.sample_model(), "Pythia": lg.load("EleutherAI/pythia-14m")}
        lg.probe_models(models, ["occupations", "weat"]).save(Path(folder, "probes.html"))
        reports = {
            "a_build": lg.build(out=Path(folder, "run"), steps=100).path / "report.html",
            "a_cleaning": Path(folder, "clean/removed/report.html"),
            "an_audit": Path(folder, "audit.html"),
            "some_probes": Path(folder, "probes.html"),
        }
        for name, path in reports.items():
            yield from visit(page, path.as_uri(), pictures and pictures / f"{name}.png")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pictures", type=Path, help="a folder for screenshots of each page")
    pictures, problems = parser.parse_args().pictures, []
    with browsing(problems) as page:
        problems += [*check_site(page, pictures), *check_report(page, pictures)]
    if problems:
        sys.exit("\n".join(problems))


if __name__ == "__main__":
    main()
