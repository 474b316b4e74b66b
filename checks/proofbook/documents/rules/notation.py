"""No guess in silence: rules on how a step's notation was read."""

from __future__ import annotations

import re
from collections import Counter
from itertools import pairwise

from proofbook.documents.formulas.nodes import (
    AVERAGES,
    ORDERS_OF_GROWTH,
    RANGED,
    ZERO,
    Node,
    bound_in,
    indices,
    is_capital,
    keys_in,
    letter,
    mentions,
    plain_name,
    replaced,
    symbols,
    walk,
)
from proofbook.documents.formulas.translation import SIZE_GUESSED
from proofbook.documents.rules.base import LONG, Case, Caveat, Proviso, rule
from proofbook.documents.scopes.notation import weights_in
from proofbook.kernel.algebra.normal import normal
from proofbook.language.latex_names import name_to_latex

REMAINDERS = (*ORDERS_OF_GROWTH, "poly@@", "polylog@@", "omega@@", "const@")
_SHORT = 8
_PAIRS = re.compile(r"_\{\\bullet(\\ne|\\le|\\ge|<|>)[ijkl]\}")
_DECORATION = re.compile(r"(bar|hat|tilde|bm)+$")


@rule(
    Proviso.NEVER,
    fires=r"\[ z = 1/2n = \frac{n}{2} \]",
    spares=r"\[ z = 1/(2n) = \frac{n}{2} \]",
)
def two_readings(case: Case) -> Caveat | None:
    """Where the notation allows two readings, a verdict on one of them says nothing of the other."""
    readings = case.wording.ambiguities
    return Caveat(f"it is not clear that {readings[0]}", "; ".join(readings)) if readings else None


@rule(
    Proviso.TOKEN,
    fires=r"\[ z = k(a + b)^2 = k(a^2 + 2ab + b^2) \]",
    spares=r"\[ z = k(a + b)^2 = k a^2 + k(2ab + b^2) \]",
)
def product_or_call(case: Case) -> Caveat | None:
    """A letter that only ever stands before a bracket may be a factor or a function."""
    readings = () if case.is_declared else case.wording.guesses
    return Caveat(f"it is not clear that {readings[0]}", "; ".join(readings)) if readings else None


@rule(
    Proviso.NEVER,
    fires=r"\[ z = (1 + t)^2 = 1 + t + O(t^2) \]",
    spares=r"\[ z = (1 + t)^2 = 1 + t + t^2 \]",
)
def remainder(case: Case) -> Caveat | None:
    """An O(.), a `const`, or the constant of an indefinite integral stands for a different term each time."""
    heads = {part.args[0].text if part.op == "call" else part.text for part in case.parts}
    ends = [
        side.args[-1].text for side in case.relation.sides if side.op == "add" and side.args[-1].op == "sym"
    ]
    if heads & {*REMAINDERS, "Omega", "Theta"} - {
        key for key in case.names if key not in case.unintroduced
    } or (ends == ["C", "C"] and "C" in case.unintroduced):
        return Caveat(
            "it holds only up to a remainder or a constant", "each remainder is one term throughout"
        )
    return None


@rule(
    Proviso.TOKEN,
    fires=r"\[ z = A \otimes B + 1 = B \otimes A + 1 \]",
    spares=r"\[ z = a b + 1 = b a + 2 \]",
)
def unknown_operation(case: Case) -> Caveat | None:
    """An operation whose laws are not known is replaced by an arbitrary function, for which more can fail."""
    is_sized = (
        any(part.op == "det" and part.args[0].op in ("mul", "div") for part in case.parts)
        and not case.is_declared
    )
    if is_sized or SIZE_GUESSED in case.translation.notes:
        return Caveat("one of its symbols may be the size of a matrix")
    return Caveat("it has an operation whose laws are not all known") if case.translation.stand_ins else None


@rule(
    Proviso.TOKEN,
    fires=r"\[ z = \sum_{i \in A} 1 - \sum_{i \in A \setminus \{k\}} 1 = 1 \]",
    spares=r"\[ z = \sum_{i \in A} 2 - \sum_{i \in A} 1 = 1 \]",
)
def related_sets(case: Case) -> Caveat | None:
    """Sets that are written differently are taken as unrelated, though one may be a part of another."""
    sets = {part.args[2].text for part in case.parts if part.op == "total"}
    has_limits = any(part.op in RANGED for part in case.parts)
    return Caveat("its ranges may be related") if len(sets) + has_limits > 1 else None


