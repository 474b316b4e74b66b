"""One generated claim as each door wants it: plain text, LaTeX, and Python for sympy or for a workbook."""

import ast

from tests.soundness.oracle import tree

_SIGNS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "^", ast.MatMult: "*"}
_RELATIONS = {ast.Eq: "=", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}
_PLAIN_CALLS = {
    "E": "E[{}]",
    "P": "P[{}]",
    "given": "E[{} | {}]",
    "norm": "||({})||",
    "norm1": "||({})||_1",
    "T": "({})^T",
    "inv": "({})^-1",
    "outer": "(({})*({})^T)",
    "Max": "max({}, ({}, {}, {}))",
    **{name: name + "({}, ({}, {}, {}))" for name in ("Sum", "Product", "Integral")},
}
_LATEX_RELATIONS = {"!=": r"\ne", "<=": r"\le", ">=": r"\ge"}
_LATEX_CALLS = {
    "E": r"\mathbb{{E}}[{}]",
    "P": r"\Pr({})",
    "Var": r"\mathrm{{Var}}({})",
    "Cov": r"\mathrm{{Cov}}({}, {})",
    "given": r"\mathbb{{E}}[{} \mid {}]",
    "norm": r"\left\|{}\right\|",
    "norm1": r"\left\|{}\right\|_1",
    "abs": r"\left|{}\right|",
    "dot": r"\langle {}, {} \rangle",
    "T": r"({})^\top",
    "inv": "({})^{{-1}}",
    "outer": r"(({}) ({})^\top)",
    "tr": r"\mathrm{{tr}}({})",
    "grad": r"\nabla {}({})",
    "sqrt": r"\sqrt{{{}}}",
    "floor": r"\lfloor {} \rfloor",
    "ceiling": r"\lceil {} \rceil",
    "factorial": "({})!",
    "binomial": r"\binom{{{}}}{{{}}}",
    "gamma": r"\Gamma({})",
    "f": "f({})",
    "Sum": r"\left(\sum_{{{1}={2}}}^{{{3}}} ({0})\right)",
    "Product": r"\left(\prod_{{{1}={2}}}^{{{3}}} ({0})\right)",
    "Max": r"\left(\max_{{{2} \le {1} \le {3}}} ({0})\right)",
    "Integral": r"\left(\int_{{{2}}}^{{{3}}} ({0}) \, d{1}\right)",
    "Limit": r"\left(\lim_{{{1} \to {2}}} ({0})\right)",
    **{
        name: rf"\{name}({{}})" for name in ("exp", "log", "sin", "cos", "tan", "sinh", "cosh", "tanh", "det")
    },
    **{name: rf"\arc{name[1:]}({{}})" for name in ("asin", "acos", "atan")},
    **{name: rf"\{name}({{}}, {{}})" for name in ("min", "max")},
}
_LATEX_NAMES = {"pi": r"\pi", "E": "e", "oo": r"\infty"}


class Unspellable(Exception):
    """A door has no way to write this claim, as far as the campaign knows."""


def _arguments(call):
    return [part for arg in call.args for part in (arg.elts if isinstance(arg, ast.Tuple) else [arg])]


def _spelt(node, latex):
    def inner(part):
        return _spelt(part, latex)

    if isinstance(node, ast.Constant):
        return str(node.value)
    if isinstance(node, ast.Name):
        return _LATEX_NAMES.get(node.id, node.id) if latex else node.id
    if isinstance(node, ast.Subscript):
        index = inner(node.slice)
        return f"{node.value.id}_{index}" if len(index) == 1 else f"{node.value.id}_{{{index[1:-1]}}}"
    if isinstance(node, ast.UnaryOp):
        return (
            f"-{inner(node.operand)}"
            if getattr(node.operand, "id", "") == "oo"
            else f"(-{inner(node.operand)})"
        )
    if isinstance(node, ast.BoolOp):
        word = "and" if isinstance(node.op, ast.And) else "or"
        return (rf" \text{{ {word} }} " if latex else f" {word} ").join(map(inner, node.values))
    if isinstance(node, ast.Compare):
        sign = _RELATIONS[type(node.ops[0])]
        sign = _LATEX_RELATIONS.get(sign, sign) if latex else sign
        return f"{inner(node.left)} {sign} {inner(node.comparators[0])}"
    if isinstance(node, ast.BinOp):
        left, sign, right = inner(node.left), _SIGNS[type(node.op)], inner(node.right)
        if not latex or sign in "+-":
            return f"(({left})^{right})" if sign == "^" and "_" in left else f"({left} {sign} {right})"
        if isinstance(node.op, ast.MatMult):
            return f"(({left}) ({right}))"
        return {
            "*": rf"({left} \cdot {right})",
            "/": rf"\frac{{{left}}}{{{right}}}",
            "^": f"({left})^{{{right}}}",
        }[sign]
    name, arguments = node.func.id, [inner(arg) for arg in _arguments(node)]
    if latex and name not in _LATEX_CALLS:
        raise Unspellable
    template = (_LATEX_CALLS if latex else _PLAIN_CALLS).get(name)
    return template.format(*arguments) if template else f"{name}({', '.join(arguments)})"


def plain(relation):
    return _spelt(tree(relation), latex=False)


def latex(relation):
    return _spelt(tree(relation), latex=True)


def built(node, names):
    """The object that Python's operators make of a tree, with `names` for its symbols and functions."""
    if isinstance(node, ast.Constant):
        return names["number"](str(node.value))
    if isinstance(node, ast.Name):
        return names[node.id]
    if isinstance(node, ast.Tuple):
        return tuple(built(part, names) for part in node.elts)
    if isinstance(node, ast.Subscript):
        return names[node.value.id + "[]"](built(node.slice, names))
    if isinstance(node, ast.UnaryOp):
        return -built(node.operand, names)
    if isinstance(node, ast.BoolOp):
        return names[type(node.op).__name__](*[built(part, names) for part in node.values])
    if isinstance(node, ast.Compare):
        return names[type(node.ops[0]).__name__](built(node.left, names), built(node.comparators[0], names))
    if isinstance(node, ast.BinOp):
        return names[type(node.op).__name__](built(node.left, names), built(node.right, names))
    if node.func.id + "()" not in names:
        raise Unspellable
    return names[node.func.id + "()"](*[built(arg, names) for arg in node.args])
