"""Where each variable is on the pages, and what else is there."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from wikisync.gamestate import labels
from wikisync.gamestate.rulebook import NameIndex, same_word
from wikisync.gamestate.values import TEXTS
from wikisync.gamestate.variables import ANY_PLAYER, Variable
from wikisync.wikitext.fields import Field, stated_values
from wikisync.wikitext.members import is_none
from wikisync.wikitext.rosters import Roster
from wikisync.wikitext.slots import Slot, value_text
from wikisync.wikitext.tracker import Tracker
from wikisync.wikitext.visible import key


class Place(NamedTuple):
    """A column or a field."""

    label: str
    is_column: bool
    variable: str  # empty if no rule declares it
    values: list[str]
    page: str = ""
    table: Roster | None = None


class Binding:
    """Rosters and fields, under their variables' names where they have one."""

    def __init__(
        self, variables: Sequence[Variable], nouns: set[str], columns: Mapping[str, str]
    ) -> None:
        self._variables = variables
        self._nouns = {*nouns, *(each.owner for each in variables if each.owner)}
        self._settled = {key(name): key(label) for name, label in columns.items()}
        self.rosters: list[Roster] = []
        self.fields: list[Field] = []
        self.places: list[Place] = []

    def read(self, page: Tracker, title: str = "") -> None:
        """On any page but the tracker, only the variables that are still unplaced are sought."""
        placed = {(place.variable, place.is_column) for place in self.places}
        wanted = [x for x in self._variables if (x.name, bool(x.owner)) not in placed]
        wanted = [x for x in wanted if not (title and x.page) or key(x.page) == key(title)]
        self._page, self._title = page, title
        self._owned = [each.name for each in wanted if each.owner]
        self._shared = {each.name: each for each in wanted if not each.owner}
        fields = list(page.fields)
        rosters = [x for roster in page.rosters for x in self._as_rosters(roster, fields)]
        if not any(
            self._meanings(x.labels[1:], self._owned) != [""] * len(x.labels[1:]) for x in rosters
        ):
            sections = page.reader.of_sections(
                fields, lambda x: any(self._meanings([x], self._owned))
            )
            if sections:
                taken = {cell for entry in sections.entries for cell in entry.cells}
                rosters, fields = [*rosters, sections], [x for x in fields if x[1] not in taken]
        for roster in rosters:
            self._bind_roster(roster)
        self._bind_fields(fields)

    def _meanings(self, sources: Sequence[str], names: Sequence[str]) -> list[str]:
        """Each label's variable. A plain label wins over a dressed one, and two dressed lose."""
        marks, index = list(map(labels.symbol, sources)), NameIndex(names)
        exact = [next((names[at] for at in index.find(mark)), "") for mark in marks]
        aliases = {key(x): y.name for y in self._variables if y.name in names for x in y.aliases}
        exact = [x or aliases.get(key(mark), "") for x, mark in zip(exact, marks, strict=True)]
        settled = {x: self._settled[key(x)] for x in names if key(x) in self._settled}
        free = [name for name in names if name not in exact and name not in settled]
        loose = [
            labels.meaning(source, free, marks, self._page.source) if free and not found else ""
            for source, found in zip(sources, exact, strict=True)
        ]
        meanings = []
        for mark, found, guess in zip(marks, exact, loose, strict=True):
            chosen = next((name for name, label in settled.items() if label == key(mark)), "")
            is_alone = loose.count(guess) == 1
            meanings.append(chosen or found * (found not in settled) or guess * is_alone)
        return meanings

    def _is_noun(self, label: str) -> bool:
        return any(same_word(label, noun) for noun in (*self._nouns, *ANY_PLAYER[:-1]))

    def _as_rosters(self, roster: Roster, fields: list[Field]) -> Iterator[Roster]:
        """The table as it is, or read another way. Page-wide values go into the fields."""
        page, shared = self._page, list(self._shared)
        assert roster.table
        body = roster.table.rows[len(roster.header) :]
        names = [entry.name for entry in roster.entries]
        nouns = [at for at, label in enumerate(roster.columns) if self._is_noun(label)]
        if not any(self._meanings(roster.labels[1:], self._owned)):
            is_one_row = len(body) == 1 and len(body[0].grid) == len(roster.labels) and not nouns
            if is_one_row and any(self._meanings(roster.labels, shared)):
                cells = [page.slot_of(body[0].grid[at]) for at in roster.order]
                fields += zip(roster.labels, cells, strict=True)
                return
            if any(self._meanings(names, self._owned)) and not _is_a_key(roster):
                yield page.reader.transposed(roster.table, roster.heading)
                return
            if any(self._meanings(names, shared)) and len(roster.columns) > 1 and not nouns:
                rows = (entry for entry in roster.entries if len(entry.cells) > 1)
                fields += [(entry.name, page.cell(roster, entry, 1)) for entry in rows]
                return
        if nouns and not self._is_noun(roster.columns[0]):
            roster = page.reader.of_table(roster.table, roster.heading, roster.order[nouns[0]])
        yield roster

    def _bind_roster(self, roster: Roster) -> None:
        meanings = self._meanings(roster.labels[1:], self._owned)
        if self._title and not any(meanings):
            return
        columns, rows = roster.columns[:1], [x for x in roster.active if not roster.is_ragged(x)]
        idle = [
            entry
            for at, variable in enumerate(meanings, 1)
            for entry in rows
            if not variable
            and _says_idle(roster.columns[at], self._page.read(self._page.cell(roster, entry, at)))
        ]
        bound = roster.named(columns, self._title, idle)
        for at, variable in enumerate(meanings, 1):
            label = labels.symbol(roster.labels[at])
            values = (
                [] if variable else [self._page.read(self._page.cell(roster, x, at)) for x in rows]
            )
            is_taken = key(label) in self._settled or self._title
            columns.append(variable or label * (not is_taken))
            self.places.append(Place(label, True, variable, values, self._title, bound))
        self.rosters.append(bound)

    def _bind_fields(self, fields: list[Field]) -> None:
        meanings = self._meanings([label for label, _ in fields], list(self._shared))
        found = [(labels.symbol(x), y, z) for (x, y), z in zip(fields, meanings, strict=True)]
        for name in (name for name in self._shared if name not in meanings):
            found += [(name, slot, name) for slot in self._stated(self._shared[name])]
        for label, slot, variable in found:
            if variable or not self._title:
                self.fields.append((variable or label, slot._replace(page=self._title)))
                self.places.append(
                    Place(label, False, variable, [self._page.read(slot)], self._title)
                )

    def _stated(self, variable: Variable) -> Iterator[Slot]:
        """Prose can speak of a variable without giving its value, so that must look like one."""
        page = self._page
        name = self._settled.get(key(variable.name), variable.name)
        for slot in dict.fromkeys(stated_values(page.source, page.masked, name)):
            text = page.read(slot)
            is_free = type(variable.type) in TEXTS
            is_a_name = re.fullmatch(r"[A-Z0-9][\w'-]*(?: [\w'-]+){0,3}", text)
            if is_a_name if is_free else variable.type.spell(variable.type.bare(text)):
                yield slot

    def suspects(
        self, variable: Variable, tables: list[Roster], rules: str, *, is_new: bool
    ) -> list[str]:
        """The labels of what no variable accounts for and could be this one, likeliest first."""
        scored = {}
        for place in self.places:
            if (
                not place.variable
                and not place.page
                and place.table in (tables if variable.owner else [None])
            ):
                score = labels.resemblance(place.label, variable.name)
                is_explained = re.search(rf"(?i)\b{re.escape(place.label.rstrip('s'))}", rules)
                is_wordless = not re.search(r"[^\W\d]{3}", place.label) or "." in place.label
                if _could_hold(variable, place, is_wordless=is_wordless):
                    score += 0.6 * (is_wordless or not (is_explained or is_new))
                scored[place.label] = score * (
                    not is_explained or is_wordless or variable.name in place.label
                )
        return sorted((x for x in scored if scored[x] >= 0.6), key=lambda x: -scored[x])


