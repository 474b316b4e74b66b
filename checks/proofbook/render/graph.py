"""The dependency graph, as a row a result and an arc from each result to those above that it uses."""

from __future__ import annotations

from typing import NamedTuple

from proofbook.render.index import Entry, Index


class Arc(NamedTuple):
    user: int
    used: int
    printed: bool  # only the printed proof uses it


def rows(index: Index) -> list[Entry]:
    """The results that use another or are used, each just after the last of those that it needs."""
    placed: dict[Entry, None] = {}
    entered: set[Entry] = set()

    def place(entry: Entry) -> None:
        if entry not in entered:
            entered.add(entry)
            for earlier in entry.rests_on + entry.invokes:
                place(earlier)
            placed[entry] = None

    for entry in index.entries:
        if entry.rests_on or entry.invokes:
            place(entry)
    return list(placed)


def arcs(order: list[Entry]) -> list[Arc]:
    row = {entry: number for number, entry in enumerate(order)}
    return [
        Arc(row[entry], row[used], used not in entry.rests_on)
        for entry in order
        for used in dict.fromkeys(entry.rests_on + entry.invokes)
    ]


def arc_path(arc: Arc) -> str:
    """In a box 100 wide, with a unit of height a row. `page.js` draws the same for ancestors."""
    reach = 100 - 130 * (1 - 0.93 ** abs(arc.user - arc.used)) ** 0.8
    top, bottom = arc.used + 0.5, arc.user + 0.5
    return f"M100 {top}C{reach:.0f} {top} {reach:.0f} {bottom} 100 {bottom}"
