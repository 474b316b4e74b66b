"""What lies under a result: the faults under its printed proof, and the lemmas under its checked one."""

from __future__ import annotations

from collections.abc import Iterator

from proofbook.render import words
from proofbook.render.content.index import Index, PlacedFinding, PlacedItem, shortest_path
from proofbook.render.content.parts import badge, links
from proofbook.render.model import Block, Hyperlink, NestedList, Span, Spans, Strong, Tier, group, joined


def _short(entry: PlacedItem) -> Hyperlink:
    """In a path, what the text states goes by its place."""
    is_placed = entry.item["at"] and "number" not in entry.item
    return Hyperlink(entry.item["at"], entry.anchor, entry.title) if is_placed else entry.link


def _arrows(path: list[PlacedItem]) -> list[Span]:
    return joined(map(_short, path), " → ")


def _path_to(fault: PlacedFinding, start: PlacedItem) -> tuple[list[PlacedItem], int | None] | None:
    """The shortest way through the printed proofs to a place that the finding shows to be false."""
    found = [
        (path, index)
        for entry, index in fault.broken
        if (path := shortest_path(start, entry, lambda entry: entry.invokes))
        and (len(path) > 1 or index is not None)
    ]
    return min(found, key=lambda way: len(way[0]), default=None)


def _way_round(index: Index, path: list[PlacedItem], fault: PlacedFinding) -> Spans:
    """To the repair if the checked proof uses it, and else to where it leaves the printed path."""
    if words.look(path[0].item["verdict"]).tone != "good":
        return []

    def route_to(end: PlacedItem) -> list[PlacedItem]:
        return shortest_path(path[0], end, lambda entry: entry.rests_on)

    repair = index.find(fault.entry.text, fault.finding["repair"])
    if repair and repair not in path and (route := route_to(repair)):
        return ["The checked route: ", *_arrows(route), " ", badge(repair.item["verdict"])]
    route = next(filter(None, map(route_to, reversed(path))))
    basis: list[Span] = [", from ", *links(route[-1].rests_on)] if route[-1].rests_on else []
    return ["The checked route: ", *_arrows(route), ", which is proved without it", *basis, "."]


def faults_under(index: Index, entry: PlacedItem) -> Iterator[Block]:
    """For each, the short path to it and the checked route round it."""
    rows: list[tuple[int, Spans]] = []
    has_printed_proof = entry.invokes or entry.item["printed_proof"] == "broken"
    for fault in entry.text.faults if has_printed_proof else ():
        if way := _path_to(fault, entry):
            path, step = way
            last = path[-1].item if step is None else path[-1].item["steps"][step]
            line: list[Span] = [] if step is None else [", ", path[-1].line_link(step)]
            rows.append((0, [fault.link, ": ", Strong(words.sentence(fault.finding["title"]))]))
            rows.append((1, ["The printed proof: ", *_arrows(path), *line, " ", badge(last["verdict"])]))
            if route := _way_round(index, path, fault):
                rows.append((1, route))
    yield from group("Faults under the printed proof", [NestedList(rows)] if rows else [])


def ancestors(entry: PlacedItem) -> Iterator[Block]:
    """Each lemma under the checked proof, below the nearest result that uses it."""
    users: dict[PlacedItem, PlacedItem | None] = {entry: None}
    queue = [entry]
    for user in queue:
        for used in user.rests_on:
            if used not in users:
                users[used] = user
                queue.append(used)

    def below(user: PlacedItem, depth: int) -> Iterator[tuple[int, Spans]]:
        for used in user.rests_on:
            if users[used] is user:
                yield depth, [badge(used.item["verdict"]), " ", used.link]
                yield from below(used, depth + 1)

    rows = list(below(entry, 0))
    title = f"Everything under the checked proof: {words.count(len(rows), 'result')}"
    yield from group(
        title, [NestedList(rows)] if rows else [], Tier.SCREEN, True, f"ancestors.{entry.anchor}"
    )
