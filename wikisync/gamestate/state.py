"""The tracker's values, seen through the variables that the live rules declare."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property

from wikisync.errors import Doubt, Offer, near_matches
from wikisync.gamestate.binding import loose_mention
from wikisync.gamestate.bystanders import holds, lends_default
from wikisync.gamestate.roles import tracker_title
from wikisync.gamestate.rows import Rows, column_index
from wikisync.gamestate.rulebook import NameIndex, same_word
from wikisync.gamestate.values import Integer, integer
from wikisync.gamestate.variables import Variable
from wikisync.plan.draft import Draft
from wikisync.wikitext.members import Members, is_none
from wikisync.wikitext.rosters import Entry, Roster
from wikisync.wikitext.slots import Slot, is_unseen
from wikisync.wikitext.visible import key, plain

__all__ = ["Gamestate", "same_word", "whose"]

NEW = "new"


class Gamestate(Rows):
    """A `holder` is a row's name, or None for the game as a whole."""

    _heading = ""
    _known_to_be_new: tuple[str, ...] = ()

    @contextmanager
    def only_under(self, heading: str) -> Iterator[None]:
        """Cells are looked for only in the tables that have this in their heading or caption."""
        if heading and not any(key(heading) in key(each.heading) for each in self.rosters):
            raise Doubt(f"The tracker has no table headed “{heading}”.")
        self._heading = key(heading)
        try:
            yield
        finally:
            self._heading = ""

    @cached_property
    def as_read(self) -> "Gamestate":
        """The game before this plan changed anything."""
        return Gamestate(Draft(self.draft.pages), self.special_types, self.readings, self.columns)

    def names(self) -> list[str]:
        """Of every variable, declared or only written on the tracker."""
        names = [variable.name for variable in self.variables]
        names += [column for roster in self.rosters for column in roster.columns[1:]]
        names += [name for name, _ in self.binding.fields]
        return list(filter(None, dict.fromkeys(names)))

    def fields_called(self, name: str) -> list[tuple[str, Slot]]:
        fields = self.binding.fields
        return [fields[at] for at in NameIndex(label for label, _ in fields).find(name)]

    def variable(self, name: str, *, owned: bool) -> Variable:
        """As declared, or as free text if it is only on the tracker."""
        if variable := self.declared(name, owned=owned):
            return variable
        self.draft.page("tracker")
        columns = [x.columns[at] for x in self.rosters for at in column_index(x).find(name)]
        fields = [label for label, _ in self.fields_called(name)]
        for written in columns if owned else fields:
            return Variable(written, "player" if owned else "")
        if columns or fields or self.declared(name, owned=not owned):
            how = "for the whole game, not for a row" if owned else "for each row. Say whose"
            raise Doubt(f"{name} is tracked {how}.")
        reason = f"No rule declares “{name}”, and the tracker has no such column or field."
        chosen = self.draft.ask(Doubt(reason, near=near_matches(name, self.names()), missing=name))
        return self.variable(chosen, owned=owned)

    # Values

    def slot(self, holder: str | None, name: str) -> Slot | None:
        if holder is None:
            slots = [slot for _, slot in self.fields_called(name)]
        else:
            slots = [
                self._cell(roster, entry, at)
                for roster in self.rosters
                if not self._heading or self._heading in key(roster.heading)
                for entry in roster.by_name.get(key(holder), ())
                for at in column_index(roster).find(name)
            ]
        if len(slots) > 1:
            raise Doubt(
                f"The tracker shows {whose(holder, name)} in {len(slots)} places. "
                "Remove the duplicate with `wikisync edit`."
            )
        variable = self.declared(name, owned=holder is not None)
        return (
            self._without_unit(slots[0], variable)
            if slots and variable
            else next(iter(slots), None)
        )

    def _without_unit(self, slot: Slot, variable: Variable) -> Slot:
        text = self.page(slot.page).source[slot.start : slot.end]
        bare = variable.type.bare(text)
        start = slot.start + text.index(bare)
        return slot if bare == text else slot._replace(start=start, end=start + len(bare), width=0)

    def read(self, slot: Slot) -> str:
        return self.page(slot.page).read(slot)

    def _cell(self, roster: Roster, entry: Entry, column: int) -> Slot:
        if roster.is_ragged(entry):
            raise Doubt(
                f"{entry.name}'s row has {len(entry.cells)} cells under {len(roster.columns)} "
                "headings, so it is unclear which is which. Mend the row with `wikisync edit`."
            )
        return self.page(roster.page).cell(roster, entry, column)

    def written(self, holder: str | None, name: str) -> str:
        slot = self.slot(holder, name)
        return self.read(slot) if slot else ""

    def get(self, holder: str | None, name: str) -> str:
        variable = self.variable(name, owned=holder is not None)
        slot = self._found(holder, variable)
        text = self.read(slot) if slot else ""
        if not slot or (not text and holder and not self.is_player(holder)):
            return self.default(variable)
        value = variable.type.spell(text)
        if is_unseen(source := self.page(slot.page).wikitext(slot)) and not variable.type.is_list:
            raise Doubt(f"{whose(holder, name)} is shown by “{source}”, whose value is unclear.")
        if value is None and self.shows_none(variable, text):
            return self._none_as_a_number(holder, variable, text)
        if value is None and self.version:  # a plan may rule a value out, and then change it
            earlier = self.as_read.declared(name, owned=holder is not None)
            value = earlier.type.spell(text) if earlier else None
        if value is None:
            raise Doubt(
                f"{whose(holder, variable.name)} is “{text}” on the tracker, but must be "
                f"{variable.type.description}. Correct it with `wikisync tracker set`."
            )
        return value

    def shows_none(self, variable: Variable, text: str) -> bool:
        """A dash where a number is kept, or a blank in a column that has no noughts."""
        is_a_count = isinstance(variable.type, Integer) and variable.type.spell("0")
        return bool(is_a_count and is_none(text) and (text or "0" not in self._column(variable)))

    def _none_as_a_number(self, holder: str | None, variable: Variable, text: str) -> str:
        if text or variable.default in (None, "0", ""):
            return "0"
        reason = f"{whose(holder, variable.name)} is blank. Is that none, or the default?"
        return self.draft.ask(Doubt(reason, answers=["0", variable.default]))

    def _found(self, holder: str | None, variable: Variable) -> Slot | None:
        """Not found is not absent."""
        if not (slot := self.slot(holder, variable.name)):
            self.look_harder(variable)
        return slot or self.slot(holder, variable.name)

    def checkpoint(self) -> Callable[[], None]:
        """Calling the result forgets what has been answered since about where variables are."""
        answered = {"columns": self.columns, "_known_to_be_new": self._known_to_be_new}
        return lambda: vars(self).update(answered)

    def _is_new(self, variable: Variable) -> bool:
        """To the rules, with this very plan."""
        return key(variable.name) not in self.draft.page("ruleset").text.casefold()

    def _former_names(self, variable: Variable) -> list[str]:
        """Of a variable that this plan has renamed in the rules, and not on the tracker."""
        now = variable.sentence.text if variable.sentence and self.version else ""
        return [
            each.name
            for each in (self.as_read.variables if now else ())
            if each.sentence
            and each.sentence.text.replace(each.name, variable.name) == now
            and self.has_place(each)
        ]

    def suspects(self, variable: Variable) -> list[str]:
        return self._former_names(variable) or self.binding.suspects(
            variable,
            self.rosters_of(variable.owner),
            str(self.draft.ruleset),
            is_new=self._is_new(variable),
        )

    def look_harder(self, variable: Variable) -> None:
        """Ask, if anything on the page that no variable accounts for could be this one."""
        is_elsewhere = variable.is_private or (variable.page and not self.is_tracked_here(variable))
        if is_elsewhere or self.has_place(variable) or variable.name in self._known_to_be_new:
            return
        suspects = self.suspects(variable)
        tracker, places = self.draft.tracker, self.binding.places
        line = "" if self._is_new(variable) else loose_mention(tracker, variable, places)
        if suspects or line:
            place = "column" if variable.owner else "field"
            reason = (
                f"No {place} is called {variable.name}, but “{(suspects or [line])[0]}” may be it."
            )
            reason += " `columns:` in the config settles that for good." * bool(suspects)
            offers = [Offer(each, f"Use “{each}”") for each in suspects[:3]]
            offers.append(Offer(NEW, f"It has no {place} yet"))
            answer = self.draft.ask(Doubt(reason, offers=offers, suggested=(suspects or [""])[0]))
            if answer != NEW:
                self.columns = {**self.columns, variable.name: answer}
                return
        self._known_to_be_new = (*self._known_to_be_new, variable.name)

    def number(self, holder: str | None, name: str) -> int:
        text = self.get(holder, name)
        number = integer(text)
        if number is None:
            raise Doubt(f"{whose(holder, name)} is “{text}”, which is not a whole number.")
        return number

    def round(self) -> str:
        fields = self.draft.tracker.fields if self.draft.has_tracker else []
        slots = [slot for name, slot in fields if key(name) == "round"]
        return self.read(slots[0]) if slots else ""

    def spelled(self, variable: Variable, text: str) -> str:
        value = variable.type.spell(text)
        if value is None:
            raise Doubt(f"{variable.name} cannot be “{text}”: it is {variable.type.description}.")
        return value

    def set(self, holder: str | None, variable: Variable, text: str) -> None:
        """Write a value, adding its column or field if need be, and account for it."""
        may_be_empty = holder is not None and not self.is_player(holder)
        value = "" if may_be_empty and not text else self.spelled(variable, text)
        slot = self._found(holder, variable)
        if slot is None:
            self.add_place(variable, {holder: value})
            slot = self.slot(holder, variable.name)
            if slot is None:
                raise Doubt(f"{holder} has no row in the table that tracks {variable.name}.")
            if holder and value != (variable.default or "") and self.read(slot) == value:
                self._account_for(holder, variable, variable.default or "", value)
        old, page = self.read(slot), self.page(slot.page)
        if is_unseen(page.wikitext(slot)):
            reason = f"{whose(holder, variable.name)} is shown by “{page.wikitext(slot)}”."
            self.draft.ask(Doubt(f"{reason} Replace all of that?", answers=["replace"]))
        if not value and (is_none(old) or variable.type.is_list):
            value = old if is_none(old) else self.none_in(variable)
        if old != value or is_unseen(page.wikitext(slot)):
            page.write_wikitext(slot, value) if old == value else page.write(slot, value)
            self._account_for(holder, variable, old, value)

    def _account_for(self, holder: str | None, variable: Variable, old: str, new: str) -> None:
        self.draft.did(f"{whose(holder, variable.name)}: {_brief(old)} → {_brief(new)}", "")

    def _slots(self, variable: Variable) -> Iterator[Slot]:
        """A row that is there twice is in nobody else's way."""
        if not variable.owner:
            return filter(None, [self.slot(None, variable.name)])
        return (
            self._without_unit(self._cell(roster, entry, at), variable)
            for roster in self.rosters_with(variable.name)
            for at in column_index(roster).find(variable.name)
            for entry in roster.active
            if not roster.is_ragged(entry)
        )

    def _column(self, variable: Variable) -> Iterator[str]:
        """The wikitext of each of its values."""
        return (self.page(slot.page).wikitext(slot) for slot in self._slots(variable))

    def shown_values(self, variable: Variable) -> Iterator[str]:
        return map(self.read, self._slots(variable))

    def has_precedent(self, variable: Variable, value: str) -> bool:
        """Whether the tracker already shows this value for it, or a number where this is one."""
        if is_none(value) or value == variable.default:
            return True
        is_number, shown = integer(value) is not None, self.shown_values(variable)
        return any(
            plain(x) == plain(value) or (is_number and integer(x) is not None) for x in shown
        )

    def none_in(self, variable: Variable) -> str:
        return next(filter(is_none, self._column(variable)), "")

    # Lists

    def listed(self, holder: str | None, name: str) -> list[str]:
        slot = self._found(holder, self.variable(name, owned=holder is not None))
        return Members(
            self.page(slot.page).wikitext(slot) if slot else self.get(holder, name)
        ).names

    def change_list(self, holder: str | None, variable: Variable, out: str, new: str) -> None:
        """Take one member out, put one in, or both, and leave the others as they are written."""
        column = [Members(each) for each in self._column(variable)]
        separator = next((each.separator for each in column if each.separator), "")
        if not (separator or variable.type.is_list):
            raise Doubt(f"Neither the rules nor the tracker show {variable.name} to be a list.")
        if not self._found(holder, variable):
            self.set(holder, variable, self.default(variable))
        slot = self.slot(holder, variable.name)
        assert slot
        page, old = self.page(slot.page), self.read(slot)
        slot = page.with_its_template(slot)
        members = Members(page.wikitext(slot))
        at = max((at for at, x in enumerate(members.names) if same_word(x, out)), default=-1)
        if new:
            others = [name for index, name in enumerate(members.names) if index != at]
            self.spelled(variable, ", ".join([*others, new]))
            new = self.spelled(variable, new)
        if not out:
            text = members.with_member(new, separator or ", ")
        elif new:
            text = members.replacing(at, new)
        else:
            text = members.without(at) or self.none_in(variable)
        page.write_wikitext(slot, text)
        page.load(str(page))  # the cell may now hold another slot
        self._account_for(holder, variable, old, ", ".join(Members(text).names))

    def is_tracked_here(self, variable: Variable) -> bool:
        page = self.draft.pages["tracker"]
        titles = ("", key(tracker_title(self) if isinstance(page, str) else page.title))
        return variable.page is not None and key(variable.page) in titles

    def column(self, name: str) -> dict[str, str]:
        """Each active row's text."""
        return {
            entry.name: self.read(self.page(roster.page).cell(roster, entry, at))
            for roster in self.rosters_with(name)
            for at in column_index(roster).find(name)[:1]
            for entry in roster.active
            if not roster.is_ragged(entry)
        }

    def has_place(self, variable: Variable) -> bool:
        return bool((self.rosters_with if variable.owner else self.fields_called)(variable.name))

    def add_place(self, variable: Variable, values: Mapping[str | None, str]) -> None:
        """Add a column or field. A holder without a value gets the default, if there is one."""
        if variable.is_private:
            raise Doubt(f"{variable.name} is tracked privately, not on the tracker.")
        if variable.page and not self.is_tracked_here(variable):
            raise Doubt(
                f"{variable.name} is tracked on the page “{variable.page}”, and was not found "
                f"there. List that page under `pages.others` in the config."
            )
        if not variable.owner:
            self.draft.tracker.add_field(variable.name, values[None])
            self.draft.did(f"Added the field {variable.name}: {values[None]}", "")
        elif not self.has_place(variable):
            self.members(variable.owner)
            covered = frozenset[str]()
            # Tables may part the players, or part their variables.
            for at in range(len(self.rosters_of(variable.owner)) or 1):
                roster = (self.rosters_of(variable.owner) or [self.main_roster()])[at]
                if not roster.page and not (covered & roster.by_name.keys()):
                    covered = covered.union(roster.by_name)
                    self._add_column(roster, variable, values)
            self.draft.did(f"Added the column {variable.name}", "")

    def _add_column(
        self, roster: Roster, variable: Variable, values: Mapping[str | None, str]
    ) -> None:
        cells = {
            entry.name: values.get(entry.name, variable.default or "")
            for entry in roster.active
            if self.is_player(entry.name) or holds(self, entry.name, variable)
        }
        self.draft.tracker.add_column(roster, variable.name, cells)

    # Defaults

    def default(self, variable: Variable) -> str:
        for name in self.bystanders() if variable.owner else ():
            if lends_default(self, name, variable) and (text := self.written(name, variable.name)):
                return self.spelled(variable, text)
        if variable.default is not None:
            return variable.default
        for answer in self.draft.given():
            name, _, text = answer.rpartition("=")
            if key(name or variable.name) == key(variable.name) and variable.type.spell(text):
                self.draft.accept(answer)
                return self.spelled(variable, text)
        unclear = "".join(
            f" “{x.sentence.text}” is not understood."
            for x in variable.doubts
            if x.bears_on == "default"
        )
        raise Doubt(
            f"No rule gives {variable.name} a default.{unclear} Answer with "
            f"“{variable.name}=VALUE”.",
            answers=[f"{variable.name}={choice}" for choice in variable.type.choices],
        )


def whose(holder: str | None, name: str) -> str:
    return f"{holder}'s {name}" if holder else name


def _brief(value: str) -> str:
    return value.replace("\n", "; ") or "(empty)"
