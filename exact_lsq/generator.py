"""Practice problems, built backwards from pleasant answers by each topic's `draft`, then verified and evened out."""

from __future__ import annotations

import random
import secrets
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from statistics import median_low
from typing import Any, Unpack, get_args

from sympy.polys.matrices import DomainMatrix

from exact_lsq import limits
from exact_lsq.algebra.system import Count, System
from exact_lsq.check.questions import Amount, Question, Slip, SolutionSet
from exact_lsq.document import Document, Paragraph, Section
from exact_lsq.errors import InputError, counted, suggestion
from exact_lsq.explain.style import Style, StyleOptions
from exact_lsq.report import Report
from exact_lsq.topics import Topic, topic_named
from exact_lsq.topics.cases import Cases
from exact_lsq.topics.drafting import Draft, Drafter, Request
from exact_lsq.topics.result import Result

# Drafts tried for one more problem before giving up, and problems sampled to learn the usual amount of work.
PATIENCE, SAMPLE = 30_000, 7
# A row reduction with a number beyond this in it is not pleasant (for up to 4 × 4; larger ones get more).
LARGEST_IN_WORKING = 99


def generate(
    task: str,
    *,
    rows: int | None = None,
    cols: int | None = None,
    solutions: Count | None = None,
    rank: int | None = None,
    parameter: bool = False,
    seed: int | None = None,
    count: int = 1,
    **options: Unpack[StyleOptions],
) -> Batch:
    """Distinct problems of about equal difficulty, the same for the same seed. `parameter` asks "for which k?"."""
    topic, request = topic_named(task), Request(rows, cols, rank, solutions, parameter)
    _check(request, topic, count)
    seed = secrets.randbelow(10**6) if seed is None else seed
    made = tuple(islice(problems(topic, request, str(seed), **options), count))
    return Batch(tuple(solved for _, solved in made), seed, Style().but(**options))


def _check(request: Request, topic: Topic, count: int) -> None:
    for name, value, least in (
        ("rows", request.rows, 1),
        ("cols", request.cols, 1),
        ("rank", request.rank, 0),
        ("count", count, 1),
    ):
        if value is not None and (type(value) is not int or value < least):
            raise InputError(f"{name} must be a whole number, {least} or more")
    limits.GENERATED_SIZE.check(max(request.rows or 0, request.cols or 0, request.rank or 0))
    limits.GENERATED_COUNT.check(count)
    if request.solutions not in (None, *get_args(Count)):
        raise InputError(
            f"solutions cannot be {request.solutions!r}. {suggestion(str(request.solutions), get_args(Count))}"
        )
    if request.parameter and topic.name != "solve":
        raise InputError("only solve has generated problems with a parameter")


def problems(
    topic: Topic, request: Request, seed: str, **options: Unpack[StyleOptions]
) -> Iterator[tuple[Draft, Result | Cases]]:
    """An endless supply, so that asking for more never changes the first ones."""
    _check(request, topic, 1)
    sample = islice(_pleasant(topic, request, "sample", repeats=True), SAMPLE)
    usual = median_low(effort for _, _, effort in sample)
    made = 0
    try:
        for draft, solved, _ in _pleasant(topic, request, seed, usual=usual, **options):
            solved.to_dict()  # computing each answer verifies it
            made += 1
            yield draft, solved
    except InputError:
        raise InputError(
            f"only {counted(made, 'distinct pleasant problem')} of this kind could be found; ask for "
            f"fewer, or a larger size"
        ) from None


