"""Marking a whole working: each line goes to the marker of its kind, and the marks add up to one verdict."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from sympy import sqrt

from exact_lsq.check import conditional
from exact_lsq.check.conclusions import Concluder
from exact_lsq.check.ledger import Ledger, Mark, Status
from exact_lsq.check.lines import WorkLine, work_lines
from exact_lsq.check.quantities import Accountant
from exact_lsq.check.questions import Judgement
from exact_lsq.check.reductions import Reducer
from exact_lsq.document import Line
from exact_lsq.errors import InputError
from exact_lsq.formula import Undefined
from exact_lsq.read.linear import NotLinear

if TYPE_CHECKING:
    from exact_lsq.topics.cases import Cases
    from exact_lsq.topics.result import Result

T = TypeVar("T")


@dataclass(frozen=True)
class Step:
    line: int
    text: str
    mark: Mark = field(repr=False)

    @property
    def status(self) -> Status:
        return self.mark.status


def or_unreadable(attempt: Callable[[], T], unreadable: Callable[[Line], T]) -> T:
    """Whatever cannot be understood is for a person to look at. It is never wrong, and never a crash."""
    try:
        return attempt()
    except NotLinear as error:
        cause = f"the term {str(error.term).replace('**', '^')} is not linear"
    except (InputError, Undefined) as error:
        cause = str(error).partition("\n")[0]
    except ZeroDivisionError:
        cause = "it divides by zero"
    return unreadable((f"This could not be read: {cause}.",))


def mark_working(result: Result, cases: Cases | None, part: str | None, work: str) -> tuple[Judgement, list[Step]]:
    lines = work_lines(work, {result.problem.n, result.problem.p})
    if not lines:
        raise InputError("the working is empty")
    roots = [sqrt(int(number)) for number in re.findall(r"(?:sqrt|√)\s*[({\[]?\s*(\d{1,9})(?![\d./])", work)]
    roots += [sqrt(int(a) * int(b)) for a, b in re.findall(r"(?:sqrt|√)\s*[({\[]\s*(\d{1,9})\s*/\s*(\d{1,9})", work)]
    ledger = Ledger(result.about(result.problem.holding(roots)), part)
    marker = _Marker(Reducer(ledger), Accountant(ledger), Concluder(ledger), cases, part)
    steps = []
    for line in lines:
        mark = or_unreadable(
            partial(marker.mark, line, is_last=line is lines[-1]), lambda note: Mark("unreadable", note, note)
        )
        steps.append(Step(line.number, line.typed, mark))
    return _overall(steps), steps


@dataclass
class _Marker:
    reducer: Reducer
    accountant: Accountant
    concluder: Concluder
    cases: Cases | None
    part: str | None
    clauses: list[str] = field(default_factory=list)

    def mark(self, line: WorkLine, *, is_last: bool) -> Mark:
        if self.cases is not None and (self.clauses or conditional.states_case(self.cases.general, line.text)):
            return self._case(self.cases, line.text, is_last=is_last)
        mark = self.reducer.mark(line.text, is_last=is_last) or self.accountant.mark(line.text)
        mark = mark or self.concluder.mark(line.text, is_last=is_last)
        if self.cases is not None and mark.answers and mark.status != "follows":
            return self._case(self.cases, line.text, is_last=True) if is_last else replace(mark, answers=None)
        return mark

    def _case(self, cases: Cases, text: str, *, is_last: bool) -> Mark:
        """Each case is judged along with the right ones before it, which an "otherwise" refers to."""
        judgement = conditional.judge_cases(cases, self.part, "\n".join([*self.clauses, text]))
        if judgement.verdict == "wrong" and self.reducer.ledger.matrix_is_off:
            raise InputError("follow-through into cases is left to a person")
        if judgement.verdict != "wrong":
            self.clauses.append(text)
        status = "correct" if judgement.verdict == "incomplete" else judgement.verdict
        shown = judgement if status != "correct" or is_last else Judgement("correct")
        return Mark(status, shown.feedback, shown.hint, judgement.mistake, answers=judgement.verdict)


def _overall(steps: Sequence[Step]) -> Judgement:
    read_as = (f"a working of {len(steps)} line{'s' * (len(steps) > 1)}",)
    for status, opening in (("wrong", "The first error is in line {}. "), ("unreadable", "Line {}: ")):
        if first := next((step for step in steps if step.status == status), None):
            lead, mark = opening.format(first.line), first.mark
            return Judgement(status, read_as, (lead, *mark.note), (lead, *mark.hint), mark.mistake)  # type: ignore[arg-type]
    answers = [step.mark for step in steps if step.mark.answers]
    best = next((mark for mark in answers if mark.answers == "correct"), answers[-1] if answers else None)
    if best is None or best.answers == "incomplete":
        text = "Every line is right so far, but the working stops before the whole answer. "
        return Judgement(
            "incomplete", read_as, (text, *(best.note if best else ())), (text, *(best.hint if best else ()))
        )
    carried = ("The answer carries the rounding of earlier lines.",) * (best.status == "follows")
    return Judgement(best.answers or "correct", read_as, carried or best.note, carried)
