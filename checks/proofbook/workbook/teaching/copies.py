"""Whether an answer is the question in disguise. It is equal to the question in any case, so this looks at
form: at what the solution takes apart, and the answer leaves whole."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

import sympy

from proofbook.language.meaning import unfold
from proofbook.language.sympy_bridge import Opaque, to_sympy
from proofbook.language.terms import Term, open_lam


def is_copy(answer: Term, question: Term, solution: Term) -> bool:
    """Signs, constant factors, the order of terms, and terms that are added on do not hide a copy."""
    if answer == solution:
        return False
    with suppress(ValueError, TypeError):
        said, asked, meant = (_tidied(_formal(unfold(term))) for term in (answer, question, solution))
        work = {_without_factor(term) for term in sympy.Add.make_args(asked)} - _parts(meant)
        if work := {part for part in work if part.args}:
            return work <= _parts(said) or said == asked
        # The solution only tidies the question, so an answer must be shorter than the question is.
        return said == asked and _length(answer) >= max(_length(question), _length(solution) + 1)
    return answer == question


def _length(term: Term) -> int:
    return sum(map(_length, term.args)) or 1


def _formal(term: Term) -> Any:
    """As sympy has it, but with what is inside a mean in view."""
    expression = to_sympy(term)
    means = [part for part in expression.atoms(Opaque) if part.term.op == "expect"]
    inside = {mean: _formal(open_lam(mean.term.args[1])[1]) for mean in means}
    return expression.xreplace({mean: sympy.Function("E", real=True)(body) for mean, body in inside.items()})


def _tidied(expression: Any) -> Any:
    """Each sum that is a factor or a base gives up its sign and its constant factor."""
    if not expression.args or not isinstance(expression, sympy.Add | sympy.Mul | sympy.Pow | sympy.Function):
        return expression
    parts = list(map(_tidied, expression.args))
    if expression.is_Pow and parts[1].is_Integer:
        factor, base = _split(parts[0])
        return factor ** parts[1] * base ** parts[1]
    if expression.is_Mul:
        return sympy.Mul(*[piece for part in parts for piece in _split(part)])
    return expression.func(*parts)


def _split(expression: Any) -> tuple[Any, Any]:
    if not expression.is_Add:
        factor, rest = expression.as_coeff_Mul()
        return factor, rest
    factor, rest = expression.primitive()
    return (-factor, -rest) if rest.could_extract_minus_sign() else (factor, rest)


def _without_factor(expression: Any) -> Any:
    return _split(expression)[1]


def _parts(expression: Any) -> set[Any]:
    return {
        _without_factor(part) for part in sympy.preorder_traversal(expression) if isinstance(part, sympy.Expr)
    }
