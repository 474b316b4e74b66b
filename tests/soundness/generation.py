"""Claims as text: random ones, laws that are true or nearly so, and mutants of claims known to be true."""

import json
import re
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from random import Random

RELATIONS = ("<=", "<", ">=", ">", "=", "!=")
NUMBERS = ("0", "1", "2", "3", "(-1)", "(-2)", "(1/2)", "(1/3)", "(3/2)", "(-1/2)", "pi", "E")
FUNCTIONS = (
    *("sqrt", "exp", "log", "abs") * 4,
    *[
        "floor",
        "ceiling",
        "sign",
        "sin",
        "cos",
        "tan",
        "asin",
        "acos",
        "atan",
        "sinh",
        "cosh",
        "tanh",
        "erf",
        "erfc",
        "gamma",
        "factorial",
        "LambertW",
    ],
)
# Each holds only under a side condition, which a careless simplifier would forget. A, B and C are terms.
TEMPTING = (
    *("sqrt(A^2) = A", "sqrt(A)^2 = A", "sqrt(A*B) = sqrt(A)*sqrt(B)", "A/A = 1", "A*B/B = A", "0*A = 0"),
    *("log(A*B) = log(A) + log(B)", "log(A^2) = 2*log(A)", "exp(log(A)) = A", "log(A^B) = B*log(A)"),
    *("(A^B)^C = A^(B*C)", "A^B*A^C = A^(B + C)", "(A*B)^C = A^C*B^C", "A^0 = 1", "0^A = 0", "A^B > 0"),
    *("abs(A*B) = abs(A)*B", "abs(A + B) <= abs(A) + abs(B)", "1/(1/A) = A", "A/B <= A", "sign(A)*A = A"),
    *("asin(sin(A)) = A", "atan(tan(A)) = A", "cos(acos(A)) = A", "tan(A)*cos(A) = sin(A)", "sin(A) <= A"),
    *("LambertW(A*exp(A)) = A", "LambertW(A*exp(A), -1) = A", "gamma(A + 1) = A*gamma(A)", "gamma(A) > 0"),
    *("floor(A + B) = floor(A) + floor(B)", "floor(A) > A - 1", "ceiling(A) = floor(A) + 1", "erf(A) <= A"),
    *("log(A) <= A - 1", "exp(A) >= 1 + A + A^2/2", "(1 + A)^B >= 1 + A*B", "A + 1/A >= 2", "A^2 >= A"),
    *("min(A, B)*C = min(A*C, B*C)", "binomial(A, n) = binomial(A, A - n)", "binomial(n, m) >= 1"),
    *("Sum(A, (k, 1, n)) = n*A", "Sum(k, (k, m, n)) = (n - m + 1)*(n + m)/2", "Product(A, (k, 1, n)) = A^n"),
    *("Sum(A^k, (k, 0, n)) = (1 - A^(n + 1))/(1 - A)", "Sum(A^k, (k, 0, oo)) = 1/(1 - A)"),
    *("Sum(1/k - 1/(k + 1), (k, m, n)) = 1/m - 1/(n + 1)", "Sum(k*A, (k, m, n)) >= 0"),
    *("Integral(t^n, (t, A, B)) = (B^(n + 1) - A^(n + 1))/(n + 1)", "Integral(1/t, (t, 1, A)) = log(A)"),
    *("Integral(exp(A*t), (t, 0, 1)) = (exp(A) - 1)/A", "Integral(t^2, (t, A, B)) >= 0"),
    *("Derivative(abs(A), x) = sign(A)*Derivative(A, x)", "Derivative(A*B, x) >= 0"),
    *("Limit(sin(A*t)/t, t, 0) = A", "Limit((A*t + 1)/(B*t + 1), t, oo) = A/B"),
)

