"""Takes the typesetting out of a formula, and gives each sign one spelling."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import accumulate, takewhile

from proofbook.documents import lexicon
from proofbook.documents.formulas.brackets import with_usual_brackets
from proofbook.documents.source.tokens import PARAGRAPH, SourceToken, Stream, spell, words


def _names(text: str) -> list[str]:
    return text.split()


STEP_SIGNS = {
    "=": "eq",
    "<": "lt",
    r"\le": "le",
    ">": "gt",
    r"\ge": "ge",
    r"\ne": "ne",
    ":=": "eq",
    "=:": "eq",
    r"\equiv": "eq",
}
# Comparisons that are not checked. Each is reported as unread.
LOOSE_SIGNS = frozenset(
    _names(r"""
    \approx \simeq \propto \cong \lesssim \gtrsim \asymp \prec \preceq \succ \succeq \nleq \ngeq \nless
    \ngtr \lessapprox \gtrapprox \gtrless \lessgtr
    """)
)
OTHER_SIGNS = LOOSE_SIGNS | frozenset(
    _names(r"""
    \sim \in \notin \subset \subseteq \supset \supseteq \to \mapsto \leftarrow \gets \ll \gg \perp
    \xrightarrow \rightsquigarrow
    """)
)
SIGNS = frozenset((*STEP_SIGNS, *OTHER_SIGNS))
REMARK, LABEL, WIDE_SPACE, UNIT = r"\text", r"\label", r"\quad", r"\unit"
_ENDS_A_REMARK = ("", ".", ",", "}", ")", "$", r"\\", r"\right", r"\tag", LABEL, REMARK, WIDE_SPACE)

_SPELLINGS = {
    r"\le": r"\leq \leqslant \leqq",
    r"\ge": r"\geq \geqslant \geqq",
    r"\ne": r"\neq",
    "<": r"\lt",
    ">": r"\gt",
    ":=": r"\coloneqq \coloneq \Coloneqq \colonequals \triangleq \doteq \defeq \eqdef",
    "=:": r"\eqqcolon",
    ":": r"\colon \vcentcolon",
    r"\setminus": r"\backslash \smallsetminus",
    r"\preceq": r"\preccurlyeq",
    r"\succeq": r"\succcurlyeq",
    r"\mapsto": r"\longmapsto",
    r"\begin{cases}": r"\begin{dcases} \begin{rcases}",
    r"\end{cases}": r"\end{dcases} \end{rcases}",
    r"\implies": r"""\Rightarrow \Longrightarrow \Leftrightarrow \Longleftrightarrow \iff \Leftarrow
        \Longleftarrow \impliedby \therefore \leftrightarrow""",
    r"\to": r"\rightarrow \longrightarrow",
    r"\frac": r"\dfrac \tfrac \cfrac \nicefrac \sfrac",
    r"\binom": r"\dbinom \tbinom",
    r"\cdot": r"\times",
    r"\dots": r"\ldots \cdots \vdots \ddots \dotsb \dotsc \dotsm \dotso \hdots",
    r"\limsup": r"\varlimsup",
    r"\liminf": r"\varliminf",
    r"\hat": r"\widehat \Hat",
    r"\perp": r"\bot",
    r"\vec": r"\Vec \overrightarrow",
    r"\tilde": r"\widetilde \Tilde",
    r"\bar": r"\overline \Bar \widebar",
    r"\mathbf": r"\boldsymbol \bm \pmb \mathbold \textbf \symbf \mathbfit",
    r"\mathbb": r"\mathbbm \mathds \Bbb \mathbbold",
    r"\mathrm": r"\operatorname \mathsf \mathit \mathtt \textsf \textsc \texttt \operatornamewithlimits",
    r"\top": r"\intercal",
    r"\{": r"\lbrace",
    r"\}": r"\rbrace",
    "[": r"\lbrack",
    "]": r"\rbrack",
    "|": r"\vert",
    r"\|": r"\Vert \parallel",
    "*": r"\ast \star",
    "/": r"\div",
    r"\\": r"\cr \newline",
    WIDE_SPACE: r"\qquad",
    REMARK: r"\textrm \mbox \hbox \textit \textnormal \textup \emph",
}
_SPELLED = {other: text for text, others in _SPELLINGS.items() for other in others.split()}
_SPACES = (
    r"\,",
    r"\;",
    r"\:",
    r"\>",
    "\\ ",
    "\\\n",
    "\\\t",
    "~",
    r"\enspace",
    r"\enskip",
    r"\thickspace",
    r"\thinspace",
    r"\hfill",
    r"\medspace",
)
_IGNORED = re.compile(
    r"\\(!|[bB]igg?[lrm]?|middle|(display|text|script)style|(no)?limits|nonumber|notag|allowbreak|qedhere"
    r"|math(op|rel|bin|ord|open|close|strut)|ensuremath|xspace|protect|relax|tiny|small|hline"
    r"|footnotesize|scriptsize|normalsize|[lL]arge|scriptscriptstyle|(no)?break|negthinspace|pause|qed|strut|-"
    r"|math(inner|punct)|(no|non)script|negmedspace|(un)?boldmath"
    r"|IEEE(no|yes)(sub)?number|IEEEeqnarraynumspace|(small|med|big)skip|[nN]ormalfont)"
)
_WIDE = re.compile(r"\*?\{([1-9][.\d]*(em|cm|in)|0?\.([3-9]\d*cm|[2-9]\d*in)|([4-9]|\d\d+)mm|\d\d+pt)\}")
_PAGE_BREAK = re.compile(r"\\(displaybreak|allowdisplaybreaks|(no)?(page|line)break)")
_LENGTH = re.compile(r"[-+.\d]+ ?(pt|e[mx]|[mc]m|in|pc|bp)|[-+.\d]*\\(jot|\w*skip)")
# Typesetting, by the number of arguments that are dropped. What follows them is kept.
_DRESSING = {
    **dict.fromkeys(_names(r"\phantom \hphantom \vphantom \hspace \vspace \mspace \color \footnote"), 1),
    r"\noalign": 1,
    **dict.fromkeys(
        _names(r"\textcolor \colorbox \scalebox \raisebox \mathcolor \cancelto \tikzmarknode"), 1
    ),
    **dict.fromkeys(_names(r"\resizebox \fcolorbox \multicolumn \IEEEeqnarraymulticol"), 2),
    **dict.fromkeys(_names(r"\boxed \Aboxed \fbox \lefteqn \smash \mathclap \mathllap \mathrlap \cancel"), 0),
    **dict.fromkeys(
        _names(r"\shoveleft \shoveright \MoveEqLeft \bcancel \xcancel \substack \smashoperator"), 0
    ),
    **dict.fromkeys(_names(r"\alert \only \uncover \onslide \visible \structure \cramped \bbox"), 0),
}
_BOXES = (r"\colorbox", r"\fcolorbox", r"\scalebox", r"\raisebox", r"\resizebox", r"\fbox")
_KEEP_NOTHING = (
    r"\phantom",
    r"\hphantom",
    r"\vphantom",
    r"\hspace",
    r"\vspace",
    r"\mspace",
    r"\color",
    r"\footnote",
    r"\noalign",
)
_OLD_FONTS = {r"\rm": r"\mathrm", r"\bf": r"\mathbf", r"\cal": r"\mathcal", r"\sf": r"\mathrm"}
_BLACKBOARD = ("E", "P", "R", "N")
_PAIRS = {(":", "="): ":=", ("=", ":"): "=:", (r"\not", "="): r"\ne", (r"\not", r"\in"): r"\notin"}
_PAIRS |= {("<", "="): r"\le", (">", "="): r"\ge", (r"\not", r"\le"): r"\nleq", (r"\not", r"\ge"): r"\ngeq"}
_PAIRS |= {(r"\lim", r"\inf"): r"\liminf", (r"\lim", r"\sup"): r"\limsup"}
_PAIRS |= {(r"\not", "<"): r"\nless", (r"\not", ">"): r"\ngtr", ("=", ">"): r"\implies"}
_SPACED = (*SIGNS, "+", "-", r"\cdot", "/", "|", r"\mid", r"\|", "(", ")", "[", "]")
_WITH_LIMITS = _names(r"\max \min \sup \inf \lim \liminf \limsup \sum \prod \int \bigcup \bigcap")
_TAKE_AN_ARGUMENT = _names(r"^ _ \frac \sqrt \hat \tilde \bar \mathbf \mathrm")
_IN_DISTRIBUTION = re.compile(r"\{?(\\[a-z]+ ?)?\{?(d|D|L|law|dist[a-z]*)\.?\}?\}?")
_BIG = (r"\cup", r"\cap", r"\otimes", r"\oplus")
_LIMITS = {r"\bar": r"\limsup", r"\underline": r"\liminf"}
_BARS = {"|": "vert", r"\|": "Vert"}
_NEVER_NAMES = (
    lexicon.QUALIFYING | lexicon.CONCLUDING | {"and", "or", "but", "is", "iff", "otherwise", "else"}
)


def tidy(tokens: Sequence[SourceToken]) -> list[SourceToken]:
    """Remarks and labels become single tokens, with their words as the note."""
    stream, result, gap = Stream(_with_blackboard_letters(tokens)), list[SourceToken](), ""
    while stream:
        token = stream.take()
        if token.text in _SPELLED:
            token = token.becomes(_SPELLED[token.text])
        if _is_a_wide_space(token, stream):
            token = token.becomes(WIDE_SPACE)
        elif token.text in _SPACES:
            gap = ","
            continue
        tidied = _tidied(token, stream, result)
        if tidied is None:
            gap = gap or token.before
        elif tidied.text == "." and [t.text for t in result[-2:]] == [".", "."]:
            result[-2:] = [result[-2].becomes(r"\dots")]
        elif tidied.text == ")" and [t.text for t in result[-2:]] == ["(", REMARK] and _is_a_reason(result):
            del result[-2]
        elif tidied.text in (r"\min", r"\max") and spell(result[-3:]).lower() == "arg":
            result[-3:] = [result[-3].becomes(r"\arg"), tidied]
        elif result and (result[-1].text, tidied.text) in _PAIRS:
            result[-1] = result[-1]._replace(text=_PAIRS[result[-1].text, tidied.text], end=tidied.end)
        else:
            result.append(tidied._replace(before=gap) if gap else tidied)
            gap = ""
    if all(token.text != r"\rvert" for token in result):
        # With nothing to close it, it is the bar before a condition.
        result = [token.becomes("|") if token.text == r"\lvert" else token for token in result]
    has_brackets = any(token.text in (r"\in", r"\langle") for token in result)
    return _without_needless_braces(with_usual_brackets(result) if has_brackets else result)


def _is_a_wide_space(token: SourceToken, stream: Stream) -> bool:
    """Whether a gap starts here that is as wide as a quad. If so, the rest of it is taken."""
    if token.text == r"\hspace" and _WIDE.match(spell(stream.pending[:-12:-1])):
        stream.accept("*")
        stream.argument()
        return True
    if token.text not in _SPACES:
        return False
    run = [token, *takewhile(lambda other: other.text in _SPACES, reversed(stream.pending))]
    is_wide = token.text == r"\hfill" or sum(other.text != r"\," for other in run) > 2
    for _ in run[1:] if is_wide else ():
        stream.take()
    return is_wide


def _is_a_reason(tokens: list[SourceToken]) -> bool:
    """Whether the words in the last bracket say why, as "(by the union bound)" does."""
    stems = lexicon.stems_in(tokens[-1].note)
    return bool(stems) and stems[0] in ("by", "due", "since", "because", "use", "from")


def _is_step_sign(text: str) -> bool:
    return _SPELLED.get(text, text) in STEP_SIGNS


def _with_blackboard_letters(tokens: Sequence[SourceToken]) -> list[SourceToken]:
    """`{\\rm I\\!E}` draws one letter, by pushing an I against it."""
    result: list[SourceToken] = []
    for token in tokens:
        if token.text in _BLACKBOARD and [t.text for t in result[-2:]] == ["I", r"\!"]:
            start = result[-2]
            del result[-2:]
            if result and result[-1].text == r"\rm":
                result.pop()
            elif [t.text for t in result[-2:]] == [r"\mathrm", "{"]:
                del result[-2]
            result += [start.becomes(r"\mathbb"), *_braced(start, [token])]
        else:
            result.append(token)
    return result


def signs_in_notes(tokens: Sequence[SourceToken], linked: Collection[SourceToken]) -> Iterator[SourceToken]:
    """The printed relation signs that tidying loses, as in a remark, a footnote or a note on a brace."""
    if all(
        token.becomes(_SPELLED.get(token.text, token.text)) in linked
        for token in tokens
        if _is_step_sign(token.text)
    ):
        return
    kept = [token for token in tidy(tokens) if token.text in (*SIGNS, r"\implies", r"\langle", r"\rangle")]
    stream = Stream(tokens)
    while stream:
        token = stream.take()
        if token.text in ("_", "^", LABEL, r"\ref", r"\eqref") or token.text.endswith("phantom"):
            stream.argument()
        elif token.text in (r"\underbrace", r"\overbrace"):
            inside = stream.argument()
            stream.accept("_", "^")
            stream.push(inside)
        elif token.text in _DRESSING and stream.accept("<"):
            stream.until(">")
        elif _is_step_sign(token.text) and not any(
            sign.source is token.source and sign.start <= token.start < sign.end for sign in kept
        ):
            yield token


def _without_needless_braces(tokens: list[SourceToken]) -> list[SourceToken]:
    """`{}` and the braces of `{=}` only adjust spacing."""
    result: list[SourceToken] = []
    for token in tokens:
        texts = ["", "", "", *[t.text for t in result[-3:]]] if token.text == "}" else []
        if token.text == "}" and texts[-1] == "{" and texts[-2] not in ("^", "_"):
            result.pop()
        elif token.text == "}" and texts[-2] == "{" and texts[-1] in _SPACED and texts[-3] not in ("^", "_"):
            del result[-2]
        elif token.text == "}" and _is_a_wrapped_sign([t.text for t in result[-6:]]):
            brace, font, *rest, end = result[-5:]
            result[-5:] = [font._replace(start=brace.start), *rest, end._replace(end=token.end)]
        else:
            result.append(token)
    return result


def _is_a_wrapped_sign(texts: list[str]) -> bool:
    """Whether they end with a brace that opens only for the font of a differential or an operator."""
    *before, brace, font, _, letter, end = ["", "", "", "", "", *texts]
    is_sign = (font, letter) == (r"\mathrm", "d") or (font == r"\mathbb" and letter in _BLACKBOARD)
    return is_sign and (brace, end) == ("{", "}") and before[-1] not in _TAKE_AN_ARGUMENT


def _braced(token: SourceToken, tokens: list[SourceToken]) -> list[SourceToken]:
    return [token.becomes("{"), *tokens, (tokens or [token])[-1].becomes("}")]


def _tidied(token: SourceToken, stream: Stream, before: list[SourceToken]) -> SourceToken | None:
    """What stands for `token`, after any arguments that it takes from the stream."""
    text = token.text
    if text[0] != "\\":
        return token
    if text in (r"\left", r"\right"):
        _delimiter(token, stream, before)
    elif text in (LABEL, r"\tag", r"\eqref", r"\ref", r"\cref", r"\Cref"):
        stream.accept("*")
        inside = stream.argument()
        note = words(inside)
        if text == r"\tag" and any(_is_step_sign(part.text) for part in inside):
            # Its formulas are reasons, as they would be in words beside the line.
            by = [token.becomes(letter) for letter in "by~"]
            stream.push([token.becomes(WIDE_SPACE), token.becomes(REMARK), *_braced(token, [*by, *inside])])
            return None
        is_name = text == LABEL or (text == r"\tag" and len(note) < 6)
        return token._replace(text=LABEL if is_name else REMARK, note=note if is_name else f"by \\ref {note}")
    elif text in (r"\overset", r"\stackrel", r"\underset"):
        return _annotated(token, stream)
    elif text in _BIG and stream.peek() == "_" and (not before or before[-1].text in (*SIGNS, "(", "[")):
        return token.becomes(rf"\big{text[1:]}")
    elif text == r"\llbracket" and any(_is_step_sign(part.text) for part in _until(stream, r"\rrbracket")):
        inside = [token.becomes("["), *stream.until(r"\rrbracket"), token.becomes("]")]
        stream.push([token.becomes(r"\mathbb"), *_braced(token, [token.becomes("1")]), *inside])
    elif text == r"\underaccent" and spell(_until(stream, "}")) == r"{\bar":
        stream.argument()
        return token.becomes(r"\underline")
    elif text in _LIMITS and (stream.peek() == r"\lim" or spell(stream.pending[:-4:-1]) == r"{\lim}"):
        stream.argument()
        return token.becomes(_LIMITS[text])
    elif text in (r"\underbrace", r"\overbrace"):
        inside = stream.argument()
        note = spell(stream.argument()) if stream.accept("_", "^") else ""
        stream.push(_braced(token._replace(note=note), inside))
    elif text in (REMARK, r"\mathrm", r"\intertext", r"\shortintertext"):
        return _text(token, stream, before)
    elif text in _DRESSING:
        _undress(token, stream, before)
    elif text in _OLD_FONTS and before and before[-1].text == "{":
        inside = stream.until("}")
        stream.push([token.becomes(_OLD_FONTS[text]), *_braced(token, inside), token.becomes("}")])
    elif text == r"\\":
        stream.accept("*")
        if stream.peek() == "[" and _LENGTH.match(spell(stream.pending[-2:-12:-1])):
            stream.option()
        return token
    elif _PAGE_BREAK.fullmatch(text):
        stream.option()
    elif not _IGNORED.fullmatch(text) and text != PARAGRAPH:
        return token
    return None


def _until(stream: Stream, closer: str) -> list[SourceToken]:
    """What comes before the next `closer`, which is left on the stream."""
    return list(takewhile(lambda token: token.text != closer, reversed(stream.pending)))


def _undress(token: SourceToken, stream: Stream, before: list[SourceToken]) -> None:
    """Take off a colour, a box or an overlay. As a script or an argument, its content keeps its braces."""
    stream.accept("*")
    if stream.accept("<"):
        stream.until(">")
    if (
        token.text not in (r"\boxed", r"\alert", r"\MoveEqLeft")
        or stream.peek(1).isdigit()
        and stream.peek() == "["
    ):
        stream.option()
    for _ in range(_DRESSING[token.text]):
        stream.argument()
    if token.text not in _KEEP_NOTHING and stream.peek() == "{":
        inside = stream.argument()
        if token.text in _BOXES:
            depths = accumulate((part.text == "{") - (part.text == "}") for part in inside)
            inside = [
                part
                for part, depth in zip(inside, depths, strict=True)
                if depth or part.text not in ("$", r"\(", r"\)")
            ]
        is_argument = before and before[-1].text in ("^", "_", r"\frac", r"\sqrt")
        stream.push(_braced(token, inside) if is_argument else inside)


def _delimiter(token: SourceToken, stream: Stream, before: list[SourceToken]) -> None:
    """`\\left` and `\\right` say which way a bar faces."""
    if not stream:
        return
    sign = stream.take()._replace(start=token.start, before=token.before)
    text, side = _SPELLED.get(sign.text, sign.text), token.text[1]
    opened = sum((t.text == r"\lvert") - (t.text == r"\rvert") for t in before)
    closes = next((t.text for t in reversed(stream.pending) if t.text in (r"\left", r"\right")), "")
    is_condition = text == "|" and (not opened if side == "r" else closes and _closed_by_dot(stream))
    if text in _BARS and not is_condition:
        stream.push([sign.becomes(rf"\{side}{_BARS[text]}")])
    elif text in ("<", ">"):
        stream.push([sign.becomes(rf"\{side}angle")])
    elif text != ".":
        stream.push([sign])
    elif side == "r" and before and before[-1].text.startswith(r"\end{"):
        stream.push([sign.becomes(r"\}")])


def _closed_by_dot(stream: Stream) -> bool:
    depth = 1
    for ahead in range(len(stream.pending)):
        depth += (stream.peek(ahead) == r"\left") - (stream.peek(ahead) == r"\right")
        if not depth:
            return stream.peek(ahead + 1) == "."
    return False


def _annotated(token: SourceToken, stream: Stream) -> SourceToken | None:
    over = stream.argument()
    base = stream.argument()
    note, under = words(over), tidy(base)
    if len(under) == 1 and under[0].text in (*SIGNS, r"\implies"):
        defines = under[0].text == "=" and re.search(r"[dD]ef|\\triangle|\\Delta", note) and "ref" not in note
        is_of_laws = under[0].text == "=" and _IN_DISTRIBUTION.fullmatch(spell(over))
        sign = r"\simeq" if is_of_laws else under[0].text
        note = "whether" if note == "?" else note
        return token._replace(text=":=" if defines else sign, note=note, end=under[0].end + 1)
    if under and (
        under[0].text in _WITH_LIMITS or spell(under).startswith((r"\mathrm", r"\arg", r"\mathbb"))
    ):
        stream.push(
            [*under, token.becomes("_" if token.text == r"\underset" else "^"), *_braced(token, over)]
        )
        return None
    stream.push([*_braced(token, over), *_braced(token, base)])
    return token


def _text(token: SourceToken, stream: Stream, before: list[SourceToken]) -> SourceToken | None:
    """One word is a name, as in `\\text{Var}`. Anything else is a remark."""
    stream.accept("*")
    inside = stream.argument()
    if token.text == r"\mathrm":
        inside = [part for part in inside if part.text not in (r"\,", r"\;", r"\!")] or inside
    said = words(inside)
    if re.fullmatch(r"arg ?(min|max)|lim ?(sup|inf)", said):
        stream.push(_braced(token, inside))
        return token.becomes(r"\mathrm")
    padded = bool(inside) and (inside[0].before or token.source.text[inside[-1].end :][:1] == " ")
    in_script = any(t.text in ("_", "^") for t in before[-2:]) and before[-1].text in ("_", "^", "{")
    is_formula = any(_is_step_sign(part.text) for part in inside)
    if (
        token.text == r"\mathrm"
        and is_formula
        and not in_script
        and not re.search(r"(?<![\\\w])[a-z]{2}", said)
    ):
        stream.push(inside)  # It only sets the font.
        return None
    if not said.strip(".,;") and not in_script:
        stream.push([part for part in inside if part.text in ".,;"])
        return None
    if said.lower() in ("const.", "constant", "cst", "cst.", "cte") and not in_script and _is_a_term(before):
        stream.push(_braced(token, [token.becomes(letter)._replace(before="") for letter in "const"]))
        return token.becomes(r"\mathrm")
    is_unit = said.isalpha() and before and before[-1].text.isdigit() and said.lower() not in _NEVER_NAMES
    if is_unit and (padded or token.before == ",") and token.text == REMARK:
        return token.becomes(UNIT)._replace(note=said)
    is_name = token.text == r"\mathrm" or (token.text == REMARK and said.isalpha() and not padded)
    is_a_side = not before or all(t.text == "&" or t.text.startswith(r"\begin") for t in before)
    if is_a_side and _is_step_sign(stream.peek(stream.peek() == "&")):
        # Several words name a quantity, if they are all of a first side.
        is_name |= said.replace(" ", "").isalpha() and not any(
            map(lexicon.is_known, lexicon.stems_in(said)[:1])
        )
    is_apart = (
        token.text == REMARK
        and bool(before)
        and before[-1].text in (WIDE_SPACE, "&")
        and (stream.peek() in _ENDS_A_REMARK or stream.peek().startswith(r"\end{"))
    )
    is_prose = said.lower() in _NEVER_NAMES or (len(said) > 2 and "." in said) or is_apart
    if in_script or (is_name and not is_prose):
        stream.push(_braced(token, inside))
        return token.becomes(r"\mathrm")
    # Formulas within the words stay formulas.
    dollar = next((index for index, t in enumerate(inside) if t.text == "$"), None)
    if dollar is not None and token.text == REMARK:
        rest = Stream(inside[dollar + 1 :])
        stream.push([*rest.until("$"), token, *_braced(token, [*reversed(rest.pending), token.becomes("~")])])
        said = words(inside[:dollar])
    return token._replace(text=REMARK, note=said)


def _is_a_term(before: list[SourceToken]) -> bool:
    """Whether what comes next is added, or starts a later side."""
    printed = [token.text for token in before[-3:] if token.text != "&"]
    return bool(printed) and printed[-1] in ("+", "-", *STEP_SIGNS)
