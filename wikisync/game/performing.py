"""Carrying out an action: its lead-in, each step as it is reached, and what trails it."""

from collections.abc import Callable, Iterator, Sequence
from itertools import count

from wikisync.english.instructions import ACTOR, Change, ForEach, Invoke, Who, parts
from wikisync.english.leads import Lead
from wikisync.errors import Doubt, Offer
from wikisync.game import actions, groups
from wikisync.game.actions import Action
from wikisync.game.play import Play
from wikisync.game.provisos import Proviso, provisos, topic_of
from wikisync.game.rolls import described
from wikisync.game.terms import terms
from wikisync.gamestate.live import Sentence
from wikisync.plan.by_hand import stands_in
from wikisync.plan.draft import REMARK
from wikisync.turn_menu import TurnChoices
from wikisync.wikitext.lines import Line
from wikisync.wikitext.visible import shown

_MOST_TIMES = 100


def perform(
    play: Play, action: Action, actor: str | None = None, choices: TurnChoices | None = None
) -> None:
    draft, effects = play.draft, play.effects
    standing = provisos(play.state, play.dynasty.premises)
    play.choices = choices or play.choices
    effects.occasion = (play.round + play.period_of(action), action.name)
    effects.topics, play.invoked = {"turn"} if actor else set(), set()
    steps = action.steps
    with draft.preliminary(action.lead.text):
        if doubt := actions.broken_list(action):
            raise doubt
        if not actor:  # a dynasty accounts for the lead-in of its own turns
            _account_for(play, action.how)
            steps, actor = _picked(play, action.how, steps), _taker(play, action)
    with effects.acted_by(actor):
        if not play.is_blocked:
            _repeated(play, action.how, lambda: _body(play, action, steps))
        for sentence in action.trailing:
            _sentence(play, sentence, sentence.text)
        if not play.is_blocked:
            _heed(play, action, standing)
    effects.occasion, effects.label = (), ""
    if draft.posts and draft.rolls:
        draft.posts[-1] += f"\n\nRolls: {'; '.join(map(described, draft.rolls))}."


def _account_for(play: Play, how: Lead) -> None:
    if how.unread or how.picks == "some" or how.times > _MOST_TIMES:
        words = f"The words “{how.unread}” are not understood, and" if how.unread else "This"
        reason = f"{words} may change whether or how the steps are taken."
        play.draft.ask(Doubt(reason, offers=[Offer("anyway", "Take every step, once")]))


def _picked(play: Play, how: Lead, steps: list[Line]) -> list[Line]:
    numbered = {str(number): line for number, line in enumerate(steps, 1)}
    if how.picks == "one at random":
        return [numbered[play.effects.choose(f"DICE{len(steps)}", list(numbered))]]
    if how.picks != "one" or not steps:
        return steps
    if how.times > 1 or how.for_each:
        raise Doubt("One of these is to be chosen more than once. Take each by hand.")
    offers = [Offer(number, shown(line.words)) for number, line in numbered.items()]
    return [numbered[play.draft.ask(Doubt("Only one of these is done. Which?", offers=offers))]]


def _taker(play: Play, action: Action) -> str | None:
    """Whose "their" is, in an action that any player may take."""
    if not action.how.is_anyones or action.how.for_each or not play.draft.has_tracker:
        return None
    steps = map(play.reader.wording, action.steps)
    texts = [action.how.order, *steps, *(each.text for each in action.trailing)]
    meanings = [play.reader.read(text) for text in texts if text]
    if not any(_is_about_the_taker(each) for each in meanings if each):
        return None
    reason = f"Which {action.how.agent} takes this action?"
    return play.draft.ask(Doubt(reason, answers=play.state.members(action.how.agent)))


def _is_about_the_taker(instruction: object) -> bool:
    found = parts(instruction)
    is_of_each = any(isinstance(each, ForEach) for each in found)
    return not is_of_each and any(isinstance(x, Change) and x.cell.who == ACTOR for x in found)


