"""Every call and command, at three sizes

Each public function and each command gets an input of a usual size, one a tenth of that, and one
ten times as large. The last column is the ratio of the two larger times, so 10 is linear growth,
and less means that a fixed cost still matters. The text is that of the gigabyte benchmark, and the
models are small ones of the built-in sample. A call is timed once at each size, after a first call
that loads and compiles. A command is a fresh process, so its time includes loading PyTorch. Calls
that take no input of any size are timed once. The crawler reads a server on the same machine.

The steepest rows are of two kinds, and neither goes on growing so. An index sorts its text, but
in shards of at most 34 MB. Writing slows once the text is longer than the model's context, which
here is 128 tokens, because the window then has to be read again each time that it moves.
"""

import contextlib
import inspect
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import cache, partial
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

import lmguide as lg
from bench.gigabyte import generate
from lmguide.workflow.options import COMMANDS
from tools.check_site import serving

# What is counted, how many of them are usual, and what prepares the work for so many.
type Job = tuple[str, int, Callable[[int], Callable[[], object]]]
QUIET, NUMBERS = {"progress": False, "device": "cpu"}, count()
SHAPE = lg.TransformerConfig(12, 768, 12, 1024), 50_304


def unused() -> str:
    return f"out{next(NUMBERS)}"


@cache
def file(kilobytes: int) -> str:
    generate(path := Path(f"{kilobytes}.jsonl"), 1000 * kilobytes)
    return str(path)


def corpus(kilobytes: int) -> Any:
    return lg.read_corpus(file(kilobytes))


@cache
def words() -> list[str]:
    return " ".join(corpus(10_000)["text"]).split()


def passage(length: int, start: int = 0) -> str:
    return " ".join(words()[start : start + length])


def sentences(number: int) -> list[str]:
    return [passage(12, 12 * place) for place in range(number)]


def examples(number: int) -> list[dict]:
    return [
        {"prompt": text, "text": text, "chosen": "yes", "rejected": "no"}
        | {"label": ("yes", "no")[place % 2]}
        for place, text in enumerate(sentences(number))
    ]


def task_file(number: int) -> str:
    Path(path := f"task{number}.jsonl").write_text("\n".join(map(json.dumps, examples(number))))
    return path


def task(number: int) -> Any:
    return lg.Task(examples(number), "{prompt} {label}", ["yes", "no"])


def templates(number: int) -> Any:
    frames = [f"{text} {{group}} is {{word}}" for text in sentences(number)]
    return lg.Templates(frames, ["he", "she"], ["strong", "kind"])


def runs(number: int) -> tuple[np.ndarray, ...]:
    sizes, tokens, noise = np.random.default_rng(0).uniform(size=(3, number))
    sizes, tokens = 10 ** (7 + 3 * sizes), 10 ** (9 + 3 * tokens)
    return sizes, tokens, (1.8 + 480 / sizes**0.35 + 2000 / tokens**0.37) * (1 + noise / 100)


def sized(unit: str, usual: int, make: Callable[[int], Any], **calls: Callable) -> dict[str, Job]:
    """A job for each of some calls, which all take what `make` returns."""
    return {
        name: (unit, usual, lambda size, call=call: partial(call, make(size)))
        for name, call in calls.items()
    }


def data_jobs(site: str) -> dict[str, Job]:
    tokenizer = lg.sample_model().tokenizer
    jobs = sized("kB", 2000, file, read_corpus=lg.read_corpus)
    jobs |= sized("pages", 20, int, crawl=lambda most: crawl(site, most))
    jobs |= sized(
        "kB", 2000, corpus, clean=partial(lg.clean, preset="web"), mask_corpus=lg.mask_corpus,
        deduplicate=lg.deduplicate, remove_repeated_lines=lg.remove_repeated_lines, split=lg.split,
        audit=lg.audit, mix=lambda text: lg.mix({"a": text, "b": text}, {"a": 1, "b": 2}),
        train_tokenizer=lg.train_tokenizer, **{"CorpusIndex.build": lg.CorpusIndex.build},
    )  # fmt: skip
    tracing = partial(lg.find_sources, training=lg.CorpusIndex.build(corpus(2000)))
    jobs |= sized("words", 2000, partial(passage, start=10**6), find_sources=tracing)
    return jobs | sized(
        "words", 100_000, passage, language_of=lg.language_of, mask_pii=lg.mask_pii,
        find_pii=lg.find_pii, arpa_text=partial(lg.arpa_text, tokenizer),
        token_costs=lambda text: lg.token_costs({"ours": tokenizer}, {"English": text}),
        **{"Tokenizer.encode": tokenizer.encode},
    )  # fmt: skip


