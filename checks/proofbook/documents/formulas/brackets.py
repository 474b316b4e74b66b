"""Gives the brackets that some schools write otherwise their usual spelling."""

from __future__ import annotations

from proofbook.documents.source.tokens import SourceToken, nesting

_LONGEST = 120  # tokens between two brackets


def _at_one_depth(tokens: list[SourceToken], start: int, closers: tuple[str, ...]) -> list[int]:
    """The places after `start` that no other bracket encloses, up to a closer. Empty if none comes."""
    places, depth = [], 0
    for place, token in enumerate(tokens[start + 1 : start + _LONGEST], start + 1):
        if not depth:
            places.append(place)
            if token.text in closers:
                return places
        depth += nesting(token)
        if depth < 0:
            break
    return []


def with_usual_brackets(tokens: list[SourceToken]) -> list[SourceToken]:
    """`x \\in ]0, 1[` as `x \\in (0, 1)`, and `\\langle u | v \\rangle` with a comma."""
    for place, token in enumerate(tokens):
        if token.text in "[]" and place and tokens[place - 1].text == r"\in":
            inside = _at_one_depth(tokens, place, ("[", "]", ")"))
            if sum(tokens[at].text == "," for at in inside) == 1 and tokens[inside[-2]].text != ",":
                for at, outward, usual in ((place, "]", "("), (inside[-1], "[", ")")):
                    tokens[at] = tokens[at].becomes(usual) if tokens[at].text == outward else tokens[at]
        elif token.text == r"\langle":
            inside = _at_one_depth(tokens, place, (r"\rangle",))
            marks = [at for at in inside if tokens[at].text in ("|", r"\mid", ",")]
            if len(marks) == 1:
                tokens[marks[0]] = tokens[marks[0]].becomes(",")
    return tokens
