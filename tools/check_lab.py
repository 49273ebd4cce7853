"""Run a playground and a live loss curve in a real JupyterLab, and type into the playground."""

import json
import os
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from subprocess import DEVNULL, Popen

import nbformat
from playwright.sync_api import expect

from tools.check_site import browsing

CELLS = [
    "from lmguide.foundations.plots import playground\n"
    "playground(lambda text='quiet': f'<{text.upper()}>')",
    "import lmguide as lg\nlm = lg.train(lg.read_corpus()['text'][:5], seconds=4)",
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


@contextmanager
def lab(folder: Path) -> Iterator[dict]:
    """A JupyterLab with its settings in `folder`, and its description of itself."""
    places = dict.fromkeys(["JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR"], str(folder))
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


def main() -> None:
    expect.set_options(timeout=PATIENCE)
    notebook = nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, CELLS)])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python"}
    with tempfile.TemporaryDirectory() as folder, lab(Path(folder)) as server, browsing([]) as page:
        nbformat.write(notebook, Path(folder, "try.ipynb"))
        page.goto(f"{server['url']}lab/tree/try.ipynb?token={server['token']}")
        page.wait_for_function(READY, timeout=PATIENCE)
        page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")
        expect(page.locator(".js-plotly-plot .scatter .point").first).to_be_visible()
        page.locator(".widget-textarea textarea").fill("loud")
        expect(page.locator(".widget-html-content")).to_have_text("<LOUD>")
    print("A playground and the loss curve work in JupyterLab.")


if __name__ == "__main__":
    main()
