// Typesets a document (core/records/document/blocks.py). Its texts arrive as JSON, so they stay text.
#let doc = json(bytes(sys.inputs.document))
#let hue(role) = rgb(doc.colours.at(role, default: doc.colours.ink))
#let small(body) = text(size: 0.86em, fill: hue("muted"), body)
#let rule = 0.5pt + hue("border")

#set document(title: doc.title)
#set text(font: "Libertinus Serif", size: 10.5pt, fill: hue("ink"), lang: "en")
#set par(leading: 0.52em, spacing: 0.75em)
#set block(spacing: 0.85em)
#set page(
  paper: doc.paper,
  margin: (x: 19mm, top: 16mm, bottom: 19mm),
  footer: context small[#doc.footer #h(1fr) #counter(page).display("1 / 1", both: true)],
)
#show heading: set text(size: 0.85em, fill: hue("accent"))
#show heading: set block(above: 1.15em, below: 0.6em)
#show heading.where(level: 2): set text(size: 10.5pt, fill: hue("ink"))

#if "attached" in sys.inputs {
  pdf.attach(
    doc.attachment,
    bytes(sys.inputs.attached),
    relationship: "source",
    mime-type: "application/json",
    description: "The record, for Cutline to reopen and verify",
  )
}

// A word wider than its container, such as a column's name, may break anywhere.
#let fitted(body, size: 10.5pt) = layout(room => {
  let longest-safe = calc.max(int(room.width / size), 2) // Measuring every word would be slow.
  show regex("[^\s\u{200b}]{" + str(longest-safe) + ",}"): word => context {
    if measure(word).width <= room.width { return word }
    // A zero-width space keeps right-to-left letters joined and in order, but is copied with them.
    let gap = if regex("[\u{590}-\u{8ff}]") in word.text { sym.zws } else { h(0.01pt) }
    word.text.clusters().join(gap)
  }
  body
})
#let is-long(cell) = cell.text.len() + cell.note.len() > 120

#let whisker(cell, column) = box(width: 92%, height: 6pt, {
  let (low, value, high) = cell.whisker.map(share => share * 100%)
  let role = if cell.colour == "ink" { "model0" } else { cell.colour }
  if column.reference != none {
    place(dx: column.reference * 100%, line(angle: 90deg, length: 6pt, stroke: 0.5pt + hue("muted")))
  }
  place(dx: low, dy: 3pt, line(length: high - low, stroke: 1pt + hue(role)))
  place(dx: value - 2pt, dy: 1pt, circle(radius: 2pt, fill: hue(role)))
})

#let cell-of(cell, column, stacked, chosen) = {
  let weight = if chosen { "bold" } else { "regular" }
  text(fill: hue(if cell.whisker == none { cell.colour } else { "ink" }), weight: weight, cell.text)
  if cell.note != "" {
    if cell.text != "" { if stacked { linebreak() } else { h(0.45em) } }
    text(size: 8pt, fill: hue("muted"), cell.note)
  }
  if cell.whisker != none { linebreak() + whisker(cell, column) }
}

#let row-of(row, columns, stacked) = if row.kind == "heading" {
  let title = row.cells.map(cell => cell.text).join(" ")
  (table.header(level: 2, table.cell(colspan: columns.len(), fitted(emph(title)))),)
} else {
  let chosen = row.kind == "chosen"
  let last = calc.min(row.cells.len(), columns.len()) - 1
  row.cells.zip(columns).enumerate().map(((index, (cell, column))) => table.cell(
    colspan: if index == last { columns.len() - index } else { 1 },
    fill: if chosen { hue("accent_soft") },
    breakable: row.cells.any(is-long),
    {
      let body = cell-of(cell, column, stacked, chosen)
      if regex("\S{9,}") in cell.text + " " + cell.note { fitted(body) } else { body }
    },
  ))
}

