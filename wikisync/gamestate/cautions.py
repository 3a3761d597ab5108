"""The sentences that are not understood, and that may forbid a value.

No list of words can hold every way to state a limit. So any figure or run of names that is said of
a variable may be one, unless the words round it or the tracker show that it is not.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain

from wikisync.english.lexicon import GUARDS, senses
from wikisync.gamestate.classes import listed_under
from wikisync.gamestate.cues import (
    CUES,
    NEVER,
    OF_PLAY,
    figures,
    is_an_order,
    may_refer_back,
    named_in,
)
from wikisync.gamestate.live import Sentence
from wikisync.gamestate.rulebook import NAME, until_amended
from wikisync.gamestate.state import Gamestate
from wikisync.gamestate.values import TEXTS, ListOf, ValueType, integer
from wikisync.gamestate.variables import Variable
from wikisync.patterns import regex
from wikisync.wikitext.members import Members, is_none
from wikisync.wikitext.visible import key, plain

_FIGURE = r"(?:(?:at \w+|exactly|\w+ than|over|under|above|below) )?(?:-?\d[\d,]*|\w+)"
_NO_BOUNDS = (
    rf"(?:with|(?:result|roll) of) {_FIGURE}",  # a threshold
    rf"(?:who|whose|if|when|whenever|while|once)\b[^,;]{{0,40}}?\b(?:has|have|is|are) {_FIGURE}",
    rf"(?:spend|pay|gain|lose|by|per|every) {_FIGURE}",  # what is done
    r"(?!(?:is|has|as|less|holds|carries|contains|stores|keeps|fits|allows|exceeds) )"
    r"\w+s \d+(?: \w+,? and \d+)*",  # "yields 2 Oil and 1 Wick"
    r"\w+ (?:hour|day|week|month|time)s?\b",
)
_NO_BOUND = regex(rf'(?i)"[^"]*"|\b(?:{"|".join(_NO_BOUNDS)})')
_OF_LENGTH = regex(r"\b(?:letter|character|word)s?\b")
_OF_REPEATS = regex(r"\b(?:twice(?! (?:as|its|the))|more than once|duplicate|repeated)")
_OF_SHARING = regex(r"(?i)\b(?:same|share|unique|only one)\b")
_AFTER_A_MODAL = regex(r"\b(?:must|shall|should|may) (?:then |also )?(\w+)")
_ONE = rf'(?:an? |the )?"?(?<![\w-])(?>{NAME})"?'
_RUN = regex(
    rf"{_ONE}(?:(?:, {_ONE})*(?:,? (?:and|or) {_ONE})+|(?:, {_ONE}){{2,}}|(?: ?/ ?{_ONE})+)"
)


def against(
    state: Gamestate, holder: str | None, variable: Variable, value: str
) -> Iterator[Sentence]:
    old = state.written(holder, variable.name)
    bearings = {
        "type": value != variable.default,
        "maximum": _exceeds(variable, value, old),
        "minimum": _exceeds(variable, old, value),
    }
    for bearing, sentence in variable.doubts:
        allows = _lists if bearing == "type" else _forbids_only_repeats
        if bearings.get(bearing) and not allows(sentence, variable, value):
            yield sentence
    yield from _figures_reached(state, variable, value)
    yield from _limits_of_length(state, variable, value)
    yield from _limits_on_sharing(state, holder, variable, value)
    # A mere hint at a type yields to a value that the players have voted for, or already use.
    if _is_open(variable) and not (
        state.draft.current.label or state.has_precedent(variable, value)
    ):
        hints = [*variable.hints, *_runs_of_values(state, variable)]
        if not any(_lists(each, variable, value) for each in hints):
            yield from dict.fromkeys(hints)


def _exceeds(variable: Variable, one: str, other: str) -> bool:
    """As a number, by having a member that the other lacks, or else in length."""
    first, second = integer(one), integer(other)
    if first is not None or second is not None:
        return first is None or second is None or first > second
    if variable.type.is_list:
        return bool(Counter(Members(one).names) - Counter(Members(other).names))
    return len(one) > len(other)


@until_amended
def _said_of(state: Gamestate, *own: str) -> list[Sentence]:
    """From each that has one of these names until another is named, but for declarations."""
    names = tuple(dict.fromkeys([*state.names(), *own]))
    read = {each for variable in state.variables for each in variable.sentences}
    found = []
    for sentences in state.by_rule.values():
        is_about = False
        for before, each in zip([None, *sentences], sentences, strict=False):
            if named := named_in(each.text, names):
                is_about = any(names[at] in own for at in named)
            elif before and before.line is not each.line:
                is_about &= not each.line.mark and may_refer_back(each.text)
            if is_about and each not in read and not _is_of_play(each.text):
                found.append(each)
    return found


def _is_of_play(text: str) -> bool:
    """Of what is done with a value. What may not be done is a limit."""
    is_a_duty = any(verb in senses() for verb in _AFTER_A_MODAL.findall(text))
    is_done = is_a_duty or is_an_order(text) or OF_PLAY.search(text)
    return bool(is_done and not re.search(f"(?i){NEVER}", text))


def _size(variable: Variable, value: str) -> int | None:
    return len(Members(value).names) if variable.type.is_list else integer(value)


def _limits_of_length(state: Gamestate, variable: Variable, value: str) -> Iterator[Sentence]:
    if type(variable.type) in TEXTS and integer(value) is None:
        for _, sentence in _figures_said(state, variable.name):
            shown = state.shown_values(variable)
            if _OF_LENGTH.search(sentence.text) and all(len(value) > len(x) for x in shown):
                yield sentence


def _limits_on_sharing(
    state: Gamestate, holder: str | None, variable: Variable, value: str
) -> Iterator[Sentence]:
    said = _said_of_sharing(state, variable.name) if holder else []
    if said and not is_none(value) and value != variable.default:
        others = [x for row, x in state.column(variable.name).items() if row != holder]
        yield from said if value in others else ()


@until_amended
def _said_of_sharing(state: Gamestate, name: str) -> list[Sentence]:
    said = (x for x in _said_of(state, name) if _OF_SHARING.search(x.text))
    return [x for x in said if re.search(f"(?i){NEVER}|unique|only one", x.text)]


@until_amended
def _figures_said(state: Gamestate, *names: str) -> list[tuple[int, Sentence]]:
    said = _said_of(state, *names)
    return [(figure, each) for each in said for figure in figures(_NO_BOUND.sub("", each.text))]


def _figures_reached(state: Gamestate, variable: Variable, value: str) -> Iterator[Sentence]:
    """A figure may be a bound, unless the tracker already shows values on both sides of it."""
    new, kind = _size(variable, value), variable.type
    if new is None:
        return
    for figure, sentence in _figures_said(state, variable.name, *variable.aliases):
        is_default = str(figure) == variable.default and CUES["default"].search(sentence.text)
        if is_default or figure in (kind.minimum, kind.maximum):
            continue
        is_above = all(x <= figure <= new and x < new for x in _sizes(state, variable))
        if is_above or all(new <= figure <= x and new < x for x in _sizes(state, variable)):
            yield sentence


def _sizes(state: Gamestate, variable: Variable) -> Iterator[int]:
    """Lazily, since the first mostly settles it, and every row of a long tracker may be set."""
    values = chain([variable.default or ""], state.shown_values(variable))
    return (size for each in values if (size := _size(variable, each)) is not None)


def _is_open(variable: Variable) -> bool:
    kind = variable.type
    return type(kind) is ValueType or (isinstance(kind, ListOf) and not kind.members)


def _runs(sentence: Sentence) -> list[set[str]]:
    """Names in a row: in it, or down the list or table below it."""
    runs = [re.findall(NAME, run) for run in _RUN.findall(sentence.text)]
    below = listed_under(sentence) if plain(sentence.line.words).endswith(sentence.text) else []
    return [set(map(key, run)) for run in [*runs, below] if run]


def _runs_of_values(state: Gamestate, variable: Variable) -> Iterator[Sentence]:
    """Names in a row may be all that it can hold, if said of it or if it now holds one of them."""
    shown = {x for each in state.shown_values(variable) for x in Members(each).names}
    noun = variable.type.noun if isinstance(variable.type, ListOf) else ""
    other_names = {key(each) for each in (*state.names(), *state.row_names())}
    for sentence in _said_of(state, variable.name, noun):
        if any(map(other_names.isdisjoint, _runs(sentence))):
            yield sentence
    for name in sorted(x for x in shown if not is_none(x) and key(x) not in other_names):
        for sentence in state.mentioning(name):
            if any(key(name) in run for run in _runs(sentence)):
                yield sentence


def _lists(sentence: Sentence, variable: Variable, value: str) -> bool:
    """Whether it has the value among others, and no word that could set that one apart."""
    members = Members(value).names if variable.type.is_list else [value]
    words = re.findall(r"[\w']+", _RUN.sub("", sentence.text[:1].lower() + sentence.text[1:]))
    is_plain = GUARDS.difference(["only", "other", "whose"]).isdisjoint(words)
    return is_plain and any(run.issuperset(map(key, members)) for run in _runs(sentence))


def _forbids_only_repeats(sentence: Sentence, variable: Variable, value: str) -> bool:
    """And this list has none."""
    members = [key(each) for each in Members(value).names]
    is_of_repeats = _OF_REPEATS.search(sentence.text) and not figures(sentence.text)
    return bool(variable.type.is_list and is_of_repeats and len(set(members)) == len(members))
