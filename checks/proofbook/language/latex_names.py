"""Names and sorts in LaTeX. Names follow sympy's conventions: `mu_s`, `muhat`, `zstar`, `Qcal`, `x1`."""

from __future__ import annotations

import re

from proofbook.language import sorts as s
from proofbook.language.sorts import Sort

_SMALL_GREEK = """alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu
    xi pi varpi rho varrho sigma varsigma tau upsilon phi varphi chi psi omega"""
_CAPITAL_GREEK = "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
LETTERS = (*_SMALL_GREEK.split(), *_CAPITAL_GREEK.split(), "ell", "hbar")

_ACCENTS = ("hat", "bar", "tilde", "ddot", "dot", "check", "breve", "acute", "grave", "vec")
_FONTS = {"cal": "mathcal", "scr": "mathscr", "frak": "mathfrak", "bb": "mathbb", "bm": "boldsymbol"}
_MARKS = {"star": "*", "prime": r"\prime", "dagger": r"\dagger", "plus": "+", "minus": "-"}
_NAME = re.compile(r"([A-Za-z]+)([0-9]*)((?:(?:__|_|\^)[A-Za-z0-9]+)*)('*)")
_ESCAPES = {**{c: "\\" + c for c in "{}_%&#$"}, "\\": "∖", "^": "ˆ", "~": "∼", '"': "”"}


def text_to_latex(text: str) -> str:
    """`text` as upright words, whatever characters it has."""
    return r"\text{" + "".join(_ESCAPES.get(c, c if c.isprintable() else " ") for c in text) + "}"


def _letter(word: str, bold: bool) -> tuple[str, list[str]] | None:
    """A letter under its accents and fonts, and the marks that go in its superscript."""
    word = {"lamda": "lambda", "eps": "varepsilon"}.get(word, word)
    if word in LETTERS:
        return (rf"\boldsymbol{{\{word}}}" if bold else "\\" + word), []
    if len(word) == 1:
        return (rf"\mathbf{{{word}}}" if bold else word), []
    for suffix in (*_ACCENTS, *_FONTS, *_MARKS):
        inner = word.endswith(suffix) and _letter(word.removesuffix(suffix), bold and suffix not in _FONTS)
        if inner and suffix in _MARKS:
            return inner[0], [*inner[1], _MARKS[suffix]]
        if inner:
            return rf"\{_FONTS.get(suffix, suffix)}{{{inner[0]}}}", inner[1]
    return None


def _script(word: str) -> str:
    if word.isdecimal() or (len(word) == 2 and word.islower()):
        return word
    return name_to_latex(word) if _letter(word, False) else rf"\mathrm{{{word}}}"


def name_to_latex(name: str, bold: bool = False, index: str = "") -> str:
    """`index` is LaTeX to add to the name's subscript."""
    if name.startswith("∇"):
        return rf"\nabla {name_to_latex(name[1:], index=index)}"
    if name.endswith("_") and _NAME.fullmatch(name[:-1]):
        # A sequence that has the letter of a number.
        return name_to_latex(name[:-1], bold, index or r"\bullet")
    match = _NAME.fullmatch(name)
    if not match:
        return text_to_latex(name) + (f"_{{{index}}}" if index else "")
    word, digits, scripts, primes = match.groups()
    base, above = _letter(word, bold) or (rf"\{'mathbf' if bold else 'mathrm'}{{{word}}}", [])
    below = [digits] if digits else []
    for mark, script in re.findall(r"(__|_|\^)([A-Za-z0-9]+)", scripts):
        (below if mark == "_" else above).append(_script(script))
    below += [index] if index else []
    if above:
        above, primes = above + [r"\prime"] * len(primes), ""
    subscript = f"_{{{','.join(below)}}}" if below else ""
    return base + subscript + (f"^{{{' '.join(above)}}}" if above else primes)


def in_quotes(latex: str) -> str:
    """A name that could be read as something else."""
    return rf"{{\text{{“}}{latex}\text{{”}}}}"


def sort_to_latex(sort: Sort) -> str:
    """The set that a variable of this sort ranges over, as in x ∈ R^n."""
    parts = [sort_to_latex(arg) for arg in sort.args]
    if sort.kind == "size":
        return sort.name
    if sort.kind == "space" and re.fullmatch("[A-Z]", sort.name):
        return name_to_latex(sort.name + "cal")
    if sort.needs_quotes:
        return in_quotes(name_to_latex(sort.name))
    if sort.name:
        return name_to_latex(sort.name)
    if s.is_array(sort):
        return rf"\mathbb{{{'S' if sort.kind == 'symmetric' else 'R'}}}^" + _shape(sort, parts)
    if sort.kind == "law":
        return rf"\mathcal{{P}}({parts[0]})"
    if sort.kind == "sequence":
        return (f"({parts[0]})" if sort.args[0].args else parts[0]) + r"^{\mathbb{Z}}"
    if sort.kind == "pair":
        pairs = zip(parts, sort.args, strict=True)
        return r" \times ".join(f"({part})" if arg.kind == "pair" else part for part, arg in pairs)
    if s.is_function(sort):
        return parts[0] + (r" \times " if s.is_function(sort.args[1]) else r" \to ") + parts[1]
    plain = {"integer": r"\mathbb{Z}", "real": r"\mathbb{R}", "infinity": r"\{-\infty, \infty\}"}
    return plain.get(sort.kind, r"\{\text{true}, \text{false}\}")


def _shape(sort: Sort, sizes: list[str]) -> str:
    return "{" + (r" \times ".join(sizes) if sort.kind == "matrix" else sizes[0]) + "}"
