"""Plants slips in steps that were proved, and sees what becomes of them."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from random import Random

from proofbook.documents.checking.forms import StepForm
from proofbook.documents.checking.givens import select
from proofbook.documents.checking.outcomes import ACCEPTED, StepOutcome
from proofbook.documents.checking.readings import Readings
from proofbook.documents.checking.rounds import Rounds
from proofbook.documents.checking.verdicts import WHOLE, check
from proofbook.documents.formulas.nodes import BINDERS, Node, Relation, flattened, node
from proofbook.documents.scopes.steps import StepProblem
from proofbook.documents.source.tokens import Unread
from proofbook.search import Budget, Exhausted
from proofbook.settings import Settings
from proofbook.workers import Stopped, WorkerLimits, run_tasks

Planted = tuple[str, str, StepProblem]


def slips_at(tree: Node, random: Random) -> Iterator[tuple[str, Node]]:
    """Each slip at the top of a tree, with its kind."""
    if tree.op == "num" and tree.text.isdigit():
        value = int(tree.text)
        yield "number", Node("num", (), str(random.choice([value + 1, value + 2, 2 * value or 1])))
    elif tree.op == "neg":
        yield "sign", tree.args[0]
    elif tree.op == "pow" and tree.args[1].op == "num":
        yield "power dropped", tree.args[0]
    elif tree.op == "add":
        place = random.randrange(len(tree.args))
        rest = tree.args[:place] + tree.args[place + 1 :]
        yield "term dropped", node("add", *rest) if len(rest) > 1 else rest[0]
        for place, term in enumerate(tree.args):
            if place and term.op != "neg":
                yield "sign", node("add", *tree.args[:place], node("neg", term), *tree.args[place + 1 :])


def slips_in(tree: Node, random: Random) -> Iterator[tuple[str, Node]]:
    """Subscripts and the arguments of unknown functions are names, and are left alone."""
    yield from slips_at(tree, random)
    if tree.op not in ("sym", "call", "law", "opaque"):
        for place in range(tree.op in BINDERS, len(tree.args)):
            for kind, new in slips_in(tree.args[place], random):
                yield kind, tree._replace(args=(*tree.args[:place], new, *tree.args[place + 1 :]))


def changes_value(problem: StepProblem, new: Node) -> bool:
    """Whether the side takes another value at test points, also at those that meet the facts about it."""
    form, statuses = StepForm(Relation("eq", problem.relation.right, new)), set[str]()
    for givens in ((), select(form, form.relation, list(enumerate(problem.facts))).givens):
        with suppress(Unread, Exhausted):
            statuses |= {reading.trial.status for reading in Readings(problem, Budget(2000)).of(form, givens)}
    return "fails" in statuses and "holds" not in statuses


def planted(everything: list[Rounds], count: int, seed: int) -> Iterator[Planted]:
    """Each is the place of an accepted equation that continues a chain, a kind of slip, and its problem."""
    random = Random(seed)
    keys = [
        (rounds, key)
        for rounds in everything
        for key in rounds.outcomes
        if rounds.outcomes[key].verdict in ACCEPTED
    ]
    random.shuffle(keys)
    for rounds, key in keys:
        step = rounds.documents[key[0]].steps[key[1]]
        assert step.problem
        problem = step.problem._replace(facts=tuple(premise.fact for premise in rounds.offered[key]))
        options = list(slips_in(problem.relation.right, random))
        if count and options and problem.relation.op == "eq" and problem.continues:
            kind, new = random.choice(options)
            if changes_value(problem, new):
                count -= 1
                yield (
                    f"{step.file}:{step.line}",
                    kind,
                    problem._replace(relation=problem.relation._replace(right=flattened(new))),
                )


def _check(settings: Settings, task: Planted) -> StepOutcome:
    return check(task[2], WHOLE, settings)


def measure(everything: list[Rounds], count: int, seed: int, jobs: int) -> None:
    by_kind: dict[str, Counter[str]] = {}
    survivors = []
    tasks = list(planted(everything, count, seed))
    for (place, kind, _), outcome in run_tasks(partial(_check, Settings()), tasks, WorkerLimits(120), jobs):
        verdict = "undecided" if isinstance(outcome, Stopped) else outcome.verdict
        for row in (kind, "all"):
            by_kind.setdefault(row, Counter())[verdict] += 1
        if verdict != "refuted":
            reason = outcome.reason if isinstance(outcome, Stopped) else outcome.fields.get("reason", "")
            survivors.append(f"{place}: {kind}: {verdict}: {reason}")
    print("\n| Slip | Planted | Refuted | Proved | Conditional |\n|---|---|---|---|---|")
    for kind, counts in sorted(by_kind.items(), key=lambda row: (row[0] == "all", row[0])):
        cells = [counts.total(), *[counts[verdict] for verdict in ("refuted", "proved", "conditional")]]
        print(f"| {kind} | {' | '.join(map(str, cells))} |")
    print("\nNot refuted:", *survivors, sep="\n")
