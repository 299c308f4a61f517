"""Judging a point or a family against the whole solution set."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sympy import Expr
from sympy.polys.matrices import DomainMatrix

from exact_lsq.algebra.field import Field, columns_of, take
from exact_lsq.algebra.system import System, rank_of
from exact_lsq.check import agreement
from exact_lsq.check.flats import Flat
from exact_lsq.check.questions import Judgement, Question, Slip, SolutionSet
from exact_lsq.document import Line
from exact_lsq.explain import systems
from exact_lsq.explain.voice import Voice
from exact_lsq.read.scalars import exact


@dataclass(frozen=True)
class Truth:
    """A set that is not empty: point + span(directions), with independent directions."""

    field: Field
    point: DomainMatrix
    directions: DomainMatrix

    def spans(self, vectors: DomainMatrix) -> bool:
        if not self.directions.shape[1] or not vectors.shape[1]:
            return self.field.vanishes(vectors)
        return rank_of(self.directions.hstack(vectors), self.field) == self.directions.shape[1]

    def rounded_to(self, typed: Sequence[Expr], *hints: DomainMatrix | None) -> DomainMatrix | None:
        """A member of the set that the typed entries are, or are the rounding of."""
        given = agreement.column(self.field, typed)
        if self.spans(given - self.point):
            return given
        for member in (*hints, self.point, *self._pinned(typed, given)):
            if member is not None and agreement.agreement(self.field, typed, member.to_list_flat()) != "wrong":
                return member
        return None

    def _pinned(self, typed: Sequence[Expr], given: DomainMatrix) -> Iterator[DomainMatrix]:
        """Members that agree exactly in enough entries to fix them, taking the least likely to be rounded first."""
        parts = [agreement.decimal_in(entry) for entry in typed]
        if not self.directions.shape[1] or not any(parts):
            return
        order = sorted(range(len(typed)), key=lambda j: -1 if (p := parts[j]) is None else agreement.precision(p[1])[0])
        fixed = sum(part is None for part in parts)
        for turn in range(fixed, min(len(order), fixed + 8)):
            rows = order[:fixed] + order[turn:] + order[fixed:turn]
            rows = [rows[k] for k in System(self.field, take(self.directions, rows).transpose()).pivots]
            weights = System(self.field, take(self.directions, rows), take(given - self.point, rows)).solution
            yield self.point + self.field.times(self.directions, weights)

    def compare(self, flat: Flat, best: DomainMatrix | None = None) -> tuple[bool, DomainMatrix] | None:
        """If the flat lies in this set: whether it does so exactly, and its directions. Otherwise None."""
        if flat.point is None or len(flat.point) != self.point.shape[0]:
            return None
        origin = Truth(self.field, self.field.zeros(len(flat.point)), self.directions)
        members = [self.rounded_to(flat.point, best), *(origin.rounded_to(direction) for direction in flat.directions)]
        if any(member is None for member in members):
            return None
        point, directions = flat.exact(self.field)
        found = self.field.zeros(len(flat.point), 0).hstack(*members[1:])
        return self.field.equal(members[0], point) and self.field.equal(found, directions), found

    def lies_in(self, flat: Flat) -> bool:
        if flat.point is None or len(flat.point) != self.point.shape[0]:
            return False
        point, directions = flat.exact(self.field)
        both = directions.hstack(self.directions, self.point - point)
        return rank_of(both, self.field) == rank_of(directions, self.field)


def judge_set(voice: Voice, question: Question, target: SolutionSet, flat: Flat) -> Judgement:
    system, field, read_as = target.system, voice.field, (flat.shown,)
    if system.solution is None:
        if flat.point is None or not flat.is_solved:
            return Judgement("incomplete", read_as, *[("These equations have not been solved yet.",)] * 2)
        return _wrong(voice, question, target, flat)
    truth = Truth(field, system.solution, system.null_basis)
    inside = truth.compare(flat, target.best)
    if inside is None:
        if flat.leaves_out and _part_is_right(truth, flat):
            return Judgement("incomplete", read_as, *[("That is right so far, but not every unknown is given.",)] * 2)
        return _wrong(voice, question, target, flat)
    is_exact, directions = inside
    if rank_of(directions, field) < truth.directions.shape[1]:
        return _incomplete(voice, target, truth, flat, directions)
    if not flat.is_solved:
        return Judgement(
            "incomplete", read_as, *[("These equations are true, but they have not been solved yet.",)] * 2
        )
    if is_exact:
        return Judgement("correct", read_as)
    whole = systems.whole_set(voice, voice.letters["w"], system.solution, system.null_basis, inline=True)
    return Judgement("rounded", read_as, voice.line("Exactly, ${}$.", whole) if not voice.approximate else ())


def _part_is_right(truth: Truth, flat: Flat) -> bool:
    if truth.lies_in(flat):
        return True
    if flat.point is None or truth.directions.shape[1] or len(flat.point) != truth.point.shape[0]:
        return False
    given = [j for j in range(len(flat.point)) if not any(direction[j] for direction in flat.directions)]
    values = truth.point.to_list_flat()
    alone = len(given) + len(flat.directions) == len(flat.point)
    return (
        alone
        and agreement.agreement(truth.field, [flat.point[j] for j in given], [values[j] for j in given]) != "wrong"
    )


def _incomplete(voice: Voice, target: SolutionSet, truth: Truth, flat: Flat, directions: DomainMatrix) -> Judgement:
    field, known = voice.field, rank_of(directions, voice.field)
    new = next(v for v in columns_of(truth.directions) if rank_of(directions.hstack(v), field) > known)
    missed = truth.rounded_to(flat.point or [], target.best) + new
    noun = "minimiser" if target.minimising else "solution"
    hint = f"{'These are all' if known else 'That is a'} {noun}{'s' * bool(known)}, but there are more."
    return Judgement(
        "incomplete",
        (flat.shown,),
        voice.line("{} One that is missed is $w{}$.", hint, voice.equals_tuple(missed)),
        (hint,),
    )


def _wrong(voice: Voice, question: Question, target: SolutionSet, flat: Flat) -> Judgement:
    mistake = next((slip.mistake for slip in question.slips() if _reproduces(voice.field, slip, flat)), None)
    if mistake is None and _could_be_rounding(voice.field, target.system, flat):
        return Judgement(
            "unreadable",
            (flat.shown,),
            *[("The decimals nearly fit, but could not be matched to an exact solution.",)] * 2,
        )
    evidence = _evidence(voice, target, flat)
    more = question.why(voice) if target.system.solution is None else ()
    return Judgement("wrong", (flat.shown,), (*evidence, *[" "] * bool(more), *more), evidence, mistake)


def _reproduces(field: Field, slip: Slip, flat: Flat) -> bool:
    if slip.value.shape[1] != 1:
        return False
    directions = field.zeros(slip.value.shape[0], 0) if slip.directions is None else slip.directions
    inside = Truth(field, slip.value, directions).compare(flat)
    return inside is not None and rank_of(inside[1], field) == directions.shape[1]


def _could_be_rounding(field: Field, system: System, flat: Flat) -> bool:
    """In a family, decimals might round a member that `Truth` did not try. Then a person should look."""
    if not (field.is_rational and system.count == "infinite" and flat.point and len(flat.point) == system.width):
        return False
    right = system.y.to_list_flat()  # type: ignore[union-attr]
    for vector, goal in [(flat.point, right), *((direction, [0] * len(right)) for direction in flat.directions)]:
        parts = [agreement.decimal_in(entry) for entry in vector]
        slack = [
            0 if p is None or agreement.precision(p[1])[0] < 2 else abs(p[0]) * agreement.precision(p[1])[1]
            for p in parts
        ]
        for row, value in zip(field.sympy(system.X).tolist(), goal, strict=True):
            gap = sum(a * exact(entry) for a, entry in zip(row, vector, strict=True)) - field.expr(
                field.domain.convert(value)
            )
            if abs(gap) > sum(abs(a) * room for a, room in zip(row, slack, strict=True)):
                return False
    return True


def _evidence(voice: Voice, target: SolutionSet, flat: Flat) -> Line:
    system, field = target.system, voice.field
    if flat.point is None:
        return ("These equations contradict each other, but there is a solution.",)
    if len(flat.point) != system.width:
        return voice.line("It has {} entries, but there are {} unknowns.", len(flat.point), system.width)
    if voice.approximate:
        index = agreement.first_off(field, flat.point, system.solution.to_list_flat()) if not flat.directions else 0  # type: ignore[union-attr]
        return voice.line("The weight ${}$ is off.", voice.unknowns[index])
    point, directions = flat.exact(field)
    for member in (point, *(point + direction for direction in columns_of(directions))):
        gap = field.tidied(system.y - field.times(system.X, member))
        if field.vanishes(gap):
            continue
        opening = voice.line("This set includes $w{}$. ", voice.equals_tuple(member)) if flat.directions else ()
        if target.minimising:
            return voice.line(
                "{}For this $w$, the residual $r = y − Xw$ has $Xᵀr{}$, but a minimiser has $Xᵀr = 0$.",
                opening,
                voice.equals_tuple(gap),
            )
        return (*opening, *(systems.first_failure(voice, system, member) or ()))
    raise AssertionError("a flat outside the set has a member outside it")
