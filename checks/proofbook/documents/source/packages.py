"""The commands of well-known packages, as the macros that they amount to."""

from __future__ import annotations

from functools import cache

from proofbook.documents.source.macros import Macro, Macros
from proofbook.documents.source.tokens import tokens_of

# These have one meaning wherever they are defined. A document's own definition takes their place.
_STANDARD = {
    r"\abs": r"\left|#1\right|",
    r"\norm": r"\left\|#1\right\|",
    r"\argmax": r"\operatorname{argmax}",
    r"\argmin": r"\operatorname{argmin}",
    r"\expandafter": "",
    r"\noexpand": "",
    r"\delimsize": "",
}
_PACKAGES = {
    "physics": {
        **dict.fromkeys((r"\qty", r"\pqty", r"\bqty", r"\Bqty"), r"\left(#1\right)"),
        **dict.fromkeys((r"\vb", r"\va"), r"\mathbf{#1}"),
        **dict.fromkeys((r"\tr", r"\Tr", r"\trace"), r"\operatorname{tr}"),
        **dict.fromkeys((r"\qq", r"\qqtext"), r"\quad\text{#1}\quad"),
        **dict.fromkeys((r"\expval", r"\ev"), r"\langle #1\rangle"),
        **dict.fromkeys((r"\dv", r"\derivative"), r"\frac{\mathrm{d}#1}{\mathrm{d}#2}"),
        r"\pdv": r"\frac{\partial #1}{\partial #2}",
        r"\vqty": r"\left|#1\right|",
        r"\dd": r"\,\mathrm{d}",
        r"\grad": r"\nabla",
        r"\erf": r"\operatorname{erf}",
        r"\order": "O(#1)",
        r"\flatfrac": r"\frac{#1}{#2}",
    },
    "diffcoeff": {
        r"\diff": r"\frac{\mathrm{d}#1}{\mathrm{d}#2}",
        r"\diffp": r"\frac{\partial #1}{\partial #2}",
    },
    "commath": {
        **dict.fromkeys((r"\del", r"\sbr"), r"\left(#1\right)"),
        r"\cbr": r"\left\{#1\right\}",
        r"\dif": r"\,\mathrm{d}",
        r"\od": r"\frac{\mathrm{d}#1}{\mathrm{d}#2}",
        r"\pd": r"\frac{\partial #1}{\partial #2}",
    },
}


@cache
def macros_of(package: str) -> dict[str, Macro]:
    """What a package defines. With no name, what every document has."""
    table = {}
    for name, body in (_PACKAGES.get(package, {}) if package else _STANDARD).items():
        count = sum(f"#{number}" in body for number in (1, 2))
        table[name] = Macro(tokens_of(body), ("",) * count, starred=bool(count), delimited=name == r"\qty")
    return table


def standard_macros() -> Macros:
    """The macros with which a document or a typed claim starts."""
    return Macros(macros_of(""))
