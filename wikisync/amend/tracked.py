"""Working out amounts and comparisons, and changing tracked values."""

import operator
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import product
from typing import TypeVar

from msgspec.structs import replace

from wikisync.amend import likeness, unsaid
from wikisync.english.instructions import (
    ACTOR,
    BY_ITS_VALUE,
    THOSE,
    Amount,
    Arithmetic,
    Become,
    Cell,
    Change,
    Compare,
    Constant,
    Default,
    DieRoll,
    LastResult,
    Members,
    Operation,
    ResetAll,
    Who,
)
from wikisync.errors import Doubt
from wikisync.gamestate import cautions
from wikisync.gamestate.live import Sentence
from wikisync.gamestate.state import Gamestate, same_word, whose
from wikisync.gamestate.values import ListOf, either, integer
from wikisync.gamestate.variables import Variable
from wikisync.wikitext.members import is_none
from wikisync.wikitext.visible import key

T = TypeVar("T")
_ORDER: dict[str, Callable[[int, int], bool]] = {
    "<": operator.lt, "≤": operator.le, ">": operator.gt, "≥": operator.ge,
}  # fmt: skip
_ARITHMETIC: dict[str, Callable[..., int]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "min": min, "max": max,
    "/down": operator.floordiv, "/up": lambda x, by: -(-x // by),
    "/zero": lambda x, by: min(x // by, -(-x // by), key=abs),
    "/nearest": lambda x, by: (2 * x + by) // (2 * by),
}  # fmt: skip
CAPPED = "Capped: "  # starts the note on a step where a cap applied


def _whole(text: str) -> int:
    number = integer(text)
    if number is None:
        raise Doubt(f"“{text}” is not a whole number.")
    return number


def _of_row(cell: Cell, row: str | None) -> Cell:
    return Cell(cell.variable, Who((row,), table=cell.who.table) if row and cell.who else None)


class Effects:
    """A game extends this with dice, and with what follows from a change."""

    def __init__(self, state: Gamestate) -> None:
        self.state, self.draft = state, state.draft
        self.actor: str | None = None  # who "their" and "its" mean
        self._last_changed: list[str] | None = None
        self._ever_changed: set[str | None] = set()

    def roll(self, sides: int, holder: str | None) -> int:
        raise Doubt("Nothing here can roll dice.")

    def last_result(self, view: Callable[[int], T]) -> T:
        raise Doubt("No die has been rolled, so there is no result.")

    def put(self, holder: str | None, variable: Variable, value: str) -> None:
        self.check_write(holder, variable, value)
        self.state.set(holder, variable, value)

    def is_understood(self, sentence: Sentence) -> bool:
        """By something other than the reader of declarations."""
        return False

    def check_write(self, holder: str | None, variable: Variable, value: str) -> None:
        """Ask, if a sentence that is not understood may forbid this value."""
        for sentence in cautions.against(self.state, holder, variable, value):
            if not self.is_understood(sentence):
                reason = (
                    f"“{sentence.text}” is not understood, and may rule out {value} for "
                    f"{whose(holder, variable.name)}. `readings:` in the config can reword it."
                )
                self.draft.ask(Doubt(reason, answers=["anyway"]))

    def value(self, holder: str | None, name: str) -> str:
        return self.state.get(holder, name)

    @contextmanager
    def acted_by(self, row: str | None) -> Iterator[None]:
        outer, self.actor = self.actor, row
        try:
            yield
        finally:
            self.actor = outer

    def acting(self) -> str:
        if self.actor is None:
            raise Doubt("It is unclear whose value this means. Name the row.")
        return self.actor

    def rows(self, who: Who, variable: str = "") -> list[str]:
        if who == ACTOR:
            return [self.acting()]
        if who == THOSE:
            if self._last_changed is None:
                raise Doubt("It is unclear which rows this refers back to.")
            return self._last_changed
        if who.names:
            return [self.state.row(name) for name in who.names]
        excepted = [self.state.row(name) for name in who.excepted]
        noun, tests = unsaid.tests_of(self.state, who)
        players = [x for x in self.state.members(noun) if x not in excepted]
        rows = [x for x in players if all(self._meets(x, test) for test in tests)]
        rows = self._furthest(rows, *who.extreme) if who.extreme else rows
        if who.is_one and who.quantifier == "every" and len(rows) > 1:
            how = "tie for the {} {}".format(*who.extreme) if who.extreme else "fit that"
            reason = f"{either(rows, 'and')} {how}. Who is meant?"
            answer = self.draft.ask(Doubt(reason, answers=[*rows, "all"]))
            return rows if answer == "all" else [answer]
        return rows

    def _furthest(self, rows: list[str], end: str, name: str) -> list[str]:
        values = {row: self.number(Cell(name, ACTOR), row) for row in rows}
        best = (max if end == "highest" else min)(values.values(), default=0)
        return [row for row in rows if values[row] == best]

    def _meets(self, row: str, test: Compare) -> bool:
        right = self.text(test.right, row)
        if isinstance(test.left, Cell) and test.left.who == ACTOR:
            return self._cell_fits(row, test.left.variable, test.comparator, right)
        return self._fits(self.text(test.left, row), test.comparator, right)

    def _cell_fits(self, holder: str | None, name: str, comparator: str, right: str) -> bool:
        return self._fits(self._compared(holder, name, right), comparator, right)

    def _compared(self, holder: str | None, name: str, right: str) -> str:
        """Beside a number, as in "no Tools" and "2 Tools", a list stands for its length."""
        value, variable = self.value(holder, name), self.state.declared(name, owned=bool(holder))
        if integer(right) is None and not (variable and variable.type.choices):
            likeness.check_unlike(self.state, holder, name, [value], right)
        if integer(right) is None or integer(value) is not None:
            return value
        if variable and variable.type.is_list:
            return str(len(self.state.listed(holder, name)))
        if is_none(value):
            return right if integer(right) == 0 else value
        if not (variable and variable.type.choices):
            raise Doubt(
                f"{whose(holder, name)} is “{value}”, which cannot be compared with {right}."
            )
        return value

    def holders(self, cell: Cell, context: str | None = None) -> list[str | None]:
        if cell.who == ACTOR and context:
            return [context]
        return [*self.rows(cell.who, cell.variable)] if cell.who else [None]

    def text(self, amount: Amount, holder: str | None, variable: Variable | None = None) -> str:
        """The amount's value, where "their" means the holder."""
        match amount:
            case Constant(text, is_quoted):
                is_vague = not is_quoted and text.islower() and len(text) > 1 and text.isalpha()
                if is_vague and not (variable and variable.type.choices) and text != "none":
                    raise Doubt(f"“{text}” may describe a value rather than be one. Quote it.")
                return text.removesuffix(".") if is_quoted and " " not in text else text
            case Cell():
                holders = self.holders(amount, holder)
                if len(holders) != 1:
                    raise Doubt(f"It is unclear whose {amount.variable} is meant.")
                return self.value(holders[0], amount.variable)
            case Default() if variable:
                return self.state.default(variable)
            case DieRoll(sides):
                return str(self.roll(sides, holder))
            case LastResult():
                return self.last_result(str)
            case Members(name, listed, is_before):
                state = self.state.as_read if is_before else self.state
                members = state.listed(holder, listed)
                likeness.check_unlike(self.state, holder, listed, members, name)
                count = sum(same_word(each, name) for each in members)
                return str(count or (len(members) if members and self._means_any(amount) else 0))
            case Arithmetic(sign, operands):
                numbers = [self.number(each, holder) for each in operands]
                if sign.startswith("/") and not numbers[1]:
                    raise Doubt("That would divide by zero.")
                return str(_ARITHMETIC[self._rounding(numbers) if sign == "/" else sign](*numbers))
        raise Doubt("It is unclear whose default is meant.")

    def _means_any(self, counted: Members) -> bool:
        """For "the number of Tools in their Kit", where a Kit is declared as a list of Tools."""
        variable = self.state.declared(counted.variable, owned=True)
        kind = variable.type if variable else None
        return isinstance(kind, ListOf) and same_word(kind.noun, counted.name)

    def _rounding(self, numbers: list[int]) -> str:
        if numbers[0] % numbers[1] == 0 or self.state.conventions.rounding:
            return self.state.conventions.rounding or "/down"
        reason = "This leaves a fraction, and no rule says how to round it."
        return "/" + self.draft.ask(Doubt(reason, answers=["down", "up"]))

    def number(self, amount: Amount, holder: str | None = None) -> int:
        return _whole(self.text(amount, holder))

    def change(self, change: Change) -> None:
        if change.cell.who and change.cell.who.quantifier != "every":
            raise Doubt("It is unclear which row is meant.")
        if change.cell.variable == BY_ITS_VALUE:
            change = unsaid.with_its_list(self.state, change)
        likeness.check_unit(self.state, change)
        if change.receiver:
            self._hand_over(change, change.receiver)
            return
        variable = self.state.variable(change.cell.variable, owned=change.cell.who is not None)
        holders = self.holders(change.cell)
        self._last_changed = [each for each in holders if each] if change.cell.who else None
        self._ever_changed.update(holders)
        with self.state.only_under(change.cell.who.table if change.cell.who else ""):
            self._change_each(change, variable, holders)

    def _parties(self, cell: Cell, facing: Cell) -> list[str | None]:
        """ "Each other Sailor" is other than the one who pays them, and perhaps than more."""
        if not (cell.who and cell.who.noun.startswith("other ") and facing.who):
            return self.holders(cell)
        rows = self.rows(replace(cell.who, noun=cell.who.noun.removeprefix("other ")))
        named = self.holders(facing)
        if done := [row for row in rows if row in self._ever_changed and row not in named]:
            reason = f"Does “{cell.who.noun}” leave out {either(done, 'and')}, dealt with above?"
            if self.draft.ask(Doubt(reason, answers=["left-out", "included"])) == "left-out":
                return [row for row in rows if row not in done]
        return [*rows]

    def _hand_over(self, change: Change, receiver: Cell) -> None:
        gain: Operation = "increase" if change.operation == "spend" else "list"
        givers, takers = self._parties(change.cell, receiver), self._parties(receiver, change.cell)
        for one, other in product(givers, takers):
            if one is None or one != other or change.cell.variable != receiver.variable:
                amount = Constant(self.text(change.amount, one), is_quoted=True)
                self.change(Change(_of_row(change.cell, one), change.operation, amount))
                self.change(Change(_of_row(receiver, other), gain, amount))
        self._last_changed = None

    def _change_each(self, change: Change, variable: Variable, holders: list[str | None]) -> None:
        # Every amount is worked out first, as one may rest on a value that is among those changed.
        known = variable if change.operation == "set" else None
        amounts = [self.text(change.amount, holder, known) for holder in holders]
        if change.operation == "swap":
            amounts.reverse()
        for holder, amount in zip(holders, amounts, strict=True):
            if "list" in change.operation:
                self._change_list(holder, variable, amount, change)
                continue
            if change.was:
                self._check_old_value(holder, variable, self.text(change.was, holder, variable))
            if change.operation in ("set", "swap"):
                is_emptied = variable.type.is_list and (is_none(amount) or amount == "0")
                self.put(holder, variable, "" if is_emptied else amount)
                continue
            by = _whole(amount)
            if change.operation == "spend" and by < 0:
                raise Doubt(f"{by} cannot be paid.")
            if change.operation == "spend" and self.state.number(holder, variable.name) < by:
                raise Doubt(f"{whose(holder, variable.name)} is less than {by}.")
            limit = self.number(change.limit, holder) if change.limit else None
            self.shift(holder, variable, by if change.operation == "increase" else -by, limit)

    def _check_old_value(self, holder: str | None, variable: Variable, said: str) -> None:
        if not self._fits(old := self.value(holder, variable.name), "=", said):
            reason = f"{whose(holder, variable.name)} is {old}, not {said}. Change it even so?"
            self.draft.ask(Doubt(reason, answers=["anyway"]))

    def _check_whole_name(self, variable: Variable, name: str) -> None:
        """ "Bow and Arrow" may be one thing."""
        if variable.name not in unsaid.listed_as(self.state, name):
            reason = f"“{name}” is in nobody's {variable.name} yet. Is it a whole name by itself?"
            self.draft.ask(Doubt(reason, answers=["whole"]))

    def _change_list(
        self, holder: str | None, variable: Variable, name: str, change: Change
    ) -> None:
        is_added, members = change.operation == "list", self.state.listed(holder, variable.name)
        if is_added and change.amount == Constant(name):
            self._check_whole_name(variable, name)
        out, new = (change.was.text if change.was else "", name) if is_added else (name, "")
        if out:
            likeness.check_unlike(self.state, holder, variable.name, members, out)
        others = [each for each in members if not same_word(each, out)]
        held = len(members) - len(others)
        is_of_each = change.cell.who and change.cell.who.noun and change.operation != "unlist one"
        if out and not held:
            if is_of_each:
                return
            raise Doubt(f"{whose(holder, variable.name)} has no {out}.")
        if held > 1 and change.operation in ("unlist only", "list"):
            reason = f"{whose(holder, variable.name)} has {out} {held} times. Take just one?"
            self.draft.ask(Doubt(reason, answers=["one"]))
        times = held if change.operation == "unlist" else 1
        after = [*others, *[out] * (held - times), new]
        self.check_write(holder, variable, ", ".join(filter(None, after)))
        for _ in range(times):
            self.state.change_list(holder, variable, out, new)

    def become(self, instruction: Become) -> None:
        name, value = unsaid.the_one_that_holds(self.state, instruction.value, is_member=False)
        self.change(Change(Cell(name, instruction.who), "set", Constant(value, is_quoted=True)))

    def add_column(self, name: str) -> None:
        variable = self.state.variable(name, owned=True)
        self.state.look_harder(variable)
        if self.state.has_place(variable):
            self.draft.note(f"The tracker already has {variable.name}.")
        else:
            self.state.add_place(variable, {})

    def shift(
        self, holder: str | None, variable: Variable, by: int, limit: int | None = None
    ) -> None:
        old = self.state.number(holder, variable.name)
        new, kind = old + by, variable.type
        if limit is not None:
            new = min(new, max(old, limit)) if by > 0 else max(new, min(old, limit))
        if kind.minimum is not None:
            new = max(new, kind.minimum)
        elif new < 0 <= old and not kind.allows_negative:
            reason = f"{whose(holder, variable.name)} would be {new}. No rule says if it may be."
            if self.draft.ask(Doubt(reason, answers=["negative", "zero"])) == "zero":
                new = 0
        if kind.maximum is not None and new > kind.maximum:
            new = kind.maximum
            self.draft.note(f"{CAPPED}{whose(holder, variable.name)} cannot be above {new}.")
        self.put(holder, variable, str(new))

    def reset_all(self, instruction: ResetAll) -> None:
        excepted = [self.state.variable(name, owned=True).name for name in instruction.excepted]
        variables = [
            each
            for each in self.state.variables
            if each.owner
            and each.name not in excepted
            and self.state.is_tracked_here(each)
            and (
                not instruction.who.noun
                or same_word(each.owner, instruction.who.noun)
                or same_word("player", instruction.who.noun)
            )
        ]
        if not variables:
            raise Doubt("The rules declare no variables for those rows, so there are no defaults.")
        for row in self.rows(instruction.who):
            for variable in variables:
                self.put(row, variable, self.state.default(variable))

    def compare(self, test: Compare) -> bool:
        if isinstance(test.left, LastResult):
            right = self.text(test.right, self.actor)
            return self.last_result(lambda result: self._fits(str(result), test.comparator, right))
        if not isinstance(test.left, Cell):
            left, right = self.text(test.left, self.actor), self.text(test.right, self.actor)
            return self._fits(left, test.comparator, right)
        cell = test.left
        variable = self.state.declared(cell.variable, owned=cell.who is not None)
        results = [
            self._cell_fits(x, cell.variable, test.comparator, self.text(test.right, x, variable))
            for x in self.holders(cell)
        ]
        quantifier = cell.who.quantifier if cell.who else "every"
        if quantifier == "every":
            return bool(results) and all(results)
        enough = sum(results) >= (cell.who.at_least if cell.who else 1)
        return enough == (quantifier == "any")

    def _fits(self, left: str, comparator: str, right: str) -> bool:
        first, second = integer(left), integer(right)
        if comparator in "=≠":
            same = first == second if first is not None else key(left) == key(right)
            same |= is_none(left) and is_none(right)
            return same == (comparator == "=")
        if is_none(left) or is_none(right):
            self.draft.note("A value of “-” is neither below nor above any number.")
            return False
        if first is None or second is None:
            raise Doubt(f"“{left}” and “{right}” cannot be compared as numbers.")
        return _ORDER[comparator](first, second)
