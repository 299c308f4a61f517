"""Marking a line of named quantities, such as "(X'X)^-1 = 1/29 [9 -13; -13 22]"."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from sympy import sqrt
from sympy.polys.matrices import DomainMatrix

from exact_lsq.check import agreement, final
from exact_lsq.check.formulas import Translator, parts_of
from exact_lsq.check.ledger import TRIVIAL, WORST_FIRST, Ledger, Mark
from exact_lsq.check.questions import Slip, SolutionSet, slips_of
from exact_lsq.check.said import entries_of, nodes_in, parsed
from exact_lsq.errors import InputError
from exact_lsq.formula import Apply, Constant, Formula, Mistake, Product, Undefined, Values, W, Y, product
from exact_lsq.read import syntax
from exact_lsq.read.array import Array
from exact_lsq.read.syntax import Statement, Sum
from exact_lsq.read.tokens import Token


@dataclass
class Accountant:
    ledger: Ledger
    last: Formula | None = None  # what a line that starts with "=" goes on from

    def mark(self, text: str) -> Mark | None:
        """None if the line is not about named quantities."""
        result = self.ledger.result
        continues = text.startswith(("=", "≈")) and self.last is not None
        try:
            reader, wording, block = parsed(text[1:] if continues else text, *final.vocabulary(result, text))
        except InputError:
            return None
        translator, statements = Translator(result, reader, self.ledger.defined), list(syntax.statements(block))
        if (
            wording.claims
            or wording.free
            or not statements
            or not all(self._is_mine(s, translator, continues) for s in statements)
        ):
            return None
        marks = [self._statement(list(s.sides), translator, self.last if continues else None) for s in statements]
        worst = min(marks, key=lambda mark: WORST_FIRST.index(mark.status))
        return replace(worst, answers=next((mark.answers for mark in reversed(marks) if mark.answers), None))

    def _is_mine(self, statement: Statement, translator: Translator, continues: bool) -> bool:
        """Lines with unknowns or free parameters in them are about the solution set instead."""
        sides = statement.sides[1:] if _abbreviates(statement.sides, translator) else statement.sides
        names = {n.value for side in sides for n in nodes_in(side) if isinstance(n, Token) and n.type == "NAME"}
        if any(name not in translator.reader.symbols and translator.meaning(name) is None for name in names):
            return False
        first, problem = statement.sides[0], self.ledger.result.problem
        if len(statement.sides) == 1:
            return continues
        if (
            first.name
            and translator.meaning(first.name) in (W, Y)
            and not translator.names_something(statement.sides[-1])
        ):
            length = len(entries_of(translator.reader.sum(statement.sides[-1], whole=True)))
            is_unknown = translator.meaning(first.name) == W
            return (is_unknown and W in self._unique() and length > 1) or (not is_unknown and length == problem.n > 1)
        if not any(map(translator.names_something, sides)):
            return not translator.reader.source.at(first).strip() == "0"
        return not (
            names & {"x", "y", "w"}
            and not any(map(syntax_holds_array, sides))
            and not names & {"X", "A", "P", *self.ledger.result.style.names[:1]}
            and not names & set(self.ledger.defined)
            and not any(name.startswith(("Xt", "XT", "At", "AT")) or "hat" in name for name in names)
        )

    def _unique(self) -> list[Formula]:
        target = self.ledger.result.question().target
        unique = W in self.ledger.result.values.known and not (
            isinstance(target, SolutionSet) and target.system.count != "one"
        )
        return [W] * unique

    def _statement(self, sides: list[Sum], translator: Translator, target: Formula | None) -> Mark:
        if target is None and _abbreviates(sides, translator):
            translator.defined[sides.pop(0).name or ""] = translator.formula(sides[0])
        formulas = [translator.formula(side) for side in sides]
        if target is None and len(formulas) == 2 and (equation := self._equation(*formulas)):
            return equation
        if target is None:
            k = next((k for k, formula in enumerate(formulas) if translator.is_named(formula)), 0)
            target = formulas.pop(k)
            sides.pop(k)
        self.last = target = self._canonical(target)
        typed = [
            None if translator.names_something(side) else final.as_array(translator.reader.sum(side, whole=True))
            for side in sides
        ]
        translator.reader.settle()
        try:
            marks = list(self._chain(target, formulas, typed))
        except Undefined as error:
            return Mark("wrong", *[(f"This has no value: {error}.",)] * 2)
        worst = min(marks, key=lambda mark: WORST_FIRST.index(mark.status), default=Mark("correct"))
        if target in translator.asked(self.ledger.question) and typed and typed[-1] is not None:
            whole = target != W or bool(self._unique())
            return replace(
                worst,
                answers="wrong"
                if worst.status == "wrong"
                else "incomplete"
                if not whole
                else "correct"
                if marks[-1].status == "correct"
                else "rounded",
            )
        return worst

    def _canonical(self, formula: Formula) -> Formula:
        """A quantity's own name, if the formula is its definition or another way to write it."""
        if (
            isinstance(formula, Product)
            and len(formula.factors) == 2
            and formula.factors[0] == Apply("transpose", formula.factors[1])
        ):
            vector = formula.factors[1]
            formula = (
                Apply("squared norm", vector)
                if any(q.name == vector and q.symbol == "r" for q in self.ledger.result.quantities)
                else formula
            )
        return next((q.name for q in self.ledger.result.quantities if q.definition == formula), formula)

    def _chain(self, target: Formula, formulas: Sequence[Formula], typed: Sequence[Array | None]) -> Iterator[Mark]:
        ledger, field = self.ledger, self.ledger.result.field
        if isinstance(target, Apply) and target.function == "norm":
            yield from self._norm(Apply("squared norm", target.operand), typed)
            return
        true = _value(ledger.result.values, target)
        own = [
            value
            for value in (
                _value(ledger.values, target, afresh=True),
                ledger.own.get(target),
                *self._from_matrix(target),
            )
            if value is not None
        ]
        if true is None and not own:
            ledger.result.values[target]
        for formula, array in zip(formulas, typed, strict=True):
            if array is None:  # a formula: right if it is right for the true values
                value, mine = _value(ledger.result.values, formula), _value(ledger.values, formula)
                holds = true is not None and value is not None and field.equal(value, true)
                array = Array(
                    field.sympy(value if holds else ledger.values[formula] if mine is None else mine).tolist()
                )
                own = [mine, *own] if holds and mine is not None else own
                yield self._compared(target, array, true, own)
                continue
            mark = self._compared(target, array, true, own)
            given = agreement.matrix(
                field, (array.as_column if array.is_vector and _is_column(true, own) else array).rows
            )
            ledger.own[target] = (
                given
                if mark.status == "wrong" or array.entries != [0]
                else given
                if true is None or mark.status != "correct"
                else true
            )
            ledger.has_rounded = ledger.has_rounded or mark.status == "rounded"
            own = [given, *own]
            yield mark

    def _from_matrix(self, target: Formula) -> Iterator[DomainMatrix]:
        matrix, field = self.ledger.matrix, self.ledger.result.field
        if matrix is not None and self.ledger.matrix_is_off and isinstance(target, Apply) and target.function == "rank":
            yield field.column([field.domain.convert(matrix.rank)])

    def _compared(self, target: Formula, array: Array, true: DomainMatrix | None, own: Sequence[DomainMatrix]) -> Mark:
        field = self.ledger.result.field

        def agrees(value: DomainMatrix) -> agreement.Agreement:
            if array.entries == [0]:
                return "correct" if field.vanishes(value) else "wrong"
            fits = array.shape == value.shape or (array.is_vector and 1 in value.shape)
            return agreement.agreement(field, array.entries, value.to_list_flat()) if fits else "wrong"

        if true is not None and (status := agrees(true)) != "wrong":
            return Mark(status)
        if followed := [value for value in own if agrees(value) != "wrong"]:
            return (
                Mark("wrong", TRIVIAL, TRIVIAL)
                if (field.vanishes(followed[0])
                and 1 in followed[0].shape
                and followed[0].shape != (1, 1))
                or self._rests_on_zeros(target)
                else Mark("follows")
            )
        expected = own[0] if own else true
        mistake = self._mistake(target, array)
        if true is None and not self.ledger.own:
            return Mark("wrong", *[("This does not exist for this problem.",)] * 2)
        if (
            expected is None
            or len(array.entries) != len(expected.to_list_flat())
            or not (array.is_vector or array.shape == expected.shape)
        ):
            size = "" if expected is None else ": it should be {} × {}".format(*expected.shape)
            return Mark("wrong", *[(f"This has the wrong size{size}.",)] * 2, mistake)
        note, hint = final.off_entry(self.ledger.voice, array.entries, expected)
        lead = (
            ()
            if true is not None and field.equal(true, expected)
            else ("Even on your own earlier values, this is off. ",)
        )
        row, column = divmod(agreement.first_off(field, array.entries, expected.to_list_flat()), expected.shape[1])
        return Mark("wrong", (*lead, *note), (*lead, *hint), mistake, (row + 1, column + 1))

    def _rests_on_zeros(self, target: Formula) -> bool:
        """Has a slip turned a whole vector or matrix into zeros, which leaves nothing to work out?"""
        field, truth = self.ledger.result.field, self.ledger.result.values
        zeros = [
            name
            for name, value in self.ledger.own.items()
            if name != target and value.shape != (1, 1) and field.vanishes(value)
        ]
        lost = [name for name in zeros if (true := _value(truth, name)) is not None and not field.vanishes(true)]
        restored = Values(field, {k: v for k, v in self.ledger.values.known.items() if k not in lost}, truth.quantities)
        before, after = _value(self.ledger.values, target, afresh=True), _value(restored, target, afresh=True)
        return bool(lost) and (before is None or after is None or not field.equal(before, after) or W in lost)

    def _mistake(self, target: Formula, array: Array) -> Mistake | None:
        result = self.ledger.result
        mistakes = [mistake for q in result.quantities if q.name == target for mistake in q.mistakes]
        slips: list[Slip] = [
            slip for values in (result.values, self.ledger.values) for slip in slips_of(mistakes, values)
        ]
        slips += (
            result.question().slips()
            if target == W
            else result.question("sse").slips()
            if "sse" in result.parts() and isinstance(target, Apply) and target.function == "squared norm"
            else []
        )
        return next((slip.mistake for slip in slips if final.reproduces(result, slip, array)), None)

    def _norm(self, squared: Formula, typed: Sequence[Array | None]) -> Iterator[Mark]:
        result = self.ledger.result
        for array in filter(None, typed):
            for status, values in (("correct", result.values), ("follows", self.ledger.values)):
                value = values[squared]
                if final.reproduces(result, Slip(Mistake("", ""), value, is_root=True), array):
                    is_rounded = (
                        agreement.rounds(array.entries[0], sqrt(result.field.expr(value.to_list_flat()[0])))
                        and agreement.agreement(
                            result.field, [final.exact(array.entries[0]) ** 2], value.to_list_flat()
                        )
                        != "correct"
                    )
                    yield Mark("rounded" if is_rounded and status == "correct" else status)  # type: ignore[arg-type]
                    break
            else:
                yield Mark("wrong", *[("This is not the square root of the sum of the squares.",)] * 2)

    def _equation(self, left: Formula, right: Formula) -> Mark | None:
        """ "XᵀXw = Xᵀy", in symbols or numbers: right if it has the right solutions."""
        if not (isinstance(left, Product) and left.factors[-1] == W) or W in parts_of(right):
            return None
        ledger, field = self.ledger, self.ledger.result.field
        if not isinstance(left.factors[0], Constant) and len(left.factors) == 2 and right != Y:
            return None  # Xŵ = (…) gives the prediction
        sides = product(*left.factors[:-1]), right
        if not any(isinstance(part, Constant) for side in sides for part in parts_of(side)):
            written = [_value(ledger.result.values, side) for side in sides]
            starts = [start for start, _ in ledger.result.reductions(ledger.result.values) if start.y is not None]
            holds = all(v is not None for v in written) and any(
                field.equal(s.X, written[0]) and field.equal(s.y, written[1]) for s in starts
            )
            return Mark("correct") if holds else None
        matrix, vector = (ledger.values[side] for side in sides)
        if vector.shape != (matrix.shape[0], 1):
            return None
        from exact_lsq.check.reductions import Reducer

        return Reducer(ledger).matrix(Array(field.sympy(matrix.hstack(vector)).tolist(), bar=matrix.shape[1]))


def syntax_holds_array(side: Sum) -> bool:
    from exact_lsq.read.entries import holds_array

    return holds_array(side)


def _abbreviates(sides: Sequence[Sum], translator: Translator) -> bool:
    """ "G = X'X = …" gives a quantity a name of the student's own."""
    name = sides[0].name
    return bool(
        name
        and name.isalpha()
        and translator.meaning(name) is None
        and name not in translator.reader.symbols
        and len(sides) > 1
        and translator.names_something(sides[1])
        and name not in translator.result.problem.unknowns
    )


def _value(values: Values, formula: Formula, *, afresh: bool = False) -> DomainMatrix | None:
    try:
        return values.afresh(formula) if afresh else values[formula]
    except Undefined:
        return None


def _is_column(true: DomainMatrix | None, own: Sequence[DomainMatrix]) -> bool:
    return (own[0] if true is None else true).shape[1] == 1
