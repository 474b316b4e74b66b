"""`README.md` and its figures, in the Markdown that GitHub and GitLab typeset. Jupyter's is much the same."""

from __future__ import annotations

import html
import re
from collections.abc import Iterable
from dataclasses import dataclass

from proofbook.render.blocks import report_blocks
from proofbook.render.index import Index
from proofbook.render.spans import Block, Span

# GitHub cuts a README off at 500 KiB. Above this size our own proofs, then the statements of our own
# lemmas, the tests on concrete laws and a finding's copy of its repair are left to the HTML.
MAX_BYTES = 450_000


def _escape(text: str) -> str:
    text = re.sub(r"[\\`*_\[\]|#~]", r"\\\g<0>", html.escape(" ".join(re.split(r"\s+", text)), quote=False))
    # Forges find maths after they have undone backslashes, so only an element hides a dollar.
    return text.replace("$", "<span>&#36;</span>")


def _code(text: str) -> str:
    return f"<code>{_escape(text)}</code>"


def _latex(latex: str) -> str:
    # GitHub refuses \operatorname, and a bar would end a table's cell.
    latex = re.sub(r"\\operatorname\*?\{([^{}]*)\}", r"\\mathop{\\mathrm{\1}}", " ".join(latex.split()))
    latex = latex.replace(r"\|", r"\Vert ").replace("|", r"\vert ").replace("`", "'")
    return latex.replace("<", r"\lt ").replace(">", r"\gt ").replace("$", "＄").replace(r"\＄", "＄").strip()


def _fenced(language: str, text: str) -> str:
    fence = "`" * max([3, *[len(run) + 1 for run in re.findall("`+", text)]])
    return f"{fence}{language}\n{text}\n{fence}"


@dataclass(frozen=True)
class Dialect:
    """Readers of Markdown differ only in how maths is marked."""

    inline: str
    display: str
    folds: bool = True

    def text(self, blocks: Iterable[Block]) -> str:
        return "\n\n".join(map(self._block, blocks))

    def _span(self, span: Span) -> str:
        if isinstance(span, str):
            return _escape(span)
        if "latex" in span:
            return self.inline.format(_latex(span["latex"])) if span["latex"] else _code(span["text"])
        if "link" in span:
            return f"[{_escape(span['text'])}](#{span['link']})"
        if "code" in span:
            return _code(span["code"])
        if "strong" in span:
            return f"**{_escape(span['strong'])}**"
        badge = _escape(span["verdict"]).replace(" ", "&nbsp;")
        return f"**{badge}**" if span["tone"] == "bad" else badge

    def _spans(self, spans: Iterable[Span]) -> str:
        return "".join(map(self._span, spans)).strip()

    def _line(self, spans: Iterable[Span]) -> str:
        # At the start of a line, these would open a list or a rule.
        return re.sub(r"^(\d*)([-+=]|(?<=\d)[.)](?= ))", r"\1\\\2", self._spans(spans))

    def _table(self, heads: list[str], rows: list[list[list[Span]]]) -> str:
        lines = [heads, ["---"] * len(heads), *[list(map(self._spans, row)) for row in rows]]
        used = [column for column in range(len(heads)) if any(line[column] for line in lines[2:])]
        return "\n".join(f"| {' | '.join(line[column] for column in used)} |" for line in lines)

    def _block(self, block: Block) -> str:
        match block["kind"]:
            case "heading":
                return f'<a id="{block["anchor"]}"></a>\n\n#{"#" * block["level"]} {_escape(block["text"])}'
            case "paragraph":
                return self._line(block["spans"])
            case "facts":
                return "\n".join(f"- **{name}:** {self._spans(spans)}" for name, spans in block["rows"])
            case "table":
                return self._table(block["heads"], block["rows"])
            case "statement":
                latex = block["formula"]["latex"]
                shown = self.display.format(_latex(latex)) if latex else _code(block["formula"]["text"])
                before, after = ("<br>\n".join(map(self._line, block[key])) for key in ("context", "after"))
                return "\n\n".join(filter(None, [before, shown, after]))
            case "figure":
                title = _escape(block["title"])
                return f"![{title}]({block['path']})\n\n**{title}** {_escape(block['caption'])}".strip()
            case "code":
                return _fenced("python", block["text"])
            case "chain":
                rows = [[[str(s["number"])], [s["line"]], [s["verdict"]], s["note"]] for s in block["steps"]]
                return self._table(["No.", "Step", "Verdict", "Note"], rows)
        title, inside = html.escape(block["title"]), self.text(block["blocks"])
        return (
            f"<details><summary>{title}</summary>\n\n{inside}\n\n</details>"
            if self.folds
            else f"*{title}*\n\n{inside}"
        )


FORGE = Dialect("$`{}`$", "```math\n{}\n```")
JUPYTER = Dialect("${}$", "$${}$$", folds=False)


def _readme(index: Index, blocks: Iterable[Block]) -> str:
    fuller = "`proofbook audit` also writes `index.html`, where every step opens to show how it was checked."
    return f"# {_escape(index.title)}\n\n{FORGE.text(blocks)}\n\n{fuller}\n"


def markdown_files(index: Index) -> dict[str, str]:
    blocks = list(report_blocks(index, in_full=False))
    readme = _readme(index, blocks)
    for spare in ("ours", "helper", "tests", "repeat"):
        if len(readme.encode()) > MAX_BYTES:
            blocks = [block for block in blocks if not block.get(spare)]
            readme = _readme(index, blocks)
    return {
        "README.md": readme,
        **{block["path"]: block["svg"] for block in blocks if block["kind"] == "figure"},
    }