def _pleasant(
    topic: Topic,
    request: Request,
    seed: str,
    *,
    usual: int | None = None,
    repeats: bool = False,
    **options: Unpack[StyleOptions],
) -> Iterator[tuple[Draft, Result | Cases, int]]:
    drafter, seen, failures = Drafter(request, random.Random(f"{topic.name} {seed}")), set(), 0
    draw, solve = topic.kind.draft, topic.function
    while (failures := failures + 1) <= PATIENCE:
        draft = draw(drafter)
        if draft is None or (key := (str(sorted(map(str, zip(draft.X, draft.y or draft.X, strict=True)))))) in seen:
            continue
        seen |= set() if repeats else {key}
        solved = solve(draft.X, *([] if draft.y is None else [draft.y]), **draft.options, **options)
        effort = _effort(solved.general if isinstance(solved, Cases) else solved)
        if (
            effort is not None
            and (usual is None or abs(effort - usual) <= max(1, usual // 6))
            and not _is_lucky(solved)
        ):
            failures = 0
            yield draft, solved, effort
    raise InputError("no pleasant problem of this size and rank could be found; try a size nearer to square")


def _effort(result: Result) -> int | None:
    """The row operations it takes; None if a number along the way is unpleasant."""
    system = next(result.reductions(result.values))[0]
    steps = system.working.forward + system.working.backward
    size = max(system.X.shape)
    if result.field.is_rational and not result.quantities[1:]:
        largest = max((abs(entry.numerator) for step in steps for row in step.rows for entry in row), default=0)
        if largest > LARGEST_IN_WORKING * max(1, size - 3) ** 2:
            return None
    return sum(len(step.operations) for step in steps if step.purpose.startswith("clear"))


def _is_lucky(solved: Result | Cases) -> bool:
    """Would some common mistake give the right answer?"""
    if isinstance(solved, Cases):
        return False
    questions = [solved.question(part) for part in (None, *solved.parts())]
    return any(
        _passes(solved, question, slip)
        for question in questions
        if _can_be_unlucky(solved, question)
        for slip in question.slips()
    )


def _can_be_unlucky(result: Result, question: Question) -> bool:
    """Where the request itself forces a coincidence, such as a zero residual, it is not held against the draft."""
    target, problem = question.target, result.problem
    if isinstance(target, Amount):
        return (
            not result.field.vanishes(target.value)
            and min(problem.n, problem.p) > 1
            and problem.n > problem.p - (not result.quantities[1:])
        )
    return isinstance(target, SolutionSet) and target.system.solution is not None and result.rank > 0


def _passes(result: Result, question: Question, slip: Slip) -> bool:
    field, target = result.field, question.target
    forced = {"adjugate_signs", "entrywise_inverse", "slope_and_intercept_swapped"} if result.problem.p == 1 else set()
    if getattr(result, "solutions", "zero") != "zero" or getattr(result, "sse", 1) == 0:
        forced.add("only_some_equations")
    if slip.mistake.name in forced:
        return False
    if isinstance(target, Amount):
        return target.value.to_list_flat() == [1] if slip.is_root else field.equal(slip.value, target.value)
    assert isinstance(target, SolutionSet)
    return slip.value.shape == (target.system.width, 1) and _is_whole_set(target.system, slip.value, slip.directions)


def _is_whole_set(system: System, point: DomainMatrix, directions: DomainMatrix | None) -> bool:
    inside = system.field.equal(system.X.matmul(point), system.y)
    return inside and (directions is None or system.field.vanishes(system.X.matmul(directions)))


@dataclass(frozen=True, eq=False)
class Batch(Report):
    """Generated problems. Each is a solved result, so it has `task`, `X`, `y`, its derivation and `check`."""

    problems: tuple[Result | Cases, ...]
    seed: int
    style: Style

    task = "generate"

    def __iter__(self) -> Iterator[Result | Cases]:
        return iter(self.problems)

    def __len__(self) -> int:
        return len(self.problems)

    def __getitem__(self, index: int) -> Result | Cases:
        return self.problems[index]

    def to_dict(self) -> dict[str, Any]:
        return {"task": self.task, "seed": self.seed, "problems": [posed(one).as_problem() for one in self.problems]}

    def document(self, style: Style) -> Document:
        """The problems alone; with `steps`, their worked solutions follow."""
        numbered = list(enumerate(self.problems, 1))
        sections = [Section((f"Problem {k}",), tuple(posed(one).posing(style))) for k, one in numbered]
        keys = [one.document(style).as_section(f"Solution {k}") for k, one in numbered if style.steps is not None]
        return Document(("Practice problems",), (Paragraph((f"Seed: {self.seed}",)), *sections, *keys))


def posed(solved: Result | Cases) -> Result:
    """The problem as it is asked, before any split into cases."""
    return solved.general if isinstance(solved, Cases) else solved
