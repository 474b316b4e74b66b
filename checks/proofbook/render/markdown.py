"""The Markdown back end, as GitHub and GitLab typeset it. Jupyter's is much the same."""

from __future__ import annotations

import html
import posixpath
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from proofbook.render import model as m
from proofbook.render import plots

# A forge shows a Markdown file only up to about 500 KiB. A longer page leaves our own proofs to the HTML.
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


def _anchor(anchor: str) -> str:
    return f'<a id="{anchor}"></a>' if anchor else ""


@dataclass(frozen=True)
class Markdown:
    """Readers differ only in how maths is marked. `files` says in which file each anchor is."""

    inline: str
    display: str
    folds: bool = True
    file: str = ""
    files: Mapping[str, str] = field(default_factory=dict)

    def text(self, blocks: Iterable[m.Block]) -> str:
        return "\n\n".join(filter(None, map(self._block, blocks)))

    def _path(self, file: str) -> str:
        return "" if file == self.file else posixpath.relpath(file, posixpath.dirname(self.file) or ".")

    def _span(self, span: m.Span) -> str:
        match span:
            case m.Math():
                return self.inline.format(_latex(span.latex)) if span.latex else _code(span.text)
            case m.Hyperlink() if target := m.nearest(span.target, self.files):
                return f"[{_escape(span.text)}]({self._path(self.files[target])}#{target})"
            case m.Code():
                return _code(span.text)
            case m.Strong():
                return f"**{_escape(span.text)}**"
            case m.Badge():
                badge = f"{span.symbol}&nbsp;{_escape(span.text)}"
                return f"**{badge}**" if span.tone == "bad" else badge
        return _escape(span if isinstance(span, str) else span.text)

    def _spans(self, spans: m.Spans) -> str:
        return "".join(map(self._span, spans)).strip()

    def _line(self, spans: m.Spans) -> str:
        # At the start of a line, these would open a list or a rule.
        return re.sub(r"^(\d*)([-+=]|(?<=\d)[.)](?= ))", r"\1\\\2", self._spans(spans))

    def _table(self, heads: Sequence[str], rows: list[list[str]]) -> str:
        used = [column for column in range(len(heads)) if any(row[column] for row in rows)]
        lines = [heads, ["---"] * len(heads), *rows]
        return "\n".join(f"| {' | '.join(line[column] for column in used)} |" for line in lines)

    def _displayed(self, context: Sequence[m.Spans], shown: list[str], where: Sequence[m.Spans]) -> str:
        before, after = ("<br>\n".join(map(self._line, lines)) for lines in (context, where))
        return "\n\n".join(filter(None, [before, *shown, after]))

    def _formula(self, formula: m.Math) -> str:
        return self.display.format(_latex(formula.latex)) if formula.latex else _code(formula.text)

    def _chain_row(self, line: m.ProofRow) -> list[str]:
        notes = "<br>".join(map(self._spans, line.notes))
        return [str(line.number), self._span(line.formula), self._span(line.verdict), notes]

    def _block(self, block: m.Block) -> str:
        match block:
            case m.Headline():
                return f"{_anchor(block.anchor)}\n\n#{'#' * block.level} {_escape(block.text)}"
            case m.Paragraph():
                return _anchor(block.anchor) + self._line(block.spans)
            case m.Facts():
                return "\n".join(
                    f"- **{name}{'' if name.endswith('?') else ':'}** {self._spans(spans)}"
                    for name, spans in block.rows
                )
            case m.Table():
                rows = [list(map(self._spans, row)) for row in block.rows]
                for row, anchor in zip(rows, block.anchors, strict=False):
                    row[0] = _anchor(anchor) + row[0]
                return self._table(block.heads, rows)
            case m.NestedList():
                return "\n".join(f"{'  ' * depth}- {self._line(spans)}" for depth, spans in block.rows)
            case m.Statement():
                label: list[m.Spans] = [[m.Strong(f"{block.label}.")]] if block.label else []
                return self._displayed([*label, *block.context], [self._formula(block.formula)], block.where)
            case m.Question():
                shown = list(map(self._formula, block.lines))
                if len(shown) > 1:
                    shown = [f"Line {number}:\n\n{line}" for number, line in enumerate(shown, 1)]
                return self._displayed(block.context, shown, block.where)
            case m.Drawing():
                title, caption = map(_escape, plots.caption(block.figure))
                return f"![{title}]({self._path(block.path)})\n\n**{title}** {caption}".strip()
            case m.Listing():
                return _fenced("python", block.text)
            case m.ProofTable():
                return self._table(["No.", "Line", "Verdict", "Why"], list(map(self._chain_row, block.lines)))
            case m.Card():
                link = m.Hyperlink("permanent link", block.anchor)
                kicker = self._line([*block.kicker, " · ", link]) if block.kicker else ""
                heading = f"{_anchor(block.anchor)}\n\n### {_escape(block.title)}"
                return "\n\n".join(filter(None, [heading, kicker, self.text(block.blocks)]))
        inside = self.text(block.blocks)
        if block.folded and self.folds:
            return f"<details><summary>{html.escape(block.title)}</summary>\n\n{inside}\n\n</details>"
        return f"**{_escape(block.title)}**\n\n{inside}" if block.title else inside


FORGE = Markdown("$`{}`$", "```math\n{}\n```")
JUPYTER = Markdown("${}$", "$${}$$", folds=False)


def _page(page: m.Page, report: m.Report, writer: Markdown) -> str:
    menu = m.joined(
        (m.Hyperlink(other.menu, other.anchor) for other in report.pages if other is not page), " · "
    )
    for tier in (m.Tier.OUR_PROOFS, m.Tier.AFTER):
        body = writer.text([m.Paragraph(menu), *m.up_to(tier, page.blocks)])
        if len(body.encode()) <= MAX_BYTES:
            break
    fuller = "`proofbook audit` also writes `index.html`, where every line opens to show how it was checked."
    return f"{_anchor(page.anchor)}\n\n# {_escape(page.title)}\n\n{body}\n\n{fuller}\n"


def markdown_files(report: m.Report) -> dict[str, str]:
    """A file a page, and the figures."""
    files = {
        anchor: page.file for page in report.pages for anchor in (page.anchor, *m.anchors_in(page.blocks))
    }
    texts = {
        page.file: _page(page, report, replace(FORGE, file=page.file, files=files)) for page in report.pages
    }
    drawings = [
        block for page in report.pages for block in m.walk(page.blocks) if isinstance(block, m.Drawing)
    ]
    return texts | {drawing.path: plots.svg(drawing.figure, standalone=True) for drawing in drawings}