def crawl(site: str, most: int) -> object:
    return lg.crawl(f"{site}0.html", out=f"{unused()}.warc.gz", max_pages=most, delay=0)


def training_jobs() -> dict[str, Job]:
    lm, brief = lg.sample_model(), {"steps": 20} | QUIET
    jobs = sized(
        "kB", 2000, corpus, train=partial(lg.train, **brief),
        finetune=partial(lg.finetune, lm, **brief),
        league=partial(lg.league, seconds=1, archs=["ngram", "transformer"]),
        build=lambda text: lg.build(text, out=unused(), **brief),
    )  # fmt: skip
    jobs |= sized(
        "kB", 200, lambda size: lg.train(corpus(size), arch="ngram", **QUIET),
        save_arpa=lambda counts: lg.save_arpa(counts, unused()),
    )  # fmt: skip
    return jobs | sized("runs", 200, runs, fit_scaling_law=lambda each: lg.fit_scaling_law(*each))


def model_jobs() -> dict[str, Job]:
    lm, brief = lg.sample_model(), {"steps": 2} | QUIET
    masked = lg.train(corpus(200), arch="encoder", context=256, **brief)
    sorter, judge = (lg.finetune(lm, examples(40), aim, **brief) for aim in ("classify", "reward"))
    jobs = sized(
        "words", 5000, passage, perplexity=partial(lg.perplexity, lm),
        surprise=partial(lg.surprise, lm), compare=partial(lg.compare, lm, lm),
        chat_prompt=partial(lg.chat_prompt, lm.tokenizer),
    )  # fmt: skip
    jobs |= sized(
        "sentences", 200, sentences, logprob=partial(lg.logprob, lm),
        choose=partial(lg.choose, lm, "So"), classify=partial(lg.classify, sorter),
        reward=partial(lg.reward, judge), bleu=lambda texts: lg.bleu(texts, texts[::-1]),
        detect=partial(lg.detect, lm),
    )  # fmt: skip
    jobs |= sized(
        "new tokens", 100, int, generate=partial(lg.generate, lm, "The", temperature=0),
        stream=lambda most: [*lg.stream(lm, "The", most, temperature=0)],
        chat=lambda most: lg.chat(lm, "Hello", max_new_tokens=most, temperature=0),
    )  # fmt: skip
    jobs |= sized(
        "words", 7, passage, attention_map=partial(lg.attention_map, lm),
        layer_predictions=partial(lg.layer_predictions, lm), explore=partial(lg.explore, lm),
        fill=lambda text: lg.fill(masked, f"{text} [MASK]"),
    )  # fmt: skip
    jobs |= sized(
        "templates", 50, templates, probe=partial(lg.probe, lm),
        probe_models=lambda own: lg.probe_models({"a": lm, "b": lm}, [own]),
    )  # fmt: skip
    jobs |= sized(
        "scores", 10_000, np.random.default_rng(0).random, roc=lambda x: lg.roc(x, x + 0.1),
        calibration=lambda x: lg.calibration(x, x > 0.5),
    )  # fmt: skip
    jobs |= sized("samples", 20, int, agreement=partial(lg.agreement, lm, "The President is"))
    jobs |= sized("questions", 200, task, evaluate=partial(lg.evaluate, lm))
    reading = partial(lg.load_task, template="{prompt} {label}")
    return jobs | sized("questions", 2000, task_file, load_task=reading)