def _repeated(play: Play, how: Lead, act: Callable[[], None]) -> None:
    rows: Sequence[str | None] = [play.effects.actor]
    if how.for_each:
        with play.draft.preliminary(f"For each {how.for_each}"):
            rows = play.effects.rows(Who(noun=how.for_each))
    for row in (row for _ in range(min(how.times, _MOST_TIMES)) for row in rows):
        with play.effects.acted_by(row):
            if not play.is_blocked:
                act()


def _body(play: Play, action: Action, steps: list[Line]) -> None:
    if action.how.order:
        play.targets.running_rule = action.lead.rule
        _sentence(play, action.lead, action.how.order)
    listed, at = steps, 0
    while at < len(listed) and not play.is_blocked:
        version = play.state.version
        _step(play, listed[at], next(play.numbers))
        if play.state.version != version and steps is action.steps:
            listed, at = actions.after(play.draft.ruleset, listed, listed[at])
        else:
            at += 1


def _sentence(play: Play, sentence: Sentence, words: str) -> None:
    if not play.is_blocked:
        with play.draft.step(next(play.numbers), sentence.text):
            if not stands_in(play.draft):
                play.targets.running_line = sentence.line
                play.carry_out(play.reader.understand(words))


def _step(play: Play, line: Line, number: str) -> None:
    with play.draft.step(number, shown(line.words)):
        if stands_in(play.draft):
            return
        play.targets.running_line = line
        play.effects.label = label = actions.label(line)
        if substeps := play.substeps(line):
            _group(play, line, substeps, number)
        else:
            instruction = play.reader.understand(play.reader.wording(line))
            play.invoked |= {x.term for x in parts(instruction) if isinstance(x, Invoke)}
            play.carry_out(instruction)
        play.effects.topics.add(label)


def _group(play: Play, line: Line, steps: list[Line], number: str) -> None:
    how = groups.plain_lead(play, line)
    numbers: Iterator[int] = count(1)

    def take(chosen: list[Line]) -> None:
        for each in chosen:
            if not play.is_blocked and play.draft.ruleset.holder(each):
                _step(play, each, f"{number}.{next(numbers) if how else steps.index(each) + 1}")

    if how is None:
        take(groups.agenda(play, line, steps))
    elif how.trigger and not play.holds_in_words(how.trigger):
        play.draft.current.outcome = "not-applicable"
    else:
        chosen = _picked(play, how, steps)
        _repeated(play, how, lambda: take(chosen))


def _heed(play: Play, action: Action, standing: list[Proviso]) -> None:
    """Ask about each sentence that bore on the action from outside it, as a further step."""
    live = {each.text for each in play.state.sentences} if standing else set()
    found = [
        (each.sentence, topic_of(each, action, play.effects.topics))
        for each in standing
        if each.sentence.text in live
    ]
    # "When a Sailor Sings, …" defines nothing that a step calls on: it follows from a step.
    found += [
        (term.sentences[0], topic)
        for topic in sorted(play.effects.topics)
        if topic.lower() not in play.invoked
        for term in terms(play.state).get(topic.lower(), ())
    ]
    play.effects.label = ""
    for (sentence, topic), number in zip(found, play.numbers, strict=False):
        if topic:
            with play.draft.step(number, sentence.text):
                _settle(play, sentence, topic)


def _settle(play: Play, proviso: Sentence, topic: str) -> None:
    if stands_in(play.draft):
        return
    if instruction := play.reader.rewording():
        play.carry_out(instruction)
        return
    reason = (
        f"The rule “{proviso.rule.title}” says this of “{topic}”, and wikisync cannot enforce "
        "it. Answer “remark” if it changes nothing here, or give the effect that it has. To "
        "settle it until it is amended, map it to “remark” under `readings:` in the config."
    )
    raise Doubt(reason, answers=[REMARK])
