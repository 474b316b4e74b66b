"""Gathers the premises of one claim: the facts that reach it, and what its notation usually means."""

from __future__ import annotations

import re
from collections.abc import Iterator

from proofbook.documents.formulas.nodes import Relation, head_of
from proofbook.documents.scopes import relevance
from proofbook.documents.scopes.ledger import keys_of
from proofbook.documents.scopes.links import Link
from proofbook.documents.scopes.meanings import Meaning
from proofbook.documents.scopes.notation import (
    of_iterates,
    of_notation,
    of_optima,
    of_smoothness,
    of_spellings,
)
from proofbook.documents.scopes.recording import Recorder
from proofbook.documents.scopes.remarks import Remarks
from proofbook.documents.scopes.steps import DEFINITION, LAPSED, LINE, USUAL, Premise, Step
from proofbook.documents.scopes.survey import Passage


def offered(
    link: Link,
    relation: Relation,
    cited: list[str],
    chain: set[int],
    steps: dict[Link, Step],
    record: Recorder,
    stretch: Passage,
) -> list[Premise]:
    """`chain` has the numbers of the earlier links of its chain, and `steps` are those of its sentence."""
    ledger, outline, keys = record.ledger, record.outline, keys_of(relation)
    remark = re.sub(r"\\(eq)?ref", " ", f"{link.sign.note} {link.chain.remarks.get(link.place, '')}")
    labels = [*cited, *[word.strip("().,") for word in re.split(r"[\s\[\]]+", remark)]]
    foreign, doubtful = (
        {(step.number,) for other, step in steps.items() if other.mention in mentions}
        for mentions in (link.mention.foreign, link.mention.doubtful)
    )
    found = ledger.premises(keys, labels, outline.at_stake, step=relation)
    # A formula for the k-th term makes a number of the n in a_n, whose range then matters.
    on_indices = ledger.premises(relevance.free_indices(relation) - keys, (), outline.at_stake, depth=1)
    found += [premise for premise in on_indices if premise.fact.is_in_force and premise not in found]
    premises = list[Premise]()
    for premise in (*found, *ledger.results(relation, labels, outline.proving)):
        fact = premise.fact
        if fact.origin == LINE and chain & set(premise.steps) and not relevance.recurs(premise, chain):
            continue
        if premise.steps in foreign or relevance.does_not_reach(fact, relation):
            record.remarks.set_aside([fact.relation], premise.place[1], outline.frame)
        elif premise.steps in doubtful:
            premises.append(premise._replace(fact=fact._replace(origin=LAPSED)))
        else:
            premises.append(premise)
    # What follows from a bound that is only likely is only likely.
    record.is_unsure |= any(p.fact.is_unsure and keys_of(p.fact.relation) <= keys for p in premises)
    usual = record.usual(_meanings(link, relation, premises, record.remarks), stretch)
    return [*premises, *dict.fromkeys(usual)]


def _meanings(link: Link, relation: Relation, premises: list[Premise], remarks: Remarks) -> Iterator[Meaning]:
    """A name that the text defines does not get its usual value too."""
    definitions = [p.fact for p in premises if p.fact.origin == DEFINITION]
    named = {fact.relation.left for fact in definitions if fact.is_in_force}
    weights = remarks.weights(keys_of(relation))
    for near in (relation, *[fact.relation for fact in definitions]):
        for found in of_notation(near, link.sign, weights):
            op, name, _ = found.relations[0]
            is_its_mass = name.op == "total" and name in relation.sides and name.args[1] in named
            if not (op == "eq" and (is_its_mass or (name.op == "sym" and name in named))):
                yield found
    around = [relation, *[p.fact.relation for p in premises]]
    yield from of_spellings(around, link.sign)
    yield from of_smoothness(
        relation, [p.fact.relation for p in premises if p.fact.origin == USUAL], link.sign
    )
    yield from of_iterates(relation, link.sign, {head_of(x) for x in named}, remarks)
    yield from of_optima(around, link.sign, remarks)
