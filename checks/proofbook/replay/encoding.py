"""Proofs and evidence as JSON, in the flat tables of `language.encoding`."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from proofbook.kernel import Evidence, Point, Proof
from proofbook.language.encoding import (
    MAX_TREE_SIZE,
    DamagedData,
    NodeTable,
    TermReader,
    TermWriter,
    expect,
    fields,
    row_of,
)
from proofbook.language.sorts import Sort
from proofbook.language.terms import Term

_MAX_NESTING = 100  # of tuples, in a rule's parameters


class ProofWriter(TermWriter):
    """Collects proofs and evidence in tables, so that what they share is stored once."""

    def __init__(self) -> None:
        super().__init__()
        self._proofs = NodeTable(
            lambda p: p.children, lambda p, rest: [p.rule, self._value(p.parameters), rest]
        )

    def proof(self, proof: Proof) -> int:
        return self._proofs.add(proof)

    def evidence(self, evidence: Evidence) -> dict[str, Any]:
        return {
            "verdict": evidence.verdict,
            "proof": evidence.proof and self.proof(evidence.proof),
            "example": evidence.example and self._point(evidence.example),
            "witness": evidence.witness and self._point(evidence.witness),
        }

    def tables(self) -> dict[str, Any]:
        return {**super().tables(), "proofs": self._proofs.rows}

    def _point(self, point: Point) -> list[Any]:
        values = [[self.term(variable), self.term(value)] for variable, value in point.values]
        return [values, self.proof(point.proof), [list(map(self.sort, pair)) for pair in point.sorts]]

    def _value(self, value: Any) -> Any:
        if isinstance(value, Term):
            return {"term": self.term(value)}
        if isinstance(value, Sort):
            return {"sort": self.sort(value)}
        if isinstance(value, tuple):
            return [self._value(part) for part in value]
        if type(value) is int and value.bit_length() > 53:
            return {"integer": hex(value)}
        if type(value) not in (int, str, bool):
            raise TypeError(f"a proof holds a {type(value).__name__}, which is not plain data")
        return value


class ProofReader(TermReader):
    """Rules are not looked up here, so a proof by a withdrawn rule opens, and the kernel refuses it."""

    def __init__(self, tables: Any) -> None:
        super().__init__(tables)
        self._proofs: list[Proof] = []
        sizes: list[int] = []
        for row in expect(tables.get("proofs"), list, "the table of proofs"):
            rule, parameters, rest = fields(row, 3, "a proof")
            children = tuple(map(self.proof, expect(rest, list, "a proof's children")))
            sizes.append(1 + sum(sizes[place] for place in rest))
            if sizes[-1] > MAX_TREE_SIZE:
                raise DamagedData("a proof is too large")
            parameters = self._value(expect(parameters, list, "a rule's parameters"))
            self._proofs.append(Proof(expect(rule, str, "a rule's name"), parameters, children))

    def proof(self, place: Any) -> Proof:
        return row_of(self._proofs, place, "proof")

    def evidence(self, data: Any) -> Evidence:
        if expect(data, dict, "evidence").keys() != {"verdict", "proof", "example", "witness"}:
            raise DamagedData("evidence should have a verdict, a proof, an example and a witness")
        proof = None if data["proof"] is None else self.proof(data["proof"])
        example, witness = (None if data[k] is None else self._point(data[k]) for k in ("example", "witness"))
        return Evidence(expect(data["verdict"], str, "a verdict"), proof, example, witness)

    def _point(self, data: Any) -> Point:
        values, proof, sorts = fields(data, 3, "a point")
        terms = tuple((self.term(x), self.term(value)) for x, value in _pairs(values))
        if any(x.op != "var" or value.loose for x, value in terms):
            raise DamagedData("a point should give closed values to variables")
        return Point(terms, self.proof(proof), tuple((self.sort(a), self.sort(b)) for a, b in _pairs(sorts)))

    def _value(self, data: Any, depth: int = 0) -> Any:
        if type(data) is dict and len(data) == 1:
            if "term" in data:
                return self.term(data["term"])
            if "sort" in data:
                return self.sort(data["sort"])
            with suppress(ValueError):
                return int(expect(data.get("integer"), str, "a long integer"), 16)
        elif type(data) is list and depth < _MAX_NESTING:
            return tuple([self._value(part, depth + 1) for part in data])
        elif isinstance(data, int | str):
            return data
        raise DamagedData("a rule's parameter is not plain data")


def _pairs(data: Any) -> list[list[Any]]:
    return [fields(pair, 2, "a point's entry") for pair in expect(data, list, "a point's entries")]
