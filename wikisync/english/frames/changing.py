"""Changes to tracked values: set, increase, reduce, reset, and the terms that rules define."""

from collections.abc import Sequence
from typing import Any

from wikisync.english.frames.slots import Slots, frame, require
from wikisync.english.instructions import (
    ACTOR,
    AddColumn,
    Amount,
    Arithmetic,
    Become,
    Cell,
    Change,
    Constant,
    Default,
    Instruction,
    Invoke,
    ResetAll,
    Who,
    several,
)
from wikisync.english.lexicon import senses
from wikisync.english.phrases.amounts import ALL, ONE, TWO

VALUES = "value_chunk"
_FACTORS = {"double": TWO, "triple": Constant("3"), "halve": TWO}


def _cells(slots: Slots) -> Sequence[Cell]:
    if slots.action.variable:
        return [Cell(slots.action.variable, slots.maybe("who") or ACTOR)]
    if cells := slots.maybe("cells"):
        assert isinstance(cells, tuple)
        return cells
    topic = slots.context.topic
    require(slots.one("who") == ACTOR and isinstance(topic, Cell))
    assert isinstance(topic, Cell)
    return [topic]


def changes_of(
    cells: Sequence[Cell], operation: Any, by: Amount, limit: Amount | None = None
) -> Instruction:
    return several([Change(cell, operation, by, limit) for cell in cells])


def _from_own_values(cells: Sequence[Cell], operator: Any, by: Amount) -> Instruction:
    """Each holder's new value is worked out from its own old one."""
    olds = {x: Cell(x.variable, x.who and ACTOR) for x in cells}
    return several([Change(x, "set", Arithmetic(operator, (old, by))) for x, old in olds.items()])


def gifts_of(
    who: Who, operation: Any, gifts: Sequence[tuple[Amount, str]], limit: Amount | None = None
) -> Instruction:
    require(operation == "reduce" or all(by != ALL for by, _ in gifts))
    amounts = [(Cell(name, ACTOR) if by == ALL else by, name) for by, name in gifts]
    return several([Change(Cell(name, who), operation, by, limit) for by, name in amounts])


@frame("set", takes="cells|who|to|value|to gifts|role|respectively|everything", inventory=VALUES)
def _set(slots: Slots) -> Instruction:
    if everything := slots.maybe("everything"):
        require(slots.maybe("to") == Default() or slots.verb == "reset")
        return ResetAll(*everything)
    if gifts := slots.maybe("to gifts"):
        return gifts_of(slots.one("who"), "set", gifts)
    if [chunk.role for chunk in slots.left] == ["who", "role"]:
        require(slots.verb in ("make", "become"))
        return Become(slots.one("who"), slots.one("role"))
    cells = _cells(slots)
    if values := slots.maybe("respectively"):
        each = [
            Cell(x.variable, Who((name,))) for x in cells for name in (x.who.names if x.who else ())
        ]
        each = each if len(cells) == 1 else list(cells)
        require(len(each) == len(values) > 1)
        return several([Change(x, "set", to) for x, to in zip(each, values, strict=True)])
    value = slots.maybe("value" if slots.verb in ("become", "make") else "to")
    require(value or slots.verb == "reset")
    return changes_of(cells, "set", value or Default())


@frame("increase", "reduce", takes="cells|who|by|to|minimum|maximum", inventory=VALUES)
def _shift(slots: Slots) -> Instruction:
    is_up = "increase" in senses()[slots.verb]
    cells = _cells(slots)
    if to := slots.maybe("to", Constant):
        # A value that is already beyond it is not increased to it.
        require(to.text.lstrip("-").isdecimal())
        return _from_own_values(cells, "max" if is_up else "min", to)
    by = slots.maybe("by") or (ONE if slots.verb.endswith("crement") else None)
    require(by)
    assert by
    return changes_of(
        cells, "increase" if is_up else "reduce", by, slots.maybe("maximum" if is_up else "minimum")
    )


@frame("clear", takes="cells", inventory=VALUES)
def _clear(slots: Slots) -> Instruction:
    return changes_of(slots.one("cells"), "set", Constant("", is_quoted=True))


@frame("scale", takes="cells|who|by|rounding", inventory=VALUES)
def _scale(slots: Slots) -> Instruction:
    cells, by = _cells(slots), _FACTORS.get(slots.verb) or slots.one("by", Constant)
    operator = (slots.maybe("rounding") or "/") if slots.verb in ("halve", "divide") else "*"
    return _from_own_values(cells, operator, by)


@frame("swap", takes="cells|with cells", inventory=VALUES)
def _swap(slots: Slots) -> Instruction:
    cells = [*slots.one("cells"), *(slots.maybe("with cells") or ())]
    names = tuple(name for cell in cells for name in (cell.who.names if cell.who else ()))
    require(len(set(names)) == len(names) == 2 and len({cell.variable for cell in cells}) == 1)
    require(all(cell.who and cell.who.names for cell in cells))
    return Change(Cell(cells[0].variable, Who(names)), "swap", Cell(cells[0].variable, ACTOR))


@frame("move", takes="who|to role", inventory=VALUES)
def _move_row(slots: Slots) -> Instruction:
    require(slots.verb in ("move", "promote", "demote", "transfer", "relocate"))
    return Become(slots.one("who"), slots.one("to role"))


@frame("set", "increase", "reduce", takes="cells|old value|to", inventory=VALUES)
def _from_one_to_another(slots: Slots) -> Instruction:
    cells, old, new = slots.one("cells"), slots.one("old value"), slots.one("to", Constant)
    if "set" not in senses()[slots.verb]:
        require(old.text.isdecimal() and new.text.isdecimal() and len(old.text + new.text) < 19)
        require((int(new.text) > int(old.text)) == ("increase" in senses()[slots.verb]))
    return several([Change(cell, "set", new, was=old) for cell in cells])


@frame("add column", takes="column", inventory=VALUES)
def _add_column(slots: Slots) -> Instruction:
    return AddColumn(slots.one("column"))


@frame("term", takes="who|times", inventory=VALUES)
def _invoke(slots: Slots) -> Instruction:
    return several([Invoke(slots.verb, slots.maybe("who") or ACTOR)] * (slots.maybe("times") or 1))