@rule(
    Proviso.TOKEN,
    fires=r"\[ z = k(x, y) + k(y, x) = 2 k(x, y) \]",
    spares=r"\[ z = k(x, y) + k(x, y) = 3 k(x, y) \]",
)
def related_values(case: Case) -> Caveat | None:
    """A function that is not said to be arbitrary may have laws of its own, such as a symmetry."""
    left, right = ({x for x in walk(side) if x.op == "call"} for side in case.relation.sides)
    letters = [x.args[0].text for x in left ^ right if x in case.particular_values]
    kin = Counter(x.args[0].text for x in left | right)
    names = sorted(name.rstrip("@") for name in letters if kin[name] > 1)
    return Caveat(f"the values of {names[0]} may be related") if names else None


@rule(
    Proviso.TOKEN,
    fires=r"\[ z = \sum_{i=1}^n p_i (x_i - m)^2 = \sum_{i=1}^n p_i x_i^2 - m^2 \]",
    spares=r"\[ z = \sum_{i=1}^n a_i (x_i - m)^2 = \sum_{i=1}^n a_i x_i^2 - m^2 \]",
)
def weighted_sum(case: Case) -> Caveat | None:
    """The p_i or w_i that weigh the terms of a sum may add up to 1, and other symbols be their means."""
    weights = [
        weight for _, weight in weights_in(case.relation) if not case.problem.declared.mentions(weight)
    ]
    return Caveat("its weights may be a distribution") if weights else None


def _over_sets(case: Case) -> list[Node]:
    return [part for part in case.parts if part.op == "total" and part.text != "integral"]


def _worked_with(side: Node, totals: set[Node]) -> set[Node]:
    """The parts in which the index of a set is a number, and not only a subscript or an argument."""
    return {
        part
        for total in totals & set(walk(side))
        for part in walk(total.args[1], scripts=True)
        if part.op in ("add", "neg", "mul", "div", "pow") and total.args[0] in part.args
    }


@rule(
    Proviso.SLIP,
    fires=r"\[ z = \Big(\sum_{i \in A} a_i\Big)^2 \le 3 \sum_{i \in A} a_i^2 \]",
    spares=r"\[ z = \Big(\sum_{i=1}^n a_i\Big)^2 \le 3 \sum_{i=1}^n a_i^2 \]",
)
def size_of_a_set(case: Case) -> Caveat | None:
    """A range that is not spelled out is taken as any finite set, though the author may know its size."""
    return Caveat("it may rest on the size of its range") if _over_sets(case) else None


@rule(
    Proviso.NEVER,
    fires=r"\[ z = \sum_{i \in A} a_{i+1} = \sum_{i \in A} a_i \]",
    spares=r"\[ z = \sum_{i \in A} 2 a_i = \sum_{i \in A} a_i \]",
)
def members_of_a_set(case: Case) -> Caveat | None:
    """A step that sums a range away, shifts its index or bounds it, rests on the members of that range."""
    totals = set(_over_sets(case))
    left, right = (_worked_with(side, totals) for side in case.relation.sides)
    is_summed_away = bool(totals) and not all(totals & set(walk(side)) for side in case.relation.sides)
    changed = {part.op for part in left ^ right}
    if is_summed_away or (changed & {"add", "neg"} if case.relation.op == "eq" else left or right):
        return Caveat("it may rest on the members of its range")
    return None


@rule(
    Proviso.NEVER,
    fires=r"\[ z = \sum_{i \ne j} a_i b_j = \sum_{i \ne j} a_j b_i \]",
    spares=r"\[ z = \sum_{i \ne j} a_i b_j = a_j \sum_{i \ne j} b_i \]",
)
def pairs_or_one_index(case: Case) -> Caveat | None:
    """A sum over i ≠ j is over both, unless j stands outside it too."""
    sums = [x for x in case.parts if x.op == "total" and _PAIRS.fullmatch(x.args[2].text.replace(" ", ""))]
    outside = [replaced(side, dict.fromkeys(sums, ZERO)) for side in case.relation.sides]
    for total in sums:
        for j in total.args[2].args:
            is_known = j in bound_in(*outside) or j.text in case.wording.introduced
            if j != total.args[0] and not is_known and not any(mentions(side, j) for side in outside):
                return Caveat(f"its sums may be over {j.text} too", f"no sum is over {j.text} too")
    return None


@rule(
    Proviso.TOKEN,
    fires=r"\[ z = \mathbb{E}[XY] = \mathbb{E}[X] \mathbb{E}[Y] \]",
    spares=r"For all random variables $X$ and $Y$, \[ \mathbb{E}[XY] = \mathbb{E}[X] \mathbb{E}[Y] \]",
)
def unknown_distribution(case: Case) -> Caveat | None:
    """Unless it is said of all random variables, its own may be independent, or centred."""
    if not any(part.op in AVERAGES for part in case.parts) or (
        case.is_declared and not case.translation.inferred
    ):
        return None
    is_drawn = all(
        part.args[0].args and part.args[0].args[0].args for part in case.parts if part.op in AVERAGES
    )
    is_general = bool(case.wording.quantified) or not case.wording.has_background
    means = [part for part in case.parts if part.op in AVERAGES]
    is_given_a_past = any(x.text.endswith("cal") for mean in means for x in mean.args[2:] if x.op == "sym")
    is_given_a_past |= len({mean.args[0] for mean in means}) > 1
    if (
        case.translation.inferred
        or is_given_a_past
        or not is_general
        or (is_drawn and not case.wording.quantified)
    ):
        names = ", ".join(name_to_latex(plain_name(x)) for x in case.translation.inferred if x.op == "sym")
        return Caveat(
            "it may rest on how its random variables are distributed", "", names and f"random {names}"
        )
    return None


