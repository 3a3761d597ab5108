"""Which variable is meant by a value alone, as in "make Ash a Cook" and "each Weary Sailor"."""

from wikisync.errors import Doubt
from wikisync.gamestate.state import Gamestate, same_word
from wikisync.gamestate.values import ListOf
from wikisync.wikitext.members import Members
from wikisync.wikitext.visible import key

_FLAGS = {"yes": "no", "true": "false"}


def _is_called(word: str, value: str, variable: str) -> bool:
    return any(same_word(word, x) for x in (value, f"{variable} {value}", f"{value} {variable}"))


def held_as(state: Gamestate, word: str) -> dict[str, str]:
    """Each variable that the rules or its column give this value, and how it is spelled there."""
    found = {}
    for name in state.names():
        declared = state.declared(name, owned=True)
        if declared and declared.type.is_list:
            continue
        known = [*state.column(name).values(), *(declared.type.choices if declared else ())]
        if same_word(name, word):  # "Infected", where that is Yes or No
            values = {key(each): each for each in known}
            for true, false in _FLAGS.items():
                if true in values and values.keys() <= {true, false}:
                    found[name] = values[true]
        elif spelt := [each for each in known if _is_called(word, each, name)]:
            found[name] = spelt[-1]
    return found


def listed_as(state: Gamestate, word: str) -> dict[str, str]:
    """The same, of the lists that can have it as a member."""
    found = {}
    for variable in state.variables:
        if isinstance(variable.type, ListOf):
            known = [x for each in state.shown_values(variable) for x in Members(each).names]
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
