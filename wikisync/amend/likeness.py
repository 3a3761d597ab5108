"""Values that may be alike though they are written differently, and amounts that may not be."""

from collections.abc import Iterable

from wikisync.english.instructions import Change
from wikisync.errors import Doubt
from wikisync.gamestate.cues import named_in
from wikisync.gamestate.state import Gamestate, same_word, whose
from wikisync.gamestate.values import ListOf
from wikisync.wikitext.visible import key

FLAGS = {"yes": "no", "true": "false"}
FLAG_WORDS = {*FLAGS, *FLAGS.values()}


def check_unlike(
    state: Gamestate, holder: str | None, name: str, values: Iterable[str], word: str
) -> None:
    """Before "Rope x2" is taken to be no Rope, or a tick to be no Yes."""
    variable = state.declared(name, owned=bool(holder))
    known = variable.type.members if variable and isinstance(variable.type, ListOf) else ()
    for value in (x for x in values if x not in known and not same_word(x, word)):
        if named_in(value, (word,)) or (key(word) in FLAG_WORDS and key(value) not in FLAG_WORDS):
            shown = f"“{value}”" if value else "nothing"
            reason = f"{whose(holder, name)} has {shown}. Does that differ from “{word}”?"
            state.draft.ask(Doubt(reason, answers=["differs"]))


def check_unit(state: Gamestate, change: Change) -> None:
    """A fund that is declared as an amount of Gold neither takes nor gives Fish."""
    unit = change.unit or next((cell.variable for cell in change.cells if cell.who), "")
    for cell in (each for each in change.cells if unit and not each.who):
        names = tuple(state.names())
        declaring = [x.text for x in state.mentioning(cell.variable) if "tracked" in x.text]
        said = named_in(" ".join(declaring), names)
        units = [names[at] for at in said if not same_word(names[at], cell.variable)]
        if units and not any(same_word(each, unit) for each in units):
            reason = f"{cell.variable} seems to be counted in {units[0]}, not {unit}."
            state.draft.ask(Doubt(reason, answers=["anyway"]))
