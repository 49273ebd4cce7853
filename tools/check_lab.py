"""Run notebooks in a real JupyterLab, and work every control of their widgets."""

import argparse
import json
import os
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from subprocess import DEVNULL, Popen
from typing import NamedTuple

import nbformat
from playwright.sync_api import Locator, Page, expect

from tools.check_site import browsing

HOSTILE = "<b>loud</b> <img src=x onerror=alert(1)> costs $5 or $6"
CELLS = [
    "from lmguide.foundations.plots import highlight, playground\n"
    "playground(lambda text='quiet', loud=True: text.upper() if loud else text)",
    "import lmguide as lg\nlm = lg.train(lg.read_corpus()['text'][:5], seconds=4)",
    "lg.explore(lm)",
    f"display(highlight([{HOSTILE!r}]), lg.CorpusIndex.build([{HOSTILE!r}]).search('costs'))",
]
OPTIONS = [
    "--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0", "--expose-app-in-browser",
    "--LabApp.news_url=None", "--LabApp.extension_manager=readonly",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
]  # fmt: skip
PATIENCE = 120_000  # milliseconds
# The toolbar says "idle" before the file has loaded, and cells that are run then go nowhere.
READY = """() => {
    const context = window.jupyterapp?.shell.currentWidget?.context;
    const kernel = context?.sessionContext.session?.kernel;
    return context?.isReady && context.sessionContext.isReady
        && kernel?.connectionStatus === "connected" && kernel.status === "idle";
}"""


RUN_ALL = "jupyterapp.commands.execute('notebook:run-all-cells').then(() => null)"
CLOSE = """async () => {
    const panel = jupyterapp.shell.currentWidget;
    await panel.sessionContext.shutdown();
    panel.dispose();
}"""
# The seconds from the next change of a control until its answer, or the start of one, is drawn.
LISTEN = """() => {
    const kernel = jupyterapp.shell.currentWidget.sessionContext.session.kernel;
    let sent, start, end;
    window.answered = new Promise((resolve, reject) => {
        setTimeout(() => reject(new Error("A widget did not answer.")), 120000);
        kernel.anyMessage.connect(function hear(_, { msg, direction }) {
            const { data, execution_state } = msg.content;
            if (direction === "send" && msg.header.msg_type === "comm_msg") {
                sent = msg.header.msg_id;
                start ??= performance.now();
            } else if (sent && msg.parent_header.msg_id === sent) {
                const done = execution_state === "idle";
                if (done || (data?.method === "update" && data.state.value))
                    requestAnimationFrame(() => (end ??= performance.now()));
                if (done) {
                    kernel.anyMessage.disconnect(hear);
                    requestAnimationFrame(() => resolve((end - start) / 1000));
                }
            }
        });
    });
}"""
WIDGETS = ("<playground>", "<conversation>")
CONTROLS = ".jp-Notebook :is(.widget-textarea, .widget-text, .widget-slider, .widget-checkbox)"
FAULTS = ".jp-Notebook [data-mime-type='application/vnd.jupyter.stderr']"


class Timing(NamedTuple):
    seconds: float  # for all the cells
    answers: list[float]  # for each control


@contextmanager
def lab(folder: Path) -> Iterator[dict]:
    """A JupyterLab with its settings in `folder`, and its description of itself."""
    places = dict.fromkeys(["JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR"], str(folder))
    settings = (
        folder / "lab/user-settings/@jupyterlab/notebook-extension/tracker.jupyterlab-settings"
    )
    settings.parent.mkdir(parents=True)
    settings.write_text('{"windowingMode": "none"}')  # or cells out of sight would not be drawn
    command = [sys.executable, "-m", "jupyterlab", *OPTIONS]
    with Popen(command, cwd=folder, env=os.environ | places, stderr=DEVNULL) as server:
        try:
            while not list(folder.glob("jpserver-*-open.html")):  # written after the description
                if server.poll() is not None:
                    sys.exit(f"JupyterLab did not start. To see why, run: {' '.join(command)}")
                time.sleep(0.2)
            yield json.loads(next(folder.glob("jpserver-*.json")).read_bytes())
        finally:
            server.terminate()