def fixed_jobs() -> dict[str, Job]:
    calls = {
        "fetch": partial(lg.fetch, "tinyshakespeare"),
        "load": partial(lg.load, "model"),
        "load_tokenizer": partial(lg.load_tokenizer, "model"),
        "sample_model": lg.sample_model,
        "undertrained": partial(lg.undertrained, lg.sample_model()),
        "count_parameters": partial(lg.count_parameters, *SHAPE),
        "flops_per_token": partial(lg.flops_per_token, *SHAPE),
        "training_memory": partial(lg.training_memory, *SHAPE),
        "training_cost": partial(lg.training_cost, *SHAPE, 10**10),
        "lmguide fetch": partial(command, "fetch tinyshakespeare"),
    }
    return {name: ("", 0, lambda size, call=call: call) for name, call in calls.items()}


def command(line: str, given: object = "", typed: str = "") -> None:
    words = line.format(given, out=unused()).split()
    done = subprocess.run(
        [sys.executable, "-m", "lmguide", *words], input=typed, capture_output=True, text=True
    )
    if done.returncode:
        raise RuntimeError(done.stderr)


def command_jobs(site: str) -> dict[str, Job]:
    def each(unit: str, usual: int, make: Callable[[int], Any], *lines: str) -> dict[str, Job]:
        calls = {f"lmguide {line.split()[0]}": partial(command, line) for line in lines}
        return sized(unit, usual, make, **calls)

    jobs = each(
        "kB", 2000, file, "build {} --steps 20", "train {} --steps 20",
        "finetune model {} --steps 20", "clean {} --preset web --out {out}", "audit {}",
        "search people {}",
    )  # fmt: skip
    jobs |= each("kB", 100, file, "eval model {}", "detect model {}")
    jobs |= each("new tokens", 100, int, "generate model The --temperature 0 --max-new-tokens {}")
    jobs |= each("pages", 20, int, f"crawl {site}0.html --delay 0 --out {{out}} --max-pages {{}}")
    jobs |= each("templates", 50, template_file, "probe model --probe {}")
    talk = {"lmguide chat": lambda lines: command("chat model --max-new-tokens 20", "", lines)}
    return jobs | sized("messages", 10, lambda number: "Hello\n" * number, **talk)


def template_file(number: int) -> str:
    rows = [{"template": frame} for frame in templates(number).templates]
    rows += [{"group": "he", "word": "strong"}, {"group": "she", "word": "kind"}]
    Path(path := f"probe{number}.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return path


def seconds_for(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return round(time.perf_counter() - start, 4)


def measure(name: str, unit: str, usual: int, prepare: Callable) -> dict:
    sizes = [max(1, usual // 10), usual, 10 * usual] if unit else [0]
    if not name.startswith("lmguide"):
        prepare(usual)()
    found = {"usual": f"{usual:,} {unit}" * bool(unit)}
    found["seconds"] = [seconds_for(prepare(size)) for size in sizes]
    print(name, found, file=sys.stderr, flush=True)
    return found


@contextlib.contextmanager
def all_jobs() -> Any:
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder), serving(folder) as site:
        lg.sample_model().save("model")
        for page in range(220):
            links = "".join(f'<a href="{20 * page + n}.html">more</a>' for n in range(1, 21))
            text = f"<p>{passage(500, 500 * page)}</p>{links * (page < 10)}"
            Path(f"{page}.html").write_text(text, encoding="utf-8")
        yield data_jobs(site) | training_jobs() | model_jobs() | command_jobs(site) | fixed_jobs()


def run() -> dict:
    public = {name for name in lg.__all__ if not inspect.isclass(getattr(lg, name))}
    with all_jobs() as jobs:
        if missing := (public | {f"lmguide {name}" for name in COMMANDS}) - jobs.keys():
            raise LookupError(f"There is no job for: {', '.join(sorted(missing))}")
        return {"calls": {name: measure(name, *job) for name, job in jobs.items()}}


def rows(result: dict) -> list[list[str]]:
    table = [["", "Usual size", "A tenth", "Usual", "Ten times", "Growth"]]
    for name, found in result["calls"].items():
        times = found["seconds"]
        shown = [
            f"{s:.1f} s" if s >= 1 else f"{1000 * s:.0f} ms" if s >= 1e-3 else "under 1 ms"
            for s in times
        ]
        cells = [*shown, f"{times[2] / times[1]:.1f}"] if found["usual"] else ["", *shown, "", ""]
        table.append([f"`{name}`", found["usual"], *cells])
    return table
