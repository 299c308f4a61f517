"""Whether some vectors are linearly independent, and if not, a relation between them."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Unpack

from sympy import ImmutableMatrix
from sympy.polys.matrices import DomainMatrix

from exact_lsq import maths
from exact_lsq.algebra.field import take
from exact_lsq.check.questions import Question, Witness, yes_or_no
from exact_lsq.document import Block, Line, Section
from exact_lsq.errors import counted
from exact_lsq.explain import arithmetic, rows
from exact_lsq.explain.least_squares import relations
from exact_lsq.explain.statement import column_names, general_combination
from exact_lsq.explain.style import StyleOptions
from exact_lsq.explain.voice import SHOWN_COLUMNS, Voice
from exact_lsq.read.problems import Wants
from exact_lsq.topics.drafting import Draft, Drafter, drafted
from exact_lsq.topics.result import Result

if TYPE_CHECKING:
    from exact_lsq.topics.cases import Cases


def independent(
    X: Any, *, unknowns: str | Sequence[str] | None = None, **options: Unpack[StyleOptions]
) -> Independent | Cases:
    """Test the columns of X, or a list of vectors such as "(1,0,0), (0,1,1)"."""
    return Independent.of(X, None, unknowns, **options)


class Independent(Result):
    task = "independent"
    hint = "Row reduce $X$. The columns are independent exactly when each one has a pivot."
    wants = Wants("none")
    keys = ("rank", "independent", "dependence")
    eliminated = "X"

    @property
    def independent(self) -> bool:
        return not self.system.free

    @cached_property
    def dependence(self) -> ImmutableMatrix | None:
        """Weights, not all zero, that combine the columns to zero."""
        return self.optional(self._weights)

    @property
    def _weights(self) -> DomainMatrix | None:
        return take(self.system.null_basis, columns=[0]) if self.system.free else None

    def shape_of_answer(self) -> Hashable:
        return self.rank

    def answer_matrices(self) -> Sequence[DomainMatrix | None]:
        return (self._weights,)

    def title(self) -> str:
        return f"Independence of {counted(self.problem.p, 'vector')} with {counted(self.problem.n, 'entry', 'entries')}"

    def task_line(self, voice: Voice) -> Line:
        return voice.line("Are the columns of $X$ linearly independent? If not, give a relation between them.")

    def statement(self, voice: Voice) -> Iterator[Block]:
        yield from super().statement(voice)
        yield from column_names(voice)

    def steps(self, voice: Voice) -> Iterator[Section]:
        yield voice.step("Which combinations give zero?", self._question(voice))
        yield voice.step("Row reduce $X$", self._reduction(voice))
        if self._weights is not None:
            yield voice.step("The relation", self._relation(voice, self._weights))

    def _question(self, voice: Voice) -> Iterator[Block]:
        yield voice.say(
            "The columns of $X$ are independent if a combination of them is $0$ only when every weight is $0$."
        )
        yield from general_combination(voice, range(self.problem.p), voice.indexed(voice.spare("αc"), self.problem.p))
        if self.problem.p > self.problem.n:
            sizes = counted(self.problem.p, "vector"), counted(self.problem.n, "entry", "entries")
            yield voice.say(
                "With {} of only {}, they must be dependent: there is at most one pivot in each row.", *sizes
            )

    def _reduction(self, voice: Voice) -> Iterator[Block]:
        yield from rows.to_echelon(voice, self.system, "X")
        yield rows.pivot_columns(voice, self.system)
        if self.independent:
            yield voice.say("Every column has a pivot, so no weight is free: they must all be $0$.")
        else:
            yield voice.say(
                "Column {} has no pivot, so its weight is free and need not be $0$.", self.system.free[0] + 1
            )

    def _relation(self, voice: Voice, weights: DomainMatrix) -> Iterator[Block]:
        yield from rows.to_reduced(voice, self.system)
        yield voice.say("Row operations keep the relations between columns, and the reduced form shows them:")
        yield from relations(voice, self.system, voice.columns)
        yield voice.say("Check, with everything on one side:")
        name = voice.math("Xv")
        if self.problem.p <= SHOWN_COLUMNS and voice.is_readable(weights.to_list_flat()):
            name = maths.combination(voice.numbers(weights.to_list_flat()), voice.columns)
        yield from arithmetic.product(voice, name, self.problem.X, weights)

    def headline(self, voice: Voice) -> Line:
        if self._weights is None:
            return ("independent.",)
        if self.rank > 2 * SHOWN_COLUMNS:
            return voice.line(
                "dependent: ${}$ is a combination of those before it.", voice.columns[self.system.free[0]]
            )
        return voice.line("dependent: ${}$.", arithmetic.relation(voice, self._weights, voice.columns))

    def ask(self) -> Question:
        claims = yes_or_no(self.independent, "independent yes trivial", "dependent no")
        witness, prompt = Witness(self.problem.p, self._fault, "zero"), "Are the columns linearly independent?"
        return Question("independence", witness, claims, True, self._why, prompt=prompt)

    ask_independent = ask

    def ask_dependence(self) -> Question:
        claims = yes_or_no(self.independent, "independent none trivial", "dependent")
        witness = Witness(self.problem.p, self._fault, "zero")
        return Question(
            "a relation between the columns",
            witness,
            claims,
            self.independent,
            self._why,
            prompt="Give a relation between the columns, or say that there is none.",
        )

    def _fault(self, voice: Voice, weights: DomainMatrix) -> Line | None:
        if self.field.vanishes(weights):
            return voice.line("Weights that are all $0$ show nothing.")
        total = self.field.times(self.problem.X, weights)
        if self.field.vanishes(total):
            return None
        combined = maths.combination(voice.numbers(weights.to_list_flat()), voice.columns)
        return voice.line("${}{}$, which is not $0$.", combined, voice.equals_tuple(total))

    def _why(self, voice: Voice) -> Line:
        return (
            voice.line("Row reduction finds a pivot in every column.")
            if self.independent
            else voice.line("They are {}", self.headline(voice))
        )

    @classmethod
    def draft(cls, drafter: Drafter) -> Draft | None:

        # Half are dependent, or the answer could be guessed.
        X = drafter.matrix(
            drafter.without_y(3, 3, deficient=drafter.pick((True, False))), drafter.pick((1, 1, -1, 2, 3))
        )
        return None if X is None else drafted(X)
