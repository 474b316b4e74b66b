"""The macros that a document defines, and their expansion."""

from __future__ import annotations

import re
from typing import NamedTuple

from proofbook.documents.source.branches import FALSE, NO_VALUE, TRUE, is_test, take_branch
from proofbook.documents.source.loops import LOOPS, NAMERS, run_loop
from proofbook.documents.source.tokens import DocumentError, SourceToken, Stream, spell, tokens_of

MAX_EXPANSION = 50_000
_MAX_LEFT_OPEN, _SHORT = 20, 80
_PRIMITIVE = "primitive"
_COMMANDS = re.compile(r"\\((re)?new|provide)(math)?command|\\DeclareRobustCommand|\\(re)?newrobustcmd")
_DOCUMENT_COMMANDS = re.compile(r"\\(New|Renew|Provide|Declare)DocumentCommand")
_ENVIRONMENTS = (r"\newenvironment", r"\renewenvironment")
_EDGES = (r"\begin{", r"\end{", "$", r"\[", r"\]", r"\(", r"\)", r"\ensuremath", r"\input")
_REFERENCES = (r"\label", r"\ref", r"\eqref", r"\cref", r"\Cref", r"\autoref")
_PLAIN = (r"\def", r"\gdef", r"\edef", r"\xdef")
_KINDS = {
    "m": "m",
    "s": "*",
    **dict.fromkeys("oO", "[]"),
    **dict.fromkeys("gG", "{}"),
    **dict.fromkeys("tdDrR", ""),
}
_NAMED = {r"\csdef": r"\def", r"\@namedef": r"\def", r"\csgdef": r"\gdef"}
# A package or a `\let` that changes one of these changes only its looks.
_LOOKS = re.compile(
    r"\\(math(cal|bb|bf|scr|frak|rm|sf)|(under|over)(brace|line)|(wide)?(hat|tilde)|bar|sqrt|frac|left|right"
    r"|[\\,;:! {}|])"
)
_FONTS = re.compile(r"\\(math(cal|bb|bf|scr|frak|rm|sf)|bm|boldsymbol)")
# What may stand for an argument that is not in braces, and what closes it.
_DELIMITERS = {"(": ")", "[": "]", "|": "|"}


class Macro(NamedTuple):
    """A definition. One that is `delimited` takes its argument in any bracket, as those of physics do."""

    body: list[SourceToken]
    ends: tuple[str, ...] = ()  # for each parameter, the token that ends it, if any does
    default: list[SourceToken] | None = None
    opening: tuple[str, ...] = ()  # what a \def wants before its first parameter
    starred: bool = False
    delimited: bool = False
    signature: tuple[tuple[str, list[SourceToken]], ...] = ()  # xparse's kinds, with their defaults

    @property
    def is_packaged(self) -> bool:
        """Whether a package or a class defines it."""
        return bool(self.body) and self.body[0].source.name.endswith((".sty", ".cls"))

    @property
    def is_typesetting(self) -> bool:
        """Whether it is a package's, and has no label, no reference, and no edge of a formula or a block."""
        texts = [token.text for token in self.body]
        return self.is_packaged and not any(text.startswith(_EDGES) or text in _REFERENCES for text in texts)

    @property
    def names_a_letter(self) -> bool:
        """Whether it spells out the name of a command for a letter in some font."""
        texts = {token.text for token in self.body} if len(self.body) < _SHORT else set()
        return not texts.isdisjoint(NAMERS) and any(map(_FONTS.fullmatch, texts))