@rule(
    Proviso.NEVER,
    fires=r"\[ z = (1 + i)^2 = 2i \]",
    spares=r"Let $i$ be an integer. \[ z = (1 + i)^2 = 2i \]",
)
def letter_with_a_role(case: Case) -> Caveat | None:
    """A free i or j may be imaginary, a d before a letter a differential, and a dagger an adjoint."""
    products = [part.args for part in case.parts if part.op == "mul"]
    if "d" in case.unintroduced and any(
        x.text == "d" and y.op in ("sym", "pow") for args in products for x, y in pairwise(args)
    ):
        return Caveat("d may mark a differential", "d is a number")
    if any("dagger" in key for key in case.unintroduced):
        return Caveat("its symbols may be operators", "its symbols commute")
    formulas = [
        f.relation.right
        for f in case.problem.facts
        if f.relation.op == "eq" and f.relation.left in case.parts
    ]
    counted = {index.text for x in symbols(*case.relation.sides, *formulas) for index in symbols(*indices(x))}
    for unit in ("i", "j"):
        is_used = unit in case.unintroduced or (
            any(unit in keys_in(tree) for tree in formulas) and unit not in case.wording.introduced
        )
        if is_used and unit not in counted:
            return Caveat(f"{unit} may be the imaginary unit", f"{unit} is real")
    return None


@rule(
    Proviso.TOKEN,
    fires=r"\[ z = (A + B)^2 = A^2 + 2AB + B^2 \]",
    spares=r"\[ z = (a + b)^2 = a^2 + 2ab + b^2 \]",
)
def capitals_as_numbers(case: Case) -> Caveat | None:
    """Capitals that nothing introduces may be matrices, operators or sets."""
    read = case.translation.reals
    keys = [key for key in case.unintroduced if case.names[key] in read and is_capital(case.names[key])]
    others = {x.text for x in case.translation.symbols.values() if x not in read}
    if len(keys) < 2 and not any(_DECORATION.sub("", case.names[key].text) in others for key in keys):
        return None
    return Caveat(
        f"{case.shown(keys)} may not be numbers", f"{case.shown(keys)} are real numbers, and so commute"
    )


@rule(
    Proviso.TOKEN,
    fires=r"\[ z = \sum_{j=1}^m (y_j - \hat y)^2 = \sum_{j=1}^m y_j^2 - m \hat y^2 \]",
    spares=r"\[ z = \sum_{j=1}^m (y_j - c)^2 = \sum_{j=1}^m y_j^2 - m c^2 \]",
)
def same_letter(case: Case) -> Caveat | None:
    """A symbol beside the indexed terms of its letter is often their mean, their total or their vector."""
    base = {key: _DECORATION.sub("", letter(x)).lower() for key, x in case.names.items()}
    for key in (key for key in case.names if key.endswith("_")):
        for other in case.names:
            is_open = other in case.unintroduced or (
                case.names[other].text == case.names[key].text and not case.is_declared
            )
            if other != key and base[other] == base[key] and is_open:
                return Caveat(
                    f"{plain_name(case.names[other])} and {plain_name(case.names[key])} may be related"
                )
    return None


@rule(
    Proviso.NEVER,
    fires=r"\[ z = \frac{s}{\sqrt{2}} = 0.707 s \]",
    spares=r"\[ z = \frac{1}{\sqrt{2}} = 0.709 \]",
)
def rounded_within(case: Case) -> Caveat | None:
    """A decimal within a formula may be rounded, as may a quotient that the words make a count."""
    inner = [
        side
        for side in case.relation.sides
        if side.op != "num" and not (side.op == "neg" and side.args[0].op == "num")
    ]
    decimals = [
        part
        for part in case.parts
        if part.op == "num" and re.search(r"[1-9]\.?\d*\d", part.text) and "." in part.text
    ]
    is_inner = any(repr(decimal) in repr(side) for decimal in decimals for side in inner)
    if is_inner and case.relation.op == "eq" and not case.is_declared:
        return Caveat("its decimals may be rounded")
    is_whole = case.relation.op == "eq" and case.relation.right.text.isdigit() and not case.names
    if is_whole and case.wording.is_among_words and any(part.op == "div" for part in case.parts):
        gap = normal(case.translation.claim.statement.args[0] - case.translation.claim.statement.args[1])
        return Caveat("it may be rounded to a count") if gap.op == "num" and 0 < abs(gap.data) < 1 else None
    return None


