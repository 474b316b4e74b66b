"""Every mean over finitely many random signs exists."""

from proofbook.kernel.facts.table import state
from proofbook.language import sorts as s
from proofbook.language.build import Integrable
from proofbook.language.sorts import INT, REAL
from proofbook.language.terms import make, num, var

sigma, n = var("sigma", s.sequence(REAL)), var("n", INT)

SIGN = make("finite", num(1, 2), -1, num(1, 2), 1)
signs = make("power", SIGN, n)

state(
    "signs_integrable",
    "Every function of finitely many random signs has a mean, since it takes finitely many values.",
    Integrable(var("f", s.function(sigma.sort, REAL))(sigma), sigma, signs),
    n >= 0,
)
