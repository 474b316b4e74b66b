"""The tests by which a macro looks at its arguments. One that cannot be decided is left in its place."""

from __future__ import annotations

import re
from collections.abc import Callable
from itertools import pairwise

from proofbook.documents.source.tokens import SourceToken, Stream, spell

NO_VALUE, TRUE, FALSE = r"\NoValue", r"\BooleanTrue", r"\BooleanFalse"
Tokens = list[SourceToken]
Meaning = Callable[[str], "Tokens | None"]  # the body of a macro

_COMPARED = re.compile(r" ?(-?\d+) ?([=<>]) ?(-?\d+)")
_XPARSE = re.compile(r"\\If(Value|NoValue|Boolean|Blank)(TF|T|F)")
_IS_EMPTY = (r"\ifstrempty", r"\ifblank", r"\isempty")
_ARE_EQUAL = (r"\ifstrequal", r"\equal")
_PRIMITIVES = (r"\ifx", r"\ifnum", r"\ifmmode", r"\if")
_OTHERS = (r"\@ifstar", r"\@ifnextchar", r"\ifthenelse", r"\ifstrequal", r"\ifstrempty", r"\ifblank")
_EMPTY, _UNDEFINED = (r"\empty", r"\@empty"), (r"\undefined", r"\@undefined")
_LONGEST_BRANCH = 2000


def is_test(text: str) -> bool:
    """Whether a command is one of the tests that are followed."""
    return text in _PRIMITIVES or text in _OTHERS or (text[:3] == r"\If" and bool(_XPARSE.fullmatch(text)))


def take_branch(text: str, stream: Stream, meaning: Meaning, in_math: bool) -> bool:
    """Leave on the stream only the branch that the test takes, if that is known."""
    if text in _PRIMITIVES:
        decided = _primitive(text, stream, meaning, in_math)
        return decided is not None and _cut(stream, *decided)
    if text == r"\ifthenelse":
        if stream.peek(1) not in (*_IS_EMPTY, *_ARE_EQUAL):
            return False
        test = Stream(stream.argument())
        holds = _of_arguments(test.take().text, test)
    elif text == r"\@ifnextchar":
        wanted, branches = spell(stream.argument()), (stream.argument(), stream.argument())
        stream.push(branches[stream.peek() != wanted])
        return True
    elif text == r"\@ifstar":
        branches = stream.argument(), stream.argument()
        stream.push(branches[not stream.accept("*")])
        return True
    else:
        holds = _of_arguments(text, stream)
    named = found[2] if (found := _XPARSE.fullmatch(text)) else "TF"
    stream.push({letter: stream.argument() for letter in named}.get("T" if holds else "F", []))
    return True


def _of_arguments(test: str, stream: Stream) -> bool:
    first = spell(stream.argument())
    if test in _ARE_EQUAL:
        return first == spell(stream.argument())
    kind = found[1] if (found := _XPARSE.fullmatch(test)) else "Blank"
    return {"Value": first != NO_VALUE, "NoValue": first == NO_VALUE, "Boolean": first == TRUE}.get(
        kind, not first
    )


def _primitive(text: str, stream: Stream, meaning: Meaning, in_math: bool) -> tuple[bool, int] | None:
    """Whether it holds, and how many tokens it has read."""
    if text == r"\ifmmode":
        return in_math, 0
    if text == r"\ifx":
        same = _are_alike(stream.peek(), stream.peek(1), meaning)
        return None if same is None else (same, 2)
    if text == r"\if":
        is_usual = (stream.peek(1), stream.peek(2)) == (r"\detokenize", "{") and stream.peek() == r"\relax"
        return (stream.peek(3) == "}", 5 if stream.peek(3) == "}" else 0) if is_usual else None
    ahead = stream.pending[:-12:-1]
    test = _COMPARED.match("".join(token.before + token.text[0] for token in ahead))
    if test is None:
        return None
    gap = int(test[1]) - int(test[3])
    return {"=": gap == 0, "<": gap < 0, ">": gap > 0}[test[2]], len(test[0].replace(" ", ""))


def _are_alike(first: str, second: str, meaning: Meaning) -> bool | None:
    """A command that we do not know may be a package's, so whether it is defined is not known."""
    bodies = [[] if text in _EMPTY else meaning(text) for text in (first, second)]
    if first == second:
        return True
    if bodies[0] is not None and bodies[1] is not None:
        return spell(bodies[0]) == spell(bodies[1])
    return None if {first, second} & set(_UNDEFINED) else False


def _cut(stream: Stream, holds: bool, read: int) -> bool:
    depth, cuts = 1, [read - 1]
    for ahead in range(read, min(_LONGEST_BRANCH, len(stream.pending))):
        text = stream.peek(ahead)
        depth += (text.startswith(r"\if") and text not in (r"\iff", *_OTHERS)) - (text == r"\fi")
        if not depth or (depth == 1 and text == r"\else"):
            cuts.append(ahead)
        if not depth:
            whole = [stream.take() for _ in range(ahead + 1)]
            stream.push([*[whole[low + 1 : high] for low, high in pairwise(cuts)], []][not holds])
            return True
    return False
