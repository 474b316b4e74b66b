"""`README.md` and its figures, in the Markdown that GitHub and GitLab typeset."""

from __future__ import annotations

import html
import re
from collections.abc import Iterable

from proofbook.render import MARKER
from proofbook.render.blocks import Block, Span, report_blocks
from proofbook.render.index import Index

# GitHub cuts a README off at 500 KiB. Above this size, the chains of our own proofs are left to the HTML.
MAX_BYTES = 400_000


def _escape(text: str) -> str:
    text = re.sub(r"[\\`*_\[\]|#~]", r"\\\g<0>", html.escape(" ".join(re.split(r"\s+", text)), quote=False))
    # Forges find maths after they have undone backslashes, so only an element hides a dollar.
    return text.replace("$", "<span>$</span>")


def _code(text: str) -> str:
    return f"<code>{_escape(text)}</code>"


def _latex(latex: str) -> str:
    # GitHub refuses \operatorname, and a bar would end a table's cell.
    latex = re.sub(r"\\operatorname\*?\{([^{}]*)\}", r"\\mathop{\\mathrm{\1}}", " ".join(latex.split()))
    return latex.replace(r"\|", r"\Vert ").replace("|", r"\vert ").replace("`", "'").strip()


def _span(span: Span) -> str:
    if isinstance(span, str):
        return _escape(span)
    if "latex" in span:
        return f"$`{_latex(span['latex'])}`$" if span["latex"] else _code(span["text"])
    if "link" in span:
        return f"[{_escape(span['text'])}](#{span['link']})"
    if "code" in span:
        return _code(span["code"])
    if "strong" in span:
        return f"**{_escape(span['strong'])}**"
    badge = _escape(span["verdict"]).replace(" ", "&nbsp;")
    return f"**{badge}**" if span["tone"] == "bad" else badge


def _spans(spans: Iterable[Span]) -> str:
    # At the start of a line, these would open a list or a rule.
    return re.sub(r"^(\d*)([-+=]|(?<=\d)[.)](?= ))", r"\1\\\2", "".join(map(_span, spans)).strip())


def _fenced(language: str, text: str) -> str:
    fence = "`" * max([3, *[len(run) + 1 for run in re.findall("`+", text)]])
    return f"{fence}{language}\n{text}\n{fence}"


def _table(heads: list[str], rows: list[list[list[Span]]]) -> str:
    lines = [heads, ["---"] * len(heads), *[["".join(map(_span, cell)) for cell in row] for row in rows]]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _block(block: Block) -> str:
    match block["kind"]:
        case "heading":
            return f'<a id="{block["anchor"]}"></a>\n\n#{"#" * block["level"]} {_escape(block["text"])}'
        case "paragraph":
            return _spans(block["spans"])
        case "facts":
            return "\n".join(f"- **{name}:** {''.join(map(_span, spans))}" for name, spans in block["rows"])
        case "table":
            return _table(block["heads"], block["rows"])
        case "statement":
            latex = block["formula"]["latex"]
            shown = _fenced("math", _latex(latex)) if latex else _code(block["formula"]["text"])
            return "\n\n".join(filter(None, ["\\\n".join(map(_spans, block["context"])), shown]))
        case "figure":
            title = _escape(block["title"])
            return f"![{title}]({block['path']})\n\n**{title}** {_escape(block['caption'])}".strip()
        case "code":
            return _fenced("python", block["text"])
        case "chain":
            rows = [[[str(s["number"])], [s["line"]], [s["verdict"]], s["note"]] for s in block["steps"]]
            return _table(["No.", "Step", "Verdict", "Note"], rows)
    inside = "\n\n".join(map(_block, block["blocks"]))
    return f"<details><summary>{html.escape(block['title'])}</summary>\n\n{inside}\n\n</details>"


def _readme(index: Index, blocks: Iterable[Block]) -> str:
    fuller = "`proofbook audit` also writes `index.html`, where every step opens to show how it was checked."
    return "\n\n".join([f"<!-- {MARKER} -->", f"# {_escape(index.title)}", *map(_block, blocks), fuller]) + "\n"


def markdown_files(index: Index) -> dict[str, str]:
    blocks = list(report_blocks(index, in_full=False))
    readme = _readme(index, blocks)
    if len(readme.encode()) > MAX_BYTES:
        readme = _readme(index, (block for block in blocks if not block.get("ours")))
    return {"README.md": readme, **{block["path"]: block["svg"] for block in blocks if block["kind"] == "figure"}}
