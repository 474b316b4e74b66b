"""What independence means. These definitions are for any law, and hold no abbreviation."""

from __future__ import annotations

from proofbook.language import build as b
from proofbook.language.sorts import INT, widen
from proofbook.language.terms import Term, call, fresh, lam, make


def distribution(law: Term, function: Term) -> Term:
    """The law of a function of a draw from `law`."""
    x = fresh(function.hint or "x", law.sort.args[0], law, function)
    return make("bind", law, lam(x, make("finite", 1, call(function, x))))


def independence(law: Term, f: Term, g: Term) -> Term:
    """That two functions of one draw have the joint law which they would have with a draw each."""
    x = fresh(f.hint or "x", law.sort.args[0], law, f, g)
    y = fresh(x.name, x.sort, law, f, g, x)
    joint = distribution(law, lam(x, make("pair", call(f, x), call(g, x))))
    apart = make("bind", law, lam(x, distribution(law, lam(y, make("pair", call(f, x), call(g, y))))))
    return b.Eq(joint, apart)


def family_independence(law: Term, family: Term) -> Term:
    """That each member of a family is independent of all the others together."""
    i = fresh(family.hint or "i", INT, law, family)
    j, x = fresh("j", INT, law, family, i), fresh("omega", law.sort.args[0], law, family, i)
    member = call(family, j, x)
    others = make("sequence", lam(j, b.ite(b.Eq(j, i), Term("zero", (), widen(member.sort)), member)))
    return b.ForAll(i, independence(law, lam(x, call(family, i, x)), lam(x, others)))


def independent_parts(statement: Term) -> tuple[Term, Term, Term] | None:
    """The law and the two functions, if `statement` is an `independence`."""
    if statement.op != "eq" or statement.args[0].op != "bind":
        return None
    law, kernel = statement.args[0].args
    point = kernel.args[0]
    if point.op != "finite" or point.args[1].op != "pair":
        return None
    f, g = (kernel.with_args([part]) for part in point.args[1].args)
    return (law, f, g) if independence(law, f, g) == statement else None
