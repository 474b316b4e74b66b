"""The HTML back end: the whole report in one file, which asks the network for nothing."""

from __future__ import annotations

import base64
import gzip
import json
import re
from collections.abc import Iterator, Sequence
from html import escape
from importlib.resources import files
from string import Template

from proofbook.numerics.trees import evaluate
from proofbook.render import model as m
from proofbook.render import plots, words
from proofbook.render.maths import mathml
from proofbook.results import AnswerTrial, ExerciseRecord

# Above this many bytes, parts of the page are compressed, and its script restores each when it is shown.
PACK_ABOVE = 3_000_000
# The parts that may be packed, the least needed first: what folds away, our own proofs, and whole results.
_PACKABLE = ("fold", "fold|ours", "fold|ours|result")
_MARKS = re.compile(r"<!--/?(?:fold|ours|result)-->")
_SCRIPTS = ("evaluate.js", "figures.js", "answers.js", "exercises.js", "search.js", "page.js")


def _resource(folder: str, name: str) -> bytes:
    return (files("proofbook.render") / folder / name).read_bytes()


def _packable(kind: str, markup: str) -> str:
    return f"<!--{kind}-->{markup}<!--/{kind}-->"


def _attribute(name: str, value: str) -> str:
    return f' {name}="{escape(value)}"' if value else ""


def _span(span: m.Span, then: str = "") -> str:
    match span:
        case m.Math():
            return mathml(span, then=then)
        case m.Code():
            return f"<code>{escape(span.text)}</code>"
        case m.Strong():
            return f"<b>{escape(span.text)}</b>"
        case m.Hyperlink():
            return f'<a href="#{span.target}"{_attribute("title", span.title)}>{escape(span.text)}</a>'
        case m.Badge():
            symbol = f"<i aria-hidden=true>{span.symbol}</i>"
            return f'<span class="v {span.tone}">{symbol} {escape(span.text)}</span>'
    return escape(span)


def _spans(spans: m.Spans) -> str:
    """A comma after a formula is set with it, so that it cannot begin a line."""
    parts = list(map(_span, spans))
    for place, span in enumerate(spans[:-1]):
        if isinstance(span, m.Math) and spans[place + 1] == ", ":
            parts[place : place + 2] = f"<span class=f>{_span(span, ',')}</span>", " "
    return "".join(parts)


def _facts(rows: Sequence[m.Row]) -> str:
    return f"<dl>{''.join(f'<dt>{escape(name)}<dd>{_spans(spans)}' for name, spans in rows)}</dl>"


def _table(table: m.Table) -> str:
    heads = "".join(f"<th>{escape(head)}" for head in table.heads)
    rows = []
    for place, row in enumerate(table.rows):
        cells = zip(table.heads, row, strict=True)
        inside = "".join(f'<td data-head="{escape(head)}">{_spans(cell)}' for head, cell in cells)
        rows.append(f"<tr{_attribute('id', table.anchors[place] if table.anchors else '')}>{inside}")
    whole = f"<table{_attribute('class', table.style)}><thead><tr>{heads}<tbody>{''.join(rows)}</table>"
    return f"<div class=scroll>{whole}</div>"


def _displayed(label: str, context: Sequence[m.Spans], shown: str, where: Sequence[m.Spans]) -> str:
    before, after = ("".join(f"<p>{_spans(line)}</p>" for line in lines) for lines in (context, where))
    heading = f"<p class=label>{escape(label)}</p>" if label else ""
    return f"<div class=statement>{heading}{before}{shown}{after and f'<div class=where>{after}</div>'}</div>"


def _line(line: m.ProofRow) -> str:
    formula = mathml(line.formula, True) if isinstance(line.formula, m.Math) else _span(line.formula)
    notes = "".join(f"<small>{_spans(note)}</small>" for note in line.notes)
    indent = f' style="--depth:{line.indent}"' if line.indent else ""
    inside = _facts([*line.inside, ("Link", [m.Hyperlink("this line", line.anchor)])])
    return (
        f'<details class=step id="{line.anchor}" data-v="{escape(line.verdict.text)}">'
        f"<summary><b>{line.number}</b>"
        f"<span class=line{indent}>{formula}{notes}</span>{_span(line.verdict)}</summary>"
        f"<div class=inside>{_packable('fold', inside)}</div></details>"
    )


