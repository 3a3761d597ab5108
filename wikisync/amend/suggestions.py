"""The readings to offer for a sentence that has no exact one, each with the edit it would make."""

from collections.abc import Sequence
from typing import NamedTuple

from wikisync.amend import trials
from wikisync.amend.enactment import Enactment
from wikisync.english import sentences
from wikisync.english.instructions import Instruction, Unread
from wikisync.english.lexicon import classes_of
from wikisync.english.sentences import Reading
from wikisync.english.slips import strangers
from wikisync.english.tokens import Names, Token, lows_of, tokenise
from wikisync.errors import Offer
from wikisync.gamestate.values import either
from wikisync.proposal.passages import Passage

_MOST_TRIED = 12
_MOST_PASSED_OVER = 8  # words, in a reading that is suggested
_LEAD_ON = ("from", "of", "in", "to", "and", "the")
_SINGLE_OUT = {"ORDINAL", "COUNT", "BESIDE", "EDGE", "TRACKER", "PART"}


class Suggestions(NamedTuple):
    offers: list[Offer]
    likeliest: str
    unread: list[str]
    doubt: str


def candidates(enactment: Enactment, passage: Passage, tokens: Sequence[Token]) -> list[Reading]:
    """Its own readings, then those that pass over some of its words."""
    own = [each for each in passage.readings if each.instruction != Unread()]
    near = sentences.nearest(tokens, enactment.names(), passage.context)
    return [*own, *(x for x in near if all(x.instruction != y.instruction for y in own))]


def picked(readings: Sequence[Reading], name: str) -> Instruction | None:
    return next((x.instruction for x in readings if trials.name_of(x.instruction) == name), None)


def _label(reading: Reading) -> str:
    if reading.unread:
        return f"Pass over {either([f'“{words}”' for words in reading.unread], 'and')}"
    return "Read it this way"


def _are_incidental(words: str, names: Names) -> bool:
    """Few, that do not name, count or locate anything, as "the brackets in" some place does."""
    lows = lows_of(words)
    has_capital = any(x.is_capitalised and x.low != "i" for x in tokenise(words)[1:])
    names_something = not all(lows) or has_capital or names.used_in(words)
    breaks_off = bool(lows) and (lows[0] == "of" or lows[-1] in _LEAD_ON)
    singles_out = any(x.isdecimal() or classes_of(x) & _SINGLE_OUT for x in lows)
    return len(lows) <= _MOST_PASSED_OVER and not (names_something or breaks_off or singles_out)


def _leads_nowhere(trial: trials.Trial) -> bool:
    return bool(trial.doubt and not trial.doubt.suggested)


def _finds_nothing(trial: trials.Trial) -> bool:
    return bool(trial.doubt and trial.doubt.is_misquotation and not trial.doubt.suggested)


def suggest(
    enactment: Enactment, readings: Sequence[Reading], tokens: Sequence[Token]
) -> Suggestions:
    before = enactment.draft.texts()
    tried = [(x.instruction, enactment.attempt(x.instruction)) for x in readings[:_MOST_TRIED]]
    live = [
        (x, trial) for x, trial in trials.distinct(tried) if trial.doubt or trial.pages != before
    ]
    by_instruction = [
        (next(x for x in readings if x.instruction == each), trial) for each, trial in live
    ]
    useful = [(x, trial) for x, trial in by_instruction if not (x.unread and _finds_nothing(trial))]
    best = sorted(useful, key=lambda each: _leads_nowhere(each[1]))
    offers = [
        trials.offer(x.instruction, trial, _label(x)) for x, trial in best[: trials.MOST_READINGS]
    ]
    first = best[0][0] if best else next(iter(readings), None)
    if first is None:
        return Suggestions([], "", [tokens[at].raw for at in strangers(tokens)], "")
    is_likely = (
        best
        and not first.drops_a_guard
        and not (first.unread and _leads_nowhere(best[0][1]))
        and _are_incidental(" ".join(first.unread), enactment.names())
    )
    return Suggestions(
        offers, offers[0].answer if is_likely else "", list(first.unread), first.doubt
    )
