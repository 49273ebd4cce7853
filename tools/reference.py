"""The generated pages of the reference: every public call and command, and the benchmarks."""

import argparse
import ast
import inspect
import json
import re
import textwrap
from collections.abc import Iterator
from importlib import import_module

import bench
import lmguide as lg
from bench import goals
from lmguide.workflow.options import COMMANDS, command_parser
from tools import ROOT, notebooks


def table(rows: list[list[str]], widths: tuple[int, ...] = ()) -> str:
    # Pandoc takes a column's width from the length of its rule.
    rule = ["-" * width for width in widths or [3] * len(rows[0])]
    lines = ([cell.replace("|", "\\|") for cell in row] for row in [rows[0], rule, *rows[1:]])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def chapter_link(module: str) -> str:
    directive = f"default_exp {module.removeprefix('lmguide.')}"
    for path in notebooks():
        cells = ["".join(cell["source"]) for cell in json.loads(path.read_bytes())["cells"]]
        if any(cell.endswith(directive) for cell in cells):
            title = cells[0].splitlines()[0].removeprefix("# ")
            stop = "" if title.endswith("?") else "."
            return f"[{title}](../{path.relative_to(ROOT / 'nbs').as_posix()}){stop}"
    raise LookupError(f"No chapter exports {module}.")


def comments(source: str) -> dict[str, str]:
    """The comment beside each annotated parameter or field."""
    return dict(re.findall(r"^ {4,8}\**(\w+): .*?  # (.*)$", source, re.M))


def signature(function: ast.FunctionDef) -> str:
    arguments = function.args
    arguments.args = [
        argument for argument in arguments.args if argument.arg not in ("self", "cls")
    ]
    for argument in ast.walk(arguments):
        if isinstance(argument, ast.arg):
            argument.annotation = None
    return f"{function.name}({ast.unparse(arguments)})"


def members(kind: type) -> Iterator[list[str]]:
    """The documented methods and properties of a class."""
    for node in ast.parse(inspect.getsource(kind)).body[0].body:
        if isinstance(node, ast.FunctionDef) and node.name[0] != "_" and ast.get_docstring(node):
            shown = node.name if isinstance(vars(kind)[node.name], property) else signature(node)
            yield [f"`{shown}`", ast.get_docstring(node)]


def entry(name: str) -> Iterator[str]:
    value = getattr(lg, name)
    bases = getattr(value, "__bases__", ())
    shapes = lg.TransformerConfig  # lends its fields to configurations in other modules
    kinds = [value, *(k for k in bases if k.__module__ == value.__module__ or k is shapes)]
    source, is_class = "".join(map(inspect.getsource, kinds)), inspect.isclass(value)
    yield f"### {name} {{#{'class' if is_class else 'call'}-{name.lower()}}}"
    if not is_class:
        call = f"lg.{signature(ast.parse(source).body[0])}"
        yield f"```python\n{textwrap.fill(call, 88, subsequent_indent='    ')}\n```"
    yield f"{inspect.getdoc(value)} See {chapter_link(value.__module__)}"
    is_result = is_class and "__call__" not in vars(value)  # a filter is listed by its arguments
    rows = [[f"`{part}`", comment] for part, comment in comments(source).items()]
    if rows := rows + [row for kind in kinds if is_class for row in members(kind)]:
        yield table([["Member" if is_result else "Argument", "Meaning"], *rows], (30, 70))


def command(name: str) -> Iterator[str]:
    parser = command_parser(name)
    yield f"### lmguide {name}\n\n{parser.description}"
    rows = [
        [
            f"`{' '.join([*action.option_strings, action.metavar or '']).strip()}`",
            re.sub(r"--[\w-]+", r"`\g<0>`", action.help),
        ]
        for action in parser._actions
        if not isinstance(action, argparse._HelpAction)
    ]
    yield table([["Argument", "Meaning"], *rows], (30, 70))


def heading(title: str, question: str, page: str) -> str:
    settings = {"title": title, "description": question, "output-file": f"{page}.html"}
    lines = (f"{key}: {value}" for key, value in settings.items())
    return "\n".join(["---", *lines, "toc-depth: 3", "---"])


def api() -> Iterator[str]:
    yield heading("Calls and commands", "What can I call, and with what?", "api")
    yield (
        "After `import lmguide as lg`, these are all under `lg`. A *source* is a path, a pattern, "
        "an `hf://` data set or a `datasets` object. *Texts* are a corpus, an iterable of strings, "
        "or one string. A result prints as a table, and its `to_dict()` gives plain data."
    )
    for title, classes in (("Calls", False), ("Classes", True)):
        yield f"## {title}"
        for name in lg.__all__:
            if inspect.isclass(getattr(lg, name)) == classes:
                yield from entry(name)
    yield "## Commands"
    for name in COMMANDS:
        yield from command(name)


def benchmarks() -> Iterator[str]:
    results = json.loads(bench.RESULTS.read_bytes())
    cards = " and ".join(results.get("gpu", ()))
    yield heading("Benchmarks", "How fast is it, and how was that measured?", "benchmarks")
    yield (
        "`make bench` runs these and rewrites this page, and `make bench BENCH=NAME` runs one. "
        "A ratio comes from one run on one machine. Training is much faster on a processor with "
        "bfloat16 instructions, and PyTorch's own products are faster on Intel's than on AMD's, "
        "so each table names its processor. "
        + (f"The GPU figures are from: {cards}." if cards else "Nothing was measured on a GPU.")
    )
    yield from ("## The goals", table(list(goals.rows(results)), (38, 47, 15)))
    yield (
        "Two more published results are quick enough to be reproduced in their chapters: "
        "[Chinchilla's scaling law](../04_training/16_scaling.ipynb), and the lecture's example of "
        "[byte-pair encoding](../02_tokenization/02_bpe.ipynb)."
    )
    for name in (name for name in bench.NAMES if name in results):
        module = import_module(f"bench.{name}")
        title, method = module.__doc__.strip().split("\n\n", 1)
        yield f"## {title} {{#{name}}}"
        for result in results[name].values():
            yield from (f"On {result['machine']}:", table(module.rows(result)))
        yield f"{method} The command is `make bench BENCH={name}`."


PAGES = {"nbs/10_reference/04_api.md": api, "nbs/10_reference/06_benchmarks.md": benchmarks}
