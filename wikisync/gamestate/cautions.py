"""The sentences that are not understood, and that may forbid a value."""

from collections import Counter
from collections.abc import Iterator

from wikisync.gamestate.live import Sentence
from wikisync.gamestate.state import Gamestate
from wikisync.gamestate.values import integer
from wikisync.gamestate.variables import Variable
from wikisync.wikitext.members import Members


def against(
    state: Gamestate, holder: str | None, variable: Variable, value: str
) -> Iterator[Sentence]:
    if not (variable.doubts or variable.hints or variable.figures):
        return
    old = state.written(holder, variable.name)
    bearings = {
        "type": value != variable.default,
        "maximum": _exceeds(variable, value, old),
        "minimum": _exceeds(variable, old, value),
    }
    yield from (sentence for bearing, sentence in variable.doubts if bearings.get(bearing))
    yield from _figures_reached(state, variable, value)
    # A mere hint at a type yields to a value that the players have voted for, or already use.
    if not (state.draft.current.label or state.has_precedent(variable, value)):
        yield from variable.hints


def _exceeds(variable: Variable, one: str, other: str) -> bool:
    """As a number, by having a member that the other lacks, or else in length."""
    first, second = integer(one), integer(other)
    if first is not None or second is not None:
        return first is None or second is None or first > second
    if variable.type.is_list:
        return bool(Counter(Members(one).names) - Counter(Members(other).names))
    return len(one) > len(other)


def _figures_reached(state: Gamestate, variable: Variable, value: str) -> Iterator[Sentence]:
    """A figure may be a bound, unless the tracker already shows values on both sides of it."""
    new = integer(value)
    if new is None or not variable.figures:
        return
    known = [*state.shown_values(variable), variable.default or ""]
    shown = [x for x in map(integer, known) if x is not None]
    for figure, sentence in variable.figures:
        is_above = all(x <= figure <= new and x < new for x in shown)
        is_below = all(new <= figure <= x and new < x for x in shown)
        if is_above or is_below:
            yield sentence
