// Sets the blocks of render/model.py. Strings are shown as they are: only `typst` formulas are evaluated.
#let data = json(bytes(sys.inputs.data))
#let soft = luma(90)
#let hairline = 0.4pt + luma(195)
#let tones = (good: rgb("#1c6b42"), bad: rgb("#b0281c"), warn: rgb("#875600"), open: rgb("#55499c"), quiet: soft)

#set document(title: data.title, date: none)
#set page(paper: "a4", margin: (x: 20mm, y: 21mm), numbering: "1", header: context {
  let parts = query(heading.where(level: 1)).filter(part => part.location().page() <= here().page())
  if parts.len() > 0 and parts.last().location().page() < here().page() {
    align(right, text(9pt, soft, style: "italic", parts.last().body))
  }
})
#set text(font: ("Libertinus Serif", "New Computer Modern Math", "DejaVu Sans Mono"), size: 10pt, lang: "en")
#set par(spacing: 0.8em, leading: 0.55em)
#set table(stroke: (x: none, top: none, bottom: hairline), inset: (x: 3pt, y: 3pt))
#show heading.where(level: 1): set text(17pt, weight: "regular")
#show heading.where(level: 1): set block(above: 1.6em, below: 0.8em)
#show heading.where(level: 2): set text(12pt)
#show heading.where(level: 2): set block(above: 1.6em, below: 0.7em)
#show heading.where(level: 3): set text(10.5pt)
#show heading.where(level: 3): set block(above: 0.6em, below: 0.7em)
#show link: set text(rgb("#1a5a96"))

#let maths(formula) = eval(formula.typst, mode: "math")
#let plain(formula) = raw(if formula.text == "" { formula.latex } else { formula.text })

#let span(part) = {
  if type(part) == str { part }
  else if part.kind == "Math" { if part.typst == none { plain(part) } else { maths(part) } }
  else if part.kind == "Hyperlink" { if part.target == "" { part.text } else { link(label(part.target), part.text) } }
  else if part.kind == "Code" { raw(part.text) }
  else if part.kind == "Strong" { strong(part.text) }
  else { text(tones.at(part.tone), weight: "semibold", part.symbol + sym.space.nobreak + part.text) }
}
#let anchor(name) = if name != "" [#metadata(none)#label(name)]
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

#let chain(lines) = grid(
  columns: (1.8em, 1fr, auto), column-gutter: 6pt, inset: (y: 3pt), align: (horizon, horizon, right + horizon),
  grid.hline(stroke: hairline),
  ..lines.map(line => (
    text(8.5pt, soft, str(line.number)),
    pad(left: line.indent * 1em, {
      display(line.formula)
      for note in line.notes { block(above: 0.55em, text(8.5pt, soft, spans(note))) }
    }),
    text(8.5pt, span(line.verdict)),
  ).map(grid.cell.with(breakable: false))).flatten(),
  grid.hline(stroke: hairline),
)

#let panel(name, context-lines, shown, where) = block(width: 100%, fill: luma(246), inset: 6pt, breakable: false, {
  if name != "" { par(text(8.5pt, soft, weight: "semibold", name)) }
  for line in context-lines { par(spans(line)) }
  shown
  for line in where { par(hanging-indent: 1.5em, text(9pt, spans(line))) }
})

#let set-block(it) = {
  if it.kind == "Headline" {
    heading(level: 2, outlined: false, it.text)
    anchor(it.anchor)
  } else if it.kind == "Paragraph" {
    let body = { anchor(it.anchor); spans(it.spans) }
    if it.style in ("note", "command") { block(text(9pt, soft, body)) }
    else if it.style == "formula" { block(spacing: 0.7em, par(hanging-indent: 1.5em, text(9pt, body))) }
    else { block(sticky: it.style in ("source", "verdicts"), body) }
  } else if it.kind == "Facts" {
    set text(9.5pt)
    grid(columns: (9em, 1fr), gutter: 0.65em, ..it.rows.map(((name, parts)) => (text(soft, name), spans(parts))).flatten())
  } else if it.kind == "Table" {
    set text(8.5pt)
    let cell(row, column, parts) = [#if column == 0 { anchor(it.anchors.at(row, default: "")) }#spans(parts)]
    table(
      columns: it.widths.map(width => if width == 0 { auto } else { width * 1fr }),
      table.header(..it.heads.map(strong)),
      ..it.rows.enumerate().map(((r, row)) => row.enumerate().map(((c, parts)) => table.cell(breakable: false, cell(r, c, parts)))).flatten(),
    )
  } else if it.kind == "NestedList" {
    for (depth, parts) in it.rows { block(spacing: 0.6em, inset: (left: depth * 1.5em), text(9.5pt, spans(parts))) }
  } else if it.kind == "Statement" {
    panel(it.label, it.at("context"), align(center, display(it.formula)), it.where)
  } else if it.kind == "Question" {
    let shown = if it.lines.len() == 1 { align(center, display(it.lines.first())) } else { enum(..it.lines.map(display)) }
    panel("", it.at("context"), shown, it.where)
  } else if it.kind == "Drawing" {
    align(center, block(width: 62%, breakable: false, above: 1.2em, below: 1.4em, {
      image(bytes(it.svg), format: "svg", width: 100%, alt: it.title)
      align(left, text(9pt, [#strong(it.title) #it.caption]))
    }))
  } else if it.kind == "Listing" {
    raw(it.text, block: true, lang: "python")
  } else if it.kind == "ProofTable" {
    chain(it.lines)
  } else if it.kind == "Card" {
    block(sticky: true, above: 1.7em, below: 0.6em, { anchor(it.anchor); text(8.5pt, soft, spans(it.kicker)) })
    heading(level: 3, outlined: false, it.title)
    it.blocks.map(set-block).join()
  } else {
    if it.title != "" { block(sticky: true, above: 1em, below: 0.6em, text(9pt, soft, emph(it.title))) }
    it.blocks.map(set-block).join()
  }
}

#let appendices = data.pages.filter(page => page.is_appendix)
#for page in data.pages {
  let place = appendices.position(other => other.anchor == page.anchor)
  if place != none { pagebreak(weak: true) }
  if place == 0 { outline(title: "Appendices", depth: 1) }
  let title = if place == none { page.title } else { "Appendix " + numbering("A", place + 1) + ". " + page.title }
  heading(level: 1, outlined: place != none, title)
  anchor(page.anchor)
  for it in page.blocks { set-block(it) }
}
