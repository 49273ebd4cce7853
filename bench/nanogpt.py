"""nanoGPT's recipe for a CPU, built from the GPT-2 of `transformers`."""

import math
import time
from collections.abc import Iterator

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy
from transformers import GPT2Config, GPT2LMHeadModel

CONTEXT, BATCH, STEPS, WARM_UP = 64, 12, 2000, 100


def make_model(vocab_size: int) -> GPT2LMHeadModel:
    config = GPT2Config(
        vocab_size=vocab_size, n_positions=CONTEXT, n_embd=128, n_layer=4, n_head=4,
        activation_function="gelu",  # nanoGPT's; transformers' default for GPT-2 is slower
        resid_pdrop=0, embd_pdrop=0, attn_pdrop=0, use_cache=False,
        bos_token_id=None, eos_token_id=None,
    )  # fmt: skip
    model = GPT2LMHeadModel(config)
    for name, parameter in model.named_parameters():
        parameter.requires_grad_(not name.endswith("bias"))  # they start at zero and stay there
    return model


def rate_at(step: int) -> float:
    if step < WARM_UP:
        return 1e-3 * (step + 1) / (WARM_UP + 1)
    return 1e-4 + 9e-4 * (1 + math.cos(math.pi * (step - WARM_UP) / (STEPS - WARM_UP))) / 2


def train(model: GPT2LMHeadModel, ids: Tensor) -> Iterator[tuple[int, float]]:
    """Yield the steps taken and the seconds spent on them. Time spent by the caller is free."""
    learned = [parameter for parameter in model.parameters() if parameter.requires_grad]
    groups = [
        {"params": [p for p in learned if p.ndim > 1], "weight_decay": 0.1},
        {"params": [p for p in learned if p.ndim == 1], "weight_decay": 0.0},
    ]
    optimizer, spent = torch.optim.AdamW(groups, betas=(0.9, 0.99)), 0.0
    for step in range(STEPS):
        start = time.perf_counter()
        for group in optimizer.param_groups:
            group["lr"] = rate_at(step)
        rows = ids[torch.randint(len(ids) - CONTEXT, (BATCH, 1)) + torch.arange(CONTEXT + 1)]
        cross_entropy(model(rows[:, :-1]).logits.flatten(0, 1), rows[:, 1:].flatten()).backward()
        torch.nn.utils.clip_grad_norm_(learned, 1.0)
        optimizer.step()
        optimizer.zero_grad()
        spent += time.perf_counter() - start
        yield step + 1, spent