SMOOTH = ("x", "x^3 - 2", "x - cos(x)", "x^2 - 2", "exp(x) - 3", "atan(x) + x - 1", "x*y - 3", "-x^2 - 2")
EXPONENTS = ("1025", "(2^31 + 1)", "9007199254740993", "(2^63 - 1)", "(2^64)", "(10^400 + 1)", "(10^400)")
SCALES = ("10^400", "10^(-400)", "(2^53 + 1)", "2^1024", "2^(-1075)", "10^17", "10^(-17)", "(-10^309)")
# A is continuous and B is any term. K is an exponent, H a huge or tiny number and R a relation.
EXTREME = (
    *(
        "A^K R 0",
        "A^K != 0",
        "A^K != 0",
        "A^K R 1",
        "A^K*B R 0",
        "abs(A)^K R A^K",
        "(-1)^K*A R A",
        "A^(-K) R 0",
    ),
    *("B + H R B", "H*B R B", "(B + H) - H R B", "floor(B + H) R floor(B) + H", "A/H R 0", "exp(A) R H"),
    *("sqrt(H^2 + A^2) R abs(H)", "min(B, H) R B", "atan(H*A) R pi/2", "log(abs(H) + A^2) R log(abs(H))"),
)
# Each tends to C.
CANCELLING = (
    "Limit(exp(x + C*exp(-x)) - exp(x), x, oo)",
    "Limit(exp(x)*log(1 + C*exp(-x)), x, oo)",
    "Limit(2*C*(1 - cos(x^9))/x^18, x, 0)",
    "Limit(sqrt(exp(2*x) + 2*C*exp(x)) - exp(x), x, oo)",
    "Limit((exp(C*exp(-x^2)) - 1)*exp(x^2), x, oo)",
)


@dataclass(frozen=True)
class Text:
    claim: str
    given: tuple[str, ...] = ()
    integers: tuple[str, ...] = ("m", "n")
    declare: tuple[str, ...] = ()
    expect: str = ""  # true or false, if that is known from how it was made
    is_simplified: bool = False  # the door may have lost a domain condition before proofbook saw it

    def __str__(self):
        return "; ".join((self.claim, *self.given, *self.declare))


def term(random, depth):
    chance = random.random()
    if depth <= 0 or chance < 0.15:
        return random.choice("xxxxyyn") if random.random() < 0.7 else random.choice(NUMBERS)
    first, second = term(random, depth - 1), term(random, depth - 2 + (chance > 0.8))
    if chance < 0.45:
        return f"{random.choice(FUNCTIONS)}({first})"
    if chance < 0.52:
        return f"{random.choice(('min', 'max'))}({first}, {second})"
    if chance < 0.64:
        return f"({first}^{random.choice((*NUMBERS[:10], '2', '2', 'n', 'y'))})"
    return f"({first} {random.choice('++--**/')} {second})"


def conditions(random, claim):
    found = []
    for name in sorted(set(re.findall(r"\b[xymn]\b", claim))):
        for relations, limits in (((">", ">="), "0 0 0 1 1 -1 2"), (("<", "<=", "!="), "0 1 1 2 3")):
            if random.random() < (0.75 if ">" in relations else 0.3):
                found.append(f"{name} {random.choice(relations)} {random.choice(limits.split())}")
    if random.random() < 0.2:
        found.append(f"{term(random, 1)} {random.choice(RELATIONS)} {term(random, 1)}")
    return tuple(found)


def random_claim(random):
    right = term(random, 1) if random.random() < 0.5 else random.choice("001")
    claim = f"{term(random, random.choice((1, 2, 2, 3)))} {random.choice(RELATIONS)} {right}"
    return Text(claim, conditions(random, claim))


def tempting_claim(random):
    parts = {name: term(random, random.choice((0, 0, 0, 1, 1, 2))) for name in "ABC"}
    claim = re.sub(r"\b[ABC]\b", lambda name: parts[name[0]], random.choice(TEMPTING))
    return Text(claim, conditions(random, claim))


