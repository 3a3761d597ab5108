"""Carrying out instructions in order, each against the results of those before it."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from difflib import get_close_matches
from functools import cached_property, partial
from itertools import count

from wikisync import limits
from wikisync.amend import ascension, deferred, recounting, scopes, structure, trials
from wikisync.amend.insertion import insert
from wikisync.amend.quotations import as_seen
from wikisync.amend.replacement import remove, replace
from wikisync.amend.targets import Targets
from wikisync.amend.titles import spellings, titled
from wikisync.amend.tracked import Effects
from wikisync.english import instructions as say
from wikisync.english.instructions import Condition, Instruction
from wikisync.english.lexicon import both_numbers
from wikisync.english.tokens import Names
from wikisync.errors import ANYTHING, Doubt
from wikisync.gamestate.roles import Roles
from wikisync.plan.model import Page
from wikisync.wikitext.lines import Line
from wikisync.wikitext.ruleset import Rule
from wikisync.wikitext.visible import key


class Enactment(ABC):
    """A game extends this with its own kinds of instruction."""

    def __init__(self, effects: Effects, facts: Mapping[str, bool]) -> None:
        self.effects, self.state, self.draft = effects, effects.state, effects.draft
        self.facts = {fact_key(title): passed for title, passed in facts.items()}
        self.targets = Targets(self.draft)
        self.last_condition: bool | None = None
        self.stopped = False
        self.rewordings: dict[str, str] = {}  # that the proposal makes to its own words
        self._last_proposals: list[say.Enacted] = []
        self._stripped: list[deferred.Deferred] = []
        self._depth = 0
        self._substeps: dict[str, Iterator[str]] = {}
        self._facts_asked_for: dict[str, str] = {}  # and at which step
        self.undoable: list[object] = [self, self.targets, effects]

    @cached_property
    def _roles(self) -> Roles:
        """As they were before the proposal, which may rename one and then the other."""
        return (self.state.as_read if self.state.version else self.state).roles

    def checkpoint(self) -> Callable[[], None]:
        restore = trials.checkpoint(self.draft, self.undoable)
        restore_state = self.state.checkpoint()

        def restore_all() -> None:
            asked = self._facts_asked_for
            restore()
            restore_state()
            self._facts_asked_for = asked
            self.state.rules_changed()

        return restore_all

    def attempt(self, instruction: Instruction) -> trials.Trial:
        return trials.attempt(self.draft, self.checkpoint(), lambda: self.carry_out(instruction))

    def names(self) -> Names:
        titles = [x for rule in self.draft.ruleset.rules() for x in spellings(rule.title)]
        variables = self.state.names()
        rows, referee = self.state.row_names(), key(self.state.roles.referee)
        # What the referee gives may be made for the purpose, though they have a row.
        payers = [row for row in rows if key(row).removeprefix("the ") != referee]
        names = Names(title=titles, row=rows, payer=payers)
        for name, page in self.draft.pages.items():
            if isinstance(page, Page) and self.draft.role(page.title) == "other":
                names.add("page", name, page.title)
                names.add("page", page.title)
        for name in variables:
            for spelling in both_numbers(name):
                names.add("variable", spelling, name)
        for name in variables:
            names.add("variable", name)
        return names

    def carry_out(self, instruction: Instruction) -> None:
        match instruction:
            case say.Several():
                self._in_turn(instruction)
            case say.Conditional():
                if self.decide(instruction):
                    self.carry_out(instruction.then)
            case say.Either(readings):
                self.carry_out(self._one_of(readings))
            case say.ForEach(who, then) if self.draft.has_tracker:
                recounting.check_values_read(self.draft, instruction)
                self.for_each(self.effects.rows(who), then)
            case (
                say.Change() | say.ResetAll() | say.AddColumn() | say.Become() | say.ForEach()
            ) if not (self.draft.has_tracker or self._depth):
                raise Doubt(f"This changes a tracked value. {self.draft.pages['tracker']}")
            case say.Change():
                self.effects.change(instruction)
            case say.ResetAll():
                self.effects.reset_all(instruction)
            case say.Become():
                self.effects.become(instruction)
            case say.AddColumn(name):
                self.effects.add_column(name)
            case say.Stop():
                self.stopped = True
                self.draft.did(f"The proposal does nothing{'' if instruction.whole else ' more'}.")
            case say.Following(say.RuleRef() as scope):
                self.targets.remember(self.targets.one(scope).rule)
                self.targets.page = next(iter(scopes.pages_named(scope)), "")
            case say.Following():
                pass
            case say.Replace() if say.RuleRef(pointer="proposal") in say.parts(instruction):
                self._reword_proposal(instruction)
            case say.CarryOut():
                self._carry_out_rules(instruction)
            case say.Unread():
                raise Doubt("The condition holds, but wikisync cannot read the instruction.")
            case _:
                page = scopes.page_for(
                    self.draft, instruction, self.targets.page, partial(self._try_on, instruction)
                )
                self._amend_on(instruction, page)

    def _in_turn(self, several: say.Several) -> None:
        if self.draft.has_tracker:
            recounting.check_same_rows(self.state, several)
        if several.share_a_verb:
            recounting.check_values_read(self.draft, several)
        targets, acted_on, lines = self.targets, list[Rule](), list[Line]()
        referents = targets.recent_lines, targets.added_lines
        at_first = [{}, *(recounting.counted(targets, x) for x in several.instructions[1:])]
        for each, counted in zip(several.instructions, at_first, strict=True):
            if several.share_a_verb:
                targets.recent_lines, targets.added_lines = referents
            recounting.check_unmoved(targets, each, counted)
            self.carry_out(each)
            acted_on += targets.recent
            lines += targets.recent_lines
        if several.share_a_verb:  # so a later "it" could be any of them
            targets.recent = list(dict.fromkeys(acted_on))
            targets.recent_lines = list(dict.fromkeys(lines))

    def _try_on(self, instruction: Instruction, page: str) -> trials.Trial:
        act = partial(self._amend_on, instruction, page)
        return trials.attempt(self.draft, self.checkpoint(), act)

    def _amend_on(self, instruction: Instruction, page: str) -> None:
        self.targets.page = page
        try:
            with scopes.on_page(self.draft, page):
                self._amend(instruction)
        finally:
            self.state.rules_changed()

    def _one_of(self, readings: tuple[Instruction, ...]) -> Instruction:
        """The pages may rule readings out, or show that they come to the same edit."""
        if name := self.draft.answered([trials.name_of(each) for each in readings]):
            return next(each for each in readings if trials.name_of(each) == name)
        tried = [(each, self.attempt(each)) for each in readings]
        live = trials.distinct(tried)
        if len(live) < 2:
            return max(
                live or tried, key=lambda each: bool(each[1].doubt and each[1].doubt.suggested)
            )[0]
        live.sort(key=lambda each: bool(each[1].doubt))
        offers = [trials.offer(*each, "Read it this way") for each in live[: trials.MOST_READINGS]]
        is_likelier = not live[0][1].doubt and live[1][1].doubt
        raise Doubt(
            "This can be read in two ways.",
            offers=offers,
            suggested=offers[0].answer * bool(is_likelier),
        )

    def for_each(self, rows: Iterable[str], instruction: Instruction) -> None:
        for row in rows:
            with self.effects.acted_by(row):
                self.carry_out(instruction)
        if self.draft.current.did and self.draft.current.outcome == "not-applicable":
            self.draft.current.outcome = "done"

    def _amend(self, instruction: Instruction) -> None:
        self.targets.check_pairs(instruction)
        match instruction:
            case say.AddRule():
                structure.add_rule(self.targets, instruction)
            case say.Rename():
                structure.rename(self.targets, instruction)
            case say.Retag():
                structure.retag(self.targets, instruction)
            case say.Move():
                structure.move(self.targets, instruction)
            case say.Swap():
                structure.swap(self.targets, instruction)
            case say.Copy():
                structure.copy(self.targets, instruction)
            case say.Split():
                structure.split(self.targets, instruction)
            case say.Insert():
                with self.targets.editing_text():
                    insert(self.targets, instruction)
            case say.NameRoles():
                self._amend(ascension.renaming(instruction, self._roles))
            case say.NameTracker(title):
                ascension.name_tracker(self.targets, title)
            case say.ResetTags():
                ascension.reset_tags(self.targets, instruction)
            case say.Replace():
                terms = (
                    None if self.targets.page else ascension.throughout(instruction, self._roles)
                )
                with self.targets.editing_text():
                    replace(self.targets, terms or instruction)
                if terms:
                    ascension.mend_articles(self.targets, terms)
            case say.Remove():
                with self.targets.editing_text():
                    remove(self.targets, instruction)
            case say.StripMarker(marker, titles, lines):
                self._stripped = deferred.strip(self.draft, marker, titles=titles, lines=lines)
            case _:
                raise Doubt("This is not something that can be done here.")

    def _reword_proposal(self, instruction: say.Replace) -> None:
        for old, new in instruction.pairs:
            if not (isinstance(old, say.Quoted) and isinstance(new, say.Text)):
                raise Doubt("Quote the words that are to change in this proposal.")
            words = new.source.removesuffix(".") if new.ends_sentence else new.source
            self.rewordings[as_seen(old.text)] = words
            self.draft.did(f"In this proposal, “{as_seen(old.text)}” is read as “{words}”")

    # Conditions

    def decide(self, conditional: say.Conditional) -> bool:
        step = self.draft.current
        step.condition = conditional.wording
        if not isinstance(conditional.condition, say.SameProposals | say.Otherwise):
            parts = say.parts(conditional.condition)
            self._last_proposals = [each for each in parts if isinstance(each, say.Enacted)]
        # An answer never sets one branch against another: those on proposals have become facts.
        answer = self.draft.answered(["yes", "no"])
        is_implied = (
            isinstance(conditional.condition, say.Otherwise) and self.last_condition is not None
        )
        if answer and not (is_implied or self._is_settled(conditional.condition)):
            holds = answer == "yes"
            if "rule" in conditional.wording.lower():  # "it" may now mean a rule named there
                self.targets.forget()
        else:
            try:
                holds = self.holds(conditional.condition)
            except Doubt as doubt:
                self.last_condition = None
                if doubt.missing == ANYTHING:
                    raise
                reason = f"{doubt} Does this hold: “{conditional.wording}”?".strip()
                raise Doubt(reason, answers=["yes", "no"], missing=doubt.missing) from None
        if not isinstance(conditional.condition, say.Otherwise):
            self.last_condition = holds
        if not holds:
            self.draft.note(f"“{conditional.wording}” does not hold.")
            step.outcome = step.outcome if step.did else "not-applicable"
            if not (conditional.then == say.Unread() and "rule" in conditional.wording):
                self._pass_over(conditional.then)
        return holds

    def learn(self, condition: Condition, answer: str | None) -> None:
        """Take what a "yes" or "no" to this condition shows about other proposals."""
        match condition:
            case say.Enacted(title) if answer:
                self.facts[fact_key(title)] = answer == "yes"
            case say.Not(inner) if answer:
                self.learn(inner, "no" if answer == "yes" else "yes")
            case say.Joined(needs_all, conditions) if needs_all == (answer == "yes"):
                for each in conditions:
                    self.learn(each, answer)

    def _is_settled(self, condition: Condition) -> bool:
        inner = condition.condition if isinstance(condition, say.Not) else condition
        return isinstance(inner, say.Enacted) and fact_key(inner.title) in self.facts

    def _pass_over(self, instruction: Instruction) -> None:
        """A later "that rule" means the one that this names, though nothing was done to it."""
        named = [each for each in say.parts(instruction) if _names_a_rule(each)]
        if named:
            self.targets.forget()
        if len(named) == 1 and isinstance(named[0], say.RuleRef):
            rules = titled(self.draft.ruleset.rules(), named[0].title, lambda _: None)
            if len(rules) == 1:
                self.targets.remember(rules[0])
        match instruction:
            case say.Replace(((say.Quoted() as old, _),)) | say.Remove((say.Quoted() as old,)):
                self.targets.tested = old  # for "otherwise, replace it with…"

    def holds(self, condition: Condition) -> bool:
        match condition:
            case say.Not():
                return not self.holds(condition.condition)
            case say.Joined():
                self._check_facts(condition)
                return (all if condition.needs_all else any)(map(self.holds, condition.conditions))
            case say.Compare() if self.draft.has_tracker:
                return self.effects.compare(condition)
            case say.SameProposals(passed, needs_all) if self._last_proposals:
                results = [self.holds(each) == passed for each in self._last_proposals]
                return all(results) if needs_all else any(results)
            case say.Enacted():
                self._check_facts(condition)
                return self.facts[fact_key(condition.title)]
            case say.Exists():
                return self._exists(condition.place)
            case say.Reads():
                found = self.targets.one(condition.place).span.text
                return key(found).rstrip(".") == key(as_seen(condition.text)).rstrip(".")
            case say.Otherwise() if self.last_condition is not None:
                return not self.last_condition
        raise Doubt("The pages cannot settle this.")

    def _check_facts(self, condition: Condition) -> None:
        titles = [x.title for x in say.parts(condition) if isinstance(x, say.Enacted)]
        if missing := [title for title in titles if fact_key(title) not in self.facts]:
            here = self.draft.current.number
            if here not in [self._facts_asked_for.setdefault(fact_key(x), here) for x in missing]:
                raise Doubt("This turns on the same proposal.", missing=ANYTHING)
            options = " ".join(f'--fact "{title}=enacted"' for title in missing)
            raise Doubt(f"This turns on how another proposal ended: give {options} (or =failed).")

    def _exists(self, place: say.Place) -> bool:
        if isinstance(place, say.Quoted):
            hits = self.targets.occurrences(place, place.text)
            if hits:
                self.targets.remember(hits[0].rule)
                self.targets.tested = place
            elif isinstance(place.within, say.RuleRef):
                self.targets.remember(self.targets.one(place.within).rule)
            return bool(hits)
        if isinstance(place, say.Part) and place.opening:
            words = say.Text(place.opening.removesuffix("…").removesuffix("..."))
            if not self.targets.occurrences(say.Quoted(words, within=place.within), words):
                return False
        if isinstance(place, say.Subrules) and self.targets.find(place):
            self.targets.tested = place
            return True
        if not isinstance(place, say.RuleRef) or not place.title:
            return bool(self.targets.find(place))
        within = place.within
        if within and isinstance(within, say.RuleRef) and not self._exists(within):
            return False
        rules = list(self.targets.rule(within or say.RuleRef(pointer="ruleset")).walk())
        if titled(rules, place.title, self.draft.note):
            self.targets.remember(self.targets.rule(place))
            return True
        if close := get_close_matches(key(place.title), [key(x.title) for x in rules], 1, 0.9):
            raise Doubt(f"No rule is called “{place.title}”, but one is called “{close[0]}”.")
        if place.is_bare:
            raise Doubt(f"“{place.title}” may not be the name of a rule.")
        return False

    # Deferred rules

    @abstractmethod
    def follow(self, held: deferred.Deferred, numbers: Iterator[str]) -> None:
        """Read the text that was deferred, and carry out its instructions under these numbers."""

    def _carry_out_rules(self, instruction: say.CarryOut) -> None:
        if instruction.rule:
            held = [deferred.Deferred(self.targets.rule(instruction.rule))]
        else:
            held, self._stripped = self._stripped, []
        numbers = self.substep_numbers()
        rules = {each.rule for each in held if not each.line}
        for each in held:
            enclosing = [*each.rule.ancestors(), *([each.rule] if each.line else [])]
            holder = self.draft.ruleset.holder(each.line) if each.line else each.rule
            if holder and self.draft.ruleset.holds(holder) and not rules.intersection(enclosing):
                self.draft.did(f"Carried out {each}")
                with self.nested():
                    self.follow(each._replace(rule=holder), numbers)

    @contextmanager
    def nested(self) -> Iterator[None]:
        """For text that is carried out in the course of another's instruction."""
        if self._depth >= limits.DEFERRED_DEPTH:
            raise Doubt(
                f"Rules carry out each other more than {limits.DEFERRED_DEPTH} deep, which is the "
                "limit. They may be in a loop."
            )
        targets = self.targets
        saved = targets.running_rule, targets.running_line, self.last_condition, self.stopped
        self._depth += 1
        try:
            yield
        finally:
            self._depth -= 1
            targets.running_rule, targets.running_line, self.last_condition, self.stopped = saved

    def substep_numbers(self) -> Iterator[str]:
        number = self.draft.current.number
        return self._substeps.setdefault(number, (f"{number}.{at}" for at in count(1)))


def _names_a_rule(value: object) -> bool:
    """So that a later "that rule" would not mean the one before it."""
    if isinstance(value, say.RuleRef):
        return value.pointer in ("", "page")
    is_unscoped = isinstance(value, say.Quoted) and value.within is None
    return is_unscoped or isinstance(value, say.AddRule | say.Unread | say.Following)


def fact_key(title: str) -> str:
    """The same for a title and for its post's address, which ends in that title's words."""
    if title.startswith(("http://", "https://")):
        title = title.rstrip("/").rpartition("/")[2]
    title = key(title).removeprefix("proposal:").strip()
    return " ".join(re.findall(r"[^\W_]+", title.replace("'", ""))) or title
