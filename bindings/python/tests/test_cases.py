"""Runs bindings/cases.txt, which Lua and Julia run too, and checks that it reaches every function."""

import ast
import math
import re
from functools import partial
from pathlib import Path

import insight as ins
import numpy as np
from support import cpu_only

CASES = Path(__file__).parents[2] / "cases.txt"
WORDS = {
    "true": True,
    "false": False,
    "none": None,
    "nan": math.nan,
    "inf": math.inf,
    "z": complex,
    "at": lambda x: x,
    "table": lambda *items: dict(zip(items[::2], items[1::2])),
    "part": lambda items, at: items[at],
}
DTYPES = ["bool", "int8", "uint8", "int32", "int64"]
DTYPES += ["float32", "float64", "complex64", "complex128"]
WORDS |= {name: partial(ins.asarray, dtype=name) for name in DTYPES}


def evaluate(node, names):
    match node:
        case ast.Name(name):
            return names[name] if name in names else getattr(ins, name)
        case ast.List(items):
            return [evaluate(item, names) for item in items]
        case ast.Attribute(owner, name):
            owner = evaluate(owner, names)
            return owner[name] if isinstance(owner, dict) else getattr(owner, name)
        case ast.Call(function, positional, named):
            positional = [evaluate(item, names) for item in positional]
            named = {item.arg: evaluate(item.value, names) for item in named}
            return evaluate(function, names)(*positional, **named)
    return ast.literal_eval(node)


def is_same(found, expected):
    if isinstance(expected, list):
        return len(found) == len(expected) and all(map(is_same, found, expected))
    if isinstance(expected, str):
        return str(getattr(found, "name", found)) == expected
    if isinstance(expected, ins.Array) and found.dtype != expected.dtype:
        return False
    found, expected = np.asarray(found), np.asarray(expected)
    leeway = 1e-6 * np.abs(expected[np.isfinite(expected)]).max(initial=0)
    same_form = (found.shape, found.dtype == bool) == (
        expected.shape,
        expected.dtype == bool,
    )
    return same_form and np.allclose(found, expected, 0, leeway, equal_nan=True)


def fault(line, names):
    """What is wrong with a line, if anything."""
    match ast.parse(line).body:
        case [ast.Assign([ast.Name(name)], value)]:
            names[name] = evaluate(value, names)
        case [ast.Expr(ast.Compare(found, _, [expected]))]:
            found = evaluate(found, names)
            return None if is_same(found, evaluate(expected, names)) else repr(found)
        case [ast.Expr(call)]:
            evaluate(call, names)


def once(paths):
    """The windows are in two modules."""
    return {path.replace("signal.windows.", "signal.") for path in paths}


@cpu_only
def test_every_case_passes_and_every_function_has_one(tmp_path, monkeypatch):
    declared, reached = set(), set()

    def call(path, *arguments):
        reached.add(path)
        return ins._native.call(path, *arguments)

    for file in Path(ins._generated.__path__[0]).glob("[a-z]*.py"):
        declared.update(re.findall(r'_call\("(.*?)"', file.read_text("utf-8")))
        monkeypatch.setattr(getattr(ins._generated, file.stem), "_call", call)

    names, faults = WORDS | {"file": lambda name: str(tmp_path / name)}, []
    for line in CASES.read_text("utf-8").splitlines():
        try:
            why = fault(line, names)
        except Exception as error:  # noqa: BLE001 (one run shows every fault)
            why = repr(error)
        faults += [f"{line}\n    gave {why}"] if why else []
    assert not faults, "\n".join(faults)
    assert len(declared) > 400 and once(declared) == once(reached)
