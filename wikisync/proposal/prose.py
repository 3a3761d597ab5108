"""Labels for prose that is no instruction. Each is a guess, and an unsure one is a question."""

import re
from collections.abc import Sequence
from itertools import accumulate, dropwhile
from math import prod
from typing import NamedTuple

from wikisync.english.lexicon import NOT_VERBS, classes_of, senses
from wikisync.english.tokens import Names, tokenise
from wikisync.proposal.odds import Odds, odds, setting
from wikisync.proposal.passages import Label
from wikisync.wikitext.prose import split_sentences

# Each is the chance of a wrong label beyond which a person is asked.
EFFECT_RISK = 0.35
ONE_OFF_RISK = 0.35  # for a paragraph that would be inserted
MISPLACED_EFFECT_RISK = 0.15  # remarks come last, in paragraphs of their own
NAMED_ROW_RISK = 0.08  # the model does not know the tracker's names
MARKED_EFFECT_RISK = 0.85  # the post itself calls it a remark
END_RISK = 0.06
MID_POST_RISK = 0.15  # a remark seldom stands between a text and the next instruction
STRICT_RISK = 0.01

_STRAY_TEXT = 0.9  # outside any text, prose this likely to be a rule's is no remark
_LEAD_INS = ("then", "also", "next", "finally")
_LEAST_CHANCE = 0.004  # no paragraph alone overrules those around it

MAY_TAKE_EFFECT = "This may be meant to take effect, or be the author's remark."
MAY_BE_TEXT = "This may be more of the text being inserted, or the author's remark."
MAY_BE_ONE_OFF = "This may be more of the text being inserted, or be meant to take effect once."


class Verdict(NamedTuple):
    label: Label
    doubt: str = ""
    suggested: str = ""
    is_guess: bool = True


def _risk(chances: Odds, *, as_text: bool) -> float:
    acts = chances.effect + chances.instruction
    if as_text:
        return acts
    return max(acts / (acts + chances.remark), chances.text * (chances.text > _STRAY_TEXT) / 2)


def effect_risk(text: str, *, as_text: bool = False) -> float:
    """The chance that it does something, or that one sentence of it surely does."""
    alone = (odds(x) for x in split_sentences(text)[:20] if x.count(" ") > 3)
    surest = max((x.effect + x.instruction for x in alone), default=0)
    return max(_risk(odds(text), as_text=as_text), surest * (surest > MARKED_EFFECT_RISK))


def opens_with_an_order(text: str) -> bool:
    """ "Select a Hill" or "Water the plants", unlike "Set Menus cost 2" or "Maybe the rest"."""
    words = [token.low for token in tokenise(text)[:6] if token.low != ","]
    lows = list(dropwhile(lambda low: low in _LEAD_INS, words))[:2]
    if len(lows) < 2:
        return False
    first, second = map(classes_of, lows)
    is_unknown = not (
        first or lows[0] in NOT_VERBS or re.search(r"(ing|ly|ed|s|^)$|[\W\d]", lows[0])
    )
    takes_object = lows[1] in ("a", "an", "the", "it", "") or "EVERY" in second
    if lows[0] in senses() or "ORDER" in first:
        return takes_object or lows[1].isdecimal() or not second.isdisjoint({"COUNT", "ORDER"})
    return is_unknown and takes_object


def _likeliest(answer: str, risk: float) -> str:
    return answer if risk < 0.9 else ""


def outside_text(text: str, *, closes_post: bool) -> Verdict:
    risk = effect_risk(text)
    is_order = opens_with_an_order(text)
    if closes_post and not is_order:
        is_doubtful = risk > EFFECT_RISK
    else:
        misplaced_risk = max(risk, (1 - odds(text).remark) / 4, is_order and not closes_post)
        is_doubtful = misplaced_risk > MISPLACED_EFFECT_RISK
    suggested = _likeliest("remark", risk) * (not is_order)
    return Verdict("left-out", MAY_TAKE_EFFECT * is_doubtful, suggested)


def about_a_row(verdict: Verdict, text: str, names: Names) -> Verdict:
    """Prose that names someone on the tracker is likelier to do something to them."""
    named = [(kind, at) for kind, at, _ in names.used_in(text)]
    kinds = {kind for kind, _ in named}
    if not verdict.doubt and "row" in kinds and effect_risk(text) > NAMED_ROW_RISK:
        verdict = verdict._replace(doubt=MAY_TAKE_EFFECT)
    is_shaped_as_effect = ("row", 0) in named and any(
        at and kind in ("row", "variable") for kind, at in named
    )
    may_well_act = "variable" in kinds and verdict.doubt and effect_risk(text) > 0.5
    return verdict._replace(suggested="") if is_shaped_as_effect or may_well_act else verdict


def set_apart(text: str, label: Label) -> Verdict:
    """For a marked remark, or deferred text, where prose is to be expected."""
    risk = effect_risk(text, as_text=label == "rule")
    limit = MARKED_EFFECT_RISK if label == "remark" else 0.6
    is_doubtful = risk > limit or (label == "rule" and opens_with_an_order(text))
    return Verdict(label, MAY_TAKE_EFFECT * is_doubtful, _likeliest("remark", risk), risk > 0.15)


def _text_share(chances: Odds) -> float:
    return min(
        max(chances.text / (chances.text + chances.remark), _LEAST_CHANCE), 1 - _LEAST_CHANCE
    )


def after_text(
    instruction: str, above: Sequence[str], paragraphs: Sequence[str], *, ends_post: bool
) -> list[Verdict]:
    """Where a text with no sure end stops. All before that is text, however chatty."""
    count = len(paragraphs)
    goes_on = [
        _text_share(
            odds(
                text,
                setting(
                    instruction,
                    [*above, *paragraphs[:at]],
                    text,
                    is_last=at + 1 == count,
                    ends_post=ends_post,
                ),
            )
        )
        for at, text in enumerate(paragraphs)
    ]
    alone = [1 - _text_share(odds(text)) for text in paragraphs]
    ends = [
        prod(goes_on[:end]) * (1 - goes_on[end]) * prod(alone[end + 1 :]) for end in range(count)
    ]
    ends.append(prod(goes_on))
    verdicts = []
    for at, ended in enumerate(accumulate(ends[:-1])):
        is_out, text = ended / sum(ends), paragraphs[at]
        label: Label = "left-out" if is_out > 0.5 else "text"
        risk = effect_risk(text, as_text=label == "text")
        doubt = MAY_BE_TEXT * ((END_RISK if ends_post else MID_POST_RISK) < is_out < 1 - END_RISK)
        if risk > (ONE_OFF_RISK if label == "text" else EFFECT_RISK) or opens_with_an_order(text):
            doubt = doubt or (MAY_BE_ONE_OFF if label == "text" else MAY_TAKE_EFFECT)
        is_sure = (
            label == "text"
            and at + 1 < count
            and ends[at + 1] / sum(ends) + is_out + risk < STRICT_RISK
        )
        suggested = _likeliest("text" if label == "text" else "remark", risk) * (
            not opens_with_an_order(text)
        )
        verdicts.append(Verdict(label, doubt, suggested, not is_sure))
    return verdicts


def after_a_line(verdict: Verdict) -> Verdict:
    """However much it sounds like a rule, a paragraph is seldom added in mid-line."""
    is_taken_as_text = verdict.label == "text" and not verdict.doubt
    return Verdict("text", MAY_BE_TEXT) if is_taken_as_text else verdict
