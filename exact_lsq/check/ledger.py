"""What is known part-way through a working: the student's own values, and the last matrix they reached."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Literal, TypeAlias

from sympy.polys.matrices import DomainMatrix

from exact_lsq.algebra.system import System
from exact_lsq.check.questions import Question, Verdict
from exact_lsq.document import Line
from exact_lsq.explain.voice import Voice
from exact_lsq.formula import Formula, Mistake, Values, X, Y

if TYPE_CHECKING:
    from exact_lsq.topics.result import Result

Status: TypeAlias = Literal["correct", "rounded", "follows", "wrong", "unreadable"]
WORST_FIRST: list[Status] = ["wrong", "unreadable", "follows", "rounded", "correct"]
TRIVIAL = ("An earlier slip left nothing but zeros to work with, so this earns no follow-through.",)


@dataclass(frozen=True)
class Mark:
    status: Status
    note: Line = ()
    hint: Line = ()  # the note, without the right value
    mistake: Mistake | None = None
    entry: tuple[int, int] | None = None  # the first wrong one, from (1, 1)
    answers: Verdict | None = None  # if the line gives the final answer: how well, allowing for follow-through


@dataclass
class Ledger:
    result: Result
    part: str | None
    own: dict[Formula, DomainMatrix] = field(default_factory=dict)
    defined: dict[str, Formula] = field(default_factory=dict)
    matrix: System | None = None  # the last one of a row reduction
    solves_for: Formula | None = None
    matrix_is_off: bool = False
    has_rounded: bool = False

    @cached_property
    def voice(self) -> Voice:
        return self.result.voice(self.result.style)

    @cached_property
    def question(self) -> Question:
        return self.result.question(self.part)

    @property
    def values(self) -> Values:
        """Formulas as the student would evaluate them."""
        given = {name: value for name, value in self.result.values.known.items() if name in (X, Y)}
        return Values(self.result.field, given | self.own, self.result.quantities)
