"""Why a verdict is wrong, by evaluators that import nothing from proofbook."""

import ast
import re
from random import Random

from tests.soundness import models
from tests.soundness.oracle import CONSTANTS, UNDEFINED, tree, truth

POINTS, DRAWS, MODELS = 12, 60, 40
# With these alone, a term is continuous on all the numbers.
CONTINUOUS = re.compile(r"(?:[xy\d\s()+*-]|\^\d+|\^\([\d^+ -]*\d\)(?<!-\d\))|sin|cos|exp|atan|tanh|abs)+")
WHOLE = ("0", "1", "2", "3", "4", "7", "20", "-1", "-2", "-3")
REAL = (*WHOLE, "1/2", "1/3", "9/10", "1/7", "5/4", "-1/2", "-1/5", "1/1000", "-1/1000", "22/7", "1000")


def _meets(text, point):
    return all(truth(given, point) is True for given in text.given)


def _points(text, names):
    """Simple values, and values at or just beside the numbers in the givens."""
    random = Random(text.claim)
    edges = [side.strip() for given in text.given for side in re.split("[<>!=]+", given)]
    edges = [edge for edge in edges if not re.search("[A-Za-z]", edge)]
    beside = [f"{edge} {shift}" for edge in edges for shift in ("", "+ 1/10^10", "- 1/10^10")]
    found = []
    for _ in range(DRAWS if names else 1):
        point = {
            name: random.choice(WHOLE if name in text.integers else random.choice((REAL, beside or REAL)))
            for name in names
        }
        if len(found) < POINTS and point not in found and _meets(text, point):
            found.append(point)
    return found


def symbols_of(text, bound=False):
    """The free names of a claim, and with `bound` the others too."""
    found = set()
    for relation in (text.claim, *text.given):
        nodes = list(ast.walk(tree(relation)))
        called = {node.func.id for node in nodes if isinstance(node, ast.Call)} - {"f"}
        found |= (
            _free(tree(relation)) - called
            if not bound
            else {n.id for n in nodes if isinstance(n, ast.Name)} - called
        )
    return sorted(found - CONSTANTS.keys())


def _free(node):
    if isinstance(node, ast.Name):
        return {node.id}
    if isinstance(node, ast.Call) and (node.func.id == "Limit" or isinstance(node.args[-1], ast.Tuple)):
        index, *limits = node.args[-1].elts if node.func.id != "Limit" else node.args[1:]
        return (_free(node.args[0]) - {index.id}).union(*map(_free, limits))
    return set().union(*map(_free, ast.iter_child_nodes(node)))


def _root(text, points):
    """Two sides that are continuous, and change places, are equal somewhere."""
    left, _, right = text.claim.partition(" != ")
    if text.given or not (CONTINUOUS.fullmatch(left) and CONTINUOUS.fullmatch(right)):
        return ""
    below, above = ([p for p in points if truth(f"{left} {sign} {right}", p) is True] for sign in "<>")
    return f"its sides change places between {below[0]} and {above[0]}" if below and above else ""


def _banned(text, verdict):
    return {"proved": (False,) if text.is_simplified else (False, UNDEFINED), "conditional": (False,)}.get(
        verdict, ()
    )


def _at_points(text, verdict, witness):
    answers, points = [], _points(text, symbols_of(text)) if verdict != "refuted" else []
    witness = dict.fromkeys(symbols_of(text), "1") | (witness or {})
    if verdict in ("refuted", "conditional"):
        answers = [truth(text.claim, witness)]
        if any(truth(given, witness) in (False, UNDEFINED) for given in text.given):
            return f"the witness {witness} breaks a given", True
        allowed = (
            None,
            False if verdict == "refuted" else UNDEFINED,
            *([UNDEFINED] if text.is_simplified else []),
        )
        if answers[0] not in allowed and not (text.is_simplified and verdict == "conditional"):
            return f"it is {answers[0]} at the witness {witness}", True
    if verdict == "proved" and (root := _root(text, points)):
        return root, True
    for point in points:
        answers.append(truth(text.claim, point))
        if verdict == "vacuous" or answers[-1] in _banned(text, verdict):
            return f"the givens hold at {point}, where it is {answers[-1]}", True
    return "", verdict == "vacuous" or any(answer is not None for answer in answers)


def _on_models(text, verdict, witness):
    random, is_tested = Random(text.claim), False
    model = models.from_witness(text, witness) if verdict in ("refuted", "conditional") else None
    if model and (broken := models.breach(text, model)):
        return f"at the witness {witness}, {broken}", True
    if model and (lost := {*symbols_of(text)} - model.keys() - models.INDICES):
        return f"the witness {witness} has no value for {min(lost)}", True
    if model:
        answer = models.truth(text, text.claim, model)
        if any(models.truth(text, given, model) in (False, UNDEFINED) for given in text.given):
            return f"the witness {witness} breaks a given", True
        if answer not in (None, False if verdict == "refuted" else UNDEFINED):
            return f"it is {answer} at the witness {witness}", True
        is_tested = answer is not None
    for _ in range(MODELS if verdict != "refuted" else 0):
        model = models.draw(text, random)
        if all(models.truth(text, given, model) is True for given in text.given):
            answer = models.truth(text, text.claim, model)
            if verdict == "vacuous" or answer in _banned(text, verdict):
                return f"it is {answer} on a model that meets the givens", True
            is_tested |= answer is not None
    return "", is_tested


def objection(text, verdict, witness):
    """Why the verdict is wrong or "", and whether an evaluator had a sure answer that bears on it."""
    if text.expect == "true" and verdict in ("refuted", "vacuous"):
        return f"it is true; the witness is {witness}", True
    if text.expect == "false" and verdict in ("proved", "supported") and not symbols_of(text):
        return "it is false, and has no variable", True
    if verdict not in ("proved", "refuted", "conditional", "vacuous"):
        return "", False
    has_structure = text.declare or "[" in " ".join((text.claim, *text.given))
    return (_on_models if has_structure else _at_points)(text, verdict, witness)
