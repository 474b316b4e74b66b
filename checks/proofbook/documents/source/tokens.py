"""The text of a file as TeX tokens, each of which knows where it came from."""

from __future__ import annotations

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from proofbook.language.decoding import read_text
from proofbook.language.latex_names import LETTERS

MAX_BYTES = 40_000_000  # of one file; a notebook's pictures count


class DocumentError(ValueError):
    """A document cannot be read at all. The message names the file, the line and the cause."""


class Unread(ValueError):
    """One formula is ambiguous, invalid or of an unknown kind. The message names the cause."""


class Source:
    """A file's text. `name` is the path to show."""

    def __init__(self, name: str, text: str) -> None:
        self.name, self.text = name, re.sub(r"\r\n?", "\n", text)
        self._breaks = [match.end() for match in re.finditer("\n", self.text)]

    @classmethod
    def read(cls, path: Path, name: str) -> Source:
        """Raises `DocumentError`."""
        try:
            if path.stat().st_size > MAX_BYTES:
                raise DocumentError(
                    f"{name}: is larger than the limit of {MAX_BYTES // 10**6} MB; audit it in parts"
                )
            text = read_text(path)
        except OSError as error:
            raise DocumentError(f"{name}: cannot be read: {error.strerror}") from error
        if "\0" in text:
            raise DocumentError(f"{name}: is not a text file; save it as UTF-8")
        return cls(name, text)

    def line(self, offset: int) -> int:
        return bisect_right(self._breaks, offset) + 1


class SourceToken(NamedTuple):
    """A token from a macro's body has the place of the macro's call."""

    text: str
    source: Source
    start: int
    end: int
    before: str = ""  # " " after white space, and "," after a spacing command
    note: str = ""  # a declaration's words, or what is written over a relation sign

    @property
    def line(self) -> int:
        return self.source.line(self.start)

    @property
    def place(self) -> str:
        return f"{self.source.name}:{self.line}"

    def becomes(self, text: str) -> SourceToken:
        return self._replace(text=text)


DECLARATION, PARAGRAPH = "%proofbook", r"\par"
DISPLAYS = (
    *("equation", "align", "alignat", "xalignat", "flalign", "gather", "multline", "eqnarray", "displaymath"),
    *("dmath", "IEEEeqnarray", "empheq", "numcases"),
)
DECLARES = re.compile(r"\s*proofbook\s*:(.*)", re.IGNORECASE | re.DOTALL)

_VERBATIM = r"verbatim\*?|Verbatim|lstlisting|minted|Highlighting|comment|filecontents\*?"
_TOKEN = re.compile(
    rf"(?P<skip>\\begin\{{(?P<name>{_VERBATIM})\}}.*?\\end\{{(?P=name)\}}"
    r"|\\(?:verb\*?|lstinline)(?P<mark>[^\sa-zA-Z{\[])[^\n]*?(?P=mark)|\\(?:url|href)\{[^{}\n]*\})"
    r"|%+(?P<comment>[^\n]*)|(?P<space>\s+)|\\(?P<edge>begin|end)\s*\{\s*(?P<environment>[A-Za-z]+)\*?\s*\}"
    r"|\\[a-zA-Z@]+|\\.|\#\d|[⁰¹²³⁴-⁹⁺⁻ⁿ]+|[₀-₉ᵢⱼₖₙ]+|.",
    re.DOTALL,
)
_SYMBOLS = r"""≤ \le ⩽ \le ≦ \le ≥ \ge ⩾ \ge ≧ \ge ≠ \ne − - – - ‐ - ‑ - × \times · \cdot ⋅ \cdot ∙ \cdot ∗ *
    ÷ / ∕ / ⁄ / ∞ \infty ∑ \sum ∏ \prod ∫ \int ∂ \partial ∇ \nabla √ \sqrt ≈ \approx ∼ \sim ∝ \propto ∈ \in
    → \to ⇒ \implies ⟹ \implies ⇔ \iff ⟺ \iff ≔ \coloneqq ≜ \triangleq ≡ \equiv ′ ' ’ ' … \dots ⋯ \dots ± \pm
    ∣ \mid ‖ \| ∥ \| ⟨ \langle ⟩ \rangle ⌊ \lfloor ⌋ \rfloor ⌈ \lceil ⌉ \rceil ⊤ \top ∀ \forall ℓ \ell
    ε \varepsilon ϵ \epsilon φ \varphi ϕ \phi ϑ \vartheta ϱ \varrho ∆ \Delta
    ∘ \circ ⊗ \otimes ⊙ \odot ⊥ \perp ∃ \exists ∪ \cup ∩ \cap
    𝔼 \mathbb{E} ℙ \mathbb{P} ℝ \mathbb{R} ℕ \mathbb{N} ℤ \mathbb{Z} ½ \frac12 ¼ \frac14 ¾ \frac34 ᵀ ^\top"""
_UNICODE = dict(zip(_SYMBOLS.split()[::2], _SYMBOLS.split()[1::2], strict=True))