def _legend(drawing: m.Drawing) -> Iterator[str]:
    figure = drawing.figure
    at = {**plots.starts(figure), figure["x"]["name"]: figure["x"]["start"]}
    key = "<tr><td><svg width=30 height=12 aria-hidden=true><path {}/></svg>"
    for place, curve in enumerate(figure["curves"]):
        yield key.format(f'd="M0 6h30" {plots.stroke(place)}')
        yield f"<td>{escape(curve['label'])}<td class=formula>{mathml(m.math(curve['formula']))}"
        yield f'<td class="number value">{plots.number(evaluate(curve["tree"], at))}'
    for place, region in enumerate(figure["regions"]):
        yield key.format(f'd="M0 0h30v12H0z" {plots.shading(figure, place)}')
        yield f"<td colspan=3>{escape(region['label'])}"


def _drawing(drawing: m.Drawing) -> str:
    figure = drawing.figure
    knobs = [figure["x"], *figure["sliders"]] if figure["kind"] == "plot" else figure["sliders"]
    sliders = "".join(
        f'<label><span>{escape(axis["label"])}</span><input type=range aria-label="{escape(axis["label"])}"'
        f' data-name="{escape(axis["name"])}" autocomplete=off>'
        f"<output>{plots.number(axis['start'])}</output></label>"
        for axis in knobs
    )
    return (
        f'<figure id="{drawing.anchor}" data-figure="{escape(json.dumps(figure))}">{plots.svg(figure)}'
        f"<table class=legend>{''.join(_legend(drawing))}</table><div class=sliders>{sliders}</div>"
        f"<figcaption><b>{escape(words.sentence(figure['title']))}</b> "
        f"{escape(figure['caption'])}</figcaption></figure>"
    )


def _answer_form(task: ExerciseRecord, trial: AnswerTrial) -> str:
    blank = m.Math(task["answer"]["latex"].partition(" = ")[0] + " =", f"{trial['blank']} =")
    label = mathml(blank) if trial["blank"] else "Also suppose"
    names = f"You may use {', '.join(trial['allowed'])}" if trial["allowed"] else "Give a number"
    means = ", with E[…], Var[…] and P[…]" if trial["weights"] else ""
    field = '<input aria-label="Your answer" autocomplete=off spellcheck=false autocapitalize=off>'
    return (
        f"<form class=answer><label>{label} {field}</label><button>Test</button></form>"
        f'<p class="note usage">{escape(names)}{means}. Write a product with *, a power with ^, '
        "and sqrt, exp and log as functions.</p><div class=preview></div>"
    )


def _question(question: m.Question) -> str:
    """`exercises.js` judges an answer from what is in `data-task`."""
    task, trial = question.exercise, question.exercise.get("trial")
    symbols = {name: mathml(m.Math(latex, name)) for name, latex in trial["symbols"].items()} if trial else {}
    data = {"command": question.command, "choices": task.get("choices"), "trial": trial, "symbols": symbols}
    lines = [f"<span class=display>{mathml(line, True)}</span>" for line in question.lines]
    if task["kind"] == "false-step":
        lines = [
            f"<button type=button class=choice aria-pressed=false><b>{number}</b>{line}</button>"
            for number, line in enumerate(lines, 1)
        ]
    return (
        f'<div class=question data-task="{escape(json.dumps(data, separators=(",", ":")))}">'
        f"{_displayed('', question.context, ''.join(lines), question.where)}"
        f"{_answer_form(task, trial) if trial else ''}<div class=feedback role=status></div></div>"
    )


def _group(group: m.Group) -> str:
    inside, anchor = _blocks(group.blocks), _attribute("id", group.anchor)
    if group.tier > m.Tier.AFTER:
        inside = _packable("ours" if group.tier == m.Tier.OUR_PROOFS else "fold", inside)
    if group.folded:
        kind = "fold how" if group.tier >= m.Tier.CHECKS else "fold"
        return f'<details class="{kind}"{anchor}><summary>{escape(group.title)}</summary>{inside}</details>'
    return f"<h4{anchor}>{escape(group.title)}</h4>{inside}" if group.title else inside