def _says_idle(heading: str, value: str) -> bool:
    """In a column that no rule declares, and where it is therefore no state in the game."""
    answers = {"idle": ("yes", "y", "✓", "✔", "true"), "active": ("no", "n", "✗", "✘", "false")}
    return bool(re.match(r"(?i)(?:idled?|inactive)\b", value)) or key(value) in answers.get(
        key(heading).rstrip("?"), ()
    )


def _is_a_key(roster: Roster) -> bool:
    """Its rows are variables, but its columns are no players."""
    return any(
        re.search(r"(?i)meaning|descri|note|default|symbol|icon|value", x)
        for x in roster.columns[1:]
    )


def _could_hold(variable: Variable, place: Place, *, is_wordless: bool) -> bool:
    values = [each for each in place.values if not is_none(each)]
    if type(variable.type) in TEXTS or variable.type.is_list:
        return is_wordless or any(key(each) == key(variable.default or "\0") for each in values)
    fitting = [each for each in values if variable.type.spell(variable.type.bare(each))]
    return 2 * len(fitting) > len(values) or (is_wordless and not values)


def loose_mention(page: Tracker, variable: Variable, places: Sequence[Place]) -> str:
    """A line that has the variable's name, and in or under it something like a value."""
    # A column and a page-wide value can share a name, and the label of one is no sign of the other.
    has_namesake = any(place.variable == variable.name for place in places)
    source = page.without_values() if has_namesake else page.source
    lines = [value_text(line) for line in re.sub(r"(?s)<!--.*?-->", "", source).split("\n")]
    lines = [line for line in lines if line.strip("|-{} ")]
    name = re.compile(rf"(?i)\b{re.escape(variable.name.removesuffix('s'))}s?\b")
    for line, below in zip(lines, [*lines[1:], ""], strict=True):
        if name.search(line):
            is_label = len(name.sub("", line).strip("=:;*|!' ")) < 9 and not below.startswith(
                "class"
            )
            words = re.findall(r"-?[\w']+", name.sub("", line))
            is_typed = type(variable.type) not in TEXTS and not variable.type.is_list
            if is_label or not is_typed or any(variable.type.spell(word) for word in words):
                return line
    return "" if variable.owner else next(_bare_values(page, variable), "")


def _bare_values(page: Tracker, variable: Variable) -> Iterator[str]:
    """Lines that show a value which this variable could hold, and give it no label."""
    if type(variable.type) not in TEXTS and not variable.type.is_list:
        rest = re.sub(r"(?s)<!--.*?-->", "", page.without_values())
        for line in (
            value_text(x).strip("|! ") for x in rest.split("\n") if not x.startswith(("{|", "|-"))
        ):
            words = re.findall(r"-?[\w']+", line)
            if len(words) < 12 and any(variable.type.spell(word) for word in words):
                yield line
