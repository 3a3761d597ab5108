"""What an edit changes among a page's values: field by field, and cell by cell."""

from collections.abc import Iterator
from typing import NamedTuple

from wikisync.plan.matching import Name, align, numbered, out_of_order
from wikisync.wikitext.rosters import Entry, Roster
from wikisync.wikitext.tracker import Tracker


class _Cell(NamedTuple):
    value: str | None
    source: str = ""
    names_an_idle_row: bool = False


_Grid = tuple[list[Name], dict[Name, dict[Name, _Cell]]]
_ABSENT = _Cell(None)


class CellChange(NamedTuple):
    old: str | None
    new: str | None

    @property
    def changed(self) -> bool:
        return self.old != self.new

    def __str__(self) -> str:
        return " → ".join((each or "(empty)").replace("\n", "; ") for each in self)


class TableChange(NamedTuple):
    columns: list[CellChange]
    rows: list[list[CellChange]]
    moved: list[str]  # the rows and columns that are in a new place

    @property
    def changed(self) -> bool:
        cells = (cell for row in [self.columns, *self.rows] for cell in row)
        return bool(self.moved) or any(cell.changed for cell in cells)

    def described(self) -> Iterator[str]:
        for kind, names in (("column", self.columns), ("row", [row[0] for row in self.rows])):
            yield from (f"Added the {kind} {x.new}" for x in names if x.old is None)
            yield from (f"Removed the {kind} {x.old}" for x in names if x.new is None)
        yield from (f"Moved {name}" for name in self.moved)
        yield from (f"{name}: {cell}" for name, cell in self.changed_values())

    def new_values(self) -> Iterator[str]:
        """What the new rows and columns hold."""
        for name, *cells in self.rows:
            for column, cell in zip(self.columns[1:], cells, strict=True):
                if cell.old is None and cell.new:
                    yield f"{name.new}'s {column.new}: {cell.new}".replace("\n", "; ")

    def changed_values(self) -> Iterator[tuple[str, CellChange]]:
        for row in self.rows:
            name = min(filter(None, row[0]), key=len, default="")  # without what marks it
            for column, cell in zip(self.columns, row, strict=True):
                if cell.changed and None not in cell:
                    yield f"{name}'s {column.new}", cell


class TrackerChange(NamedTuple):
    fields: list[tuple[str, CellChange]]
    tables: list[TableChange]

    def changed_values(self) -> dict[str, CellChange]:
        return dict([*self.fields, *(x for table in self.tables for x in table.changed_values())])

    def described(self) -> list[str]:
        fields = [f"{name}: {value}" for name, value in self.fields]
        return fields + [what for table in self.tables for what in table.described()]


def _cells(tracker: Tracker, roster: Roster, entry: Entry) -> list[_Cell]:
    cells = list(map(_Cell, tracker.row_values(roster, entry), map(tracker.source_of, entry.cells)))
    return [each._replace(names_an_idle_row=entry.is_idle) for each in cells[:1]] + cells[1:]


def _grid(tracker: Tracker, roster: Roster) -> _Grid:
    columns = numbered(roster.columns)
    rows = numbered(entry.name for entry in roster.entries)
    cells = (_cells(tracker, roster, entry) for entry in roster.entries)
    return columns, {
        x: dict(zip(columns, y, strict=False)) for x, y in zip(rows, cells, strict=True)
    }


def _fields(tracker: Tracker) -> dict[Name, str]:
    names = numbered(name for name, _ in tracker.fields)
    return dict(zip(names, [tracker.read(slot) for _, slot in tracker.fields], strict=True))


def _cell_change(old: _Cell, new: _Cell) -> CellChange:
    """A change of markup alone is shown as its source, unless it idles or unidles a row."""
    if old.value == new.value and old.names_an_idle_row != new.names_an_idle_row:
        return CellChange(*(f"{x.value}{' (idle)' * x.names_an_idle_row}" for x in (old, new)))
    if old.value == new.value and old.source != new.source:
        return CellChange(old.source, new.source)
    return CellChange(old.value, new.value)


def _table_change(old: _Grid, new: _Grid) -> TableChange:
    columns = list(dict.fromkeys(new[0] + old[0]))
    moved = out_of_order(old[0], new[0]) | out_of_order(list(old[1]), list(new[1]))
    return TableChange(
        [CellChange(x[0] if x in old[0] else None, x[0] if x in new[0] else None) for x in columns],
        [
            [
                _cell_change(*(y[1].get(row, {}).get(x, _ABSENT) for y in (old, new)))
                for x in columns
            ]
            for row in new[1] | old[1]
        ],
        sorted(name for name, _ in moved),
    )


def tracker_change(before: Tracker, after: Tracker) -> TrackerChange:
    """The changed fields, and every table that has a change."""
    old, new = _fields(before), _fields(after)
    fields = [(name[0], CellChange(old.get(name), new.get(name))) for name in new | old]
    was, now = ([_grid(page, roster) for roster in page.rosters] for page in (before, after))
    headers = [[" ".join(x.columns) for x in page.rosters] for page in (before, after)]
    pairs = align(headers[0], headers[1])
    former = {at: was[earlier] for earlier, at in pairs.items()}
    tables = [_table_change(former.get(at, ([], {})), grid) for at, grid in enumerate(now)]
    tables += [_table_change(grid, ([], {})) for at, grid in enumerate(was) if at not in pairs]
    return TrackerChange([x for x in fields if x[1].changed], [x for x in tables if x.changed])
