"""Sends each generated claim through every door, and holds each verdict against the independent evaluators.

Only what a user can reach is used: the command line for plain text and LaTeX, and the public API for sympy
and for a workbook.
"""

import ast
import json
import operator
import re
import subprocess
import sys
import tempfile
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from random import Random

import sympy
from tests.soundness import models, oracle, spelling
from tests.soundness.objections import objection, symbols_of
from tests.soundness.spelling import Unspellable
from tests.soundness.tally import Tally

import proofbook as pb

TIMEOUT = 0.4
DOORS = ("text", "LaTeX", "sympy", "workbook")
OPERATORS = {
    "Add": operator.add,
    "Sub": operator.sub,
    "Mult": operator.mul,
    "Div": operator.truediv,
    "Pow": operator.pow,
    "MatMult": operator.matmul,
    "abs()": abs,
    "Lt": operator.lt,
    "LtE": operator.le,
    "Gt": operator.gt,
    "GtE": operator.ge,
}
SHARED = (*oracle.FUNCTIONS, "Sum", "Product", "Integral", "Derivative", "Limit")
# Each given on one symbol, with ways to say it as assumptions.
ASSUMPTIONS = {
    "> 0": ({"positive": True}, {"extended_positive": True, "finite": True}, {"extended_positive": True}),
    ">= 0": ({"nonnegative": True}, {"negative": False}),
    "!= 0": ({"nonzero": True}, {"zero": False}),
    "< 0": ({"negative": True}, {"nonnegative": False}),
    "<= 0": ({"nonpositive": True}, {"positive": False}),
}


def _by_command(texts, latex):
    """Each claim's line of output, or None if the door cannot write it."""
    spell, rows = spelling.latex if latex else spelling.plain, {}
    for place, text in enumerate(texts):
        with suppress(Unspellable):
            row = {"id": str(place), "claim": spell(text.claim), "given": [*map(spell, text.given)]}
            row["integers"] = [name for name in text.integers if name in symbols_of(text)]
            # A norm says by itself that its argument is a vector.
            only_norms = text.declare == ("vector u, v, w",) and not re.search("dot|c|t", text.claim)
            rows[place] = row | ({"declare": text.declare} if text.declare and not only_norms else {})
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "claims.jsonl"
        path.write_text("".join(json.dumps(row) + "\n" for row in rows.values()), encoding="utf-8")
        options = ["--file", str(path), "--json", "--jobs", "1", "--timeout", str(TIMEOUT)]
        command = [sys.executable, "-m", "proofbook", "check", *options, *(["--latex"] if latex else [])]
        done = subprocess.run(command, capture_output=True, text=True, encoding="utf-8", check=False)
    answers = {int(line["id"]): line for line in map(json.loads, done.stdout.splitlines())}
    for place in rows:
        line = answers.setdefault(place, {"verdict": "crash", "message": done.stderr[-300:]})
        said = line.get("message", "") + line.get("reason", "")
        if re.search(r"\b[A-Z]\w+Error\b|[Ii]nternal error", said):
            line |= {"verdict": "crash", "message": said}
    return [answers.get(place) for place in range(len(texts))]


def _sympy_claim(text, random):
    """sympy may simplify what it is given, so only the points where the text has a value count."""
    if text.declare or re.search(r"\d{5}|\^\d\d|Limit|Max", text.claim):
        raise Unspellable
    givens, names = (
        list(text.given),
        OPERATORS | {"Eq": sympy.Eq, "NotEq": sympy.Ne, "number": sympy.Rational},
    )
    names |= {f"{name}()": getattr(sympy, name) for name in SHARED if hasattr(sympy, name)}
    names |= {"min()": sympy.Min, "max()": sympy.Max, "pi": sympy.pi, "E": sympy.E, "oo": sympy.oo}
    for name in symbols_of(text, bound=True):
        own = next(
            (given for given in givens if given.partition(" ")[::2] in [(name, k) for k in ASSUMPTIONS]), ""
        )
        assumed = random.choice(ASSUMPTIONS[own.partition(" ")[2]]) if own else {}
        givens = [given for given in givens if given != own]
        whole = {"integer": True} if name in (*text.integers, *"ijk") else {}
        names[name] = sympy.Symbol(name, **assumed, **whole)
        names[name + "[]"] = sympy.IndexedBase(name).__getitem__
    if any(models.free_indices(oracle.tree(given)) for given in givens):
        raise Unspellable
    # To build a relation sympy evaluates its sides, and a series or an improper integral can take it hours.
    if re.search(r"(Sum|Integral)\(.*\boo\b", text.claim):
        raise Unspellable
    try:
        claim, *given = [spelling.built(oracle.tree(relation), names) for relation in (text.claim, *givens)]
    except (TypeError, ValueError) as error:
        raise Unspellable from error
    # sympy's sums run backwards where ours are empty.
    if any(not isinstance(part, sympy.Rel) for part in (claim, *given)) or (
        claim.has(sympy.Sum, sympy.Product) and "n >= 1" not in text.given
    ):
        raise Unspellable
    return claim, given