class Macros:
    """The definitions in force. Each holds to the end of its group."""

    def __init__(self, table: dict[str, Macro] | None = None) -> None:
        self.table: dict[str, Macro] = dict(table or {})
        self.defaults = dict(self.table)  # these give way to \providecommand
        self._spent: dict[tuple[str, int], int] = {}
        self._replaced: list[tuple[str, Macro | None]] = []
        self._groups: list[tuple[str, int | None]] = []  # what closes each, and where its definitions start
        self._is_global = False

    def provide(self, table: dict[str, Macro]) -> None:
        """Add a package's macros, which the document's own take the place of."""
        self.defaults |= table
        self.table = table | self.table

    def open_group(self, closer: str, is_argument: bool = False) -> None:
        """The braces round an argument do not limit a definition."""
        self._groups.append((closer, None if is_argument else len(self._replaced)))

    def close_group(self, closer: str) -> None:
        """Also closes those that were left open within it."""
        while any(closer == wanted for wanted, _ in self._groups[-_MAX_LEFT_OPEN:]):
            wanted, start = self._groups.pop()
            while start is not None and len(self._replaced) > start:
                name, old = self._replaced.pop()
                self.table.pop(name, None)
                self.table |= {name: old} if old else {}
            if wanted == closer:
                return

    def _set(self, name: str, macro: Macro) -> None:
        is_alias = [token.note for token in macro.body] == [_PRIMITIVE]
        if name in (r"\left", r"\right") or (_LOOKS.fullmatch(name) and (macro.is_packaged or is_alias)):
            self._is_global = False
            return
        if not self._is_global:
            self._replaced.append((name, self.table.get(name)))
        self.table[name], self._is_global = macro, False

    def handle(self, token: SourceToken, stream: Stream, in_math: bool = True) -> bool:
        """If `token` starts a definition or a call, act on it."""
        if token.text[0] != "\\" or token.note == _PRIMITIVE:
            return False
        macro = self.table.get(token.text)
        if macro is None:
            return self.define(token, stream) or self._run(token, stream, in_math)
        if not in_math and self.makes_symbols(macro):
            self._call(token, macro, stream)
            return True
        if self._is_program(macro, in_math):
            # A program that takes the place of a package's command is taken to mean the same.
            macro = self.defaults.get(token.text)
        if macro is None or (macro.is_packaged and any(part.text == token.text for part in macro.body)):
            return False
        if not in_math and (macro is self.defaults.get(token.text) or macro.is_typesetting):
            return False
        self._call(token, macro, stream)
        return True

    def _is_program(self, macro: Macro, in_math: bool, depth: int = 2) -> bool:
        """Whether it tests or uses TeX's insides. In a formula, tests of its arguments are followed."""
        for text in {token.text for token in macro.body if token.text[0] == "\\"}:
            if is_test(text) or text in (r"\@empty", r"\iff"):
                is_followed = in_math or text == r"\iff"
            elif "@" in text[1:] and in_math and depth and text in self.table:
                is_followed = not self._is_program(self.table[text], in_math, depth - 1)
            else:
                is_followed = not text.startswith(r"\if") and "@" not in text[1:]
            if not is_followed:
                return True
        return False

    def makes_symbols(self, macro: Macro) -> bool:
        """Whether a call of it defines a command, or a letter in some font, itself or through another."""
        texts = {token.text for token in macro.body}
        if any(map(_COMMANDS.fullmatch, texts)):
            return not self._is_program(macro, True)
        called = [self.table[text] for text in texts if text in self.table]
        return len(macro.body) < _SHORT and any(other.names_a_letter for other in (macro, *called))

    def _run(self, token: SourceToken, stream: Stream, in_math: bool) -> bool:
        """Act on one of TeX's own instructions."""
        text = token.text
        if is_test(text):
            is_written = token.source.text.startswith(text, token.start)  # and so not from a macro
            return (in_math or not is_written) and take_branch(text, stream, self._meaning, in_math)
        if text in LOOPS:
            before, has_run = len(stream.pending), not in_math and run_loop(token, stream)
            self._spend(token, max(0, len(stream.pending) - before))
            return has_run
        if text == r"\csname" and in_math and _is_a_name(stream):
            stream.push([token])
            stream.push([token.becomes(self._name(stream))])
        elif text == r"\mathpalette":
            command = stream.argument()
            stream.push([*command, token.becomes(r"\textstyle")])
        elif text == r"\mathchoice":
            stream.push([stream.argument() for _ in range(4)][0])
        else:
            return False
        return True

    def _meaning(self, name: str) -> list[SourceToken] | None:
        return self.table[name].body if name in self.table else None

    def _name(self, stream: Stream) -> str:
        """The command that comes next, which may be spelled out by `\\csname`."""
        stream.accept(r"\expandafter")
        rest = Stream(stream.argument()) if stream.peek() == "{" else stream
        if not (_is_a_name(rest) and rest.accept(r"\csname")):
            return spell(stream.argument() if rest is stream else rest.pending[::-1])
        letters = [self._meaning(token.text) or [token] for token in rest.until(r"\endcsname")]
        return "\\" + "".join(token.text for part in letters for token in part)

    def expanded(self, tokens: list[SourceToken], in_math: bool = True) -> list[SourceToken]:
        """With each macro replaced by its meaning."""
        stream, result = Stream(tokens), []
        self._spent.clear()
        while stream:
            token = stream.take()
            if not self.handle(token, stream, in_math):
                result.append(token)
        return result

    def _arguments(self, call: SourceToken, macro: Macro, stream: Stream) -> list[list[SourceToken]]:
        if macro.signature:
            return [_argument(kind, self._placed(default, call), stream) for kind, default in macro.signature]
        if macro.starred:
            stream.accept("*")
            if macro.default is None and not macro.delimited:
                stream.option()
        for text in macro.opening:
            stream.accept(text)
        if macro.delimited and stream.peek() in _DELIMITERS:
            return [_bracketed(stream)]
        arguments = []
        if macro.default is not None:
            option = stream.option()
            arguments.append(self._placed(macro.default, call) if option is None else option)
        return arguments + [
            stream.until(end) if end else stream.argument() for end in macro.ends[len(arguments) :]
        ]

    def _call(self, call: SourceToken, macro: Macro, stream: Stream) -> None:
        following = stream.pending[-1:]
        arguments = self._arguments(call, macro, stream)
        if stream.pending[-1:] != following:
            call = call._replace(end=max(call.end, _end_of_call(call, arguments)))
        result: list[SourceToken] = []
        for token in self._placed(macro.body, call):
            number = int(token.text[1]) if len(token.text) == 2 and token.text[0] == "#" else 0
            if number and result and result[-1].text == "#":
                result[-1] = token  # ##1 is a parameter of a macro that this one defines.
            else:
                result += arguments[number - 1] if 0 < number <= len(arguments) else [token]
        self._spend(call, len(result) + 10)
        stream.push([first._replace(before=call.before) for first in result[:1]] + result[1:])

    def _spend(self, call: SourceToken, tokens: int) -> None:
        key = (call.source.name, call.start)
        self._spent[key] = self._spent.get(key, 0) + tokens
        if self._spent[key] > MAX_EXPANSION:
            raise DocumentError(f"{call.place}: the macro {call.text} never stops expanding")

    @staticmethod
    def _placed(body: list[SourceToken], call: SourceToken) -> list[SourceToken]:
        return [SourceToken(t.text, call.source, call.start, call.end, t.before, t.note) for t in body]

    def define(self, token: SourceToken, stream: Stream) -> bool:
        """If `token` starts a definition, take it."""
        command = token.text
        self._is_global &= command in (r"\def", r"\let")
        self._is_global |= command in (r"\global", r"\gdef", r"\xdef")
        if command in _NAMED:
            stream.push([token.becomes(r"\csname"), *stream.argument(), token.becomes(r"\endcsname")])
            return self.define(token.becomes(_NAMED[command]), stream)
        if _COMMANDS.fullmatch(command) or command in _ENVIRONMENTS:
            self._define_command(command, stream)
        elif _DOCUMENT_COMMANDS.fullmatch(command):
            self._define_by_signature(stream)
        elif command in _PLAIN:
            self._define_plainly(stream)
        elif command == r"\DeclareMathOperator":
            stream.accept("*")
            name = self._name(stream)
            self._set(name, Macro([*tokens_of(r"\operatorname{"), *stream.argument(), token.becomes("}")]))
        elif command in (
            r"\DeclarePairedDelimiter",
            r"\DeclarePairedDelimiterX",
            r"\DeclarePairedDelimiterXPP",
        ):
            name, count = self._name(stream), _count(stream.option()) or 1
            first, left, right, last = (
                stream.argument() if place in (1, 2) or command.endswith("PP") else [] for place in range(4)
            )
            inside = stream.argument() if "X" in command else [token.becomes("#1")]
            body = [*first, token.becomes(r"\left"), *left, *inside, token.becomes(r"\right"), *right, *last]
            self._set(name, Macro(body, ("",) * count, starred=True))
        elif command == r"\let":
            name = self._name(stream)
            stream.accept("=")
            old = [t._replace(note=_PRIMITIVE) for t in stream.argument()]
            self._set(name, self.table.get(spell(old), Macro(old)))
        else:
            return False
        return True

    def _define_command(self, command: str, stream: Stream) -> None:
        stream.accept("*")
        name, count, default = self._name(stream), _count(stream.option()), stream.option()
        macro = Macro(stream.argument(), ("",) * count, default)
        if command in _ENVIRONMENTS:
            name = name.removesuffix("*")
            self._set(rf"\begin{{{name}}}", macro)
            self._set(rf"\end{{{name}}}", Macro(stream.argument()))
        elif "provide" not in command or self.table.get(name) is self.defaults.get(name):
            self._set(name, macro)

    def _define_by_signature(self, stream: Stream) -> None:
        """One with a kind of argument that is not followed stays undefined."""
        name, written, body = self._name(stream), Stream(stream.argument()), stream.argument()
        signature = []
        while written:
            letter = written.take().text
            if letter in "+!":
                continue
            if letter not in _KINDS:
                return
            kind = _KINDS[letter] or "".join(spell(written.argument()) for _ in range(1 + (letter != "t")))
            missing = tokens_of(FALSE if letter in "st" else NO_VALUE)
            signature.append((kind, written.argument() if letter.isupper() else missing))
        self._set(name, Macro(body, signature=tuple(signature)))

    def _define_plainly(self, stream: Stream) -> None:
        name, opening, ends = self._name(stream), [], []
        while stream and stream.peek() != "{":
            text = stream.take().text
            if text[0] == "#":
                ends.append("")
            elif ends:
                ends[-1] = text
            else:
                opening.append(text)
        self._set(name, Macro(stream.argument(), tuple(ends), None, tuple(opening)))