def _card(card: m.Card) -> str:
    inside = _blocks(card.blocks)
    link = f'<a class=permalink href="#{card.anchor}">Permanent link</a>'
    data = _attribute("data-verdicts", " ".join(card.verdicts)) + _attribute("data-text", card.keywords)
    return (
        f'<article class="card {card.kind}{" apart" if card.apart else ""}" id="{card.anchor}"{data}>'
        f"<p class=kicker><span>{_spans(card.kicker)}</span>{link}</p><h3>{escape(card.title)}</h3>"
        f"{_packable('result', inside) if card.kind == 'result' else inside}</article>"
    )


def _block(block: m.Block) -> str:
    match block:
        case m.Headline():
            return f'<h2 id="{block.anchor}" class=level-{block.level}>{escape(block.text)}</h2>'
        case m.Paragraph():
            attributes = _attribute("class", block.style) + _attribute("id", block.anchor)
            return f"<p{attributes}>{_spans(block.spans)}</p>"
        case m.Facts():
            return _facts(block.rows)
        case m.Table():
            return _table(block)
        case m.NestedList():
            rows = "".join(f'<li style="--depth:{depth}">{_spans(spans)}' for depth, spans in block.rows)
            return f"<ul class=outline>{rows}</ul>"
        case m.Statement():
            shown = f"<div class=display>{mathml(block.formula, True)}</div>"
            return _displayed(block.label, block.context, shown, block.where)
        case m.ProofTable():
            return f"<div class=chain>{''.join(map(_line, block.lines))}</div>"
        case m.Drawing():
            return _drawing(block)
        case m.Listing():
            return f"<pre><code>{escape(block.text)}</code></pre>"
        case m.Question():
            return _question(block)
    return _group(block) if isinstance(block, m.Group) else _card(block)


def _blocks(blocks: Sequence[m.Block]) -> str:
    return "\n".join(map(_block, blocks))


def _packed(page: str, kinds: str) -> str:
    parts: list[str] = []
    left, end, opening = [], 0, re.compile(f"<!--({kinds})-->")
    while mark := opening.search(page, end):
        closing = page.index(f"<!--/{mark[1]}-->", mark.end())
        left += [page[end : mark.start()], f"<div data-packed={len(parts)}></div>"]
        parts.append(_MARKS.sub("", page[mark.end() : closing]))
        end = closing
    page = "".join([*left, page[end:]])
    packed = base64.b64encode(
        gzip.compress(json.dumps(parts, ensure_ascii=False).encode(), 6, mtime=0)
    ).decode()
    return page.replace("<!--packed-->", f'<script id="packed" type="text/plain">{packed}</script>')


def html_page(report: m.Report) -> str:
    """With scripts, it shows one page or one result at a time. Without, it is one long page."""
    pages = [
        f'<section class=page id="{page.anchor}"><h1>{escape(page.title)}</h1>'
        f"\n{_blocks(page.blocks)}</section>"
        for page in report.pages
    ]
    page = Template(_resource("templates", "page.html").decode()).substitute(
        title=escape(report.title),
        font=base64.b64encode(_resource("assets", "latinmodern-math.woff2")).decode(),
        style=_resource("assets", "page.css").decode(),
        menu="".join(f'<li><a href="#{page.anchor}">{escape(page.menu)}</a>' for page in report.pages),
        verdicts="".join(
            f'<option value="{escape(v)}">{escape(said)}' for v, said in report.verdicts.items()
        ),
        pages="\n".join(pages),
        script="\n".join(_resource("assets", name).decode() for name in _SCRIPTS),
    )
    finished = _MARKS.sub("", page)
    for kinds in _PACKABLE:
        if len(finished.encode()) > PACK_ABOVE:
            finished = _MARKS.sub("", _packed(page, kinds))
    return finished
