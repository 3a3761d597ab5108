"""Whose values, which values, and how much: shared by proposals, steps and definitions."""

from functools import partial
from typing import Any

from msgspec.structs import replace

from wikisync.english.chart import LOOSE, UNKNOWN, Chart, Match, phrase, scanner
from wikisync.english.instructions import (
    ACTOR,
    AS_BEFORE,
    BY_ITS_VALUE,
    THOSE,
    Amount,
    Arithmetic,
    Cell,
    Compare,
    Constant,
    Default,
    DieRoll,
    LastResult,
    Members,
    Who,
)
from wikisync.english.lexicon import GUARDS

ONE, TWO = Constant("1"), Constant("2")
ALL = Constant("all")  # of what someone holds
TAKEN = Constant("it")  # whatever the clause before took from someone

phrase("number", "({n:COUNT}|{n:figure})", lambda n: Constant(str(n)))
phrase("literal", "{number}")
phrase("literal", "{text:quoted_name}", lambda text: Constant(text, is_quoted=True))
phrase("literal", "({text:name}|{text:letter})", Constant, UNKNOWN)

phrase("variable", "{name:known_variable} [VALUE]")
phrase("variable", "({name:quoted_name}|{name}) [VALUE]", cost=UNKNOWN)
phrase("variable", "(number|amount) of {name:known_variable}", cost=UNKNOWN)
phrase("own_variable", "[their|its|the] [current] {variable}")


def compared(left: Amount, right: Amount, how: Any = "=", beyond: Any = None) -> Compare | None:
    return None if beyond and how != "=" else Compare(left, beyond or how, right)


def _holds(name: str, right: Amount, **comparison: str) -> Compare | None:
    return compared(Cell(name, ACTOR), right, **comparison)


def _includes(name: str, listed: str = BY_ITS_VALUE) -> Compare:
    return Compare(Members(name, listed), "≥", ONE)


def _lacks(test: Compare) -> Compare | None:
    return replace(test, comparator="<") if test.comparator == "≥" else None


def _is_one(name: str) -> Compare:
    """ "Is a Cook", "in the Galley", "on Team Red"."""
    return Compare(Cell(BY_ITS_VALUE, ACTOR), "=", Constant(name))


# "At least 3 Gold", "a Rank of Mate", "no Gold".
_HOW, _BEYOND = "[{how:COMPARATOR}]", "[{beyond:OR_BEYOND}]"
phrase("holding", f"{_HOW} {{right:number}} {_BEYOND} {{name:known_variable}}", _holds)
phrase("holding", f"a|an {{name:known_variable}} [of] {_HOW} {{right:literal}} {_BEYOND}", _holds)
phrase("holding", "no {name:known_variable}", lambda name: _holds(name, Constant("0")))
phrase("had", "{it:holding}")
phrase("had", "{name:member} in their|its {listed:known_variable}", _includes)
phrase("had", "a|an|the {name}", _includes, UNKNOWN)
phrase("had", "one", _includes(AS_BEFORE), UNKNOWN)
phrase("member", "[a|an|the] ({name}|{name:quoted_name})")
phrase("being", "[a|an] {name}", _is_one)
phrase("being", "{it:whereabouts}")
phrase("being", "not {test:being}", lambda test: replace(test, comparator="≠"))
phrase("whereabouts", "(in|at|on) [the] {name}", _is_one, UNKNOWN)
phrase("predicate", "((has|have) {it:had}|(is|are) [currently] {it:being})")
phrase("predicate", "(does not|doesn't|do not|don't) [already|yet] have {test:had}", _lacks)
phrase("having", "without {test:had}", lambda test: (x := _lacks(test)) and (x,))
phrase("having", "({it:whereabouts}|{it:whose})", lambda it: (it,))
phrase("having", "((who|that) {it:predicates}|with {it:had+})")
phrase("having", "{first:whose} and {rest:having}", lambda first, rest: (first, *rest))
phrase(
    "predicates",
    "{first:predicate} [and {rest:predicates}]",
    lambda first, rest=(): (first, *rest),
)
phrase(
    "whose",
    f"whose {{name:known_variable}} is [currently] {_HOW} {{right:a measure}} {_BEYOND}",
    _holds,
)
phrase("whose", "whose {listed:known_variable} CONTAINS {name:member}", _includes)
phrase("a measure", "the {text:name}", Constant, 2 * UNKNOWN)
phrase("a measure", "(empty|blank)", Constant("none"))
phrase("a measure", "({it:literal}|{it:a result})")
phrase("a measure", "the [current] {variable:known_variable}", Cell)
phrase("a measure", "(their|its) [own] {name:known_variable}", lambda name: Cell(name, ACTOR))