def work(page: Page, control: Locator) -> float:
    """Change a control as a reader would, and return the seconds until its answer."""
    page.evaluate(LISTEN)
    if (handle := control.get_by_role("slider")).count():
        at_top = handle.get_attribute("aria-valuenow") == handle.get_attribute("aria-valuemax")
        handle.press("ArrowLeft" if at_top else "ArrowRight")
    elif (box := control.get_by_role("checkbox")).count():
        box.click()
    elif (area := control.locator("textarea")).count():
        area.fill(f"{area.input_value()} ")
    else:
        control.locator("input").fill("Hello")
        control.locator("input").press("Enter")
    return page.evaluate("answered")


class Reader:
    """Opens notebooks in one JupyterLab, each in an empty folder and a fresh kernel."""

    def __init__(self, page: Page, folder: Path) -> None:
        self.page, self.folder = page, folder

    @contextmanager
    def opening(self, notebook: nbformat.NotebookNode) -> Iterator[None]:
        notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python"}
        for cell in notebook.cells:
            cell.get("outputs", []).clear()
        path = Path(tempfile.mkdtemp(dir=self.folder), "chapter.ipynb")
        nbformat.write(notebook, path)
        command = "path => void jupyterapp.commands.execute('docmanager:open', { path })"
        self.page.evaluate(command, path.relative_to(self.folder).as_posix())
        self.page.wait_for_function(READY)
        try:
            yield
        finally:
            self.page.evaluate(CLOSE)
        if left := {file.name for file in path.parent.iterdir()} - {
            path.name,
            ".ipynb_checkpoints",
        }:
            raise RuntimeError(f"The notebook left files behind: {sorted(left)}")

    def run(self, widgets: int) -> Timing:
        """Run all the cells, which should show this many widgets, and work each control."""
        page, start = self.page, time.perf_counter()
        page.evaluate(RUN_ALL)
        seconds = time.perf_counter() - start
        if faults := "".join(page.locator(FAULTS).all_inner_texts()):
            raise RuntimeError(faults[-2000:])
        expect(page.locator(".jp-Notebook .widget-vbox")).to_have_count(widgets)
        answers = []
        for control in page.locator(CONTROLS).all():
            answers.append(work(page, control))
            for answer in page.locator(".jp-Notebook .widget-html-content").all_inner_texts():
                if answer.partition(":")[0].endswith("Error"):
                    raise RuntimeError(f"A widget answered: {answer}")
        return Timing(seconds, answers)

    def read(self, path: Path) -> Timing:
        """Run a chapter. Its stored outputs say how many widgets it has."""
        notebook = nbformat.read(path, as_version=4)
        outputs = (output for cell in notebook.cells for output in cell.get("outputs", []))
        widgets = sum(o.get("data", {}).get("text/plain") in WIDGETS for o in outputs)
        with self.opening(notebook):
            return self.run(widgets)


@contextmanager
def reading() -> Iterator[Reader]:
    expect.set_options(timeout=PATIENCE / 4)
    with tempfile.TemporaryDirectory() as folder, lab(Path(folder)) as server, browsing([]) as page:
        page.set_default_timeout(PATIENCE)
        page.goto(f"{server['url']}lab?token={server['token']}")
        page.wait_for_function("window.jupyterapp?.restored.then(() => true)")
        yield Reader(page, Path(folder))


def try_widgets(reader: Reader) -> None:
    page = reader.page
    with reader.opening(nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, CELLS)])):
        reader.run(widgets=2)
        expect(page.locator(".js-plotly-plot .scatter .point").first).to_be_visible()
        page.locator(".widget-textarea textarea").first.fill(HOSTILE)
        expect(page.locator(".widget-html-content").first).to_have_text(HOSTILE)
        expect(page.locator(".jp-RenderedHTML")).to_contain_text([HOSTILE, "costs $5 or $6"])
    print("A playground, the loss curve and the panel work in JupyterLab, and text stays text.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path, help="default: a few widgets")
    paths = parser.parse_args().paths
    with reading() as reader:
        for path in paths:
            seconds, answers = reader.read(path)
            print(f"{seconds:5.0f} s  {path.name}, answers in", *(f"{s:.2f}" for s in answers))
        if not paths:
            try_widgets(reader)


if __name__ == "__main__":
    main()
