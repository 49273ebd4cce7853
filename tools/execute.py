"""Run notebooks, each in a fresh kernel and an empty folder outside the checkout."""

import argparse
import sys
import tempfile
import time
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbdev.clean import clean_nb

import lmguide as lg
from tools import notebooks

WIDGET = "application/vnd.jupyter.widget-view+json"


def is_progress_bar(output: nbformat.NotebookNode) -> bool:
    data = output.get("data", {})
    return WIDGET in data and "text/html" not in data and "/s]" in data.get("text/plain", "")


def tidy(notebook: nbformat.NotebookNode) -> None:
    """Drop what differs on every run, and the widgets, whose still picture takes their place."""
    notebook.metadata.pop("widgets", None)
    for cell in notebook.cells:
        if "outputs" in cell:
            cell.outputs = [output for output in cell.outputs if not is_progress_bar(output)]
        for output in cell.get("outputs", []):
            output.get("data", {}).pop(WIDGET, None)
    clean_nb(notebook)


def execute(path: Path, save: bool) -> None:
    notebook = nbformat.read(path, as_version=4)
    with tempfile.TemporaryDirectory() as folder:
        resources = {"metadata": {"path": folder}}
        NotebookClient(notebook, timeout=900, resources=resources, coalesce_streams=True).execute()
        if left := [file.name for file in Path(folder).iterdir()]:
            raise RuntimeError(f"The notebook left files behind: {left}")
    if save:
        tidy(notebook)
        nbformat.write(notebook, path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path, help="default: every notebook")
    parser.add_argument("--save", action="store_true", help="store the outputs")
    arguments = parser.parse_args()
    lg.sample_model()  # or the first chapter to use it would show its training
    failed = []
    for path in arguments.paths or notebooks():
        start = time.perf_counter()
        try:
            execute(path, arguments.save)
        except (CellExecutionError, RuntimeError) as error:
            print(error, file=sys.stderr)
            failed.append(path.name)
        print(f"{time.perf_counter() - start:5.0f} s  {path.parent.name}/{path.name}", flush=True)
    if failed:
        sys.exit(f"Failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