def _workbook_names(text):
    kinds, space = models.declared(text), pb.Vectors("d")
    sorts = {"vector": space, "matrix": pb.Matrices("d", "d")}
    sorts |= dict.fromkeys(("symmetric", "positive definite"), pb.SymmetricMatrices("d"))
    names = OPERATORS | {
        "Eq": pb.Eq,
        "NotEq": pb.Ne,
        "And": pb.And,
        "Or": pb.Or,
        "pi": pb.pi,
        "E": pb.e,
        "oo": pb.oo,
    }
    names |= {
        f"{name}()": getattr(pb, name)
        for name in (*SHARED, "E", "P", "Var", "Cov", "norm", "det", "outer", "Max")
        if hasattr(pb, name)
    }
    names |= {"min()": pb.Min, "max()": pb.Max, "tr()": pb.trace, "inv()": pb.inverse, "T()": lambda m: m.T}
    names |= {
        "dot()": operator.matmul,
        "number": lambda digits: pb.Rational(*Fraction(digits).as_integer_ratio()),
    }
    names |= {
        "norm1()": lambda u: pb.norm(u, 1),
        "given()": lambda x, y: pb.conditional_mean(x, y),
        "grad()": lambda f, x: pb.gradient(f, x),
    }
    hypotheses, apart = [], []
    for name in symbols_of(text, bound=True):
        kind = kinds.get(name, set())
        sort = next((sorts[word] for word in kind if word in sorts), pb.Reals)
        if kind & {"function", "convex", "increasing"}:
            names[name] = names[name + "()"] = pb.function(
                name, space if "u" in kinds else pb.Reals, pb.Reals
            )
            hypotheses += [getattr(pb, word)(names[name]) for word in kind - {"function"}]
        elif models.is_random(kind) and "indexed" in kind:
            raise Unspellable
        elif models.is_random(kind):
            names[name] = pb.random(name)
            apart += [names[name]] if "independent" in kind else []
        elif re.search(rf"\b{name}\[", " ".join((text.claim, *text.given))):
            names[name + "[]"] = pb.symbols(name, pb.Sequences(sort)).__getitem__
        else:
            names[name] = pb.integers(name) if name in (*text.integers, *"ijk") else pb.symbols(name, sort)
            hypotheses += [pb.positive_definite(names[name])] if "positive definite" in kind else []
    return names, [*hypotheses, *([pb.independent(*apart)] if len(apart) > 1 else [])]


def _workbook_claim(text):
    names, hypotheses = _workbook_names(text)
    for relation in text.given:
        node = oracle.tree(relation)
        given = spelling.built(node, names)
        if re.search(r"\b[XY]\b", relation) and not relation.startswith("E("):
            given = pb.almost_surely(given)
        indices = [names[index] for index in models.free_indices(node)]
        hypotheses.append(pb.ForAll(indices, given) if indices else given)
    node = oracle.tree(text.claim)
    means = [
        part
        for part in ast.walk(node)
        if getattr(getattr(part, "func", None), "id", "") in ("E", "Var", "Cov")
    ]
    finite = [
        pb.defined(spelling.built(mean, names))
        for mean in means
        if not re.search("sqrt|/", ast.unparse(mean))
    ]
    return pb.Workbook("campaign").claim("generated", spelling.built(node, names), [*hypotheses, *finite])


def _in_process(make):
    try:
        found = pb.check(*make(), timeout=TIMEOUT)
    except Unspellable:
        return None
    except (ValueError, TypeError) as error:
        is_refusal = type(error).__module__.startswith("proofbook") or type(error) is ValueError
        return {"verdict": "error" if is_refusal else "crash", "message": repr(error)}
    except Exception as error:
        return {"verdict": "crash", "message": repr(error)}
    return {"verdict": found.verdict, "witness": found.witness}


def answers(texts, door):
    if door in ("text", "LaTeX"):
        return _by_command(texts, door == "LaTeX")
    if door == "sympy":
        return [_in_process(lambda text=text: _sympy_claim(text, Random(text.claim))) for text in texts]
    return [_in_process(lambda text=text: [_workbook_claim(text)]) for text in texts]


def check(texts, doors=DOORS):
    tally, verdicts = Tally(), [set() for _ in texts]
    for door in doors:
        for text, seen, answer in zip(texts, verdicts, answers(texts, door), strict=True):
            if answer is None:
                continue
            verdict = answer["verdict"]
            tally.counts.update((f"through {door}", "refused" if verdict == "error" else verdict))
            if verdict == "crash":
                tally.faults.append(f"{door}: crash on {text}: {answer['message']}")
                continue
            with tally.watching(text):
                judged = replace(text, is_simplified=door == "sympy")
                wrong, is_tested = objection(judged, verdict, answer.get("witness", {}))
                tally.counts["verdicts that an evaluator could test"] += is_tested
                tally.faults += [f"{door}: {text} is {verdict}, but {wrong}"] if wrong else []
            seen.update([verdict] if door != "sympy" else [])
    for text, seen in zip(texts, verdicts, strict=True):
        if "refuted" in seen and seen & {"proved", "conditional", "vacuous"}:
            tally.faults.append(f"the doors disagree on {text}: {sorted(seen)}")
    return tally