def _spelled(text: str) -> str:
    """LaTeX for a Unicode character, or for a run of raised or lowered ones."""
    if text in _UNICODE:
        return _UNICODE[text]
    plain = unicodedata.normalize("NFKC", text).replace("−", "-")
    described = unicodedata.name(text[0], "")
    if "SUPERSCRIPT" in described or "SUBSCRIPT" in described:
        return ("^" if "SUPERSCRIPT" in described else "_") + f"{{{plain}}}"
    if len(plain) != 1 or "BOLD" in described or "DOUBLE-STRUCK" in described or "SCRIPT" in described:
        return text
    greek = re.fullmatch(r"GREEK (SMALL|CAPITAL) LETTER (\w+)", unicodedata.name(plain, ""))
    if greek:
        name = greek[2].lower().replace("lamda", "lambda")
        name = name if greek[1] == "SMALL" else name.capitalize()
        return "\\" + name if name in LETTERS else text
    return plain if plain.isascii() else text


def tokenize(source: Source, start: int = 0, end: int | None = None, text: str = "") -> Iterator[SourceToken]:
    """`text`, if given, is the source's text with some characters blanked."""
    before, text = " ", text or source.text
    for match in _TOKEN.finditer(text, start, len(text) if end is None else end):
        word, place = match[0], (source, match.start(), match.end())
        if match["comment"] is not None:
            if declared := DECLARES.match(match["comment"]):
                yield SourceToken(DECLARATION, *place, note=declared[1].strip())
        elif match["space"] or match["skip"] or unicodedata.category(word[0]) == "Cf":
            before = " "
            if match["space"] and word.count("\n") > 1:
                yield SourceToken(PARAGRAPH, *place)
        else:
            word = rf"\{match['edge']}{{{match['environment']}}}" if match["edge"] else word
            spelled = word if word[0].isascii() else _spelled(word)
            for part in [word] if spelled == word else [m[0] for m in _TOKEN.finditer(spelled)]:
                yield SourceToken(part, *place, before)
                before = ""


def tokens_of(text: str, name: str = "formula") -> list[SourceToken]:
    return list(tokenize(Source(name, text)))


def spell(tokens: Sequence[SourceToken]) -> str:
    """The tokens as LaTeX, with a space only where one is needed."""
    text = ""
    for before, token in zip([None, *tokens], tokens, strict=False):
        is_word = before is not None and before.text[0] == "\\" and before.text[-1].isalpha()
        text += f" {token.text}" if is_word and token.text[0].isalnum() else token.text
    return text


def words(tokens: Sequence[SourceToken]) -> str:
    """The tokens as prose."""
    kept = [t for t in tokens if t.text not in ("{", "}", "$")]
    return " ".join("".join((" " if t.before else "") + t.text.replace("~", " ") for t in kept).split())


def written(tokens: Sequence[SourceToken]) -> str:
    """What the author typed for these tokens."""
    if not tokens or any(token.source is not tokens[0].source for token in tokens):
        return spell(tokens)
    text = tokens[0].source.text[min(t.start for t in tokens) : max(t.end for t in tokens)]
    return " ".join(re.sub(r"(?<!\\)%.*", "", text).split())


BRACKETS = ("(", "[", r"\{")
OPENERS = {"{": "}", "(": ")", "[": "]", r"\{": r"\}", r"\langle": r"\rangle"}
OPENERS |= {rf"\l{name}": rf"\r{name}" for name in ("floor", "ceil", "vert", "Vert")}
_CLOSERS = frozenset(OPENERS.values())


def nesting(token: SourceToken) -> int:
    """1 for a token that opens a bracket of any kind or an environment, and -1 for one that closes it."""
    return _nesting(token.text)


@lru_cache(maxsize=1 << 10)
def _nesting(text: str) -> int:
    return (text in OPENERS or text.startswith(r"\begin{")) - (text in _CLOSERS or text.startswith(r"\end{"))


def outermost(tokens: Sequence[SourceToken]) -> Iterator[tuple[int, SourceToken]]:
    """The tokens that lie within no bracket, with their positions."""
    depth = 0
    for index, token in enumerate(tokens):
        change = _nesting(token.text)
        if not depth and not change:
            yield index, token
        depth = max(0, depth + change)


def split(tokens: Sequence[SourceToken], *marks: str) -> list[list[SourceToken]]:
    cuts = [-1, *[index for index, token in outermost(tokens) if token.text in marks], len(tokens)]
    return [list(tokens[start + 1 : end]) for start, end in zip(cuts, cuts[1:], strict=False)]


class Stream:
    """Tokens to be taken from the front, where more may be put back."""

    def __init__(self, tokens: Sequence[SourceToken] = ()) -> None:
        self.pending = list(reversed(tokens))

    def __bool__(self) -> bool:
        return bool(self.pending)

    def peek(self, ahead: int = 0) -> str:
        return self.pending[-1 - ahead].text if ahead < len(self.pending) else ""

    def take(self) -> SourceToken:
        return self.pending.pop()

    def push(self, tokens: Sequence[SourceToken]) -> None:
        self.pending.extend(reversed(tokens))

    def accept(self, *texts: str) -> bool:
        return self.peek() in texts and bool(self.take())

    def until(self, closer: str) -> list[SourceToken]:
        """The tokens before the next `closer` outside braces, which is dropped."""
        depth, taken = 0, []
        while self and (depth or self.peek() != closer):
            depth += (self.peek() == "{") - (self.peek() == "}")
            taken.append(self.take())
        self.accept(closer)
        return taken

    def argument(self) -> list[SourceToken]:
        """A braced group's contents, or one token."""
        return self.until("}") if self.accept("{") else [self.take()] if self else []

    def option(self) -> list[SourceToken] | None:
        return self.until("]") if self.accept("[") else None
