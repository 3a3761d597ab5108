"""What an edit changes on a page of any kind. Every view of an edit shows this."""

from typing import NamedTuple

from wikisync.plan.model import Edit, Role
from wikisync.plan.rule_diff import RuleChange, rule_changes
from wikisync.plan.tracker_diff import TrackerChange, tracker_change
from wikisync.wikitext.tracker import Tracker

_ORDER: list[Role] = ["ruleset", "tracker", "other"]


class PageChange(NamedTuple):
    title: str
    role: Role
    rules: list[RuleChange]
    cells: TrackerChange

    @property
    def has_cells(self) -> bool:
        return bool(self.cells.fields or self.cells.tables)

    def described(self) -> list[str]:
        return [rule.described() for rule in self.rules] + self.cells.described()


def page_change(edit: Edit) -> PageChange:
    old, new, cells = edit.base.text, edit.text, TrackerChange([], [])
    if edit.role != "ruleset":
        before, after = Tracker(old), Tracker(new)
        if edit.role == "other":  # where a colon is more likely prose
            before.fields = after.fields = []
        cells = tracker_change(before, after)
        old, new = before.without_values(), after.without_values()
    return PageChange(edit.base.title, edit.role, rule_changes(old, new), cells)


def page_changes(edits: list[Edit]) -> list[PageChange]:
    return [page_change(edit) for edit in sorted(edits, key=lambda x: _ORDER.index(x.role))]


def only_rule(edit: Edit) -> str:
    """The title of the one rule that the edit changes, with or without its subrules."""
    changes = rule_changes(edit.base.text, edit.text) if edit.role != "tracker" else []
    paths = [change.path for change in changes]
    outermost = min(paths, key=len, default=())
    is_one = outermost and all(path[: len(outermost)] == outermost for path in paths)
    return outermost[-1] if is_one else ""
