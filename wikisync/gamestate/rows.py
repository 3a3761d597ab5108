"""Which of the tracker's tables and rows the rules mean."""

import re
from functools import lru_cache

from wikisync.errors import Doubt, near_matches
from wikisync.gamestate.binding import Binding
from wikisync.gamestate.roles import Roles, roles
from wikisync.gamestate.rulebook import NAME, NameIndex, Rulebook, same_word, until_amended
from wikisync.gamestate.variables import ANY_PLAYER
from wikisync.patterns import regex
from wikisync.wikitext import idling
from wikisync.wikitext.rosters import Roster
from wikisync.wikitext.tracker import Tracker
from wikisync.wikitext.visible import key

_NO_PLAYER = regex(
    rf"({NAME})(?:, (?:which|who))? (?:is no|(?:is not|isn't|does not count as) an?) ({NAME})"
)
_GLOSS = regex(r" *\(([^()]*)\)$")


@lru_cache(maxsize=64)
def column_index(roster: Roster) -> NameIndex:
    """The first column names the rows, so it is no variable's."""
    return NameIndex(["", *roster.columns[1:]])


class Rows(Rulebook):
    _bound: tuple[object, Binding] | None = None

    def page(self, title: str) -> Tracker:
        return self.draft.tracked(title) if title else self.draft.tracker

    @property
    def roles(self) -> Roles:
        return roles(self)

    @property
    def binding(self) -> Binding:
        """Worked out again when the rules, or the structure of a page, have changed."""
        if self._bound is None or self._bound[0] != self._basis():
            binding = Binding(self.variables, self.roles.players, self.columns)
            if self.draft.has_tracker:
                binding.read(self.draft.tracker)
            for title in self._pages_to_search(binding):
                binding.read(self.page(title), title)
            self._bound = self._basis(), binding
        return self._bound[1]

    def _basis(self) -> object:
        return self.version, dict(self.columns), [page.reader for page in self.draft.trackers()]

    def _pages_to_search(self, binding: Binding) -> list[str]:
        placed = {place.variable for place in binding.places}
        named = {key(x.page) for x in self.variables if x.page is not None and x.name not in placed}
        titles = [x.title for x in self.draft.existing() if self.draft.role(x.title) == "other"]
        return [title for title in titles if key(title) in named or "" in named]

    @property
    def rosters(self) -> list[Roster]:
        """Without a table that is only for idle players."""
        rosters = self.binding.rosters
        is_any_active = any(roster.active for roster in rosters)
        return [x for x in rosters if x.active or not (x.entries and is_any_active)]

    def row_names(self) -> list[str]:
        entries = (entry for roster in self.binding.rosters for entry in roster.entries)
        return list(dict.fromkeys(entry.name for entry in entries))

    @until_amended
    def _said_not_to_play(self) -> set[str]:
        sentences = [x for clue in (" is no", " isn't", " count as") for x in self.mentioning(clue)]
        names = [hit[1] for each in sentences for hit in _NO_PLAYER.finditer(each.text)]
        # The standing rules say much that is not about who plays.
        kinds = {key(x) for x in (*self.roles.players, *(x.columns[0] for x in self.rosters))}
        lines = [line for line in self.standing_text.split("\n") if " is not a" in line]
        names += [x[1] for line in lines for x in _NO_PLAYER.finditer(line) if key(x[2]) in kinds]
        names += self.roles.non_players
        bare = [name.removeprefix("The ") for name in names]
        return {key(each) for name in bare for each in (name, f"The {name}")}

    def is_player(self, name: str) -> bool:
        gloss, others = _GLOSS.search(name), self._said_not_to_play()
        return key(name) not in others and not (gloss and key(gloss[1]) in others)

    def bystanders(self) -> list[str]:
        """The rows that are no player's."""
        return [
            roster.by_name[name][0].name
            for roster in self.rosters
            for name in sorted(self._said_not_to_play() & roster.by_name.keys())
        ]

    def _owners_in(self, roster: Roster) -> set[str]:
        declared = (self.declared(column, owned=True) for column in roster.columns[1:])
        return {variable.owner for variable in declared if variable}

    def means_player(self, noun: str) -> bool:
        if self.roles.players or same_word(noun, "player"):
            return any(same_word(noun, each) for each in ("player", *self.roles.players))
        # The rules do not say, so the players' table does.
        return any(
            same_word(noun, each)
            for roster in self.player_rosters()
            for each in (roster.columns[0], *self._owners_in(roster))
        )

    @until_amended
    def _is_a_kind_of_thing(self, noun: str) -> bool:
        """Whether the rules speak of "each Room" or "the Rooms", as they do of no mere label."""
        stem = re.escape(noun.removesuffix("s"))
        kind = rf"\b(?:(?i:each|every|an?|any) {stem}|(?i:the|all|are) {stem}s)\b"
        return bool(stem) and any(re.search(kind, x.text) for x in self.mentioning(noun[:-1]))

    def player_rosters(self) -> list[Roster]:
        nouns = self.roles.players
        headings = [x.columns[0] for x in self.rosters]
        is_any_headed = any(same_word(x, noun) for x in headings for noun in ("player", *nouns))

        def likeness(roster: Roster) -> tuple[bool, int]:
            owners, heading = self._owners_in(roster), roster.columns[0]
            is_headed = any(same_word(heading, noun) for noun in ("player", *nouns))
            if not nouns:
                is_headed |= any(same_word(heading, owner) for owner in owners)
                return is_headed, len([x for x in roster.columns if self.declared(x, owned=True)])
            is_owned = any(
                same_word(owner, noun) for owner in owners for noun in ("player", *nouns)
            )
            is_of_others = any(same_word(heading, x.owner) for x in self.variables if x.owner)
            is_of_others |= key(heading) not in ANY_PLAYER and (
                is_any_headed or self._is_a_kind_of_thing(heading)
            )
            is_unsaid = key(heading) in ANY_PLAYER and not owners and len(self.rosters) == 1
            return is_headed or (is_owned and not is_of_others) or is_unsaid, 0

        scores = {roster: likeness(roster) for roster in self.rosters}
        if nouns or not scores:
            return [roster for roster, (fits, _) in scores.items() if fits]
        best = max(scores, key=scores.__getitem__)
        return [x for x in scores if x is best or same_word(x.columns[0], best.columns[0])]

    def main_roster(self) -> Roster:
        if rosters := self.player_rosters():
            return max(rosters, key=lambda each: (not each.page, len(each.active)))
        raise Doubt("The tracker has no table of players. `wikisync tracker sync` adds one.")

    def rosters_with(self, column: str) -> list[Roster]:
        return [roster for roster in self.rosters if column_index(roster).find(column)]

    def rosters_of(self, noun: str) -> list[Roster]:
        """The tables whose rows are each a `noun`."""
        headed = [roster for roster in self.rosters if same_word(roster.columns[0], noun)]
        if (self.roles.players or not headed) and self.means_player(noun):
            return self.player_rosters()
        return headed or [
            x for x in self.rosters if any(same_word(noun, y) for y in self._owners_in(x))
        ]

    def members(self, noun: str) -> list[str]:
        """Every `noun` that takes part. To reach none would be to do nothing unawares."""
        if not (names := self._taking_part(self.rosters_of(noun))):
            known = [roster.columns[0] for roster in self.rosters if roster.active]
            reason = f"The tracker does not show which rows are meant by “{noun}”."
            chosen = self.draft.ask(Doubt(reason, near=filter(None, known)))
            return self._taking_part([x for x in self.rosters if x.columns[0] == chosen])
        return names

    def _taking_part(self, rosters: list[Roster]) -> list[str]:
        """One who is struck out in any of the tables is idle in them all."""
        idle = {
            key(x.name)
            for each in rosters
            for x in each.entries
            if x.is_idle and key(x.name) not in each.by_name
        }
        names = {key(x.name): x.name for roster in rosters for x in roster.active}
        return [name for each, name in names.items() if each not in idle and self.is_player(name)]

    def players(self, roster: Roster | None = None) -> list[str]:
        return self._taking_part(
            [roster] if roster else self.player_rosters() or [self.main_roster()]
        )

    def row(self, name: str) -> str:
        """The name as the tracker spells it."""
        for roster in self.rosters:
            for entry in roster.by_name.get(key(name), ()):
                return entry.name
        self.refuse_idle(name)
        active = dict.fromkeys(entry.name for roster in self.rosters for entry in roster.active)
        dressed = [x for x in active if key(re.sub(r"[^\w\s]", "", _GLOSS.sub("", x))) == key(name)]
        if len(dressed) == 1:
            return dressed[0]
        near = near_matches(name, active)
        return self.row(self.draft.ask(Doubt(f"The tracker has no row for “{name}”.", near=near)))

    def is_idle(self, name: str) -> bool:
        entries = (entry for roster in self.binding.rosters for entry in roster.entries)
        is_marked = any(entry.is_idle and key(entry.name) == key(name) for entry in entries)
        return is_marked or idling.is_commented_out(str(self.draft.tracker), name)

    def refuse_idle(self, name: str) -> None:
        if self.is_idle(name):
            raise Doubt(
                f"{name} is idle: that row is struck out, commented out or listed as idle. "
                "`wikisync tracker unidle` brings it back."
            )
