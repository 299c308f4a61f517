"""Row reductions as a student might do them, with one slip planted. `python -m tests.check.slips` prints the rates."""

import random
from dataclasses import dataclass

from sympy import Matrix, Rational

import exact_lsq


@dataclass
class Trial:
    clean_passes: bool
    changes_solutions: bool
    blamed: bool
    blamed_elsewhere: bool


def next_operation(M, dice):
    """A random sensible step: (its text, the matrix after it), or None at the end."""
    M, done = M.copy(), 0
    for j in range(M.cols - 1):
        rows = [i for i in range(done, M.rows) if M[i, j]]
        if not rows:
            continue
        others = [i for i in range(M.rows) if i != done and M[i, j]]
        if rows[0] != done or (others and dice.random() < 0.1 and rows[1:]):
            other = dice.choice([i for i in rows if i != done])
            M.row_swap(done, other)
            return f"R{done + 1} <-> R{other + 1}", M
        if M[done, j] != 1 and (not others or dice.random() < 0.25):
            factor = 1 / M[done, j]
            M[done, :] *= factor
            return f"R{done + 1} -> ({factor})R{done + 1}", M
        if others:
            texts = []
            for i in dice.sample(others, dice.randint(1, len(others))):
                ratio = M[i, j] / M[done, j]
                keep = dice.choice([1, ratio.q])
                M[i, :] = keep * (M[i, :] - ratio * M[done, :])
                texts.append(f"R{i + 1} -> {keep}R{i + 1} + ({-keep * ratio})R{done + 1}")
            return ", ".join(texts), M
        done += 1
    return None


def reduction(M, dice):
    steps = []
    while step := next_operation(M, dice):
        steps.append(step)
        M = step[1]
    return steps


def written(steps, stated):
    rows = [(text, "; ".join(" ".join(map(str, row)) for row in M.tolist())) for text, M in steps]
    return "\n".join(f"{text if stated else ''} [{matrix}]" for text, matrix in rows)


def solution_set(M):
    reduced, pivots = M.rref()
    return "none" if M.cols - 1 in pivots else reduced


def trial(seed, *, stated):
    dice, steps = random.Random(seed), []
    while len(steps) < 2:
        n, p = dice.randint(2, 4), dice.randint(2, 4)
        start = Matrix(n, p + 1, lambda i, j: Rational(dice.randint(-4, 5)))
        steps = [("", start), *reduction(start, dice)]
    result = exact_lsq.solve(start)
    skipping = steps if stated else [step for k, step in enumerate(steps) if not k or dice.random() < 0.8]
    clean = result.check(work=written(skipping, stated))

    line = dice.randrange(1, len(steps))
    text, M = steps[line][0], steps[line][1].copy()
    changed = [i for i in range(n) if M[i, :] != steps[line - 1][1][i, :]] or [0]
    i, j = dice.choice(changed), dice.randrange(p + 1)
    M[i, j] = -M[i, j] if M[i, j] and dice.random() < 0.3 else M[i, j] + dice.choice([-2, -1, 1, 2])
    slipped = result.check(work=written([*steps[:line], (text, M), *reduction(M, dice)], stated))
    wrong = [step.line for step in slipped.steps if step.status == "wrong"]
    passes = {step.status for step in clean.steps} == {"correct"}
    return Trial(passes, solution_set(M) != solution_set(start), line + 1 in wrong, bool(set(wrong) - {line + 1}))


if __name__ == "__main__":
    for stated in (True, False):
        trials = [trial(seed, stated=stated) for seed in range(10_000, 11_000)]
        print(f"operations {'stated' if stated else 'not stated'}: {len(trials)} workings")
        print("  clean ones marked right:", sum(one.clean_passes for one in trials))
        for changes in (True, False):
            kind = [one for one in trials if one.changes_solutions == changes]
            print(
                f"  slips that {'change' if changes else 'keep'} the solution set: "
                f"{sum(one.blamed for one in kind)} of {len(kind)} found"
            )
        print("  another line blamed:", sum(one.blamed_elsewhere for one in trials))
