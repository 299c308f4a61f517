"""Marking the lines of a working that say what the unknowns are, or that give the answer in words."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from sympy.polys.matrices import DomainMatrix

from exact_lsq.algebra.field import take
from exact_lsq.algebra.system import System, rank_of
from exact_lsq.check import final
from exact_lsq.check.final import Judge
from exact_lsq.check.flats import Flat
from exact_lsq.check.ledger import TRIVIAL, Ledger, Mark
from exact_lsq.check.questions import Amount, Judgement, SolutionSet, count_claims
from exact_lsq.check.said import Said
from exact_lsq.errors import InputError
from exact_lsq.formula import Undefined, W
from exact_lsq.read.array import Array


@dataclass
class Concluder:
    ledger: Ledger
    # The latest line for each unknown that has been solved for, as in back substitution.
    assigned: dict[str, str] = field(default_factory=dict)
    is_off: bool = False

    def mark(self, text: str, *, is_last: bool) -> Mark:
        ledger = self.ledger
        said = final.hear(ledger.result, text)
        target = ledger.question.target
        if re.fullmatch(r"\s*0\s*=\s*[-−]?[\d./]*[1-9][\d./]*[\s,.]*", said.text):
            if not said.claims:
                return self._contradiction()
            said = replace(said, chains=())
        scalars = not said.claims and not any(isinstance(v, Array) for chain in said.chains for v in chain.values)
        if (
            isinstance(target, SolutionSet)
            and scalars
            and all(len(chain.values) > 1 for chain in said.chains)
            and not self._is_curve(said, target)
        ):
            return self._equations(text, said, target, is_last=is_last)
        if not is_last and not said.chains and all(ledger.question.claims.get(claim) for claim in said.claims):
            judgement = self._judge().judge(said)
            return Mark("correct", answers=judgement.verdict if judgement.verdict == "correct" else None)
        return self._answer(said)

    def _is_curve(self, said: Said, target: SolutionSet) -> bool:
        return bool(target.model) and any(
            value.has(*target.model[1:], *target.model[-1].free_symbols)
            for chain in said.chains
            for value in chain.values
        )

    def _judge(self) -> Judge:
        return Judge(self.ledger.result, self.ledger.voice, self.ledger.question)

    def _contradiction(self) -> Mark:
        matrix, problem = self.ledger.matrix, self.ledger.result.problem
        if problem.y is not None and System(problem.field, problem.X, problem.y).count == "zero":
            return Mark("correct")
        if matrix is not None and matrix.count == "zero":
            return Mark("follows")
        return Mark("wrong", *[("The equations lead to no contradiction.",)] * 2)

    def _answer(self, said: Said) -> Mark:
        judgement = self._judge().judge(said)
        if judgement.verdict != "wrong":
            return _as_mark(judgement)
        for judge in self._own_problems():
            own = judge.judge(said)
            if own.verdict in {"correct", "rounded", "incomplete"}:
                is_trivial = (
                    isinstance(t := judge.question.target, SolutionSet)
                    and t.system.count == "one"
                    and judge.result.field.vanishes(t.system.solution)
                )
                return (
                    Mark("wrong", TRIVIAL, TRIVIAL, answers="wrong")
                    if is_trivial
                    else Mark("follows", answers=own.verdict if own.verdict == "incomplete" else "rounded")
                )
        return _as_mark(judgement)

    def _own_systems(self) -> Iterator[System]:
        """The systems that the student's own numbers make."""
        ledger, field = self.ledger, self.ledger.result.field
        if ledger.matrix is not None and ledger.solves_for == W and ledger.matrix_is_off:
            yield ledger.matrix
        try:
            yield from (
                system
                for system, solves_for in ledger.result.reductions(ledger.values)
                if solves_for == W and ledger.own
            )
            w = ledger.values[W] if ledger.own else None
        except Undefined:
            w = None
        if w is not None and w.shape == (ledger.result.problem.p, 1):
            yield System(field, field.identity(w.shape[0]), w)
        if self.is_off and (rows := self._assigned_rows()) is not None:
            yield _system(ledger, rows)

    def _own_problems(self) -> Iterator[Judge]:
        ledger, judge = self.ledger, self._judge()
        question, matrix = ledger.question, ledger.matrix
        if isinstance(question.target, SolutionSet):
            for system in self._own_systems():
                target = replace(question.target, system=system, best=None)
                claims = count_claims(system.count) | ({"zero": question.claims["zero"]} if target.minimising else {})
                suffice = system.count == "zero" or (question.words_suffice and question.target.system.count != "zero")
                yield replace(
                    judge,
                    question=replace(
                        question, target=target, claims=claims, words_suffice=suffice, slips=tuple, why=lambda voice: ()
                    ),
                )
            return
        if isinstance(question.target, Amount):
            for formula in final.Translator(ledger.result, final.hear(ledger.result, "0").reader).asked(question)[:1]:
                try:
                    yield replace(
                        judge, question=replace(question, target=replace(question.target, value=ledger.values[formula]))
                    )
                except Undefined:
                    continue
        problem = ledger.result.problem
        if (
            matrix is not None
            and ledger.matrix_is_off
            and matrix.X.shape == problem.X.shape
            and not ledger.result.quantities[1:]
        ):
            y = matrix.y if matrix.y is not None and problem.y is not None else problem.y
            own = ledger.result.about(replace(problem, stored_X=matrix.X, stored_y=y))
            if not isinstance(own.question(ledger.part).target, Amount) or own.task == "rank":
                yield Judge(own, own.voice(own.style), own.question(ledger.part))

    def _flat(self, text: str) -> Flat:
        judge, said = self._judge(), final.hear(self.ledger.result, text)
        return judge.flat(judge.first_values(said)[0], self.ledger.result.problem.p)

    def _assigned_rows(self) -> DomainMatrix | None:
        flat = self._flat("; ".join(self.assigned.values())) if self.assigned else None
        return None if flat is None or flat.point is None else flat.equations(self.ledger.result.field)

    def _equations(self, text: str, said: Said, target: SolutionSet, *, is_last: bool) -> Mark:
        """An equation on the way is right if every solution satisfies it."""
        lefts = [chain.values[0] for chain in said.chains]
        names = [left.name for left in lefts if left.is_Symbol] if said.chains else list(said.free)
        settings = [
            line
            for name, line in self.assigned.items()
            if name not in names and re.search(r"=\s*[A-Za-zα-ω]\w?\s*$", line)
        ]
        status = self._implied("; ".join([*settings, text]), said, target) if said.chains else Mark("correct")
        if len(names) == len(lefts) or not said.chains:
            self.assigned = {name: line for name, line in self.assigned.items() if not set(name.split()) & set(names)}
            self.assigned[" ".join(names)] = text
            self.is_off = self.is_off or status.status in {"wrong", "follows"}
        if not any("=" in line for line in self.assigned.values()):
            return status
        whole = self._answer(final.hear(self.ledger.result, "; ".join(self.assigned.values())))
        if (
            target.system.count == "zero"
            and is_last
            and status.status == "correct"
            and not self._flat("; ".join(self.assigned.values())).directions
        ):
            return whole
        if status.status == "wrong" and whole.status == "rounded":
            return whole
        answers = whole.answers if whole.status != "wrong" else None
        return replace(status, answers=answers, mistake=whole.mistake if status.status == "wrong" else None)

    def _implied(self, text: str, said: Said, target: SolutionSet) -> Mark:
        ledger, field = self.ledger, self.ledger.result.field
        if not self._judge().first_values(said)[1]:
            return Mark("wrong", *[("The two sides of an equals sign are not equal.",)] * 2)
        flat = self._flat(text)
        if flat.point is None:
            return self._contradiction()
        rows = flat.equations(field)

        def follows_from(base: DomainMatrix) -> bool:
            return rank_of(base.vstack(rows), field) == rank_of(base, field)

        if follows_from(target.system.augmented):
            return Mark("correct")
        if (
            any(entry.has(final.Typed) for entry in flat.point)
            and self._judge().judge(final.hear(ledger.result, text)).verdict != "wrong"
        ):
            ledger.has_rounded = True
            return Mark("rounded")
        bases = [system.augmented for system in self._own_systems() if system.count != "zero"]
        if (earlier := self._assigned_rows()) is not None and (self.is_off or ledger.has_rounded):
            source = (
                ledger.matrix if ledger.matrix is not None and ledger.solves_for == W else target.system
            ).augmented
            stacks = (earlier.vstack(take(source, [i])) for i in range(source.shape[0]))
            bases += [stack for stack in stacks if _system(ledger, stack).count != "zero"]
        if any(map(follows_from, bases)):
            return Mark("follows")
        if ledger.has_rounded and any(entry.has(final.Typed) for entry in flat.point):
            raise InputError("rounding has built up, so this line cannot be judged exactly")
        return Mark("wrong", *[("This does not follow from the equations.",)] * 2)


def _system(ledger: Ledger, rows: DomainMatrix) -> System:
    width = rows.shape[1] - 1
    return System(ledger.result.field, take(rows, columns=range(width)), take(rows, columns=[width]))


def _as_mark(judgement: Judgement) -> Mark:
    status = "correct" if judgement.verdict == "incomplete" else judgement.verdict
    return Mark(status, judgement.feedback, judgement.hint, judgement.mistake, answers=judgement.verdict)