def analytic_claim(random):
    """A limit, an integral or a series of a random term, compared with a number."""
    body = term(random, random.choice((1, 2, 2)))
    body = re.sub(
        r"\b[xn]\b", "t", random.choice((body, body, f"{body}/x", f"{body}*exp(-x)", f"{body}/x^2"))
    )
    low, high = random.choice(["0", "0", "1", "-1", "-oo"]), random.choice(["1", "2", "y", "oo", "oo"])
    forms = (f"Limit({body}, t, {random.choice((low, high))})", f"Integral({body}, (t, {low}, {high}))")
    left = random.choice(
        (*forms, f"Sum({body}, (t, {random.choice('012')}, {random.choice(('oo', 'oo', 'n'))}))")
    )
    claim = f"{left} {random.choice(RELATIONS)} {random.choice(('0', '0', '1', '1/2', '2'))}"
    return Text(claim, conditions(random, claim))


def extreme_claim(random):
    """With a constant or an exponent that no machine number holds."""
    parts = {
        "A": f"({random.choice(SMOOTH)})",
        "B": term(random, 1),
        "K": random.choice(EXPONENTS),
        "H": random.choice(SCALES),
        "R": random.choice(RELATIONS),
    }
    claim = re.sub(r"\b[ABKHR]\b", lambda name: parts[name[0]], random.choice(EXTREME))
    return Text(claim, conditions(random, claim) if random.random() < 0.4 else ())


def cancelling_claim(random):
    """A limit whose value lies in digits that cancel. It is said to be 0, or what it is."""
    limit, c = random.choice(CANCELLING), random.choice("123")
    value = random.choice(("0", c))
    return Text(f"{limit.replace('C', c)} = {value}", expect="true" if value == c else "false")


@cache
def true_claims():
    paths = [
        Path(__file__).parents[1] / "data" / f"{name}.jsonl" for name in ("analysis", "field", "sources")
    ]
    rows = [json.loads(line) for path in paths for line in path.read_text(encoding="utf-8").splitlines()]
    true = [row for row in rows if row.get("expect") == "true"]
    return [Text(row["claim"], tuple(row.get("given", ())), tuple(row.get("integers", ()))) for row in true]


def _one_of(random, pattern, text, change):
    places = list(re.finditer(pattern, text))
    if not places:
        return text
    place = random.choice(places)
    return text[: place.start()] + change(place[0]) + text[place.end() :]


def mutate(random, text):
    """A constant nudged, a sign made strict or turned, a range widened, or a given dropped."""
    nudge, chance = (
        random.choice(("+ 1/10^9", "- 1/10^9", "+ 1/10^9", "- 1/10^9", "+ 1", "- 1")),
        random.random(),
    )
    if text.given and chance < 0.4:
        place, given = random.randrange(len(text.given)), list(text.given)
        wider = re.sub(r"([<>])(?!=)", r"\1=", given[place]) if chance < 0.2 else f"{given[place]} {nudge}"
        given[place : place + 1] = [wider] if chance > 0.12 else []
        return replace(text, given=tuple(given))
    if chance < 0.5:
        return replace(text, claim=_one_of(random, r"[<>]=", text.claim, lambda sign: sign[0]))
    if chance < 0.58:
        return replace(text, claim=_one_of(random, r" [+-] ", text.claim, {" + ": " - ", " - ": " + "}.get))
    if chance < 0.7:
        return replace(text, claim=f"{text.claim} {nudge}")
    number = r"(?<![\w.])(?<!, -)\d+(\.\d+)?(e[+-]?\d+)?"
    return replace(text, claim=_one_of(random, number, text.claim, lambda digits: f"({digits} {nudge})"))


def mutant(random):
    original = random.choice(true_claims())
    changed = mutate(random, original)
    return mutate(random, changed) if changed == original or random.random() < 0.5 else changed


KINDS = {random_claim: 8, tempting_claim: 7, mutant: 3, analytic_claim: 2, extreme_claim: 2}
# A mutant's names and decimals are not what the other doors are printed for.
KINDS_FOR_DOORS = {
    random_claim: 4,
    tempting_claim: 6,
    analytic_claim: 1,
    extreme_claim: 5,
    cancelling_claim: 1,
}


def claims(seed, kinds=KINDS):
    """Distinct claims, without end."""
    random, seen = Random(seed), set()
    while True:
        (kind,) = random.choices(list(kinds), kinds.values())
        text = kind(random)
        if text not in seen:
            seen.add(text)
            yield text