@rule(
    Proviso.SLIP,
    fires=r"\[ z = c (a + b) + r - ca = cb \]",
    spares=r"\[ z = c (a + b) + r - ca = ca + cb + r \]",
)
def on_one_side(case: Case) -> Caveat | None:
    """A symbol that only one side has cannot cancel, so the step says something about that symbol."""
    if case.is_declared and not case.wording.has_background:
        return None
    keys = [key for key in case.one_sided if key not in case.wording.quantified and not case.declares(key)]
    is_stated = (case.problem.is_stated or case.wording.is_plain) and not case.unintroduced
    return Caveat(f"only one side has {case.shown(keys)}") if keys and not is_stated else None


@rule(
    Proviso.SLIP,
    fires=r"\[ 3t + 1 = t + 5 \]",
    spares=r"For all $t$, \[ 3t + 1 = t + 5 \]",
)
def stands_alone(case: Case) -> Caveat | None:
    """A lone relation may be an equation to solve or a condition, unless it is said of all values."""
    is_plain = not any(
        part.op in ("sum", "product", "total", "integral", "derivative", *AVERAGES) for part in case.parts
    )
    is_plain &= (
        not any(part.op == "call" for part in case.parts[1:])
        or bool(case.one_sided)
        or case.relation.op != "eq"
    )
    free = [key for key in case.names if key not in case.wording.quantified]
    is_general = case.is_declared or (
        not case.unintroduced and (case.relation.op != "eq" or case.problem.is_stated or len(free) > 1)
    )
    is_general |= len(case.names) > 1 and not case.one_sided and len(case.parts) > LONG
    if case.problem.is_alone and is_plain and free and not is_general:
        return Caveat(
            "it may be an equation to solve" if case.relation.op == "eq" else "it may be a condition"
        )
    return None


@rule(
    Proviso.TOKEN,
    fires=r"\[ z = g(b) - g(0) = g(b) \]",
    spares=r"\[ z = g(b) - g(0) = g(0) - g(b) \]",
)
def strikes_out(case: Case) -> Caveat | None:
    """Nobody copies a formula but for one term, unless that term is known to vanish."""
    op, left, right = case.problem.relation
    while left.op == right.op and len(left.args) == len(right.args) and left.op not in ("sym", "call"):
        differing = [pair for pair in zip(left.args, right.args, strict=True) if pair[0] != pair[1]]
        if len(differing) != 1:
            break
        left, right = differing[0]
    before, after = (
        set(side.args) if side.op == left.op and left.op in ("add", "mul") else {side}
        for side in (left, right)
    )
    if (
        op == "eq"
        and after < before
        and any(map(keys_in, before - after))
        and not (case.is_declared and not case.unintroduced)
    ):
        return Caveat("it only strikes out a term, which may be known to vanish")
    return None


@rule(
    Proviso.NEVER,
    fires=r"\[ 3x = x + 4 \]",
    spares=r"\[ 3(x + 1) = 3x + 4 \]",
)
def to_be_solved(case: Case) -> Caveat | None:
    """A lone equation in one unknown, if it is short or names a set, is near an identity by chance."""
    is_short = len(list(walk(*case.problem.relation.sides))) <= _SHORT or bool(case.wording.governor)
    is_short &= len(case.names) == 1
    is_plain = all(part.op in ("sym", "num", "add", "neg", "mul", "div", "pow") for part in case.parts)
    if (
        is_short
        and is_plain
        and case.problem.is_alone
        and case.relation.op == "eq"
        and not (case.is_declared or case.wording.quantified)
    ):
        return Caveat("it is an equation to solve")
    return None


@rule(
    Proviso.NEVER,
    fires=r"\[ z = a + r \ge a \]",
    spares=r"For all $r$, \[ z = a + r \ge a \]",
)
def gives_a_sign(case: Case) -> Caveat | None:
    """A step that only says that something is positive gives a range, if the text has left that open."""
    is_strict = case.is_declared and not case.wording.has_background
    return (
        Caveat("it only gives a sign that the text has left open")
        if case.gives_a_sign and not is_strict
        else None
    )


RULES = (
    *(
        two_readings,
        remainder,
        letter_with_a_role,
        pairs_or_one_index,
        members_of_a_set,
        rounded_within,
        to_be_solved,
        gives_a_sign,
        product_or_call,
        on_one_side,
        stands_alone,
        size_of_a_set,
    ),
    *(
        strikes_out,
        unknown_operation,
        related_sets,
        related_values,
        weighted_sum,
        unknown_distribution,
        capitals_as_numbers,
        same_letter,
    ),
)
