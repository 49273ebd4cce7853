"""The project's goals, each with the benchmark that measures it and a test of that one's result."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from bench import published
from bench.gpu import TARGET


class Goal(NamedTuple):
    job: str
    aim: str
    benchmark: str
    met: Callable[[dict], bool]


def lead(sides: dict[str, float], peer: str | None = None) -> float:
    """Our rate over that of a peer, or of the fastest one."""
    rates = [rate for name, rate in sides.items() if name != "lmguide" and peer in (None, name)]
    return sides["lmguide"] / max(rates)


def writes(model: str, *jobs: str) -> Callable[[dict], bool]:
    return lambda result: all(
        lead(sides, "transformers") >= 3 and lead(sides) > 1
        for sides in (result["rates"][model][job] for job in jobs)
    )


def writes_rounded(result: dict) -> bool:
    models = (result["rates"][model] for model in ("GPT-2", "SmolLM2"))
    return all(lead(rates["greedy, int8"]) >= 2 for rates in models)


def rates(sides: dict[str, dict], time: str) -> dict[str, float]:
    return {name: 1 / side[time] for name, side in sides.items()}


def encodes(result: dict) -> bool:
    kinds = (rates(result["encoding"], kind) for kind in ("arrays", "lists"))
    return all(lead(sides, "tiktoken") >= 5 and lead(sides) > 1 for sides in kinds)


def trains(result: dict) -> bool:
    plays = result["corpora"]["Tiny Shakespeare"]
    return plays["nanogpt"]["seconds"] >= 20 * plays["lmguide"]["seconds"]


def fills_a_card(result: dict) -> bool:
    ours, theirs = result["lmguide"], result["trainer"]
    faster = ours["tokens_per_second"] >= 2 * theirs["tokens_per_second"]
    return faster and (ours["utilisation"] or 0) >= 0.5


def reaches(run: dict, seconds: float) -> bool:
    return run["loss"] <= TARGET and run["seconds"] <= seconds


GOALS = [
    Goal("Tiny Shakespeare to a loss of 1.89", "20× nanoGPT's CPU recipe", "shakespeare", trains),
    Goal("The same to 1.47, on two cores", "The time of 18 steps of nanoGPT's GPU recipe",
         "best_loss", lambda r: reaches(r["lmguide"], 18 * r["step"])),
    Goal("The same, on one H100", "10 seconds, after compiling",
         "gpu", lambda r: reaches(r["shakespeare"], 10)),
    Goal("124 million parameters on one H100", "50% of its peak, and 2× the `Trainer`",
         "gpu", fills_a_card),
    Goal("GPT-2, greedy", "3× transformers, and ahead of CTranslate2",
         "writing", writes("GPT-2", "greedy")),
    Goal("SmolLM2, greedy", "3× transformers, and ahead of llama.cpp",
         "writing", writes("SmolLM2", "greedy")),
    Goal("GPT-2, 16 samples or 4 beams", "3× transformers, and ahead of CTranslate2",
         "writing", writes("GPT-2", "16 top-p samples", "4 beams")),
    Goal("Either, with 8-bit weights", "2× the fastest peer", "writing", writes_rounded),
    Goal("Either, with 8-bit weights", "Perplexity within 1%",
         "fidelity", lambda r: all(abs(m.get("int8", 0)) <= 0.01 for m in r["models"].values())),
    Goal("GPT-2, scoring 1,024 tokens", "2× transformers",
         "scoring", lambda r: lead(r["window"], "transformers") >= 2),
    Goal("GPT-2 on LAMBADA and BLiMP", "3× lm-evaluation-harness",
         "scoring", lambda r: all(lead(r[task], "harness") >= 3 for task in ("LAMBADA", "BLiMP"))),
    Goal("Training BPE", "2× the fastest peer",
         "bpe", lambda r: lead(rates(r["training"], "seconds")) >= 2),
    Goal("Encoding with BPE", "5× tiktoken, and ahead of gigatoken", "bpe", encodes),
    Goal("Filters and MinHash", "20× datatrove",
         "filters", lambda r: all(s["datatrove"] >= 20 * s["ours"] for s in r["sets"].values())),
    Goal("A 5-gram model", "100× NLTK",
         "ngrams", lambda r: r["nltk"]["both"] >= 100 * r["part"]["both"]),
    Goal("`import lmguide`, `lmguide --help`", "A fifth of the time of `import torch`",
         "startup", lambda r: sorted(r["seconds"].values())[1] <= r["seconds"]["import torch"] / 5),
    Goal("Building on a gigabyte", "Under 2 GB of private memory",
         "gigabuild", lambda r: r["builds"][-1]["megabytes"] < 2000),
    Goal("GPT-2 on WikiText-2 and LAMBADA", "The reported scores, within 0.1%",
         "published", lambda r: not published.faults(r)),
    Goal("BERT on CrowS-Pairs", "The published score, within 0.2 points",
         "probes", lambda r: abs(r["BERT"]["score"] - 0.605) <= 0.002),
    Goal("A widget", "An answer in half a second",
         "chapters", lambda r: all(s <= 0.5 for c in r["chapters"].values() for s in c["answers"])),
    Goal("A page of the site", "Drawn in 2 seconds",
         "pages", lambda r: max(r["pages"].values()) <= 2),
]  # fmt: skip


def rows(results: dict) -> Iterator[list[str]]:
    yield ["Job", "Goal", "State"]
    for job, aim, name, met in GOALS:
        verdicts = {met(result) for result in results.get(name, {}).values()}
        state = "Met" if all(verdicts) else "Met on some machines" if any(verdicts) else "Short"
        yield [job, aim, f"[{state}](#{name})" if verdicts else "Not measured"]
