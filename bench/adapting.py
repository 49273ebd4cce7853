"""Adapting GPT-2 and SmolLM2

Each objective of `lg.finetune` starts from the base model, and is measured on data that it did not
see. It gets 16 steps, or 48 if it has a new head to learn, and its other defaults. These are very
short runs, which show that each method takes hold and not how far it can go. The classifier labels
100 film reviews, and the reward model and DPO rank 60 pairs of more and less polite replies, so
guessing would get 50%. After instruction tuning we count how many of 24 greedy replies end within
40 tokens. Reinforcement learning is rewarded for commas, and we count the 64 sampled texts of 12
tokens that have one. The intervals are 95%.
They cover the test items only: with another seed, GPT-2's reward model got 58%.
"""

from functools import partial

import numpy as np

import lmguide as lg
from bench.peers import MODELS
from lmguide.adaptation.tasks import wilson

PAIRS = "instructions/instruction-data-with-preference.json"
tune = partial(lg.finetune, steps=16, progress=False)


def shuffled(rows: list[dict]) -> list[dict]:
    return list(np.random.default_rng(0).permutation(rows))


def question(row: dict) -> str:
    return "\n\n".join(filter(None, [row["instruction"], row["input"]]))


def share(marks: list) -> list[float]:
    return [round(float(x), 3) for x in (np.mean(marks), *wilson(np.mean(marks), len(marks)))]


def stopping(lm: lg.LanguageModel, test: list[dict]) -> list[float]:
    texts = lg.generate(lm, [lg.chat_prompt(lm.tokenizer, question(row)) for row in test], 40, 0)
    return share([len(lm.tokenizer.encode(text)) < 39 for text in texts])


def commas(prompts: list[str], texts: list[str]) -> list[int]:
    return [text.count(",") for text in texts]


def adapt(lm: lg.LanguageModel) -> dict:
    reviews, found = shuffled(lg.load_task("sentiment").rows), {}
    critic = tune(lm, reviews[100:700], "classify", steps=48)
    labels = lg.classify(critic, [row["text"] for row in reviews[:100]])
    right = np.array(labels.best) == [row["label"] for row in reviews[:100]]
    found["Reviews labelled right"] = [None, share(right)]

    rows = shuffled(lg.load_task(lg.fetch(PAIRS), "{output}").rows)
    rows = [row for row in rows if row["chosen"] != row["rejected"]]
    test, studied = rows[:60], rows[60:]
    models = lm, tune(lm, studied, "instructions")
    found["Replies that end"] = [stopping(model, test[:24]) for model in models]

    prompts = [question(row) for row in test for _ in range(2)]
    replies = [f" {row[side]}" for row in test for side in ("chosen", "rejected")]
    rewards = np.array(lg.reward(tune(lm, studied, "reward", steps=48), replies, prompts))
    found["Pairs right, reward model"] = [None, share(rewards[::2] > rewards[1::2])]
    gains = np.subtract(*(lg.logprob(m, replies, prompts) for m in (tune(lm, studied, "dpo"), lm)))
    found["Pairs right, DPO"] = [None, share(gains[::2] > gains[1::2])]

    starts = [" ".join(row["text"].split()[:3]) for row in reviews[:264]]
    models = lm, tune(lm, starts[64:], lg.Reinforce(commas, max_new_tokens=12))
    texts = (lg.generate(model, starts[:64], 12, seed=0) for model in models)
    found["Texts with a comma"] = [share(["," in text for text in each]) for each in texts]
    return found


def run() -> dict:
    return {"models": {title: adapt(lg.load(name)) for title, name in MODELS.items()}}


def faults(result: dict) -> list[str]:
    """Each interval should lie wholly above that of the base model, or else above guessing."""
    return [
        f"{model} shows no clear gain in: {measure}."
        for model, found in result["models"].items()
        for measure, (before, after) in found.items()
        if not after[1] > (before[2] if before else 0.5)
    ]


def rows(result: dict) -> list[list[str]]:
    def shown(found: list | None) -> str:
        return "{:.0%} ({:.0%} to {:.0%})".format(*found) if found else ""

    return [["Model", "Measure", "Before", "After"]] + [
        [model, measure, *map(shown, pair)]
        for model, found in result["models"].items()
        for measure, pair in found.items()
    ]
