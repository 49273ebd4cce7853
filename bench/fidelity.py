"""The same texts, and nearly the same scores

Fifty prompts of 1 to 40 words come from addresses, a novel, film reviews, picture captions in two
languages and Python source. For T5 each follows an instruction to translate or to summarise. Both
programs write up to 16 tokens in float32, greedily and with four beams, and we count the texts that
are equal. `transformers` takes the prompts in padded batches.

The last two columns are the change in perplexity with rounded weights, on 2,500 characters each of
an address, a novel, reviews and Python source.
"""

import argparse
import inspect
from collections.abc import Iterator

import numpy as np
from transformers import AutoModelForCausalLM, AutoModelForSeq2SeqLM, AutoTokenizer

import lmguide as lg
from bench.peers import MODELS, in_transformers

NEW = 16


def sources() -> list[str]:
    return [
        lg.read_corpus()[-3]["text"],
        lg.read_corpus(lg.fetch("books/moby-dick-or-the-whale.txt"))[0]["text"][100_000:],
        "\n".join(row["text"] for row in lg.load_task("sentiment").rows[::50]),
        inspect.getsource(argparse),
        " ".join(row["en"] + " " + row["de"] for row in lg.load_task("translation").rows),
    ]


def prompts() -> list[str]:
    rng = np.random.default_rng(0)
    words = [text.replace("\n", " \n").split(" ") for text in sources()]
    spans = ((w, rng.integers(2000), rng.integers(1, 41)) for w in words for _ in range(10))
    return [" ".join(w[start : start + n]).strip() or "def" for w, start, n in spans]


def equal(name: str, texts: list[str]) -> dict[str, int]:
    lm, found = lg.load(name, device="cpu"), {}
    sourced = lm.role == "conditional"
    theirs = in_transformers(name, AutoModelForSeq2SeqLM if sourced else AutoModelForCausalLM)
    tokenizer = AutoTokenizer.from_pretrained(name, padding_side="right" if sourced else "left")
    tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token
    orders = ["translate English to German: ", "summarize: "] if sourced else [""]
    texts = sorted((orders[n % len(orders)] + text for n, text in enumerate(texts)), key=len)
    for title, beams in (("greedy", 1), ("beams", 4)):
        expected = []
        for start in range(0, len(texts), 10):
            inputs = tokenizer(texts[start : start + 10], return_tensors="pt", padding=True)
            settings = {"num_beams": beams, "pad_token_id": tokenizer.pad_token_id}
            ids = theirs.generate(**inputs, max_new_tokens=NEW, do_sample=False, **settings)
            for row in ids[:, 1 if sourced else inputs.input_ids.shape[1] :].tolist():
                row = row[: [*row, tokenizer.eos_token_id].index(tokenizer.eos_token_id)]
                expected.append(tokenizer.decode(row, clean_up_tokenization_spaces=False))
        written = lg.generate(lm, texts, NEW, temperature=0, num_beams=beams)
        if differ := [pair for pair in zip(written, expected, strict=True) if pair[0] != pair[1]]:
            print(name, title, *differ, sep="\n")
        found[title] = len(texts) - len(differ)
    return found


def rounded(name: str) -> dict[str, float]:
    texts = [text[:2500] for text in sources()[:4]]
    kinds = "float32", "bfloat16", "int8"
    found = {kind: lg.perplexity(lg.load(name, kind, "cpu"), texts).perplexity for kind in kinds}
    return {kind: round(found[kind] / found["float32"] - 1, 5) for kind in kinds[1:]}


def run() -> dict:
    found = {title: equal(name, prompts()) | rounded(name) for title, name in MODELS.items()}
    return {"models": found | {"T5": equal("google-t5/t5-small", prompts())}}


def faults(result: dict) -> Iterator[str]:
    for model, found in result["models"].items():
        if min(found["greedy"], found["beams"]) < 50:
            yield f"{model} wrote other texts than it does in transformers."
        if not all(abs(found.get(kind, 0)) <= 0.01 for kind in ("bfloat16", "int8")):
            yield f"Rounding moved the perplexity of {model} by more than 1%."


def rows(result: dict) -> list[list[str]]:
    return [["Model", "Greedy texts equal", "Beam texts equal", "bfloat16", "int8"]] + [
        [model, *(f"{found[way]} of 50" for way in ("greedy", "beams"))]
        + [f"{found[kind]:+.2%}" if kind in found else "" for kind in ("bfloat16", "int8")]
        for model, found in result["models"].items()
    ]
