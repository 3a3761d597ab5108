"""Changes to tracked values: set, increase, reduce, reset, and the terms that rules define."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from wikisync.english.frames.slots import Slots, frame, require
from wikisync.english.instructions import (
    ACTOR,
    AS_BEFORE,
    BY_ITS_VALUE,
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
_FROM, _TO = "from who|from cells|from fund", "to who|to cells|to fund"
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
    takes=f"who|gifts|amount|member|{_FROM}|{_TO}|minimum|maximum",
    inventory=_VALUES,
)
def _give(slots: Slots) -> Instruction:
    is_up = slots.verb not in ("take", "subtract", "deduct", "remove", "lose")
    return _taken_or_given(slots, is_up=is_up)


def _taken_or_given(slots: Slots, *, is_up: bool) -> Instruction:
    operation, way = ("increase", "to") if is_up else ("reduce", "from")
    limit = slots.maybe("maximum" if is_up else "minimum")
    cells: Sequence[Cell] = slots.maybe(f"{way} cells") or ()
    if members := slots.maybe("member"):
        cells, is_whole = cells or [Cell(BY_ITS_VALUE, _party(slots, way))], len(members) == 1
        return several([
            _changes(cells, "list" if is_up else removal, Constant(name, is_whole))
            for name, removal in members
        ])  # fmt: skip
    if by := slots.maybe("amount"):
        return _changes(cells or [Cell(AS_BEFORE, _party(slots, way))], operation, by, limit)
    if fund := slots.maybe(f"{way} fund"):  # "5 Gold from the Bank"
        gifts = slots.one("gifts")
        require(
            not cells
            and len(gifts) == 1
            and isinstance(gifts[0][0], Constant)
            and gifts[0][0] != ALL
        )
        return replace(_changes([fund], operation, gifts[0][0], limit), unit=gifts[0][1])
    require(not cells)
    who = _party(slots, way)
    return _gifts(who, operation, slots.one("gifts"), limit)


def _party(slots: Slots, way: str) -> Who:
    """Who gets it or gives it up."""
    is_subject = "gain" in senses()[slots.verb]
    is_bare = way == "to" and slots.verb not in ("add", "put")
    who: Who | None = slots.maybe(
        "who" if is_subject else f"who|{way} who" if is_bare else f"{way} who"
    )
    require(who or (is_subject and slots.peek("gifts")))
    return who or ACTOR


@frame("clear", takes="cells", inventory=_VALUES)
def _clear(slots: Slots) -> Instruction:
    return _changes(slots.one("cells"), "set", Constant("", is_quoted=True))


@frame("scale", takes="cells|who|by|rounding", inventory=_VALUES)
def _scale(slots: Slots) -> Instruction:
    cells, by = _cells(slots), _FACTORS.get(slots.verb) or slots.one("by", Constant)
    operator = (slots.maybe("rounding") or "/") if slots.verb in ("halve", "divide") else "*"
    return _from_own_values(cells, operator, by)


def handed_over(taking: Change, receiver: Cell) -> Instruction:
    """Its variable may go unsaid. With a group on one side, each pays or is paid that much."""
    giver = taking.cell
    if receiver.variable == AS_BEFORE:
        receiver = Cell(taking.unit or giver.variable, receiver.who)
    require(giver != receiver and not taking.limit and ACTOR not in (giver.who, receiver.who))
    require(taking.operation == "reduce" or taking.operation.startswith("unlist"))
    is_fixed = isinstance(taking.amount, Constant) and not taking.amount.text.startswith("-")
    require(is_fixed or taking.amount == Cell(giver.variable, ACTOR))
    if receiver.who and _is_a_group(receiver.who):
        require(receiver.who.noun and not _is_a_group(giver.who))
        require(taking.operation == "reduce" and is_fixed)
    # Nothing may be made or lost, so all of the amount must be there, and just one member goes.
    operation = {"reduce": "spend", "unlist": "unlist only"}.get(taking.operation, taking.operation)
    cell, receiver = _apart_from(giver, receiver), _apart_from(receiver, giver)
    return replace(taking, cell=cell, operation=operation, receiver=receiver)


def _is_a_group(who: Who | None) -> bool:
    return bool(who and len(who.names) != 1)


def _apart_from(cell: Cell, other: Cell) -> Cell:
    """Nobody pays themselves, so "each other Sailor" is as "each Sailor"."""
    if not (cell.who and other.who):
        return cell
    return replace(cell, who=replace(cell.who, noun=cell.who.noun.removeprefix("other ")))


def _takings(slots: Slots) -> Instruction:
    if whole := slots.maybe("all of cells"):
        return Change(whole, "reduce", Cell(whole.variable, ACTOR))
    return _taken_or_given(slots, is_up=False)


@frame(
    "transfer",
    takes=f"gifts|amount|member|all of cells|{_FROM}|{_TO}",
    inventory=_VALUES,
)
def _transfer(slots: Slots) -> Instruction:
    receiver = _receiver(slots, "to who")
    takings = [x for x in leaves(_takings(slots)) if isinstance(x, Change)]
    # "Move 4 Gold from every Sailor to Ash" is clear, and "from Ash and Birch" may be in all.
    require(not any(each.cell.who and each.cell.who.names[1:] for each in takings))
    return several([handed_over(each, receiver) for each in takings])


@frame("pay", takes=f"gifts|member|who|{_FROM}|{_TO}", inventory=_VALUES)
def _pay(slots: Slots) -> Instruction:
    subject = slots.action.subject
    assert subject
    if slots.verb in ("take", "steal"):
        require(not subject.names[1:])
        taken, receiver = _taken_or_given(slots, is_up=False), Cell(AS_BEFORE, subject)
    elif slots.peek(f"who|{_TO}") and slots.verb != "spend":
        held = Cell(BY_ITS_VALUE, subject)
        members = [Change(held, how, Constant(x)) for x, how in slots.maybe("member") or ()]
        taken = several(members) if members else _gifts(subject, "reduce", slots.one("gifts"))
        receiver = _receiver(slots, "who|to who")
    else:
        require(slots.verb in ("pay", "spend"))
        spent = leaves(_gifts(subject, "reduce", slots.one("gifts")))
        return several([replace(each, operation="spend") for each in spent])
    return several([handed_over(x, receiver) for x in leaves(taken) if isinstance(x, Change)])


@frame("swap", takes="cells|with cells", inventory=_VALUES)
def _swap(slots: Slots) -> Instruction:
    cells = [*slots.one("cells"), *(slots.maybe("with cells") or ())]
    names = tuple(name for cell in cells for name in (cell.who.names if cell.who else ()))
    require(len(set(names)) == len(names) == 2 and len({cell.variable for cell in cells}) == 1)
    require(all(cell.who and cell.who.names for cell in cells))
    return Change(Cell(cells[0].variable, Who(names)), "swap", Cell(cells[0].variable, ACTOR))


@frame("move", takes="who|to role", inventory=_VALUES)
def _move_row(slots: Slots) -> Instruction:
    require(slots.verb in ("move", "promote", "demote", "transfer", "relocate"))
    return Become(slots.one("who"), slots.one("to role"))


def _receiver(slots: Slots, roles: str) -> Cell:
    fund: Cell | None = slots.maybe("to fund")
    if fund:
        return fund
    receivers: Sequence[Cell] = slots.maybe("to cells") or [Cell(AS_BEFORE, slots.one(roles))]
    require(len(receivers) == 1 and receivers[0].who)
    return receivers[0]


@frame("give", takes=f"taken|who|{_TO}", inventory=_VALUES)
def _hand_on(slots: Slots) -> Instruction:
    slots.one("taken")
    receiver = _receiver(slots, "who|to who")
    require(not _is_a_group(receiver.who))  # what is taken once cannot go to each
    return Change(receiver, "increase", TAKEN)


@frame("set", "increase", "reduce", takes="cells|old value|to", inventory=_VALUES)
def _from_one_to_another(slots: Slots) -> Instruction:
    cells, old, new = slots.one("cells"), slots.one("old value"), slots.one("to", Constant)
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
