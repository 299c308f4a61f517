"""Judging a final answer: its words, and then its mathematics as whichever kind of object was asked for."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from exact_lsq.check import agreement, chains, meaning
from exact_lsq.check.amounts import judge_amount
from exact_lsq.check.phrases import SAYS
from exact_lsq.check.questions import Amount, Judgement, SolutionSet, Subspace, Witness
from exact_lsq.check.said import Said, entries_of
from exact_lsq.check.sets import judge_set
from exact_lsq.check.setting import Setting
from exact_lsq.check.subspaces import judge_subspace
from exact_lsq.check.witnesses import judge_witness
from exact_lsq.document import Line
from exact_lsq.errors import InputError
from exact_lsq.read.array import Array

if TYPE_CHECKING:
    from exact_lsq.topics.result import Result


def judge_answer(result: Result, part: str | None, said: Said) -> Judgement:
    result = result.about(result.problem.holding(said.irrationals))
    return judge(Setting(result, result.question(part)), said)


def judge(setting: Setting, said: Said) -> Judgement:
    if not said.claims and not said.chains:
        raise InputError("no answer was found in it")
    said = meaning.meant(setting, said)
    words = [", ".join(SAYS.get(claim, claim) for claim in said.claims)] * bool(said.claims)
    said, remark_fault = chains.without_remarks(setting, said)
    said, chain_fault = chains.best_forms(setting.field, said)
    judgement = by_words = _judge_words(setting, said)
    read_as: Line = (*words,)
    if said.chains:
        by_maths = _judge_mathematics(setting, said)
        read_as = (*words, *["; "] * bool(words), *by_maths.read_as)
        if by_words.verdict == "correct" and by_maths.verdict == "wrong" and meaning.may_be_reason(said):
            raise InputError("the conclusion is right, but the reasoning beside it is for a person to judge")
        # An example beside the right words takes nothing from them.
        is_example = by_words.verdict == "correct" and by_maths.verdict in {"incomplete", "rounded"}
        judgement = by_words if by_words.verdict == "wrong" or is_example else by_maths
        judgement = replace(judgement, mistake=by_maths.mistake)
    elif not said.claims:
        raise InputError("the quantity that was asked for is not among those given")
    if judgement.verdict in {"correct", "rounded"}:
        chains.check_label(setting, said)
    if (fault := remark_fault or chain_fault) and judgement.verdict != "wrong":
        judgement = Judgement("wrong", (), fault)
    return replace(judgement, read_as=read_as)


def _judge_words(setting: Setting, said: Said) -> Judgement:
    question, voice = setting.question, setting.voice
    if not said.claims:
        return Judgement("incomplete")
    if strangers := [claim for claim in said.claims if claim not in question.claims]:
        raise InputError(f"“{SAYS.get(strangers[0], strangers[0])}” does not answer this question")
    mistakes = [question.word_mistakes[claim] for claim in said.claims if claim in question.word_mistakes]
    if mistakes and not said.chains:
        return Judgement("wrong", (), question.why(voice), (), mistakes[0])
    if false := [claim for claim in said.claims if not question.claims[claim]]:
        hint = (f"“{SAYS.get(false[0], false[0]).capitalize()}” is not right. Row reduce again, and count the pivots.",)
        return Judgement("wrong", (), question.why(voice) or hint, hint)
    if question.words_suffice and not set(said.claims) <= question.vague_claims:
        return Judgement("correct")
    return Judgement("incomplete", (), voice.line(f"That is true, but the question asks for {question.about}."))


def _judge_mathematics(setting: Setting, said: Said) -> Judgement:
    match setting.question.target:
        case SolutionSet() as target:
            return judge_set(setting, said, target)
        case Amount() as target:
            return judge_amount(setting, said, target)
        case Subspace() as target:
            return judge_subspace(setting, said, target)
        case Witness() as target:
            return judge_witness(setting, said, target)
    value = setting.only_value(said)
    if not isinstance(value, Array) and re.search(r"[a-z]_?\d\s*=", said.text):
        raise InputError("a value was given for only some of the weights")
    agreement.column(setting.field, entries_of(value))
    feedback, hint = setting.question.why(setting.voice), ("Check first whether it exists.",)
    return Judgement("wrong", (agreement.shown_value(value),), feedback or ("It does not exist here.",), hint)
