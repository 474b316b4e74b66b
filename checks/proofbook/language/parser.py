"""Reads the claim language. It keeps what is written, so `x/x` keeps its domain, and it runs nothing.

Only literals are folded: `-2`, `0.25` and a fraction in lowest terms such as `1/2` are single numbers.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from proofbook.language import build as b
from proofbook.language import text as _printer  # noqa: F401  (so that a message shows a term in this syntax)
from proofbook.language.declarations import DIMENSION, Glossary, read_declarations
from proofbook.language.grammar import Reader
from proofbook.language.limits import MAX_GIVENS, MAX_NESTING
from proofbook.language.meaning import Claim
from proofbook.language.sorts import SortError, is_number
from proofbook.language.spelling import CONSTANTS
from proofbook.language.subscripts import Subscripts
from proofbook.language.subterms import subterms
from proofbook.language.terms import Term, replace, variables
from proofbook.language.tokens import ParseError, tokenize

__all__ = ["ParseError", "glossary_of", "parse_claim", "parse_relation", "parse_statements", "parse_term"]


def parse_claim(
    text: str, givens: Iterable[str] = (), integers: Iterable[str] = (), declare: Iterable[str] = ()
) -> Claim:
    """A claim, closed under its declarations. A given such as `0 < x < 1` becomes one given for each link."""
    glossary = glossary_of(declare, integers)
    texts = [text, *givens]
    if len(texts) > MAX_GIVENS + 1:
        raise ParseError(f"there are more givens than the limit of {MAX_GIVENS}", texts[-1], 0)
    statement, *assumed = parse_statements(texts, glossary)
    if sum(1 for given in assumed for _ in b.conjuncts(given)) > MAX_GIVENS:
        raise ParseError(f"there are more givens than the limit of {MAX_GIVENS}", texts[-1], 0)
    claim: Claim = _about(text, glossary.close, statement, assumed)
    return claim


def parse_relation(text: str, integers: Iterable[str] = (), declare: Iterable[str] = ()) -> Term:
    """One statement as it stands, with none of the hypotheses of its declarations."""
    return parse_statements([text], glossary_of(declare, integers))[0]


def parse_term(text: str, integers: Iterable[str] = (), declare: Iterable[str] = ()) -> Term:
    """A number, a vector or a matrix."""
    return _read([text], glossary_of(declare, integers), Reader.whole_value)[0]


def parse_statements(texts: Sequence[str], glossary: Glossary) -> list[Term]:
    """Statements that share their names, so that `x_0` in one is a term of the sequence `x_i` of another."""
    return _read(texts, glossary, Reader.whole_statement)


def glossary_of(declare: Iterable[str] = (), integers: Iterable[str] = ()) -> Glossary:
    """The glossary of these declarations and integers, as a user typed them."""
    texts = list(declare)
    declarations = [one for text in texts for one in read_declarations(text)]
    glossary: Glossary = _about("; ".join(texts), Glossary, declarations, map(_symbol_name, integers))
    return glossary


def _about(text: str, function: Callable[..., Any], *args: Any) -> Any:
    try:
        return function(*args)
    except SortError as error:
        raise ParseError(str(error), text, 0) from None
    except RecursionError:
        raise ParseError(f"this is nested too deeply; the limit is {MAX_NESTING} levels", text, 0) from None


def _read(texts: Sequence[str], glossary: Glossary, part: Callable[[Reader], Term]) -> list[Term]:
    subscripts = Subscripts(glossary.integers)
    while True:
        terms = [_about(text, part, Reader(text, glossary, subscripts)) for text in texts]
        if _about(texts[0], subscripts.settle):
            return _with_the_dimension(texts, terms, glossary)


def _with_the_dimension(texts: Sequence[str], terms: list[Term], glossary: Glossary) -> list[Term]:
    """Once a text names the dimension, as `identity(d)` does, the number d is that dimension throughout."""
    d, parts = DIMENSION.name, list(subterms(*terms, closed=False))
    numbers = [x for x in variables(*terms) if x.name == d and is_number(x.sort)]
    is_bound = any(x.op == "lam" and x.hint == d and is_number(x.data) for x in parts)
    if not (numbers or is_bound or glossary.is_random(d)):
        return terms
    words = " ".join(token.text for text in texts for token in tokenize(text))
    if not re.search(rf"\b(identity|vector) \( {d} \)", words):
        if numbers and any(x.op == "identity" for x in parts):
            advice = f"if it is, write identity({d}) for I; if not, give it another name"
            raise ParseError(f"it is ambiguous whether {d} is the dimension: {advice}", texts[0], 0)
        return terms
    if is_bound or glossary.is_random(d):
        raise ParseError(f"{d} is the dimension here, so it cannot also be bound or random", texts[0], 0)
    return [replace(term, dict.fromkeys(numbers, Term("dim", (), DIMENSION))) for term in terms]


def _symbol_name(text: str) -> str:
    first, *rest = tokenize(text)
    if first.kind != "name" or len(rest) != 1 or first.text in CONSTANTS:
        raise ParseError("only the name of a symbol can be declared an integer", text, 0)
    return first.text
