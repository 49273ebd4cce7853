"""Generate, render and check the book. None of this is in the wheel."""

from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def notebooks(root: Path = ROOT) -> list[Path]:
    """Every notebook, in book order."""
    return [*sorted(root.glob("nbs/*.ipynb")), *sorted(root.glob("nbs/[0-9]*/*.ipynb"))]