def _count(option: list[SourceToken] | None) -> int:
    text = spell(option or [])
    return int(text) if text in tuple("123456789") else 0


def _is_a_name(stream: Stream) -> bool:
    """Whether an `\\endcsname` comes soon. Without one, a name would swallow the document."""
    return any(token.text == r"\endcsname" for token in stream.pending[-_SHORT:])


def _argument(kind: str, default: list[SourceToken], stream: Stream) -> list[SourceToken]:
    """`kind` is "m" for a required one, a token that may come next, or the two brackets of an option."""
    if kind == "m" or kind[0] == stream.peek() == "{":
        return stream.argument()
    if not stream.accept(kind[0]):
        return default
    return stream.until(kind[1]) if len(kind) == 2 else [default[0].becomes(TRUE)]


def _bracketed(stream: Stream) -> list[SourceToken]:
    opener, depth, inside = stream.take().text, 1, list[SourceToken]()
    while stream:
        token = stream.take()
        depth += -1 if token.text == _DELIMITERS[opener] else token.text == opener
        if not depth:
            break
        inside.append(token)
    return inside


def _end_of_call(call: SourceToken, arguments: list[list[SourceToken]]) -> int:
    end = max([t.end for argument in arguments for t in argument if t.source is call.source], default=0)
    rest = call.source.text[end : end + 20]
    return end + len(closer[0]) if (closer := re.match(r"\s*[]}]", rest)) else end
