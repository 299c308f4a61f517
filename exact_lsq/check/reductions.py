"""Marking the lines of a row reduction."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from exact_lsq.algebra.field import take
from exact_lsq.algebra.system import System
from exact_lsq.check import agreement, final
from exact_lsq.check.ledger import WORST_FIRST, Ledger, Mark
from exact_lsq.check.lines import ROW_NAME, bracketed_parts
from exact_lsq.check.operations import Stated, read_operations
from exact_lsq.check.questions import Amount, SolutionSet
from exact_lsq.check.row_steps import Fault, Stepper
from exact_lsq.errors import InputError
from exact_lsq.formula import Formula, Undefined
from exact_lsq.read.array import Array

_LABEL = re.compile(
    r"(?i)^\s*(?:(?:\\left)?[\[(][^\d\[\]]*(?:\||\\mid)[^\d\[\]]*(?:\\right)?[\])]|r?ref\s*(?:\([^\d]*\))?|aug(?:mented)?(?: matrix)?|M)\s*="
)


@dataclass
class Reducer:
    ledger: Ledger
    pending: list[Stated] = field(default_factory=list)  # stated, and waiting for their matrix

    def mark(self, text: str, *, is_last: bool) -> Mark | None:
        """None if the line is not part of a row reduction."""
        parts = self._parts(text)
        matrices = [part for part in parts if isinstance(part, Array)]
        if not parts or (len(parts) == len(matrices) == 1 and self._is_answer(matrices[0], is_last=is_last)):
            return None
        marks = []
        for k, part in enumerate(parts):
            if not isinstance(part, Array):
                self.pending += part
                continue
            after = parts[k + 1] if len(matrices) == 1 and parts[k + 1 :] else None
            if isinstance(after, list) and not self.pending and self._gives(after, part):  # written beside its result
                self.pending, parts[k + 1] = after, []
            marks.append(self.matrix(part))
        return min(marks, key=lambda mark: WORST_FIRST.index(mark.status), default=Mark("correct"))

    def _parts(self, text: str) -> list[Array | list[Stated]]:
        result, parts, between = self.ledger.result, [], ""
        text = _LABEL.sub("", text)
        if re.fullmatch(r"[-+−\d\s./,|]+(?:;[-+−\d\s./,|]+)+|[-+−\d\s./,]+\|[-+−\d\s./,]+", text):
            text = f"[{text}]"
        elif re.search(r"[~→]|->|\\sim", text) and not ROW_NAME.search(text):
            text = re.sub(r"^\s*[XA]\s*(?==|~|→|->|\\sim)=?", "", text)
        height = max(result.problem.n, result.problem.p)
        try:
            for piece, is_inside in [*bracketed_parts(text), ("", True)]:
                if (
                    is_inside
                    and not ROW_NAME.search(piece)
                    and (not piece or re.search(r"[;|&\n,]|\d\s+[-−]?\d|\\\\", piece))
                ):
                    operations = read_operations(between, result.field, height)
                    parts += [operations] * bool(operations) + ([self._array(piece)] if piece else [])
                    between = ""
                else:
                    between += piece
        except InputError:
            if ROW_NAME.search(text) and not re.match(r"\s*r_?\{?\d\}?\s*=[^Rr]*$", text):
                raise
            return []
        return parts  # type: ignore[return-value]

    def _array(self, text: str) -> Array:
        said = final.hear(self.ledger.result, text)
        value = said.chains[0].values[0] if len(said.chains) == 1 and len(said.chains[0].values) == 1 else None
        if not isinstance(value, Array) or (value.layout in {"tuple", "vectors"} and value.bar is None):
            raise InputError("expected a matrix")
        said.reader.settle()
        return value

    def _is_answer(self, array: Array, *, is_last: bool) -> bool:
        target, problem = self.ledger.question.target, self.ledger.result.problem
        if array.bar is not None or self.pending:
            return False
        if isinstance(target, Amount) and target.kind == "matrix" and array.shape == target.value.shape:
            current = self.ledger.matrix
            return is_last and (current is None or current.augmented.shape != array.shape)
        if isinstance(target, SolutionSet) and array.is_vector and len(array.entries) == problem.p:
            return True
        return not any(array.shape[1] == system.augmented.shape[1] for system, _ in self._starts(own=False))

    def _starts(self, *, own: bool) -> list[tuple[System, Formula | None]]:
        try:
            return list(self.ledger.result.reductions(self.ledger.values if own else self.ledger.result.values))
        except Undefined:
            return []

    def _gives(self, operations: Sequence[Stated], array: Array) -> bool:
        """Do operations written after a matrix say how it was made, rather than what comes next?"""
        current = self.ledger.matrix
        if current is None or current.augmented.shape != array.shape or _highest(operations) >= array.shape[0]:
            return False
        stated, inferred = self._step(current, array, operations)[1], self._step(current, array, ())[1]
        return stated is None or (inferred is not None and stated.row == inferred.row)

    def _step(self, old: System, array: Array, stated: Sequence[Stated]) -> tuple[System, Fault | None]:
        field = self.ledger.result.field
        rows, fault = Stepper(field, tuple(map(tuple, old.augmented.to_list()))).step(array.rows, stated)
        matrix = field.of_rows(rows)
        right = None if old.y is None else take(matrix, columns=range(old.width, matrix.shape[1]))
        return System(field, take(matrix, columns=range(old.width)), right), fault

    def matrix(self, array: Array) -> Mark:
        ledger, stated, self.pending = self.ledger, self.pending, []
        current = [] if ledger.matrix is None else [(ledger.matrix, ledger.solves_for, ledger.matrix_is_off)]
        true_starts = self._starts(own=False)
        own_starts = [
            (s, f, not any(s.augmented == t.augmented for t, _ in true_starts)) for s, f in self._starts(own=True)
        ]
        options = [
            o for o in (*current, *((s, f, False) for s, f in true_starts), *own_starts) if _fits(o[0], array, stated)
        ]
        if not options:
            raise InputError(f"a {array.size} matrix does not fit this problem's row reduction")
        # Going on from the last matrix is the likeliest reading; a fresh start is allowed if that fails.
        tried = [
            (*self._step(old, array, stated), *rest) for old, *rest in options[: 1 if stated and current else None]
        ]
        tried = [
            one
            for k, one in enumerate(tried)
            if not (
                k
                and current
                and options[0] is current[0]
                and not one[3]
                and not ledger.matrix_is_off
                and one[2] == ledger.solves_for
            )
        ]
        passed = [one for one in tried if one[1] is None]
        continuing = bool(current) and options[0] is current[0]
        new, fault, solves_for, was_off = (
            passed[0]
            if passed
            else tried[0]
            if continuing
            else min(tried, key=lambda one: (one[1].column is None, not one[3]))
        )  # type: ignore[union-attr]
        ledger.matrix, ledger.solves_for, ledger.matrix_is_off = new, solves_for, bool(was_off or fault)
        if solves_for is not None and ledger.matrix_is_off and new.count == "one":
            ledger.own[solves_for] = new.solution
        if fault is not None:
            return self._wrong(array, fault)
        is_exact = ledger.result.field.equal(new.augmented, agreement.matrix(ledger.result.field, array.rows))
        ledger.has_rounded = ledger.has_rounded or not is_exact
        return Mark("follows" if was_off else "correct" if is_exact else "rounded")

    def _wrong(self, array: Array, fault: Fault) -> Mark:
        voice = self.ledger.voice
        if self.ledger.has_rounded:
            self.ledger.matrix_is_off = False
            return Mark("unreadable", *[("Rounding has built up, so this step cannot be judged exactly.",)] * 2)
        if fault.row is None:
            return Mark(
                "wrong", *[("An equation has been lost: the earlier matrix cannot be recovered from this one.",)] * 2
            )
        if fault.column is None:
            return Mark("wrong", *[(f"Row {fault.row + 1} is not a combination of the rows before it.",)] * 2)
        where = f"the entry in row {fault.row + 1}, column {fault.column + 1}"
        opening = "By the stated operation, " if fault.is_stated else "From the rest of the row, "
        typed = agreement.shown(array.rows[fault.row][fault.column])
        note = voice.line("{}{} should be ${}$, not ${}$.", opening, where, voice.number(fault.expected), typed)
        return Mark("wrong", note, (f"Look again at {where}.",), entry=(fault.row + 1, fault.column + 1))


def _highest(stated: Sequence[Stated]) -> int:
    return max(
        (row for op in stated for row in (*op.targets, *(i for i, weight in enumerate(op.weights) if weight))),
        default=0,
    )


def _fits(old: System, array: Array, stated: Sequence[Stated]) -> bool:
    """Zero rows may be dropped along the way."""
    height, width = old.augmented.shape
    return (
        array.shape[1] == width
        and array.shape[0] <= height
        and array.bar in (None, old.width)
        and _highest(stated) < height
    )
