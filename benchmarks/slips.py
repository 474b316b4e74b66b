"""Plants slips in steps that were proved, and sees what becomes of them."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace
from functools import partial
from random import Random

from proofbook.documents.checking import check_step
from proofbook.documents.equations import Form, binding
from proofbook.documents.nodes import BINDERS, Node, flattened, node
from proofbook.documents.readings import Readings, has_exact_reading
from proofbook.documents.relations import Relation, is_value
from proofbook.documents.source.tokens import Unread
from proofbook.search.core.budget import Budget, Exhausted
from proofbook.workers import Limits, Stopped, run_tasks

HOLDS = ("proved", "conditional")


def slips_at(tree, random):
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


def slips_in(tree, random):
    """Subscripts and the arguments of unknown functions are names, and are left alone."""
    yield from slips_at(tree, random)
    if tree.op not in ("sym", "call", "law", "opaque"):
        for place in range(tree.op in BINDERS, len(tree.args)):
            for kind, new in slips_in(tree.args[place], random):
                yield kind, tree._replace(args=(*tree.args[:place], new, *tree.args[place + 1 :]))


def changes_value(step, new, used, premises):
    """Whether the side takes another value at a point that meets the equations which the step uses, and
    those that the document displays about the side's own symbols. It asks for no proof."""
    form = Form(Relation("eq", step.right, new))
    # A line that gives a symbol a value may be about one case, and does not excuse a slip.
    about = [p for p in binding(form, premises) if p.origin == "display" and not is_value(p.relation)]

    def trials(extra, finite=True):
        return [tested.trial for tested in Readings(step, (), Budget(2000)).of(form, extra, finite)]

    try:
        found = [trial.status for trial in trials(()) + (trials(used) if used else [])]
    except (Unread, Exhausted):
        return False
    with suppress(Unread, Exhausted):
        found += [trial.status for trial in (trials(about) if about else []) if trial.points]
    with suppress(Unread, Exhausted):  # An integral may keep its value though its integrand changes.
        found += [trial.status for trial in (trials((), False) if has_exact_reading(form.relation) else [])]
    return "fails" in found and "holds" not in found


def shown(outcome):
    """The verdict in the report, where a step that rests on prose is open."""
    if isinstance(outcome, Stopped):
        return "undecided"
    on_prose = any(premise.origin == "prose" for premise in outcome.used)
    return "needs-context" if on_prose and outcome.verdict in HOLDS else outcome.verdict


def planted(verdicts, count, seed):
    random = Random(seed)
    proved = [key for key, outcome in verdicts.outcomes.items() if shown(outcome) in HOLDS]
    random.shuffle(proved)
    for key in proved:
        step, outcome = verdicts.documents[key[0]][key[1]], verdicts.outcomes[key]
        options = list(slips_in(step.right, random))
        if count and options and step.op == "eq" and step.continues:
            kind, new = random.choice(options)
            if changes_value(step, new, outcome.used, verdicts.premises(key)):
                count -= 1
                yield kind, replace(step, right=flattened(new)), verdicts.premises(key)


def _check(settings, task):
    _, step, premises = task
    alone = check_step(step, premises, settings, alone=True)
    return alone if alone.is_identity else check_step(step, premises, settings)


def measure(verdicts, count, seed, jobs):
    by_kind, survivors = {}, []
    tasks = list(planted(verdicts, count, seed))
    for (kind, step, _), outcome in run_tasks(partial(_check, verdicts.settings), tasks, Limits(120), jobs):
        verdict = shown(outcome)
        for row in (kind, "all"):
            by_kind.setdefault(row, Counter())[verdict] += 1
        if verdict != "refuted":
            reason = outcome.reason if isinstance(outcome, Stopped) else outcome.fields.get("reason", "")
            survivors.append(f"{step.file}:{step.line}: {kind}: {verdict}: {reason}")
    print("\n| Slip | Planted | Refuted | Proved | Conditional |\n|---|---|---|---|---|")
    for kind, counts in sorted(by_kind.items(), key=lambda row: (row[0] == "all", row[0])):
        cells = [counts.total(), *[counts[verdict] for verdict in ("refuted", *HOLDS)]]
        print(f"| {kind} | {' | '.join(map(str, cells))} |")
    print("\nNot refuted:", *survivors, sep="\n")
