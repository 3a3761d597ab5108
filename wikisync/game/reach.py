"""Which of the rules' wordings a change of the pages can have given another meaning."""

from collections.abc import Iterator

from wikisync.amend.titles import spellings
from wikisync.game.play import Play
from wikisync.game.terms import terms
from wikisync.patterns import regex
from wikisync.wikitext.ruleset import Rule

_QUOTATION = regex(r'"[^"]*"')


class Reach:
    """All of them, as when there is nothing to compare with."""

    def includes(self, rule: Rule, text: str) -> bool:
        return True


class ReachOfChange(Reach):
    """Those in a rule that changed, and those that use a name whose meaning did."""

    def __init__(self, before: Play, after: Play) -> None:
        self._unchanged = _live_rules(before) & _live_rules(after)
        self._have_roles_changed = before.state.roles != after.state.roles
        self._titles = {_stem(title) for title in _titles(before) ^ _titles(after)}
        self._names = {_stem(name) for name, _ in set(_meanings(before)) ^ set(_meanings(after))}
        self._follow_terms(after)

    def _follow_terms(self, play: Play) -> None:
        """A term means something else if its definition does, which may use another term."""
        waiting = dict(terms(play.state))
        while reached := [
            verb
            for verb, definitions in waiting.items()
            if any(self.includes(x.sentences[0].rule, x.effects) for x in definitions)
        ]:
            for verb in reached:
                self._names |= {_stem(verb), _stem(waiting.pop(verb)[0].inflected)}

    def includes(self, rule: Rule, text: str) -> bool:
        return rule.source not in self._unchanged or self.is_affected(text)

    def is_affected(self, text: str) -> bool:
        """Whether these very words may now be read in another way."""
        if self._have_roles_changed:
            return True
        low = text.casefold()
        if any(name in low for name in self._names):
            return True
        # A quoted title is read the same whether or not there is such a rule.
        return any(x in _QUOTATION.sub("", low) for x in self._titles if x in low)


def _stem(name: str) -> str:
    return name.casefold().removesuffix("s")


def _live_rules(play: Play) -> set[str]:
    return {rule.source for rule in play.state.by_rule}


def _titles(play: Play) -> set[str]:
    return {each for rule in play.draft.ruleset.rules() for each in spellings(rule.title)}


def _meanings(play: Play) -> Iterator[tuple[str, object]]:
    state = play.state
    for each in state.variables:
        yield each.name, (each.owner, each.type.description)
    for verb, definitions in terms(state).items():
        yield from ((name, "term") for name in (verb, definitions[0].inflected))
    yield from ((name, "row") for name in state.row_names())
    yield from ((name, "column") for roster in state.rosters for name in roster.columns[1:])
    yield from ((name, "field") for name, _ in state.binding.fields)
