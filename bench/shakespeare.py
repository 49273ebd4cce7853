"""Time to a loss of 1.89 on Tiny Shakespeare

Both sides learn characters from the first 90% of the file, with a context of 64. One function
scores both in float32, on all the whole windows of the last 10%, with no overlap.

The baseline is nanoGPT's recipe for a CPU, built from the GPT-2 of `transformers`: 4 layers, 4
heads, width 128, no biases, 2,000 batches of 12, and AdamW with a cosine from 0.001 to 0.0001.
Only its steps are timed. It is scored every 100 steps of its second half, and its time is that of
the first score at the target, or of the whole recipe if there is none.

lmguide gets `lg.train`'s defaults, given a character tokenizer, the context and a budget in
seconds. The budget grows until three seeds out of three reach the target. Its time is the slowest
of those three calls, with the tokenizer, the held-out validation text and the checks on it
included, and its loss is the worst of the three. Warm-up is not in either time. It is what a fresh
process takes to import the side's code and make one step.
"""

import subprocess
import sys
import time
from collections.abc import Callable

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

import lmguide as lg
from bench import nanogpt

TARGET, CONTEXT = 1.89, nanogpt.CONTEXT
WARM_UPS = {
    "nanogpt": "import torch; from bench.nanogpt import *; "
    "next(train(make_model(65), torch.zeros(99).long()))",
    "lmguide": "import lmguide; lmguide.train('To be', steps=1, device='cpu')",
}


@torch.no_grad()
def loss_on(ids: Tensor, logits_for: Callable[[Tensor], Tensor]) -> float:
    rows = ids.unfold(0, CONTEXT + 1, CONTEXT)
    losses = [
        cross_entropy(logits_for(part[:, :-1]).mT, part[:, 1:], reduction="none")
        for part in rows.split(64)
    ]
    return torch.cat(losses).mean().item()


def baseline(training: str, validation: str) -> dict[str, float]:
    numbers = {letter: n for n, letter in enumerate(sorted({*training, *validation}))}
    seen, unseen = (torch.tensor([numbers[c] for c in text]) for text in (training, validation))
    torch.manual_seed(0)
    model = nanogpt.make_model(len(numbers))
    for step, seconds in nanogpt.train(model, seen):
        if step % 100 == 0 and step > nanogpt.STEPS / 2:
            found = {"seconds": seconds, "loss": loss_on(unseen, lambda ids: model(ids).logits)}
            if found["loss"] <= TARGET:
                break
    return found


def attempt(training: str, validation: str, budget: float, seed: int) -> tuple[float, float]:
    start = time.perf_counter()
    letters = lg.train_tokenizer(training, "char")
    settings = {"seconds": budget, "context": CONTEXT, "seed": seed, "progress": False}
    lm = lg.train(training, tokenizer=letters, device="cpu", **settings)
    seconds = time.perf_counter() - start
    return seconds, loss_on(torch.tensor(letters.encode(validation)), lambda ids: lm(ids)[0])


def ours(training: str, validation: str) -> dict[str, float]:
    for budget in (round(1.12**n, 2) for n in range(40)):
        times, losses = zip(
            *(attempt(training, validation, budget, s) for s in range(3)), strict=True
        )
        if max(losses) <= TARGET:
            return {"seconds": max(times), "loss": max(losses), "budget": budget}
    raise RuntimeError(f"No budget up to {budget} s reached {TARGET}.")


def run() -> dict:
    text = lg.fetch("tinyshakespeare/input.txt").read_text(encoding="utf-8")
    parts = text[: int(0.9 * len(text))], text[int(0.9 * len(text)) :]
    found = {"nanogpt": baseline(*parts), "lmguide": ours(*parts)}
    for side, code in WARM_UPS.items():
        start = time.perf_counter()
        subprocess.run([sys.executable, "-c", code], check=True)
        found[side]["warm_up"] = time.perf_counter() - start
    return {side: {k: round(v, 3) for k, v in values.items()} for side, values in found.items()}


def rows(result: dict) -> list[list[str]]:
    def row(name: str, side: dict) -> list[str]:
        ratio = result["nanogpt"]["seconds"] / side["seconds"]
        figures = f"{side['seconds']:.1f} s", f"{side['loss']:.3f}", f"{side['warm_up']:.1f} s"
        return [name, *figures, f"{ratio:.1f}×"]

    return [
        ["", "Time", "Loss", "Warm-up", "Speed"],
        row("nanoGPT's CPU recipe", result["nanogpt"]),
        row(f"lmguide, `seconds={result['lmguide']['budget']}`", result["lmguide"]),
    ]