#let draw = (
  heading: it => heading(it.text),
  paragraph: it => {
    let words = it.text
    if it.style == "muted" { fitted(par(small(words))) } else if it.style == "code" {
      // SQL that was copied with a line break in a quoted name would run, and mean something else.
      show regex("(\"[^\"\n]{0,60}\")+|('[^'\n]{0,60}')+"): box
      block(inset: (left: 1em), text(font: "DejaVu Sans Mono", size: 8.6pt, fitted(words)))
    } else { fitted(par(words)) }
  },
  verdict: it => block(
    width: 100%, inset: (x: 1.1em, y: 0.95em), above: 1.1em, radius: 4pt, fill: hue("accent_soft"),
    fitted(size: 16pt, {
      text(size: 1.4em, weight: "bold", it.text)
      if it.second_line != "" { block(above: 0.75em, text(size: 1.2em, it.second_line)) }
    }),
  ),
  crowds: it => grid(
    columns: (1fr, 2fr), column-gutter: 1em, row-gutter: 1em,
    ..it.items.map(crowd => (
      fitted({
        strong(text(size: 1.1em, crowd.title))
        for part in crowd.parts {
          let dot = box(circle(radius: 0.27em, fill: hue(part.outcome)))
          block(spacing: 0.6em, par(hanging-indent: 0.94em, dot + h(0.4em) + part.text))
        }
      }),
      {
        let alt = crowd.parts.map(part => part.text).join(", ")
        image(bytes(crowd.svg), format: "svg", width: 100%, alt: alt)
      },
    )).flatten(),
    ..if it.caption != "" { ([], fitted(small(it.caption))) },
  ),
  bullets: it => fitted(list(
    spacing: 0.65em, ..it.items.map(each => [#strong(each.title + ".") #each.message]),
  )),
  notices: it => block(
    width: 100%, inset: (x: 9pt, y: 7pt),
    fill: hue("caution_fill"), stroke: (left: 2.5pt + hue("caution_border")),
    fitted(for each in it.items {
      set text(size: 9.6pt)
      par[#strong(each.title + ".") #each.message]
    }),
  ),
  facts: it => block(breakable: it.items.flatten().join().len() > 400, grid(
    columns: (36mm, 1fr), column-gutter: 8pt, row-gutter: 0.7em,
    ..it.items.map(((name, value)) => (
      text(fill: hue("muted"), name),
      fitted(value),
    )).flatten(),
  )),
  grid: it => {
    let (title, columns, rows, note, stacked) = it.table
    let may-break = rows.len() > 8 or rows.any(row => row.cells.any(is-long))
    block(breakable: may-break, above: if it.titled { 1.2em } else { 0.7em }, {
      if it.titled { block(sticky: true, below: 0.75em, fitted(heading(level: 2, title))) }
      set text(size: if it.numeric { 1em } else { 9.2pt })
      set par(leading: 0.42em)
      set table.cell(breakable: false)
      table(
        columns: columns.map(column => column.width * 1fr),
        inset: (x: 3.5pt, y: 0.4em),
        align: (x, y) => if it.numeric and x > 0 { right } else { left },
        stroke: (x, y) => (bottom: if y == 0 { 0.7pt + hue("muted") } else { rule }),
        table.header(..columns.map(column => table.cell(
          align: bottom, fitted(small(column.title)),
        ))),
        ..rows.map(row => row-of(row, columns, stacked)).flatten(),
      )
      if note != "" { block(above: 0.6em, fitted(small(note))) }
    })
  },
  plots: it => grid(
    columns: (1fr, 1fr), column-gutter: 12pt, row-gutter: 14pt,
    ..it.items.map(plot => block(breakable: false, {
      image(bytes(plot.svg), format: "svg", width: 100%, alt: plot.alt)
      set par(leading: 0.42em)
      fitted(small(plot.reading))
    })),
  ),
  signatures: it => grid(
    columns: (1fr,) * (if it.items.len() in (1, 2, 4) { 2 } else { 3 }),
    column-gutter: 18pt, row-gutter: 6pt,
    ..it.items.map(((who, date)) => block(breakable: false, width: 100%, {
      let signed = if date != "" { emph("Signed in Cutline on " + date) }
      block(width: 100%, height: 2.3em, inset: (bottom: 4pt), below: 4pt,
        stroke: (bottom: 0.6pt + hue("muted")), align(bottom, signed))
      if who == "" { small("Name, role, signature and date") } else { fitted(who) }
    })),
  ),
)
#let drawn(blocks) = for each in blocks { draw.at(each.block)(each) }

#let first-page(size) = {
  set text(size: size)
  text(size: 0.8em, tracking: 0.06em, fill: hue("muted"), upper(doc.kicker))
  block(above: 0.9em, below: 0.9em, fitted(size: 20pt, text(
    size: if doc.title.len() > 90 { 1.35em } else { 1.8em }, weight: "bold", doc.title,
  )))
  if doc.subtitle != "" { fitted(text(fill: hue("muted"), doc.subtitle)) }
  drawn(doc.first_page)
}

// Page one takes the largest type in which it fits.
#layout(room => {
  let fits(size) = measure(first-page(size), width: room.width).height <= room.height
  let size = (11.5pt, 11pt, 10.5pt, 9.7pt, 9pt, 8.3pt).find(fits)
  first-page(if size == none { 7.5pt } else { size })
})
#if not doc.runs_on { pagebreak(weak: true) }

#for section in doc.sections {
  let body = heading(section.title) + drawn(section.blocks)
  if not section.on_one_page { body } else {
    block(above: 1.4em, layout(room => block(
      breakable: measure(body, width: room.width).height > 0.7 * room.height, body,
    )))
  }
}
