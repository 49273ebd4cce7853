"""Benchmarks. Each module has a docstring that is its method, `run()`, and `rows(result)`.

One that checks as well as measures also has `faults(result)`, which lists what is wrong.
"""

from pathlib import Path

NAMES = [
    "shakespeare", "best_loss", "budgets", "gpu", "kills", "builds", "league", "translation",
    "writing", "scoring", "fidelity", "published", "finetuning", "adapting", "probes", "bpe",
    "ngrams", "extraction", "agreement", "filters", "gigabyte", "gigabuild", "pii", "startup",
    "calls", "chapters", "pages",
]  # fmt: skip
RESULTS = Path(__file__).with_name("results.json")