phrase("row", "{name:known_row}")
phrase("row", "({name:quoted_name}|{name})", cost=UNKNOWN)
phrase("but_rows", "[,|<] EXCEPT {rows:row+} [,|>]")
phrase("quantifier", "(every|each|all) [of] [the]", "every")
phrase("quantifier", "any", "any")
phrase("quantifier", "no", "no")
phrase("kind_of_row", "{noun:name}")
phrase("kind_of_row", "{noun:LOWER}", lambda noun: None if noun in GUARDS else noun, LOOSE)
phrase("kind_of_row", "other {noun:kind_of_row}", lambda noun: f"other {noun}")


@scanner("article", "a an")
def _article(chart: Chart, at: int) -> list[Match]:
    """Whether it is of one row. A sentence that opens "A Sailor with no Oil" is of each."""
    return [Match(at + 1, not chart.tokens[at].is_capitalised)]


phrase(
    "who",
    "({quantifier}|{is_one:article}) [active|non-idle|current] {noun:kind_of_row} [{having}] "
    "[{excepted:but_rows}]",
    partial(Who, quantifier="any"),
)
phrase("who", "everyone|everybody [{having}] [{excepted:but_rows}]", partial(Who, noun="player"))
phrase("who", "(anyone|anybody) {having}", partial(Who, noun="player"))
phrase("who", "whoever {having:predicates}", partial(Who, noun="player"))
phrase(
    "who",
    "{noun:name} {having}",
    lambda noun, having: Who(noun=noun, having=having) if noun.endswith("s") else None,
    UNKNOWN,
)
phrase("who", "[each of|all of|all] those|these {_:kind_of_row}", THOSE)
phrase("who", "[the] [{_:kind_of_row} CALLED] {names:row+}", Who)
phrase(
    "who",
    "[the] {name:known_row} (of|in) {table:thing_name}",
    lambda name, table: Who((name,), table=table),
    LOOSE,
)


phrase("an extreme", "(highest|most|greatest|largest)", "highest")
phrase("an extreme", "(lowest|fewest|least|smallest)", "lowest")
phrase("the only", "the", True)
phrase("who", "{it:the leader}")
phrase(
    "the leader",
    "({is_one:the only}|every|each|all) {noun:name} (with|(who|that) (has|have)) the "
    "{end:an extreme} "
    "{name:known_variable}",
    lambda noun, end, name, is_one=False: Who(noun=noun, extreme=(end, name), is_one=is_one),
)


def _each_one(who: Who) -> Who | None:
    """ "Any Sailor who has no Oil" is every such Sailor; "any Sailor" is no one in particular."""
    if who.quantifier == "any" and who.having:
        return replace(who, quantifier="every")
    return who if who.quantifier == "every" else None


phrase("all_of", "{who}", _each_one)
phrase("actor", "(it|they|he|she|them|itself|that {_:WORD})", ACTOR)
phrase("owner", "(their|its|his|her|(that|the) {_:WORD} 's) [own]", ACTOR)
phrase("owner", "{who} 's")
phrase("row_s", "{name:known_row} 's")
phrase("owner", "{names:row_s+}", Who)


def _cells(names: tuple[str, ...], who: Who | None = None) -> tuple[Cell, ...]:
    return tuple(Cell(name, who) for name in names)


phrase("cells", "[both] {who:owner} {names:own_variable+}", _cells)
phrase("cells", "[[the] (value|values) of] {names:plain_variable+} [(of|for) {who}]", _cells)
phrase("plain_variable", "[the] [current] {variable}")
# One that the proposal itself declares is not yet known, and may be written in lower case.
phrase(
    "cells",
    "({who:owner} {name:game_word}|the {name:game_word} of {who})",
    lambda who, name: _cells((name,), who),
    UNKNOWN,
)
phrase(
    "cells", "all {name:known_variable} [VALUE]", lambda name: _cells((name,), Who((), "player"))
)
phrase("unsaid", "{name:known_row} 's", lambda name: Cell(AS_BEFORE, Who((name,))), UNKNOWN)
phrase("cells", "{cell:unsaid}", lambda cell: (cell,))
phrase("cell", "{cell:unsaid}")
phrase("cell", "{who:owner} [current] {variable}", Cell)
phrase("cell", "[the] [current] {variable:known_variable} [VALUE] [of {who}]", Cell)

