"""Checking the ruleset and the tracker against each other."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from wikisync.game.play import Play
from wikisync.game.reach import Reach, ReachOfChange
from wikisync.game.ruleset_checks import UNREAD, check_ruleset
from wikisync.game.step_checks import Wording, check_wordings, wordings
from wikisync.game.upkeep import missing_places
from wikisync.gamestate.state import Gamestate, whose
from wikisync.gamestate.variables import Variable
from wikisync.plan.model import Finding
from wikisync.wikitext.visible import key


class Comparison:
    """The findings on two versions of the pages, as far as they can differ."""

    def __init__(self, before: Play, after: Play) -> None:
        self._before, self._after = before, after
        reach = ReachOfChange(before, after)
        earlier, later = wordings(before, reach), wordings(after, reach)
        texts = {each.text for each in earlier}
        self._found = _findings(
            after,
            [each for each in later if each.text not in texts or reach.is_affected(each.text)],
        )
        places = {each.place for each in self._found}
        compared = [x for x in earlier if x.rule.title in places and reach.is_affected(x.text)]
        self._known = set(_findings(before, compared)) if places else set()

    @property
    def new(self) -> list[Finding]:
        return [each for each in self._found if each not in self._known]

    @property
    def standing_errors(self) -> list[Finding]:
        return [each for each in self._found if each in self._known and each.severity == "error"]

    @property
    def news(self) -> list[Finding]:
        """What cannot be read is news only where something could be read before."""
        return [x for x in self.new if UNREAD not in x.message or self._was_understood(x.place)]

    @property
    def left_on_tracker(self) -> list[str]:
        """The variables that no rule declares any more, and whose values are still shown."""
        state = self._after.state
        return [
            each.name
            for each in self._before.state.variables
            if state.draft.has_tracker
            and not state.declared(each.name, owned=bool(each.owner))
            and (state.rosters_with(each.name) if each.owner else state.fields_called(each.name))
        ]

    def _was_understood(self, title: str) -> bool:
        state = self._before.state
        declared = (x.sentence for x in state.variables if x.sentence and not x.unread)
        return any(each.rule.title == title for each in declared) or any(
            each.meaning() for each in self._wordings_before[title]
        )

    @cached_property
    def _wordings_before(self) -> defaultdict[str, list[Wording]]:
        by_title = defaultdict(list)
        for each in wordings(self._before, Reach()):
            by_title[each.rule.title].append(each)
        return by_title


def findings(play: Play) -> list[Finding]:
    """Errors first."""
    return _findings(play, wordings(play, Reach()))


def _findings(play: Play, worded: list[Wording]) -> list[Finding]:
    state = play.state
    found = [*check_ruleset(state, play.effects.is_understood), *check_wordings(play, worded)]
    if state.draft.has_tracker:
        found += [*_rows(state), *_fields(state), *play.dynasty.checks(state), *_places(state)]
    return sorted(dict.fromkeys(found), key=lambda each: each.severity)


def _value(
    state: Gamestate, holder: str | None, variable: Variable, text: str
) -> Iterator[Finding]:
    if variable.type.spell(variable.type.bare(text)) is None and not state.shows_none(
        variable, text
    ):
        message = f"“{text}” is not {variable.type.description}."
        remedy = "Correct it by hand. If it is on the wiki already, use `wikisync tracker set`."
        yield Finding("error", whose(holder, variable.name), message, remedy)


def _rows(state: Gamestate) -> Iterator[Finding]:
    for roster in state.rosters:
        variables = [state.declared(column, owned=True) for column in roster.columns]
        # A table of something else, such as a log, may well name a row twice.
        is_of_players = any(variables) or roster in state.player_rosters()
        for entry in roster.active:
            if is_of_players and len(roster.by_name[key(entry.name)]) > 1:
                remedy = "Remove the wrong row on the wiki."
                yield Finding("error", entry.name, "It has more than one row.", remedy)
            if roster.is_ragged(entry) and roster.table:
                size = "short" if len(entry.cells) < len(roster.columns) else "long"
                remedy = "Give it one cell for each heading, on the wiki."
                yield Finding("error", entry.name, f"Its row is too {size}.", remedy)
                continue
            if roster.is_ragged(entry):
                yield Finding("error", entry.name, "A line is missing.", "Add it by hand.")
                continue
            is_player = state.is_player(entry.name)
            for at, variable in enumerate(variables):
                if at and variable:
                    text = state.read(state.page(roster.page).cell(roster, entry, at))
                    yield from (
                        _value(state, entry.name, variable, text) if text or is_player else ()
                    )


def _fields(state: Gamestate) -> Iterator[Finding]:
    for name, slot in state.binding.fields:
        if variable := state.declared(name, owned=False):
            yield from _value(state, None, variable, state.read(slot))


def _places(state: Gamestate) -> Iterator[Finding]:
    for variable in missing_places(state):
        place = "column" if variable.owner else "field"
        message = f"{variable.name} is declared, but has no {place} on the tracker."
        remedy = "Run `wikisync tracker sync`."
        for label in state.suspects(variable)[:1]:
            remedy = f"If “{label}” is it, say so under `columns:` in the config."
        yield Finding("warning", variable.name, message, remedy)
