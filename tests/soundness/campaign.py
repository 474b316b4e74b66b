"""The soundness campaign: `python -m tests.soundness`. `docs/soundness.md` describes its parts."""

import argparse
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import islice
from multiprocessing import get_context
from random import Random

from tests.soundness import doors, facts, field, forgeries, generation, rules, steps, verdicts
from tests.soundness.tally import Tally

from proofbook.kernel import FACTS, RULES
from proofbook.kernel.verdicts import example_formula, main_goal, point_goal, witness_formula
from proofbook.search.decision import decide
from proofbook.settings import Settings

PARTS = ("claims", "field", "doors", "forgeries", "facts", "steps", "rules")
CLAIMS = 20_000
FACT_EFFORT, USES_A_RULE, BENDS, BARE_CLAIMS, INTEGRALS = 12, 10, 16, 600, 60


def harvest(texts):
    """The uses of rules in the proofs of some claims."""
    uses = []
    for text in texts:
        claim = verdicts.parsed(text)
        evidence = decide(claim, Settings(timeout=2), 30, explain=False).evidence
        if evidence and evidence.proof:
            uses += rules.uses_in(main_goal(claim, evidence.verdict), evidence.proof)
        if evidence and (point := evidence.witness):
            goal = point_goal(witness_formula(claim, evidence.verdict), point.values, point.sorts)
            uses += rules.uses_in(goal, point.proof)
        if evidence and (point := evidence.example):
            goal = point_goal(example_formula(claim, evidence.verdict), point.values, point.sorts)
            uses += rules.uses_in(goal, point.proof)
    return list(rules.by_rule(uses, USES_A_RULE))


def mutate_steps(keys):
    steps.item_keys()
    uses = []
    return steps.check_items(keys, uses), list(rules.by_rule(uses, USES_A_RULE))


class Campaign:
    def __init__(self, pool, options):
        self.pool, self.options, self.uses = pool, options, []

    def spread(self, function, cases, size):
        cases = list(cases)
        chunks = [cases[start : start + size] for start in range(0, len(cases), size)]
        return self.pool.map(function, chunks)

    def some(self, cases):
        """A smaller campaign takes a share of the fixed cases too."""
        count = min(len(cases), len(cases) * 2 * self.options.claims // CLAIMS)
        return Random(self.options.seed).sample(cases, count)

    def claims(self):
        return self.spread(
            verdicts.check, islice(generation.claims(self.options.seed), self.options.claims), 100
        )

    def field(self):
        texts = islice(field.claims(Random(self.options.seed)), self.options.claims // 8)
        return self.spread(verdicts.check, texts, 50)

    def doors(self):
        seed, count = self.options.seed + 1, self.options.claims // 40
        streams = generation.claims(seed, generation.KINDS_FOR_DOORS), field.claims(Random(seed))
        return self.spread(doors.check, [text for stream in streams for text in islice(stream, count)], 50)

    def forgeries(self):
        return self.pool.map(forgeries.check, [self.options.claims // 10], [self.options.seed])

    def facts(self):
        return self.spread(partial(facts.check, effort=FACT_EFFORT), FACTS, 10)

    def steps(self):
        for tally, uses in self.spread(mutate_steps, self.some(steps.item_keys()), 10):
            self.uses += uses
            yield tally

    def rules(self):
        seed = self.options.seed
        laws = [field.filled(law, Random(seed)) for law in field.laws()]
        # Only the examples of these use the rules that show a space to make variables independent.
        apart = [law for law in laws if str(law).endswith(("independent X, Y", "iid X_i"))][::3]
        for uses in self.spread(harvest, [*apart, *self.some([*generation.true_claims(), *laws])], 25):
            self.uses += uses
        chosen = list(rules.by_rule(self.uses, USES_A_RULE, seed))
        yield from self.spread(partial(rules.check, bends=BENDS, seed=seed), chosen, 20)
        texts, random = (
            islice(generation.claims(seed), min(BARE_CLAIMS, self.options.claims // 10)),
            Random(seed),
        )
        bare = [use for text in texts for use in rules.bare_uses(text, random)]
        bare += dict.fromkeys(use for _ in range(INTEGRALS) for use in rules.integral_uses(random))
        yield from self.spread(partial(rules.check, bends=0), bare, 500)
        unused = sorted(RULES.keys() - {rule for _, rule, _ in chosen + bare})
        yield Tally(remarks=[f"no proof at hand uses the rule {rule}" for rule in unused])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", choices=PARTS, help="one part; may be repeated")
    parser.add_argument(
        "--claims",
        type=int,
        default=CLAIMS,
        help="how many claims to generate; the other parts scale with it",
    )
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=None)
    options, faults = parser.parse_args(), 0
    with ProcessPoolExecutor(options.jobs, get_context("spawn")) as pool:
        campaign = Campaign(pool, options)
        for part in [part for part in PARTS if part in (options.only or PARTS)]:
            total = Tally()
            for tally in getattr(campaign, part)():
                total.absorb(tally)
                for line in [*map("FAULT: {}".format, tally.faults), *map("note: {}".format, tally.remarks)]:
                    print(line, flush=True)
                print(f"{part} so far: {total}", file=sys.stderr, flush=True)
            print(f"{part}: {total}", flush=True)
            faults += len(total.faults)
    return int(faults > 0)
