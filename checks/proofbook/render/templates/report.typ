// Sets the blocks of render/blocks.py. Strings are shown as they are: only `typst` formulas are evaluated.
#let data = json(bytes(sys.inputs.data))
#let soft = luma(90)
#let hairline = 0.4pt + luma(195)
#let tones = (good: rgb("#1c6b42"), bad: rgb("#b0281c"), warn: rgb("#875600"), open: rgb("#55499c"), quiet: soft)

#set document(title: data.title, date: none)
#set page(paper: "a4", margin: (x: 24mm, y: 25mm), numbering: "1", header: context {
  let parts = query(heading.where(level: 1)).filter(part => part.location().page() <= here().page())
  if parts.len() > 0 and parts.last().location().page() < here().page() {
    align(right, text(9pt, soft, style: "italic", parts.last().body))
  }
})
#set text(font: ("Libertinus Serif", "New Computer Modern Math", "DejaVu Sans Mono"), size: 10.5pt, lang: "en")
#set par(spacing: 0.9em)
#set table(stroke: (x: none, top: none, bottom: hairline), inset: (x: 4pt, y: 4pt))
#show heading.where(level: 1): set text(17pt, weight: "regular")
#show heading.where(level: 1): set block(above: 1.6em, below: 0.8em)
#show heading.where(level: 2): set text(12pt)
#show heading.where(level: 2): set block(above: 2em, below: 0.8em)
#show link: set text(rgb("#1a5a96"))

#let maths(formula) = eval(formula.typst, mode: "math")
#let plain(formula) = raw(if formula.text == "" { formula.latex } else { formula.text })

#let span(part) = {
  if type(part) == str { part }
  else if "latex" in part { if part.typst == none { plain(part) } else { maths(part) } }
  else if "link" in part { link(label(part.link), part.text) }
  else if "code" in part { raw(part.code) }
  else if "strong" in part { strong(part.strong) }
  else { box(text(tones.at(part.tone), weight: "semibold", part.verdict)) }
}
#let spans(parts) = parts.map(part => if part == ", " { [,#h(0.25em) ] } else { span(part) }).join()

// A formula that is a little too wide shrinks. One that is much too wide wraps, in the smaller inline style.
#let display(formula) = {
  if formula.at("typst", default: none) == none { return span(formula) }
  layout(space => {
    let whole = box(math.equation(block: true, maths(formula).body))
    let ratio = space.width / calc.max(measure(whole).width, 1pt)
    if ratio >= 1 { whole }
    else if ratio >= 0.78 { scale(ratio * 100%, reflow: true, box(width: space.width / ratio, whole)) }
    else { par(leading: 1em, maths(formula)) }
  })
}

#let chain(steps) = grid(
  columns: (1.8em, 1fr, auto), column-gutter: 6pt, inset: (y: 4pt), align: (horizon, horizon, right + horizon),
  grid.hline(stroke: hairline),
  ..steps.map(step => (
    text(8.5pt, soft, str(step.number)),
    pad(left: step.indent * 1em, {
      display(step.line)
      if step.note.len() > 0 { block(above: 0.6em, text(9pt, soft, spans(step.note))) }
    }),
    text(9pt, span(step.verdict)),
  ).map(grid.cell.with(breakable: false))).flatten(),
  grid.hline(stroke: hairline),
)

#let set-block(it) = {
  if it.kind == "heading" {
    if it.level == 1 and it.anchor == data.first {
      block(above: 1.6em, outline(title: none, depth: 1))
    }
    if it.level == 1 and it.anchor != "findings" { pagebreak(weak: true) }
    [#heading(level: it.level, it.text)#label(it.anchor)]
  } else if it.kind == "paragraph" {
    // A line that opens with a name or a kind introduces what follows it.
    block(sticky: type(it.spans.first()) != str and "latex" not in it.spans.first(), spans(it.spans))
  } else if it.kind == "facts" {
    grid(columns: (9em, 1fr), row-gutter: 0.75em, ..it.rows.map(((name, parts)) => (text(soft, name), spans(parts))).flatten())
  } else if it.kind == "table" {
    set text(9.5pt)
    table(
      columns: it.widths.map(width => if width == 0 { auto } else { width * 1fr }),
      table.header(..it.heads.map(strong)),
      ..it.rows.map(row => row.map(cell => [#spans(cell)])).flatten(),
    )
  } else if it.kind == "statement" {
    block(width: 100%, fill: luma(246), inset: 8pt, breakable: false, {
      for line in it.at("context") { par(spans(line)) }
      align(center, display(it.formula))
      for line in it.after { par(hanging-indent: 1.5em, text(9pt, spans(line))) }
    })
  } else if it.kind == "figure" {
    align(center, block(width: 68%, breakable: false, above: 1.2em, below: 1.4em, {
      image(bytes(it.svg), format: "svg", width: 100%, alt: it.title)
      align(left, text(9.5pt, [#strong(it.title) #it.caption]))
    }))
  } else if it.kind == "code" {
    raw(it.text, block: true, lang: "python")
  } else if it.kind == "chain" {
    chain(it.steps)
  } else {
    block(sticky: true, above: 1.2em, below: 0.6em, text(9.5pt, soft, emph(it.title)))
    it.blocks.map(set-block).join()
  }
}

#text(24pt, data.title)

#text(soft, emph([#data.sources.map(source => [#source]).join(linebreak())]))

#for it in data.blocks { set-block(it) }
