"""Effects in play: with dice, with caps, and with what the dynasty makes of a change."""

import re
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from msgspec.structs import replace

from wikisync.amend.tracked import CAPPED, Effects
from wikisync.english.instructions import Cell, Change, Compare, Constant, LastResult, Who
from wikisync.errors import Doubt
from wikisync.game.caps import caps, is_capped
from wikisync.game.dynasty import Dynasty
from wikisync.game.reading import StepReader
from wikisync.game.rolls import Rolls, described
from wikisync.gamestate.live import Sentence
from wikisync.gamestate.state import Gamestate, whose
from wikisync.gamestate.values import integer
from wikisync.gamestate.variables import Variable
from wikisync.patterns import regex
from wikisync.plan.model import Roll

T = TypeVar("T")
_STOPS = regex(r"\b(?:instead|capped|is set to|sets it to|excess|is lost|stops? at)\b")
_AT_THE_LIMIT = "stop at the limit"
PARITIES = {"even": 0, "odd": 1}


class PlayEffects(Effects):
    reader: StepReader

    def __init__(self, state: Gamestate, dynasty: Dynasty[Any], rolls: Rolls) -> None:
        super().__init__(state)
        self.dynasty, self.rolls = dynasty, rolls
        self.occasion: tuple[str, ...] = ()  # the Round in which the action began, and its name
        self.label = ""
        self.result: int | None = None
        # Words for what the action has changed, rolled or done, by which a rule may bear on it.
        self.topics: set[str] = set()
        self.written: set[str] = set()

    # Dice

    def choose(self, name: str, results: Sequence[str], holder: str | None = None) -> str:
        occasion = self.occasion or (self.state.round(), "")
        place = (*occasion, holder or self.actor or "", self.label or self.draft.current.sentence)
        roll = self.rolls.choose(name, results, place)
        if holder and holder != self.actor:
            roll = Roll(f"{name} for {holder}", roll.result, roll.origin)
        self.topics.add(name)
        self.draft.rolls.append(roll)
        self.draft.did(f"Rolled {described(roll)}")
        return roll.result

    def roll_unseen(self, sides: int, holder: str | None) -> int:
        return int(self.choose(f"DICE{sides}", list(map(str, range(1, sides + 1))), holder))

    def roll(self, sides: int, holder: str | None) -> int:
        self.result = None  # after a second die, "the result" could be either's
        return self.rolls.look(self.roll_unseen(sides, holder), int)

    def last_result(self, view: Callable[[int], T]) -> T:
        if self.result is None:
            raise Doubt("It is unclear which roll's result is meant.")
        return self.rolls.look(self.result, view)

    # Reading values

    def rows(self, who: Who, variable: str = "") -> list[str]:
        if not who.noun.startswith("other "):
            return super().rows(who, variable)
        noun, excepted = who.noun.removeprefix("other "), (*who.excepted, self.acting())
        return super().rows(replace(who, noun=noun, excepted=excepted), variable)

    def value(self, holder: str | None, name: str) -> str:
        derive = self.dynasty.derived.get(name)
        if derive and holder and not self.state.slot(holder, name):
            return str(derive(self.state, holder))
        return super().value(holder, name)

    def compare(self, test: Compare) -> bool:
        left, right = test.left, test.right
        if self.actor and isinstance(left, Cell) and left.who and left.who.quantifier == "any":
            raise Doubt(f"This may be about {self.actor}, or about any row.")
        word = right.text if isinstance(right, Constant) and not right.is_quoted else ""
        variable = isinstance(left, Cell) and self.state.declared(
            left.variable, owned=bool(left.who)
        )
        is_described = re.fullmatch("[a-z]{2,}", word) and word != "none"
        if not is_described or (variable and variable.type.spell(word) is not None):
            return super().compare(test)
        if word not in PARITIES or test.comparator not in "=≠":
            raise Doubt(f"“{word}” may describe a value rather than be one.")

        def fits(number: int) -> bool:
            return (number % 2 == PARITIES[word]) == (test.comparator == "=")

        if isinstance(left, LastResult):
            return self.last_result(fits)
        return fits(self.number(left, self.actor))

    # Changing values

    def change(self, change: Change) -> None:
        name, gain = change.cell.variable, self.dynasty.gains.get(change.cell.variable)
        who = change.cell.who
        if not (gain and who) or self.state.declared(name, owned=True):
            return super().change(change)
        if change.operation != "increase" or change.limit or who.quantifier != "every":
            raise Doubt(f"{name} is worked out from other values. Say which of them changes.")
        for row in self.rows(who):
            gain(self, row, self.number(change.amount, row))
        return None

    def shift(
        self, holder: str | None, variable: Variable, by: int, limit: int | None = None
    ) -> None:
        """Only 0 stops a step by itself. At any other bound, it is not said what happens."""
        kind = variable.type
        if kind.minimum or kind.maximum is not None:
            new = self.state.number(holder, variable.name) + by
            if limit is not None:
                new = min(new, limit) if by > 0 else max(new, limit)
            stops = is_capped(self.state, variable.name) if by > 0 else kind.minimum == 0
            bound = kind.maximum if by > 0 else kind.minimum
            stops |= any(str(bound) in x.text and _STOPS.search(x.text) for x in variable.sentences)
            if kind.spell(str(new)) is None and not stops:
                reason = (
                    f"{whose(holder, variable.name)} would be {new}, but is {kind.description}."
                )
                self.draft.ask(Doubt(reason, answers=[_AT_THE_LIMIT], suggested=_AT_THE_LIMIT))
        super().shift(holder, variable, by, limit)

    def is_understood(self, sentence: Sentence) -> bool:
        is_premise = any(premise.match(sentence.text) for premise in self.dynasty.premises)
        if is_premise or sentence in caps(self.state):
            return True
        return bool(sentence.line.mark and self.reader.step(sentence.line))

    def put(self, holder: str | None, variable: Variable, value: str) -> None:
        if self.occasion and variable.unread and variable.sentence and not variable.doubts:
            raise Doubt(
                f"The words “{variable.unread}” are not understood in “{variable.sentence.text}” "
                "Reword that sentence under `readings:` in the config."
            )
        if self.state.written(holder, variable.name) != value:
            self.topics |= {variable.name, *self.dynasty.aliases(variable)}
            self.topics |= {choice for choice in variable.type.choices if choice == value}
        self.written.add(variable.name)
        super().put(holder, variable, value)
        if holder:
            self.follow_change(holder, variable)

    def follow_change(self, holder: str, variable: Variable) -> None:
        self.dynasty.after_change(self.state, holder, variable)
        changed = (variable.name, *self.dynasty.aliases(variable))
        for sentence, (name, words) in caps(self.state).items():
            if self.state.is_player(holder) and any(each in sentence.text for each in changed):
                test = self.reader.condition(f"its {name} is above {words}")
                if not isinstance(test, Compare) or isinstance(test.right, LastResult):
                    raise sentence.not_understood()
                capped, limit = (
                    self.state.variable(name, owned=True),
                    self.number(test.right, holder),
                )
                if (integer(self.state.get(holder, name)) or 0) > limit:
                    floor = capped.type.minimum
                    self.draft.note(f"{CAPPED}{whose(holder, name)} cannot be above {words}.")
                    self.state.set(
                        holder, capped, str(limit if floor is None else max(limit, floor))
                    )
