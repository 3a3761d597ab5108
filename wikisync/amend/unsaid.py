"""Which variable is meant by a value alone, as in "make Ash a Cook" and "each Weary Sailor"."""

from msgspec.structs import replace

from wikisync.amend.likeness import FLAG_WORDS, FLAGS
from wikisync.english.instructions import (
    ACTOR,
    BY_ITS_VALUE,
    Cell,
    Change,
    Compare,
    Constant,
    Members,
    Who,
    rebuilt,
)
from wikisync.errors import Doubt
from wikisync.gamestate.state import Gamestate, same_word
from wikisync.gamestate.values import ListOf
from wikisync.wikitext import members
from wikisync.wikitext.visible import key

_FLAGS_AS_WRITTEN = FLAG_WORDS | set(map(str.title, FLAG_WORDS))


def _is_called(word: str, value: str, variable: str) -> bool:
    return any(same_word(word, x) for x in (value, f"{variable} {value}", f"{value} {variable}"))


def held_as(state: Gamestate, word: str) -> dict[str, str]:
    """Each variable that the rules or its column give this value, and how it is spelled there."""
    found: dict[str, str] = {}
    if any(same_word(word, row) for row in state.row_names()):
        return found  # "who is not Ash" is of that row, though it may be another's Ally
    for name in state.names():
        declared = state.declared(name, owned=True)
        if declared and declared.type.is_list:
            continue
        known = [*state.column(name).values(), *(declared.type.choices if declared else ())]
        if same_word(name, word):  # "Infected", where that is Yes or No
            values = {key(each): each for each in known}
            for true, false in FLAGS.items():
                if true in values and values.keys() <= {true, false}:
                    found[name] = values[true]
        elif spelt := [each for each in known if _is_called(word, each, name)]:
            found[name] = spelt[-1]
    return {other: value for name, value in found.items() for other in _like(state, name)} | found


def _like(state: Gamestate, name: str) -> list[str]:
    """Undeclared columns that share a value may well share them all, as a Berth and a Home do."""

    def words(column: str) -> set[str]:
        declared = state.declared(column, owned=True)
        shown = () if declared and declared.type.choices else state.column(column).values()
        return {x for x in shown if x[:1].isalpha() and not members.is_none(x)} - _FLAGS_AS_WRITTEN

    own = words(name)
    return [other for other in state.names() if other != name and own & words(other)]


def listed_as(state: Gamestate, word: str) -> dict[str, str]:
    """The same, of the lists that can have it as a member."""
    found = {}
    for variable in state.variables:
        if isinstance(variable.type, ListOf):
            known = [
                x for each in state.shown_values(variable) for x in members.Members(each).names
            ]
            if spelt := [x for x in (*known, *variable.type.members) if same_word(x, word)]:
                found[variable.name] = spelt[-1]
    return found


def the_one_that_holds(state: Gamestate, word: str, *, is_member: bool) -> tuple[str, str]:
    found = (listed_as if is_member else held_as)(state, word)
    if not found:
        raise Doubt(f"“{word}” is no value that the rules or the tracker show.")
    reason = f"“{word}” is a value of more than one variable. Which is meant?"
    name = state.draft.ask(Doubt(reason, answers=found)) if len(found) > 1 else next(iter(found))
    return name, found[name]


def _with_its_variable(state: Gamestate, test: Compare) -> Compare:
    match test:
        case Compare(Cell(name), how, Constant(word)) if name == BY_ITS_VALUE:
            name, value = the_one_that_holds(state, word, is_member=False)
            return Compare(Cell(name, ACTOR), how, Constant(value, is_quoted=True))
        case Compare(Members(word, name), how, count) if name == BY_ITS_VALUE:
            name, value = the_one_that_holds(state, word, is_member=True)
            return Compare(Members(value, name), how, count)
    return test


def tests_of(state: Gamestate, who: Who) -> tuple[str, list[Compare]]:
    """The kind of row and the tests on it. "Each Cook" and "each Weary Sailor" have one too."""
    noun, tests = who.noun, list(who.having)
    adjective, _, head = noun.rpartition(" ")
    ways = () if state.rosters_of(noun) else ((noun, "player"), (adjective, head))
    for word, kind in ways:
        if word and held_as(state, word):
            noun = kind
            tests.append(Compare(Cell(BY_ITS_VALUE, ACTOR), "=", Constant(word)))
            break
    return noun, [_with_its_variable(state, test) for test in tests]


def picked_by(state: Gamestate, who: Who) -> set[str]:
    """The variables that decide which rows are meant."""
    lefts = [test.left for test in tests_of(state, who)[1]]
    ranked = {who.extreme[1]} if who.extreme else set()
    return ranked | {each.variable for each in lefts if isinstance(each, Cell | Members)}


def with_its_list(state: Gamestate, change: Change) -> Change:
    assert isinstance(change.amount, Constant)
    name, member = the_one_that_holds(state, change.amount.text, is_member=True)
    unsaid = [cell for cell in change.cells if cell.variable == BY_ITS_VALUE]
    named = rebuilt(change, lambda x: Cell(name, x.who) if x in unsaid else x)
    return replace(named, amount=Constant(member, is_quoted=True))
