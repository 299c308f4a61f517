"""A student's expression, such as (A'A)^-1 A'b, as a formula in the lecture's own X, y and w."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from exact_lsq.algebra.field import Element
from exact_lsq.check import agreement
from exact_lsq.check.questions import Amount, Question, SolutionSet
from exact_lsq.check.said import nodes_in
from exact_lsq.errors import InputError
from exact_lsq.formula import Apply, Constant, Formula, Named, Product, W, X, Y, inverse, product, transpose
from exact_lsq.formula import Sum as Total
from exact_lsq.read.array import Array
from exact_lsq.read.syntax import Call, Group, Node, Statement, Sum, Term
from exact_lsq.read.tokens import Token
from exact_lsq.read.values import Reader

if TYPE_CHECKING:
    from exact_lsq.topics.result import Result

_SPELLINGS: dict[str, Formula] = {
    **dict.fromkeys(("X", "A"), X),
    **dict.fromkeys(("y", "b", "Y"), Y),
    **dict.fromkeys(("w", "w_hat", "what", "x", "x_hat", "xhat", "beta", "beta_hat", "theta", "theta_hat"), W),
    **dict.fromkeys(("XtX", "XTX", "AtA", "ATA", "gram"), product(transpose(X), X)),
    **dict.fromkeys(("Xty", "XTy", "Atb", "ATb"), product(transpose(X), Y)),
}


@dataclass
class Translator:
    result: Result
    reader: Reader
    defined: dict[str, Formula] = field(default_factory=dict)  # the student's own abbreviations

    def meaning(self, name: str) -> Formula | None:
        if (
            (name in self.reader.symbols
            and name != "I")
            or (name in self.result.problem.unknowns
            and name not in self.result.style.names
            and name not in "wyb")
        ):
            return None
        own = dict(zip(self.result.style.names, (X, W, Y), strict=False))
        own |= {f"{key}_hat": W if value == W else Named("y_hat") for key, value in own.items()}
        spelt = {spelling: q.name for q in self.result.quantities for spelling in q.spellings}
        square = product(transpose(X), X) if any(q.name == W for q in self.result.quantities) else X
        words = {
            "RANK": Apply("rank", X),
            "INVERSE": inverse(square),
            "DET": Apply("det", square),
            "I": Constant(self.result.field.identity(self.result.problem.p)),
        }
        for table in (self.defined, own, spelt, _SPELLINGS, words):
            if name in table:
                return table[name]
        parts = [self.meaning(letter) for letter in name] if re.fullmatch(r"[XAP][A-Za-z]", name) else [None]
        return product(*parts) if all(parts) else None  # type: ignore[arg-type]

    def asked(self, question: Question) -> list[Formula]:
        """The formulas that stand for what the question asks."""
        if isinstance(question.target, SolutionSet) or "ŵ" in question.about:
            return [W, *(q.definition for q in self.result.quantities if q.name == W and q.definition)]
        if isinstance(question.target, Amount) and question.about == "$rank(X)$":
            return [Apply("rank", X)]
        matching = [q for q in self.result.quantities if question.about == f"${q.symbol}$"]
        return [formula for q in matching for formula in (q.name, q.definition) if formula]

    def is_named(self, formula: Formula) -> bool:
        return any(isinstance(part, Named) for part in parts_of(formula))

    def names_something(self, side: Sum) -> bool:
        return any(
            (isinstance(n, Token) and n.type == "NAME" and self.meaning(n.value) is not None) or _is_formula_only(n)
            for n in nodes_in(side)
        )

    def formula(self, side: Sum) -> Formula:
        if not self.names_something(side):
            return self._constant(self.reader.sum(side, whole=True))
        terms = [self._term(term) for term in side.terms]
        return terms[0] if len(terms) == 1 else Total(tuple(terms))

    def _constant(self, value: object) -> Formula:
        array = value if isinstance(value, Array) else Array([[value]])
        return Constant(
            agreement.matrix(self.result.field, (array.as_column if array.is_flat else array).rows), array.is_flat
        )

    def _term(self, term: Term) -> Formula:
        factors = [
            inverse(self._node(node)) if operator == "/" else self._node(node) for operator, node in term.factors
        ]
        return Apply("negative", product(*factors)) if term.negative else product(*factors)

    def _node(self, node: Node) -> Formula:
        if not self.names_something(Sum((Term(False, (("", node),), node.start, node.end),))):
            return self._constant(self.reader.node(node))
        if isinstance(node, Token):
            return self.meaning(node.value) or X
        if isinstance(node, Group):
            if len(node.block) != 1 or not isinstance(node.block[0], Statement):
                raise self.reader.source.error(node, "expected one expression in these brackets")
            inner = self.formula(node.block[0].sides[0])
            return Apply("norm", inner) if node.bracket == "‖" else inner
        return self._call(node)

    def _call(self, call: Call) -> Formula:
        operand = self._node(call.arguments[0])
        if call.function == "frac":
            return product(inverse(self._node(call.arguments[1])), operand)
        if call.function in {"transpose", "inverse", "det", "rank", "norm"}:
            return Apply(call.function, operand)  # type: ignore[arg-type]
        exponent: Element = self.reader.node(call.arguments[1]) if call.function == "^" else None
        if exponent == -1:
            return inverse(operand)
        if exponent == 2:
            is_norm = isinstance(operand, Apply) and operand.function == "norm"
            return (
                Apply("squared norm", operand.operand)
                if is_norm and isinstance(operand, Apply)
                else product(operand, operand)
            )
        raise InputError(f"cannot follow {self.reader.source.at(call)}")


def _is_formula_only(node: Node) -> bool:
    """Something that the reader of plain values does not work out."""
    if isinstance(node, Group):
        return node.bracket == "‖"
    if isinstance(node, Call) and node.function == "^":
        from exact_lsq.read.entries import is_array

        return is_array(node.arguments[0])
    return isinstance(node, Call) and node.function in {"inverse", "det", "rank", "norm"}


def parts_of(formula: Formula) -> list[Formula]:
    inner = (
        [formula.operand]
        if isinstance(formula, Apply)
        else formula.factors
        if isinstance(formula, Product)
        else formula.terms
        if isinstance(formula, Total)
        else []
    )
    return [formula, *(part for one in inner for part in parts_of(one))]
