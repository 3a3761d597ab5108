"""Changes to tracked values: set, increase, reduce, reset, and the terms that rules define."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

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
    leaves,
    several,
)
from wikisync.english.lexicon import senses
from wikisync.english.phrases.amounts import ALL, ONE, TAKEN, TWO

_VALUES = "value_chunk"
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


def _changes(
    cells: Sequence[Cell], operation: Any, by: Amount, limit: Amount | None = None
) -> Instruction:
    return several([Change(cell, operation, by, limit) for cell in cells])


def _from_own_values(cells: Sequence[Cell], operator: Any, by: Amount) -> Instruction:
    """Each holder's new value is worked out from its own old one."""
    olds = {x: Cell(x.variable, x.who and ACTOR) for x in cells}
    return several([Change(x, "set", Arithmetic(operator, (old, by))) for x, old in olds.items()])


def _gifts(
    who: Who, operation: Any, gifts: Sequence[tuple[Amount, str]], limit: Amount | None = None
) -> Instruction:
    require(operation == "reduce" or all(by != ALL for by, _ in gifts))
    amounts = [(Cell(name, ACTOR) if by == ALL else by, name) for by, name in gifts]
    return several([Change(Cell(name, who), operation, by, limit) for by, name in amounts])


@frame("set", takes="cells|who|to|value|to gifts|role|respectively|everything", inventory=_VALUES)
def _set(slots: Slots) -> Instruction:
    if everything := slots.maybe("everything"):
        require(slots.maybe("to") == Default() or slots.verb == "reset")
        return ResetAll(*everything)
    if gifts := slots.maybe("to gifts"):
        return _gifts(slots.one("who"), "set", gifts)
    if role := slots.maybe("role"):
        require(slots.verb in ("make", "become"))
        return Become(slots.one("who"), role)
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
    return _changes(cells, "set", value or Default())


@frame("increase", "reduce", takes="cells|who|by|to|minimum|maximum", inventory=_VALUES)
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
    return _changes(
        cells, "increase" if is_up else "reduce", by, slots.maybe("maximum" if is_up else "minimum")
    )


@frame(
    "give",
    "take",
    "gain",
    takes="who|gifts|amount|member|to who|from who|to cells|from cells|minimum|maximum",
    inventory=_VALUES,
)
def _give(slots: Slots) -> Instruction:
    is_up = slots.verb not in ("take", "subtract", "deduct", "remove", "lose")
    return _taken_or_given(slots, is_up=is_up)


def _taken_or_given(slots: Slots, *, is_up: bool) -> Instruction:
    operation, way = ("increase", "to") if is_up else ("reduce", "from")
    limit = slots.maybe("maximum" if is_up else "minimum")
    if member := slots.maybe("member"):
        name, removal = member
        listing = "list" if is_up else removal
        return _changes(slots.one(f"{way} cells"), listing, Constant(name, is_quoted=True))
    if slots.peek("amount"):
        return _changes(slots.one(f"{way} cells"), operation, slots.one("amount"), limit)
    if slots.verb in ("gain", "receive", "get", "lose"):
        return _gifts(slots.maybe("who") or ACTOR, operation, slots.one("gifts"), limit)
    who = slots.one("who|to who" if slots.verb != "add" and is_up else f"{way} who")
    return _gifts(who, operation, slots.one("gifts"), limit)


@frame("scale", takes="cells|who|by|rounding", inventory=_VALUES)
def _scale(slots: Slots) -> Instruction:
    cells, by = _cells(slots), _FACTORS.get(slots.verb) or slots.one("by", Constant)
    operator = (slots.maybe("rounding") or "/") if slots.verb in ("halve", "divide") else "*"
    return _from_own_values(cells, operator, by)


def handed_over(taking: Change, receiver: Cell) -> Instruction:
    """From one row to another, so that nothing is made or lost. Its variable may go unsaid."""
    giver = taking.cell
    require(all(x.who and len(x.who.names) == 1 for x in (giver, receiver)) and not taking.limit)
    receiver = Cell(receiver.variable or giver.variable, receiver.who)
    require(giver != receiver)
    if taking.operation.startswith("unlist"):  # just one is given, so just one may be taken
        taken = replace(taking, operation="unlist only") if taking.operation == "unlist" else taking
        return several([taken, Change(receiver, "list", taking.amount)])
    require(taking.operation == "reduce")
    spent = replace(taking, operation="spend")
    if taking.amount == Cell(giver.variable, ACTOR):  # all, which is counted before it is taken
        return several([Change(receiver, "increase", giver), spent])
    require(isinstance(taking.amount, Constant))
    return several([spent, Change(receiver, "increase", taking.amount)])


def _takings(slots: Slots) -> Instruction:
    if whole := slots.maybe("all of cells"):
        return Change(whole, "reduce", Cell(whole.variable, ACTOR))
    return _taken_or_given(slots, is_up=False)


@frame(
    "transfer",
    takes="gifts|amount|member|all of cells|from who|from cells|to who|to cells",
    inventory=_VALUES,
)
def _transfer(slots: Slots) -> Instruction:
    receiver = _receiver(slots, "to who")
    takings = [x for x in leaves(_takings(slots)) if isinstance(x, Change)]
    return several([handed_over(each, receiver) for each in takings])


def _receiver(slots: Slots, roles: str) -> Cell:
    receivers: Sequence[Cell] = slots.maybe("to cells") or [Cell("", slots.one(roles))]
    require(len(receivers) == 1)
    return receivers[0]


@frame("give", takes="taken|who|to who|to cells", inventory=_VALUES)
def _hand_on(slots: Slots) -> Instruction:
    slots.one("taken")
    return Change(_receiver(slots, "who|to who"), "increase", TAKEN)


@frame("set", "increase", "reduce", takes="cells|old value|to", inventory=_VALUES)
def _from_one_to_another(slots: Slots) -> Instruction:
    cells, old, new = slots.one("cells"), slots.one("old value"), slots.one("to", Constant)
    # Without an owner, "raise the Toll from 2 to 3" may well be about a rule's words.
    require(all(cell.who for cell in cells))
    if "set" not in senses()[slots.verb]:
        require(old.text.isdecimal() and new.text.isdecimal() and len(old.text + new.text) < 19)
        require((int(new.text) > int(old.text)) == ("increase" in senses()[slots.verb]))
    return several([Change(cell, "set", new, was=old) for cell in cells])


@frame("add column", takes="column", inventory=_VALUES)
def _add_column(slots: Slots) -> Instruction:
    return AddColumn(slots.one("column"))


@frame("term", takes="who|times", inventory=_VALUES)
def _invoke(slots: Slots) -> Instruction:
    return several([Invoke(slots.verb, slots.maybe("who") or ACTOR)] * (slots.maybe("times") or 1))
