"""A sentence may depend on what it changes, and mean that as it was before or after.

In "remove the second step and reword the third", the third may be counted either way.
"""

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations

from wikisync.amend import unsaid
from wikisync.amend.found import brief
from wikisync.amend.targets import Targets
from wikisync.english.instructions import (
    ACTOR,
    BY_ITS_VALUE,
    Become,
    Cell,
    Change,
    ForEach,
    Instruction,
    Part,
    Several,
    Who,
    leaves,
    parts,
    rule_of,
)
from wikisync.errors import Doubt
from wikisync.gamestate.state import Gamestate
from wikisync.plan.draft import Draft
from wikisync.wikitext import prose


def counted(targets: Targets, instruction: Instruction) -> dict[Part, list[str]]:
    """The words of each part that it names by position, in a rule that it names too."""
    found = {}
    for part in parts(instruction):
        if isinstance(part, Part) and part.positions and (rule := rule_of(part)) and rule.title:
            with suppress(Doubt):  # it may be there only once the clauses before it have run
                found[part] = [each.span.text for each in targets.find(part)]
    return found


def check_unmoved(
    targets: Targets, instruction: Instruction, before: dict[Part, list[str]]
) -> None:
    """Words that were changed where they stand are no cause to ask."""
    for part, texts in counted(targets, instruction).items() if before else ():
        scope = " ".join(prose.readable(x.source) for x in targets.scope(rule_of(part)))
        for was, now in zip(before.get(part, ()), texts, strict=False):
            if was not in now and was in scope:
                reason = (
                    f"When this sentence began, that {part.kind} was “{brief(was)}”. Its earlier "
                    f"changes make it “{brief(now)}”. Is that the one? If not, quote the other."
                )
                targets.draft.ask(Doubt(reason, answers=["recounted"]))


def _may_overlap(one: Who | None, other: Who | None) -> bool:
    if one and other and one.names and other.names:
        return not set(one.names).isdisjoint(other.names)
    return one == other or bool(one and other and ACTOR not in (one, other))


def _cells_read(change: Change) -> list[Cell]:
    cells = (x for x in parts(change.amount) if isinstance(x, Cell))
    return [Cell(x.variable, change.cell.who) if x.who == ACTOR else x for x in cells]


def _changes(instruction: Instruction) -> list[Change]:
    return [each for each in leaves(instruction) if isinstance(each, Change)]


def _clashes(together: Several | ForEach) -> Iterator[str]:
    """The variables that one change reads, where another may have just changed them."""
    if isinstance(together, ForEach):  # a row that is named may have had its turn
        changes = _changes(together.then)
        own = {x.variable for change in changes for x in change.cells if x.who == ACTOR}
        read = (cell for x in changes for cell in _cells_read(x))
        yield from (x.variable for x in read if x.who and x.who.names and x.variable in own)
        return
    for earlier, later in combinations(_changes(together), 2):
        for cell in _cells_read(later):
            if any(
                cell.variable == x.variable and _may_overlap(cell.who, x.who) for x in earlier.cells
            ):
                yield cell.variable


def check_values_read(draft: Draft, together: Several | ForEach) -> None:
    if name := next(_clashes(together), ""):
        reason = f"This uses a value of {name} that it also changes. Use the changed value?"
        draft.ask(Doubt(reason, answers=["changed"]))


def check_same_rows(state: Gamestate, several: Several) -> None:
    """Rows picked by a value would be picked anew once that value had been changed."""
    changed: set[str] = set()
    for each in leaves(several):
        groups = [x for x in parts(each) if isinstance(x, Who) and x.noun] if changed else []
        for who in groups:
            picked_by = unsaid.picked_by(state, who)
            if names := sorted(picked_by if BY_ITS_VALUE in changed else picked_by & changed):
                raise Doubt(f"This picks rows by their {names[0]} after changing it.")
        for part in parts(each):
            if isinstance(part, Change):
                changed |= {cell.variable for cell in part.cells}
            elif isinstance(part, Become):
                changed.update(unsaid.held_as(state, part.value))
