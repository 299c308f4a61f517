"""Least squares: the w that brings Xw closest to y."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, Any, Literal, Unpack

from flint import fmpz_mat
from sympy import Expr, ImmutableMatrix
from sympy.polys.matrices import DomainMatrix

from exact_lsq.algebra.normal import NormalEquations, projection_matrix, solved
from exact_lsq.algebra.system import Count, System
from exact_lsq.check.questions import Amount, Question, Slip, SolutionSet, count_claims, slips_of, yes_or_no
from exact_lsq.document import Block, Figure, Line, Section
from exact_lsq.errors import counted, verify
from exact_lsq.explain import pictures, rows, systems
from exact_lsq.explain.least_squares import Derivation
from exact_lsq.explain.style import StyleOptions
from exact_lsq.explain.voice import Voice
from exact_lsq.formula import (
    Apply,
    Formula,
    Mistake,
    Named,
    Quantity,
    Values,
    W,
    X,
    Y,
    difference,
    inverse,
    product,
    transpose,
)
from exact_lsq.read.problems import Wants
from exact_lsq.topics.inverse import inverse_mistakes, inverse_question
from exact_lsq.topics.result import Reduction, Result
from exact_lsq.topics.solve import null_basis_question, partial_solutions, range_figure, system_slips, why

if TYPE_CHECKING:
    from exact_lsq.topics.cases import Cases
    from exact_lsq.topics.drafting import Draft, Drafter, Shape

XT = transpose(X)
XTX, XXT, XTY = product(XT, X), product(X, XT), product(XT, Y)
_WRONG_ORDER = "$XXᵀ$ was used where $XᵀX$ belongs."
_NOT_INVERTED = "$XᵀX$ was used without inverting it."

GRAM = Quantity("XᵀX", XTX, mistakes=(Mistake("wrong_gram_order", _WRONG_ORDER, XXT),))
MOMENT = Quantity("Xᵀy", XTY)
GRAM_INVERSE = Quantity(
    "(XᵀX)⁻¹",
    inverse(XTX),
    mistakes=(
        *inverse_mistakes(XTX),
        Mistake("gram_not_inverted", _NOT_INVERTED, XTX),
        Mistake("wrong_gram_order", _WRONG_ORDER, inverse(XXT)),
    ),
)
WEIGHTS = Quantity(
    "ŵ",
    W,
    product(inverse(XTX), XTY),
    mistakes=(
        *(replace(one, formula=product(one.formula, XTY)) for one in inverse_mistakes(XTX) if one.formula),
        Mistake("gram_not_inverted", _NOT_INVERTED, product(XTX, XTY)),
        Mistake("wrong_gram_order", _WRONG_ORDER, product(inverse(XXT), XTY)),
        Mistake("y_hat_for_w", "This is the prediction $ŷ = Xŵ$, not the weights $ŵ$.", product(X, W)),
        Mistake("moment_for_w", "This is $Xᵀy$; the normal equations still have to be solved.", XTY),
    ),
)
PREDICTION = Quantity(
    "ŷ",
    Named("y_hat"),
    product(X, W),
    ("y_hat", "b_hat", "yhat", "bhat", "p", "proj", "projection"),
    (
        Mistake("w_for_y_hat", "These are the weights $ŵ$; the prediction is $Xŵ$.", W),
        Mistake("residual_for_y_hat", "This is the residual $y − ŷ$.", difference(Y, Named("y_hat"))),
        Mistake("gram_left_out", "This is $XXᵀy$: the factor $(XᵀX)⁻¹$ is left out.", product(X, XTY)),
    ),
)
RESIDUAL = Quantity(
    "r",
    Named("residual"),
    difference(Y, PREDICTION.name),
    ("r", "e", "residual"),
    (Mistake("residual_sign", "This is $ŷ − y$; the residual is $r = y − ŷ$.", difference(PREDICTION.name, Y)),),
)
ERROR = Quantity("‖r‖²", Apply("squared norm", RESIDUAL.name), spellings=("sse", "SSE", "rss", "RSS", "error"))
PROJECTION = Quantity(
    "P_X",
    Named("P"),
    product(X, inverse(XTX), XT),
    ("P", "P_X", "P_A", "H"),
    (
        Mistake("gram_left_out", "This is $XXᵀ$: the factor $(XᵀX)⁻¹$ is left out.", XXT),
        Mistake("gram_not_inverted", _NOT_INVERTED, product(X, XTX, XT)),
        *(replace(one, formula=product(X, one.formula, XT)) for one in inverse_mistakes(XTX) if one.formula),
    ),
)
NORM_NOT_SQUARED = Mistake("norm_not_squared", "This is $‖r‖$; the error is its square, $‖r‖²$.")
GAVE_UP = Mistake("no_solution_for_least_squares", "Even when $Xw = y$ has no solution, some $w$ always comes closest.")
# Rows for which the projection matrix is still worth printing unasked.
READABLE_PROJECTION = 5


def lstsq(
    X: Any, y: Any = None, *, unknowns: str | Sequence[str] | None = None, **options: Unpack[StyleOptions]
) -> Lstsq | Cases:
    """Minimise ‖y − Xw‖². `method="rref"` row reduces the normal equations instead of inverting XᵀX."""
    return Lstsq.of(X, y, unknowns, **options)


class LeastSquares(Result):
    """What `lstsq`, `fit` and `project` share: everything that follows from the normal equations."""

    quantities = (GRAM, MOMENT, GRAM_INVERSE, WEIGHTS, PREDICTION, RESIDUAL, ERROR, PROJECTION)
    eliminated = "X"

    @cached_property
    def system(self) -> System:
        """Without y, unless the task says whether Xw = y has a solution: y changes nothing else about the cases."""
        return System(
            self.field, self.problem.X, self.problem.y if "solutions" in self.keys else None, done=self.problem.done
        )

    def answer_matrices(self) -> Sequence[DomainMatrix | None]:
        return (self.normal.system.null_basis,)

    @property
    def normal(self) -> NormalEquations:
        return self.problem.normal

    @property
    def rank(self) -> int:
        return self.system.rank if self.field.parameters else self.normal.system.rank

    @property
    def minimizers(self) -> Literal["one", "infinite"]:
        return self.normal.minimizers

    def public(self, matrix: DomainMatrix) -> ImmutableMatrix:
        return self.field.sympy(matrix)

    @cached_property
    def w(self) -> ImmutableMatrix:
        """The minimiser of least norm."""
        return self.public(self.normal.w)

    @cached_property
    def null_basis(self) -> list[ImmutableMatrix]:
        basis = self.public(self.normal.system.null_basis)
        return [basis[:, j] for j in range(basis.cols)]

    @cached_property
    def sse(self) -> Expr:
        return self.public(self.field.column([self.normal.sse]))[0]

    @cached_property
    def y_hat(self) -> ImmutableMatrix | None:
        return None if self.problem.stored_y is None else self.public(self.values[Y] - self._residual)

    @cached_property
    def residual(self) -> ImmutableMatrix | None:
        return None if self.problem.stored_y is None else self.public(self._residual)

    @cached_property
    def _residual(self) -> DomainMatrix:
        r = self.values[RESIDUAL.name]
        verify(self.field.vanishes(self.field.times(r.transpose(), self.problem.X)), "Xᵀr = 0")
        return r

    def known(self) -> dict[Formula, DomainMatrix]:
        solved_for = {XTY: self.normal.moment, W: self.normal.w} if self.problem.stored_y is not None else {}
        return super().known() | {XTX: self.normal.gram} | solved_for

    def ask(self) -> Question:
        normal = self.normal
        claims = count_claims(normal.minimizers) | yes_or_no(normal.solutions == "zero", "zero", "consistent")
        return Question(
            "the minimisers",
            SolutionSet(normal.system, minimising=True, best=normal.w),
            claims,
            why=self._why_minimisers,
            slips=self.weight_slips,
            word_mistakes=dict.fromkeys(("zero", "none"), GAVE_UP),
            formula=W,
        )

    def weight_slips(self) -> Iterator[Slip]:
        original = System(self.field, self.problem.X, self.problem.y)
        return chain(
            slips_of(WEIGHTS.mistakes, self.values), system_slips(self.normal.system), partial_solutions(original)
        )

    def _why_minimisers(self, voice: Voice) -> Line:
        kind = "dependent, so there are infinitely many" if self.normal.system.free else "independent, so there is one"
        exact = "no exact solution" if self.normal.solutions == "zero" else "an exact solution"
        return voice.line("$Xw = y$ has {}. As for minimisers: the columns of $X$ are {}.", exact, kind)

    def amount(self, quantity: Quantity, kind: Literal["vector", "matrix"]) -> Question:
        target = Amount(self.values[quantity.name], kind)
        return Question(
            f"${quantity.symbol}$",
            target,
            slips=lambda: slips_of(quantity.mistakes, self.values),
            formula=quantity.name,
        )

    def ask_w(self) -> Question:
        about = "the minimiser $ŵ$ of least norm" if self.normal.system.free else "$ŵ$"
        whole = self.ask()
        return (
            replace(whole, about=about, target=Amount(self.normal.w, "vector"))
            if self.normal.system.free
            else replace(whole, about=about)
        )

    def ask_minimizers(self) -> Question:
        return replace(self.ask(), about="the number of minimisers", words_suffice=True, is_count=True)

    def ask_null_basis(self) -> Question:
        return null_basis_question(self.normal.system)

    def ask_y_hat(self) -> Question:
        return self.amount(PREDICTION, "vector")

    def ask_residual(self) -> Question:
        return self.amount(RESIDUAL, "vector")

    def ask_sse(self) -> Question:
        value = self.field.column([self.normal.sse])
        slips = [Slip(NORM_NOT_SQUARED, value, is_root=True)]
        return Question("$‖r‖²$", Amount(value, "number"), slips=lambda: slips, formula=ERROR.name)

    def reductions(self, values: Values) -> Iterator[Reduction]:
        if self.problem.y is not None:
            yield System(self.field, values[XTX], values[XTY]), W
            yield System(self.field, values[X], values[Y]), None
        yield System(self.field, values[XTX], self.field.identity(self.problem.p)), inverse(XTX)
        yield System(self.field, values[X]), None


class Lstsq(LeastSquares):
    task = "lstsq"
    hint = "Work out $XᵀX$ and $Xᵀy$, and solve the normal equations $XᵀXw = Xᵀy$."
    wants = Wants("needed")
    keys = ("rank", "solutions", "minimizers", "gram", "gram_inverse", "w", "null_basis", "y_hat", "residual", "sse")
    matrix_keys = ("gram", "gram_inverse")
    eliminated = "[X | y]"

    @property
    def solutions(self) -> Count:
        """Of Xw = y itself."""
        return self.normal.solutions

    @cached_property
    def gram(self) -> ImmutableMatrix:
        return self.field.sympy(self.normal.gram)

    @cached_property
    def gram_inverse(self) -> ImmutableMatrix | None:
        return None if self.normal.system.free else self.field.sympy(solved(self.normal.inversion))

    def title(self) -> str:
        return f"Least squares: {counted(self.problem.n, 'equation')}, {counted(self.problem.p, 'unknown')}"

    def task_line(self, voice: Voice) -> Line:
        return voice.line("Find every $w$ that minimises $‖y − Xw‖²$.")

    def setting(self, voice: Voice) -> Line:
        return voice.line("For the least squares problem of minimising $‖y − Xw‖²$, with $ŷ = Xŵ$ and $r = y − ŷ$:")

    def steps(self, voice: Voice) -> Iterator[Section]:
        derivation = Derivation(voice, self.normal, voice.columns)
        yield voice.step("Is there an exact solution?", self._existence(voice, derivation.is_small))
        yield from derivation.steps()
        small = self.problem.n <= READABLE_PROJECTION * (1 + (voice.style.steps == "full"))
        if small and voice.style.steps != "brief" and not self.normal.system.free and not self.field.parameters:
            yield voice.step("The projection matrix", self._projection(voice))

    def _existence(self, voice: Voice, is_small: bool) -> Iterator[Block]:
        if self.field.parameters:
            yield from rows.to_echelon(voice, self.system, "[X | y]")
        if self.solutions != "zero":
            how_many = "exactly one solution" if self.solutions == "one" else "infinitely many solutions"
            yield voice.say("Yes: $rank[X | y] = rank(X) = {}$, and $Xw = y$ has {}.", self.rank, how_many)
            yield voice.say("A solution leaves no error, so here the minimisers of $‖y − Xw‖²$ are just the solutions.")
            return
        if is_small:
            yield voice.say("No: {}.", systems.contradiction(voice, self.system, self.system.certificate))
        else:
            yield voice.say("No: $rank[X | y] = {} > rank(X)$.", self.rank + 1)
        yield voice.say("So we look for a minimiser instead: a $w$ that makes $‖y − Xw‖²$ as small as it can be.")

    def _projection(self, voice: Voice) -> Iterator[Block]:
        yield voice.say("Putting the steps together, $ŷ = P_X y$, where $P_X$ projects any vector onto $range(X)$:")
        P = projection_matrix(self.field, self.problem.X)
        yield voice.show("P_X = X(XᵀX)⁻¹Xᵀ{}", voice.equals_matrix(P, decimals=False))

    def headline(self, voice: Voice) -> Line:
        normal = self.normal
        exact = "" if self.solutions == "zero" else ", so this solves the system exactly"
        if not normal.system.free:
            return voice.line(
                "the only minimiser is $ŵ{}$, with $‖r‖²{}${}.",
                voice.equals_tuple(normal.w),
                voice.equals(normal.sse),
                exact,
            )
        whole = systems.whole_set(
            voice, voice.letters["w"], solved(normal.system), normal.system.null_basis, inline=True
        )
        return voice.line(
            "there are infinitely many minimisers, ${}$ {}. The one of least norm is $ŵ{}$. All have $‖r‖²{}${}.",
            *(
                whole,
                systems.for_all(voice, len(normal.system.free)),
                voice.equals_tuple(normal.w),
                voice.equals(normal.sse),
            ),
            exact.replace("this solves", "they solve"),
        )

    def figures(self, voice: Voice) -> Iterator[Figure]:
        yield from range_figure(self, voice)
        text = (
            "No point lies on all of them; $ŵ$ makes the error least."
            if self.solutions == "zero"
            else "$ŵ$ lies on all of them."
        )
        caption = voice.line("Each equation is a line. " + text)
        yield from pictures.drawable(lambda: pictures.lines(voice, caption, self.normal.w, "$ŵ$"))

    def ask_solutions(self) -> Question:
        claims = count_claims(self.solutions)
        return Question(
            "the number of solutions of $Xw = y$",
            SolutionSet(self.system),
            claims,
            True,
            lambda voice: why(voice, self.system),
            is_count=True,
        )

    def ask_gram(self) -> Question:
        return self.amount(GRAM, "matrix")

    def ask_gram_inverse(self) -> Question:
        return inverse_question(self.normal.inversion, GRAM_INVERSE, self.values)

    @classmethod
    def draft(cls, drafter: Drafter) -> Draft | None:
        shape = drafter.shape(4, 2, "zero")
        return with_residual(drafter, shape, small_design(drafter, shape))


def small_design(drafter: Drafter, shape: Shape) -> fmpz_mat | None:
    """An X whose XᵀX is not diagonal and has a small determinant: 200 at most, up to 5 × 3."""
    from exact_lsq.topics.drafting import is_varied, within

    n, p, r = shape.rows, shape.cols, shape.rank
    if not r:
        return fmpz_mat(n, p)
    entries = (
        range(-max(4, n), max(4, n) + 1)
        if r == 1
        else (-2, -1, 0, 1, 1, 2, 3)
        if r == 2
        else (-1, 0, 0, 1, 1, 2)[: 5 + (r < 5)]
    )
    basis = fmpz_mat([[drafter.pick(entries) for _ in range(r)] for _ in range(n)])
    mixing = (-2, -1, 2, 3, -3, 4, -4, 5, -5, 6, -6)[: max(4, p + 1)] if r == 1 else (-1, 0, 1, 1, 2, -2)
    X = basis * fmpz_mat([[int(i == j) if j < r else drafter.pick(mixing) for j in range(p)] for i in range(r)])
    gram = X.transpose() * X
    usual = n <= 5 and p <= 3
    is_diagonal = p > 1 and not any(gram[i, j] for i in range(p) for j in range(i))
    small = 0 < (basis.transpose() * basis).det() <= (200 if usual else 200 * n**r // 8)
    return X if small and not is_diagonal and within(X, 9 if usual else 30) and is_varied(X) else None


def with_residual(drafter: Drafter, shape: Shape, X: fmpz_mat | None) -> Draft | None:
    """y = Xŵ + r, for a whole ŵ of least norm and a whole r at right angles to the columns."""
    from exact_lsq.topics.drafting import LARGEST_RIGHT, drafted, within

    if X is None:
        return None
    usual = shape.rows <= 5 and shape.cols <= 3
    if shape.rank == shape.cols:
        w = drafter.nonzero(shape.cols, 4 if usual else 2)
    else:
        reduced, denominator, _ = X.rref()
        w = (
            reduced.transpose() * drafter.nonzero(shape.rows, 2) / denominator
            if _divides(denominator, reduced)
            else None
        )
    r = drafter.off_range(X, 6 if usual else 20) if shape.solutions == "zero" else fmpz_mat(shape.rows, 1)
    if w is None or r is None or not within(w, 9 if usual else 30):
        return None
    y = X * w + r
    return drafted(X, y) if within(y, LARGEST_RIGHT if usual else 10 * LARGEST_RIGHT) else None


def _divides(divisor: int, matrix: fmpz_mat) -> bool:
    return not any(entry % divisor for entry in matrix.entries())
