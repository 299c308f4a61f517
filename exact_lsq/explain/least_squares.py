"""The lecture's argument for ŵ = (XᵀX)⁻¹Xᵀy, as steps that `lstsq`, `fit` and `project` share."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sympy.polys.matrices import DomainMatrix

from exact_lsq import maths
from exact_lsq.algebra.field import columns_of
from exact_lsq.algebra.normal import NormalEquations, solved
from exact_lsq.algebra.system import System
from exact_lsq.document import Block, Section
from exact_lsq.explain import arithmetic, inverses, rows, systems
from exact_lsq.explain.voice import SHOWN_COLUMNS, SHOWN_ROWS, Voice
from exact_lsq.maths import Grid, Math


@dataclass(frozen=True)
class Derivation:
    voice: Voice
    normal: NormalEquations
    columns: Sequence[Math]  # what the columns of X are called

    @property
    def is_small(self) -> bool:
        """Are X, y and r short enough to write down? A large problem never touches its rows again."""
        return (
            not self.voice.is_cut(self.voice.problem.n, self.voice.problem.p) and self.voice.problem.n <= 5 * SHOWN_ROWS
        )

    @property
    def is_by_hand(self) -> bool:
        """Can the inverse or the row reduction be followed?"""
        return inverses.is_by_hand(self.voice, self.normal.gram)

    def steps(self) -> Iterator[Section]:
        step = self.voice.step
        yield step("The normal equations", self._normal_equations())
        if self.normal.system.free:
            yield step("$XᵀX$ has no inverse", self._dependence())
            yield step("All the minimisers", self._minimisers())
            yield step("The minimiser of least norm", self._least_norm())
        elif self.voice.style.method == "rref" or not self.is_by_hand:
            yield step("Solve the normal equations", self._by_reduction())
        else:
            yield step("Invert $XᵀX$", self._inversion())
            yield step("The weights", self._weights())
        yield step("Predictions, residual and error", self._residual())

    def _normal_equations(self) -> Iterator[Block]:
        voice, problem = self.voice, self.voice.problem
        yield voice.say(
            "Every $Xw$ lies in $range(X)$, the span of the columns of $X$. Take the point $ŷ$ there whose "
            "residual $r = y − ŷ$ is at right angles to $range(X)$. For any other point $z$ of $range(X)$, "
            "Pythagoras gives $‖y − z‖² = ‖r‖² + ‖ŷ − z‖²$, so $ŷ$ is the closest."
        )
        yield voice.say("$r = y − Xw$ is at right angles to every column of $X$ when $Xᵀr = 0$, that is, when")
        yield voice.show("XᵀXw = Xᵀy")
        if self.is_small and problem.y is not None:
            yield voice.say("Work out both sides:")
            yield from arithmetic.product(voice, voice.math("XᵀX"), problem.X.transpose(), problem.X)
            yield from arithmetic.product(voice, voice.math("Xᵀy"), problem.X.transpose(), problem.y)
            return
        yield voice.say("Summed over all {} rows:", problem.n)
        yield voice.show("XᵀX{}", voice.equals_matrix(self.normal.gram, decimals=False))
        yield voice.show("Xᵀy{}", voice.equals_matrix(self.normal.moment, decimals=False))

    def _independence(self) -> Block:
        return self.voice.say(
            "The columns of $X$ are independent: $rank(X) = {}$. If $XᵀXv = 0$ then $‖Xv‖² = vᵀXᵀXv = 0$, so $Xv = 0$ "
            "and $v = 0$. Hence $XᵀX$ has an inverse, and there is only one minimiser.",
            self.voice.problem.p,
        )

    def _inversion(self) -> Iterator[Block]:
        yield self._independence()
        yield from inverses.worked(self.voice, self.normal.inversion, "XᵀX")

    def _weights(self) -> Iterator[Block]:
        voice, normal = self.voice, self.normal
        yield voice.say("Multiply both sides of the normal equations by the inverse:")
        yield from arithmetic.product(
            voice, voice.math("ŵ = (XᵀX)⁻¹Xᵀy"), solved(normal.inversion), normal.moment, decimals=True
        )

    def _reduction(self) -> Iterator[Block]:
        if self.is_by_hand:
            yield from rows.to_echelon(self.voice, self.normal.system, "[XᵀX | Xᵀy]")
            yield from rows.to_reduced(self.voice, self.normal.system)
        else:
            more = "" if self.voice.approximate else "; --steps full writes it out"
            yield self.voice.say(
                "Row reduction solves the normal equations. The arithmetic is too long to follow{}.", more
            )

    def _by_reduction(self) -> Iterator[Block]:
        yield self._independence()
        yield from self._reduction()
        yield self.voice.show("ŵ{}", self.voice.equals_matrix(self.normal.w))

    def _dependence(self) -> Iterator[Block]:
        voice, system = self.voice, self.normal.system
        wide = " There are more columns than rows, so this had to happen." * (voice.problem.p > voice.problem.n)
        yield voice.say("The columns of $X$ are dependent: $rank(X) = {} < {}$.{}", system.rank, system.width, wide)
        yield from relations(voice, system, self.columns)
        yield voice.say(
            "So $Xv = 0$ for some $v ≠ 0$, and then $XᵀXv = 0$ too. No matrix can undo that, so $XᵀX$ has no inverse "
            "and the formula $(XᵀX)⁻¹Xᵀy$ fails. The normal equations still hold, and still have solutions."
        )

    def _minimisers(self) -> Iterator[Block]:
        voice, system = self.voice, self.normal.system
        yield from self._reduction()
        yield from systems.read_off(voice, system, solved(system))
        yield voice.say("These are all the minimisers, {}:", systems.for_all(voice, len(system.free)))
        yield voice.show("{}", systems.whole_set(voice, voice.letters["w"], solved(system), system.null_basis))

    def _least_norm(self) -> Iterator[Block]:
        voice, system = self.voice, self.normal.system
        yield voice.say(
            "The shortest minimiser is the one at right angles to each direction $v$ in that family: $vᵀw = 0$."
        )
        letters, N = voice.free_letters(len(system.free)), system.null_basis
        if len(letters) <= 4 and self.is_by_hand:
            lines = voice.field.times(N.transpose(), solved(system).hstack(N)).to_list()
            equations = [
                maths.row(maths.combination(shown, [maths.ONE, *letters]), sign, maths.ZERO)
                for sign, shown in map(voice.legible, lines)
            ]
            yield voice.show("{}", maths.stacked(equations))
            weights = self.normal.w.to_list_flat()
            values = [
                maths.row(t, sign, value)
                for t, j in zip(letters, system.free, strict=True)
                for sign, (value,) in [voice.legible([weights[j]])]
            ]
            yield voice.say("This gives {}, and so", voice.in_words(values))
        yield voice.show("ŵ{}", voice.equals_matrix(self.normal.w))

    def _residual(self) -> Iterator[Block]:
        voice, problem, normal = self.voice, self.voice.problem, self.normal
        if normal.system.free:
            yield voice.say("Every minimiser gives the same prediction, because $Xv = 0$ for each direction.")
        if not self.is_small or problem.y is None or voice.approximate:
            yield voice.say("With $ŷ = Xŵ$ and $r = y − ŷ$ at right angles, Pythagoras gives the error:")
            yield voice.show("‖r‖² = yᵀy − ŵᵀXᵀy{}", voice.equals(normal.sse))
            yield voice.say("Check: substitution confirms $XᵀXŵ = Xᵀy$, that is, $Xᵀr = 0$.")
            return
        y_hat = voice.field.times(problem.X, normal.w)
        yield from arithmetic.product(voice, voice.math("ŷ = Xŵ"), problem.X, normal.w, decimals=True)
        yield from residual(voice, problem.y, y_hat)


def residual(voice: Voice, y: DomainMatrix, y_hat: DomainMatrix) -> Iterator[Block]:
    """r, ‖r‖², and the check that r is at right angles to the columns."""
    r = voice.field.tidied(y - y_hat)
    exact = voice.is_readable(y_hat.to_list_flat()) and voice.style.steps != "brief"
    numbers = voice.math("= {} − {}", voice.grid(y.to_list()), voice.matrix(y_hat)) if exact else maths.NOTHING
    yield voice.show("r = y − ŷ{}{}", numbers, voice.equals_matrix(r, decimals=False))
    yield voice.show("‖r‖²{}{}", arithmetic.squares(voice, r), voice.equals(voice.field.dot(r, r)))
    yield voice.say("Check: the residual is at right angles to every column of $X$.")
    yield from arithmetic.product(voice, voice.math("Xᵀr"), voice.problem.X.transpose(), r)


def numbered_columns(count: int) -> list[Math]:
    return [maths.Fenced(maths.Words(f"column {j + 1}")) for j in range(count)]


def relations(voice: Voice, system: System, names: Sequence[Math]) -> Iterator[Block]:
    """Each column with no pivot, in terms of those before it."""
    shown = columns_of(system.null_basis)[:6]
    if system.rank > 2 * SHOWN_COLUMNS:
        yield voice.say("Column {} is a combination of the columns before it.", system.free[0] + 1)
        return
    yield voice.show(
        "{}", Grid(tuple((arithmetic.relation(voice, vector, names),) for vector in shown), brackets=False)
    )
    if len(system.free) > len(shown):
        yield voice.say(
            "The other columns with no pivot ({} more) are combinations too.", len(system.free) - len(shown)
        )
