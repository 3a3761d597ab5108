"""Giving and taking tracked values, and handing them from one holder to another."""

from collections.abc import Sequence

from msgspec.structs import replace

from wikisync.english.frames.changing import VALUES, changes_of, gifts_of
from wikisync.english.frames.slots import Slots, frame, require
from wikisync.english.instructions import (
    ACTOR,
    AS_BEFORE,
    BY_ITS_VALUE,
    Cell,
    Change,
    Constant,
    Instruction,
    Members,
    Who,
    leaves,
    rebuilt,
    several,
)
from wikisync.english.lexicon import senses
from wikisync.english.phrases.amounts import ALL, TAKEN

_FROM, _TO = "from who|from cells|from fund", "to who|to cells|to fund"


@frame(
    "give",
    "take",
    "gain",
    takes=f"who|gifts|amount|member|{_FROM}|{_TO}|minimum|maximum",
    inventory=VALUES,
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
            changes_of(_having(name, cells), "list" if is_up else removal, Constant(name, is_whole))
            for name, removal in members
        ])  # fmt: skip
    if by := slots.maybe("amount"):
        require(slots.verb != "put")  # which may as well set it
        return changes_of(cells or [Cell(AS_BEFORE, _party(slots, way))], operation, by, limit)
    require(not cells)
    if fund := slots.maybe(f"{way} fund"):  # "5 Gold from the Bank"
        (by, unit), *others = slots.one("gifts")
        require(not others and isinstance(by, Constant) and by != ALL)
        require(slots.verb not in ("pay", "give", "put") or not is_up)  # or who pays goes unsaid
        return replace(changes_of([fund], operation, by, limit), unit=unit)
    who = _party(slots, way)
    return gifts_of(who, operation, slots.one("gifts"), limit)


def _having(member: str, cells: Sequence[Cell]) -> list[Cell]:
    """In "each Sailor who has one", it is one of what is given or taken."""
    one = Members(AS_BEFORE, BY_ITS_VALUE)

    def said(cell: Cell) -> Cell:
        return rebuilt(cell, lambda x: Members(member, cell.variable) if x == one else x)

    return list(map(said, cells))


@frame("replace", takes="member|with member|to cells", inventory=VALUES)
def _replace_member(slots: Slots) -> Instruction:
    (old, _), *others = slots.one("member")
    require(slots.verb in ("replace", "swap") and not others)
    new = Constant(slots.one("with member")[0], is_quoted=True)
    cells = slots.one("to cells")
    require(all(cell.who for cell in cells))  # without an owner, it may be a rule that is meant
    return several([Change(cell, "list", new, was=Constant(old)) for cell in cells])


def _party(slots: Slots, way: str) -> Who:
    """Who gets it or gives it up."""
    roles = f"{way} who"
    is_subject = "gain" in senses()[slots.verb] and (way == "to") != (slots.verb == "lose")
    if is_subject:
        roles = "who"
    elif way == "to" and slots.verb not in ("add", "put"):
        roles += "|who"
    who: Who | None = slots.maybe(roles)
    require(who or (is_subject and slots.peek("gifts")))
    return who or ACTOR


def handed_over(taking: Change, receiver: Cell) -> Instruction:
    """Its variable may go unsaid. With a group on one side, each pays or is paid that much."""
    giver = taking.cell
    if receiver.variable == AS_BEFORE:
        receiver = Cell(taking.unit or giver.variable, receiver.who)
    require(giver != receiver and not taking.limit and ACTOR not in (giver.who, receiver.who))
    require(taking.operation == "reduce" or taking.operation.startswith("unlist"))
    if receiver.who and _is_a_group(receiver.who):
        require(taking.operation == "reduce" and isinstance(taking.amount, Constant))
        require(not _is_a_group(giver.who))
    # Nothing may be made or lost, so all of the amount must be there, and just one member goes.
    operation = {"reduce": "spend", "unlist": "unlist only"}.get(taking.operation, taking.operation)
    return replace(taking, operation=operation, receiver=receiver)


def _is_a_group(who: Who | None) -> bool:
    return bool(who and len(who.names) != 1)


def _each_handed_over(slots: Slots, taken: Instruction, receiver: Cell) -> Instruction:
    takings = [each for each in leaves(taken) if isinstance(each, Change)]
    # "4 Gold from Ash and Birch" may be from each or in all.
    named = {x.who for x in (receiver, *(x.cell for x in takings)) if x.who and x.who.names[1:]}
    require(slots.is_apiece or named <= {slots.action.subject})
    require(receiver.who or len(takings) == 1)  # a fund is counted in one thing
    return several([handed_over(each, receiver) for each in takings])


def _takings(slots: Slots) -> Instruction:
    if whole := slots.maybe("all of cells"):
        return Change(whole, "reduce", Cell(whole.variable, ACTOR))
    return _taken_or_given(slots, is_up=False)


@frame(
    "transfer",
    takes=f"gifts|amount|member|all of cells|{_FROM}|{_TO}",
    inventory=VALUES,
)
def _transfer(slots: Slots) -> Instruction:
    receiver = _receiver(slots, "to who")
    return _each_handed_over(slots, _takings(slots), receiver)


@frame("pay", takes=f"gifts|member|who|{_FROM}|{_TO}", inventory=VALUES)
def _pay(slots: Slots) -> Instruction:
    subject = slots.action.subject
    assert subject
    if slots.verb in ("take", "steal"):
        require(not subject.names[1:])
        taken, receiver = _taken_or_given(slots, is_up=False), Cell(AS_BEFORE, subject)
    elif slots.peek(f"who|{_TO}") and slots.verb != "spend":
        held = Cell(BY_ITS_VALUE, subject)
        members = [Change(held, how, Constant(x)) for x, how in slots.maybe("member") or ()]
        taken = several(members) if members else gifts_of(subject, "reduce", slots.one("gifts"))
        receiver = _receiver(slots, "who|to who")
    else:
        require(slots.verb in ("pay", "spend"))
        spent = leaves(gifts_of(subject, "reduce", slots.one("gifts")))
        return several([replace(each, operation="spend") for each in spent])
    return _each_handed_over(slots, taken, receiver)


@frame("give", "gain", takes="gifts|who|to who|from who|from fund", inventory=VALUES)
def _paid_from(slots: Slots) -> Instruction:
    require(slots.verb not in ("gain", "regain", "lose"))  # "gains 1 Gold from X" may say why
    receiver = Cell(AS_BEFORE, slots.one("who|to who"))
    require(slots.peek("from who|from fund"))
    return _each_handed_over(slots, _taken_or_given(slots, is_up=False), receiver)


def _receiver(slots: Slots, roles: str) -> Cell:
    fund: Cell | None = slots.maybe("to fund")
    if fund:
        return fund
    receivers: Sequence[Cell] = slots.maybe("to cells") or [Cell(AS_BEFORE, slots.one(roles))]
    require(len(receivers) == 1 and receivers[0].who)
    return receivers[0]


@frame("give", takes=f"taken|who|{_TO}", inventory=VALUES)
def _hand_on(slots: Slots) -> Instruction:
    slots.one("taken")
    receiver = _receiver(slots, "who|to who")
    require(not _is_a_group(receiver.who))  # what is taken once cannot go to each
    return Change(receiver, "increase", TAKEN)
