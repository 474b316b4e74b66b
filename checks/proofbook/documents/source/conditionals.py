"""TeX's conditionals. A branch is left out only if its switch is known to be off."""

from __future__ import annotations

import re

from proofbook.documents.source.tokens import SourceToken, Stream, spell

END_OF_FILE = "%end"
_SETS = re.compile(r"\\(\w+)(true|false)")
_TOGGLES = {r"\toggletrue": True, r"\togglefalse": False, r"\newtoggle": False, r"\newbool": False}
_TOGGLES |= {r"\booltrue": True, r"\boolfalse": False}


class Conditionals:
    """The switches of `\\newif` and the toggles of etoolbox."""

    def __init__(self) -> None:
        self.switches = {r"\iftrue": True, r"\iffalse": False}
        self.toggles: dict[str, bool] = {}
        self.open: list[bool] = []  # for each conditional that we are in, whether its switch is known

    def handle(self, token: SourceToken, stream: Stream) -> bool:
        """If `token` sets or tests a switch, act on it."""
        text = token.text
        if text == r"\newif" and stream:
            self.switches[stream.take().text] = False
        elif (sets := _SETS.fullmatch(text)) and rf"\if{sets[1]}" in self.switches and sets[1] != "if":
            self.switches[rf"\if{sets[1]}"] = sets[2] == "true"
        elif text in _TOGGLES:
            self.toggles[spell(stream.argument())] = _TOGGLES[text]
        elif text in (r"\iftoggle", r"\ifbool"):
            state, branches = (
                self.toggles.get(spell(stream.argument())),
                [stream.argument(), stream.argument()],
            )
            stream.push([*branches[0], *branches[1]] if state is None else branches[0 if state else 1])
        elif text in self.switches:
            if self.switches[text] or self._skip(stream) != r"\fi":
                self.open.append(True)
        elif text in (r"\else", r"\fi") and self.open:
            if text == r"\fi" or (self.open[-1] and self._skip(stream)):
                self.open.pop()
        else:
            if self._opens(text, stream.peek()):
                self.open.append(False)
            return False
        return True

    def _opens(self, text: str, following: str) -> bool:
        """A command such as `\\ifthenelse`, which takes its branches in braces, has no `\\fi`."""
        return text in self.switches or (text.startswith(r"\if") and text != r"\iff" and following != "{")

    def _skip(self, stream: Stream) -> str:
        """Drop the branch, and say what ended it. One that never ends is kept."""
        depth, ahead = 1, 0
        while (text := stream.peek(ahead)) not in (END_OF_FILE, ""):
            ahead += 1
            if self._opens(text, stream.peek(ahead)) and stream.peek(max(0, ahead - 2)) != r"\newif":
                depth += 1
            elif text == r"\fi" or (text == r"\else" and depth == 1):
                depth -= 1
            if not depth:
                del stream.pending[-ahead:]
                return text
        return ""