phrase("die", "[the result of] [a] [roll of] {sides} [roll]", DieRoll)
phrase("rounding", "[,|<] (rounding|rounded|round) {it:which way} [>]")
_WHOLE = "[to (the nearest|a) (whole number|integer)]"
phrase("which way", f"(down|downwards|[any] fractions down) {_WHOLE}", "/down")
phrase("which way", f"(up|upwards|[any] fractions up) {_WHOLE}", "/up")
phrase("which way", "(towards|toward) (zero|0)", "/zero")
phrase("which way", "to the nearest (whole number|integer)", "/nearest")
phrase("simple", "({it:die}|{it:number}|{it:cell})")
phrase("simple", "{it:a result}")
phrase(
    "a result",
    "((the|that|this) (result|roll|outcome) [of (the|that) (roll|die)]|(the|that) (number|amount|"
    "value) "
    "rolled|(that|this|the rolled) (amount|number|value)|that much|that many)",
    LastResult(),
)
phrase("before", "before ([enacting] this PROPOSAL [was enacted|passed]|enactment)", True)
phrase(
    "simple",
    "the number of ({name}|{name:quoted_name}) [in their|in its] {variable:known_variable} "
    "[[that] (they|it) (have|has|had)] [{is_before:before}]",
    Members,
)


def _sum(operator: Any) -> Any:
    return lambda first, second: Arithmetic(operator, (first, second))


# "3 times A plus B" could be read two ways, so arithmetic is only ever on simple terms.
phrase("sum", "{simple}")
phrase("sum", "{first:number} times {second:simple}", _sum("*"))
phrase("sum", "{first:simple} plus|+ {second:simple}", _sum("+"))
phrase("sum", "{first:simple} minus {second:simple}", _sum("-"))
phrase("sum", "the lower|lesser|smaller of {first:simple} and {second:simple}", _sum("min"))
phrase("sum", "the higher|greater|larger of {first:simple} and {second:simple}", _sum("max"))
phrase("sum", "twice|double {simple}", lambda simple: Arithmetic("*", (TWO, simple)))
phrase(
    "sum",
    "half [of] {simple} {rounding}",
    lambda simple, rounding: Arithmetic(rounding, (simple, TWO)),
)
phrase(
    "sum",
    "[their|its|the] [new-player|new player] default|starting|initial [value|values]",
    Default(),
)
phrase("sum", "{first:simple} [,] (times|multiplied by) {second:number}", _sum("*"), LOOSE)
phrase("amount", "[(an amount|a number) equal to] {sum}")
phrase("value", "({it:amount}|{it:literal})")
phrase("value", "{text:a date}", lambda text: Constant(text, is_quoted=True))
phrase("value", "the {text:name}", Constant, 2 * UNKNOWN)
phrase("value", "{text:LOWER}", lambda text: None if text in GUARDS else Constant(text), UNKNOWN)

_MORE = "[more|extra|additional]"
phrase(
    "gift",
    f"[an extra|an additional|a further|another] ({{by:number}}|{{by:die}}) {_MORE} "
    "[of (their|its|his|her)] {variable}",
    lambda by, variable: (by, variable),
)
phrase("gift", f"a|an {_MORE} {{variable:known_variable}}", lambda variable: (ONE, variable))
phrase(
    "gift",
    "[an amount of|a number of] {variable:known_variable} equal to {by:amount}",
    lambda by, variable: (by, variable),
)
phrase(
    "gift",
    "all [of] [their|its|the] [current|remaining] {name:known_variable}",
    lambda name: (ALL, name),
)
phrase("gift", "that (much|many) {variable}", lambda variable: (LastResult(), variable))

for _parts, _fraction in enumerate(("half", "third", "(quarter|fourth)", "fifth"), 2):
    phrase("a fraction", f"[a|one] {_fraction}", Constant(str(_parts)))
phrase("a fraction", "(a|one) tenth", Constant("10"))
phrase(
    "gift",
    "{parts:a fraction} [of] (their|its|his|her) [current] {name:known_variable} [{rounding}]",
    lambda parts, name, rounding="/": (Arithmetic(rounding, (Cell(name, ACTOR), parts)), name),
)


def _at_a_rate(by: Amount, variable: str, held: str, per: Amount = ONE) -> tuple[Amount, str]:
    return Arithmetic("*", (by, Arithmetic("/down", (Cell(held, ACTOR), per)))), variable


phrase(
    "gift",
    "{by:number} {variable:known_variable} for (each|every) [full|whole] [{per:number}] "
    "{held:known_variable} [that] (they|it) (have|has|hold|holds|own|owns)",
    _at_a_rate,
)
