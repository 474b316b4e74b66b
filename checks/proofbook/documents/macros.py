"""The macros that a document defines, and their expansion."""

from __future__ import annotations

from typing import NamedTuple

from proofbook.documents.source.tokens import DocumentError, Stream, Token, spell, tokens_of

MAX_EXPANSION = 50_000
_MAX_LEFT_OPEN = 20
_PRIMITIVE = "primitive"
_COMMANDS = (r"\newcommand", r"\renewcommand", r"\providecommand", r"\DeclareRobustCommand")


class _Macro(NamedTuple):
    body: list[Token]
    ends: tuple[str, ...] = ()  # for each parameter, the token that ends it, if any does
    default: list[Token] | None = None
    opening: tuple[str, ...] = ()  # what a \def wants before its first parameter
    starred: bool = False


class Macros:
    def __init__(self) -> None:
        self.table: dict[str, _Macro] = {}
        self._spent: dict[tuple[str, int], int] = {}
        self._replaced: list[tuple[str, _Macro | None]] = []
        self._groups: list[tuple[str, int | None]] = []  # what closes each, and where its definitions start
        self._is_global = False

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

    def _set(self, name: str, macro: _Macro) -> None:
        if not self._is_global:
            self._replaced.append((name, self.table.get(name)))
        self.table[name], self._is_global = macro, False

    def handle(self, token: Token, stream: Stream, in_math: bool = True) -> bool:
        """If `token` starts a definition or a call, act on it."""
        if token.text[0] != "\\" or token.note == _PRIMITIVE:
            return False
        macro = self.table.get(token.text)
        if macro is None:
            return self._define(token, stream)
        # Conditionals are not evaluated, so a macro that has one could seem not to end.
        if not in_math and any(t.text.startswith(r"\if") or "@" in t.text for t in macro.body):
            return False
        self._call(token, macro, stream)
        return True

    def expanded(self, tokens: list[Token]) -> list[Token]:
        stream, result = Stream(tokens), []
        self._spent.clear()
        while stream:
            token = stream.take()
            if not self.handle(token, stream):
                result.append(token)
        return result

    def _call(self, call: Token, macro: _Macro, stream: Stream) -> None:
        following = stream.pending[-1:]
        if macro.starred:
            stream.accept("*")
            stream.option()
        for text in macro.opening:
            stream.accept(text)
        arguments = []
        if macro.default is not None:
            option = stream.option()
            arguments.append(self._placed(macro.default, call) if option is None else option)
        arguments += [stream.until(end) if end else stream.argument() for end in macro.ends[len(arguments) :]]
        if stream.pending[-1:] != following:
            call = call._replace(end=max(call.end, _end_of_call(call, arguments)))
        result: list[Token] = []
        for token in self._placed(macro.body, call):
            number = int(token.text[1]) if len(token.text) == 2 and token.text[0] == "#" else 0
            result += arguments[number - 1] if 0 < number <= len(arguments) else [token]
        key = (call.source.name, call.start)
        self._spent[key] = self._spent.get(key, 0) + len(result) + 10
        if self._spent[key] > MAX_EXPANSION:
            raise DocumentError(f"{call.place}: the macro {call.text} never stops expanding")
        stream.push([first._replace(before=call.before) for first in result[:1]] + result[1:])

    @staticmethod
    def _placed(body: list[Token], call: Token) -> list[Token]:
        return [Token(t.text, call.source, call.start, call.end, t.before, t.note) for t in body]

    def _define(self, token: Token, stream: Stream) -> bool:
        command = token.text
        self._is_global &= command in (r"\def", r"\let")
        self._is_global |= command in (r"\global", r"\gdef")
        if command in _COMMANDS or command in (r"\newenvironment", r"\renewenvironment"):
            stream.accept("*")
            name, count, default = spell(stream.argument()), spell(stream.option() or []), stream.option()
            macro = _Macro(
                stream.argument(), ("",) * (int(count) if count in tuple("123456789") else 0), default
            )
            if command not in _COMMANDS:
                name = name.removesuffix("*")
                self._set(rf"\begin{{{name}}}", macro)
                self._set(rf"\end{{{name}}}", _Macro(stream.argument()))
            elif command != r"\providecommand" or name not in self.table:
                self._set(name, macro)
        elif command in (r"\def", r"\gdef"):
            self._define_plainly(stream)
        elif command == r"\DeclareMathOperator":
            stream.accept("*")
            name = spell(stream.argument())
            self._set(name, _Macro([*tokens_of(r"\operatorname{"), *stream.argument(), token.becomes("}")]))
        elif command == r"\DeclarePairedDelimiter":
            name, left, right = spell(stream.argument()), stream.argument(), stream.argument()
            body = [token.becomes(r"\left"), *left, token.becomes("#1"), token.becomes(r"\right"), *right]
            self._set(name, _Macro(body, ("",), starred=True))
        elif command == r"\let":
            name = spell(stream.argument())
            stream.accept("=")
            old = [t._replace(note=_PRIMITIVE) for t in stream.argument()]
            self._set(name, self.table.get(spell(old), _Macro(old)))
        else:
            return False
        return True

    def _define_plainly(self, stream: Stream) -> None:
        name, opening, ends = spell(stream.argument()), [], []
        while stream and stream.peek() != "{":
            text = stream.take().text
            if text[0] == "#":
                ends.append("")
            elif ends:
                ends[-1] = text
            else:
                opening.append(text)
        self._set(name, _Macro(stream.argument(), tuple(ends), None, tuple(opening)))


def _end_of_call(call: Token, arguments: list[list[Token]]) -> int:
    end = max([t.end for argument in arguments for t in argument if t.source is call.source], default=0)
    rest = call.source.text[end : end + 20]
    return end + rest.index("}") + 1 if rest.lstrip().startswith("}") else end
