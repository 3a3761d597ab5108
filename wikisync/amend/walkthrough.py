"""Going through a proposal or a deferred rule, passage by passage, with the person's answers."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import count
from string import ascii_lowercase

from msgspec.structs import replace

from wikisync.amend import suggestions, trials
from wikisync.amend.branches import Branches
from wikisync.amend.deferred import Deferred, blocks_of
from wikisync.amend.enactment import Enactment
from wikisync.amend.rulings import Ruling, ruling_on
from wikisync.amend.terms import reworded
from wikisync.english import instructions as say
from wikisync.english import sentences
from wikisync.english.tokens import Token, tokenise
from wikisync.errors import ANYTHING, Doubt
from wikisync.gamestate.values import either
from wikisync.plan.by_hand import take_in
from wikisync.plan.draft import HAND, INSTRUCTION, REMARK, SKIP, TEXT
from wikisync.plan.overruling import OFFERS
from wikisync.proposal.blocks import Block
from wikisync.proposal.labelling import Labeller
from wikisync.proposal.passages import Passage, Source, tokens_of
from wikisync.proposal.post import Proposal, typed_blocks

_Restore = Callable[[], None]  # takes back all that a step has done

UNREAD = "This may be an instruction, but it is not one that wikisync can read."
_UNCONFIRMED = {
    "text": "This would be inserted as part of the text above, which is a guess.",
    "left-out": "This would be left out as the author's remark, which is a guess.",
}


def enact(enactment: Enactment, proposal: Proposal) -> None:
    source: Source = "quoted" if any(block.quote for block in proposal.blocks) else "plain"
    passages = Labeller(proposal.blocks, enactment.names(), source).label()
    if not any(each.label == "instruction" or each.doubt for each in passages):
        passages[0].doubt = "The proposal has no instruction that wikisync can find."
        passages[0].suggested = ""
    _Walk(enactment, passages, map(str, count(1))).carry_out()


def carry_out_deferred(enactment: Enactment, held: Deferred, numbers: Iterator[str]) -> None:
    parts = [held] if held.line else [Deferred(rule) for rule in held.rule.walk()]
    names = enactment.names()
    for part, passages in [(x, Labeller(blocks_of(x), names, "deferred").label()) for x in parts]:
        enactment.targets.running_rule = None if part.line else part.rule
        _Walk(enactment, passages, numbers).carry_out()


def _numbered(passages: list[Passage], numbers: Iterator[str]) -> dict[Passage, str]:
    """A later paragraph of a text is 3a, 3b… after its instruction's 3."""
    found, number, minor = {}, "", 0
    for passage in passages:
        number, minor = (number, minor + 1) if passage.is_minor else (next(numbers), 0)
        rounds, letter = divmod(minor - 1, len(ascii_lowercase))
        found[passage] = number + ascii_lowercase[letter] * (rounds + 1)
    return found


def _governs_all(passage: Passage) -> bool:
    found = say.parts(passage.instruction)
    rewords_all = not re.search("(rest|remainder) of this", passage.sentence)
    return say.Stop(whole=True) in found or (
        rewords_all and say.RuleRef(pointer="proposal") in found
    )


class _Walk:
    def __init__(
        self, enactment: Enactment, passages: list[Passage], numbers: Iterator[str]
    ) -> None:
        self.enactment, self.draft, self.passages = enactment, enactment.draft, passages
        self.numbers = _numbered(passages, numbers)
        self.branches = Branches(enactment, passages)
        self.rulings: dict[Passage, Ruling] = {}
        self.extensions: dict[Passage, list[Block]] = {}
        # From the last, as a rewording takes over the text that later steps have given it.
        for passage in reversed(passages):
            whole = passage.extended(self.extensions.get(passage, []))
            ruling = ruling_on(self.draft, self.numbers[passage], partial(self._reworded, whole))
            self.rulings[passage] = ruling
            if self._is_text(passage) and passage.above:
                blocks = [*passage.blocks, *self.extensions.pop(passage, [])]
                self.extensions[passage.above] = blocks + self.extensions.get(passage.above, [])

    def _is_text(self, passage: Passage) -> bool:
        return (self.rulings[passage].kind or passage.label) == TEXT

    def _reworded(self, passage: Passage, answer: str) -> list[Passage]:
        """It takes over the step's text, unless it has text of its own."""
        typed = [replace(x, line=passage.lead.line) for x in typed_blocks(answer)]
        texts = [replace(x, quote=1) for x in (passage.texts or [[]])[-1]]
        choices = (
            [typed + passage.following(), typed + texts, typed] if len(typed) == 1 else [typed]
        )
        for blocks in choices:
            found = Labeller(blocks, self.enactment.names(), "quoted", passage.context).label()
            steps = [each for each in found if each.label == "instruction"]
            takes_both = (
                blocks is not typed
                and steps
                and not all(y.quote for x in steps[0].texts for y in x)
            )
            if (
                steps
                and not takes_both
                and all(x.readings[0].is_exact and not x.doubt for x in steps)
                and steps[0] is found[0]
            ):
                # All the prose that a person types under an instruction is its text.
                rest = [x for x in found if x not in steps]
                if all(x.above and x.above.texts and not x.lead.quote for x in rest):
                    return [
                        x.extended([y for each in rest if each.above is x for y in each.blocks])
                        for x in steps
                    ]
        return []

    def carry_out(self) -> None:
        self.branches.learn_answers(self.numbers)
        # What is said of the whole proposal holds from the start, wherever it is written.
        for passage in sorted(self.passages, key=lambda each: not _governs_all(each)):
            with self.draft.step(self.numbers[passage], passage.sentence) as step:
                step.label = passage.label
                self._step_or_offers(passage)
            if step.outcome in ("question", "waiting", "skipped") and step.label == "instruction":
                self.enactment.targets.forget()
                self._keep_its_page(passage)
            if not step.inserted:
                step.inserted = [block.text for block in passage.following()]

    def _keep_its_page(self, passage: Passage) -> None:
        """Later steps may be for the page that this one names, though it was not carried out."""
        targets = self.enactment.targets
        if len(self.draft.pages) > 2:
            found = self.enactment.names().used_in(passage.sentence)
            targets.page = next((title for kind, _, title in found if kind == "page"), targets.page)

    def _step_or_offers(self, passage: Passage) -> None:
        """A step that ends in a question changes nothing, and each answer shows its effect."""
        self.enactment.targets.running_line = passage.lead.line
        restore = self.enactment.checkpoint()
        try:
            self._step(passage, restore)
        except Doubt as doubt:
            step = self.draft.current
            kept = step.condition, step.notes[:]
            restore()
            for at, offer in enumerate(doubt.offers):
                if not offer.effects and offer.answer not in (TEXT, REMARK, "no", "covered"):
                    as_answered = partial(self._step, passage, restore, offer.answer)
                    with self.draft.supposing(offer.answer):
                        trial = trials.attempt(self.draft, restore, as_answered)
                    doubt.offers[at] = replace(offer, effects=trial.did)
            step.condition, step.notes = kept
            if passage.instruction and self.rulings[passage].kind in ("", INSTRUCTION):
                self.branches.is_open(passage)
            raise

    def _step(self, passage: Passage, restore: _Restore, supposed: str = "") -> None:
        step, ruling = self.draft.current, self.rulings[passage]
        kind = INSTRUCTION if supposed == INSTRUCTION else ruling.kind
        if kind == SKIP:
            step.outcome = "skipped"
        elif kind == HAND:
            step.label = "instruction"
            self._by_hand()
            self._keep_its_page(passage)
        elif self.enactment.stopped and (passage.label in ("instruction", "text") or passage.doubt):
            step.outcome = "not-applicable"
        elif not kind and (passage.doubt or (passage.is_guess and self.draft.is_strict)):
            raise self._what_is_it(passage)
        elif self._is_text(passage):
            self._join_text_above(passage)
        elif (kind or passage.label) != INSTRUCTION:
            step.outcome = "remark"
            step.label = passage.label if passage.label in ("remark", "rule") else "left-out"
        elif ruling.reworded:
            step.label = "instruction"
            self.draft.note(f"Reworded as: {ruling.rewording}")
            for each in ruling.reworded:
                self._instruct(passage, each, ruling.reading, self.enactment.checkpoint())
        else:
            step.label = "instruction"
            whole = passage.extended(self.extensions.get(passage, []))
            self._instruct(passage, whole, ruling.reading, restore)

    def _by_hand(self) -> None:
        """Later steps may refer back to the one rule that the person has added or changed."""
        targets, known = self.enactment.targets, set(self.draft.ruleset.rules())
        take_in(self.draft)
        rules = self.draft.ruleset.rules()
        targets.forget()
        targets.added += [rule for rule in rules if rule not in known]
        changed = [rule for rule in rules if rule.title in self.draft.current.places]
        if len(changed) == 1:
            targets.remember(changed[0])

    def _join_text_above(self, passage: Passage) -> None:
        above = passage.above
        while above and self._is_text(above):
            above = above.above
        if above is None:
            raise Doubt(
                "No instruction comes before this, so there is no text for it to join.",
                offers=[OFFERS[REMARK]],
            )
        step, ruling = self.draft.current, self.rulings[above]
        step.label = "text"
        if ruling.kind == REMARK:
            step.label, step.outcome = "left-out", "remark"
        elif ruling.kind == SKIP or (ruling.reworded and "\n" in ruling.rewording):
            step.outcome = "not-applicable"

    def _what_is_it(self, passage: Passage) -> Doubt:
        can_be = (
            [INSTRUCTION] * bool(passage.readings)
            + [TEXT] * bool(passage.above and passage.above.texts)
            + [REMARK]
        )
        reason = passage.doubt or _UNCONFIRMED.get(passage.label, _UNCONFIRMED["left-out"])
        offers = [OFFERS[each] for each in can_be]
        if passage.doubt and not passage.readings and passage.label != "text":
            tokens = tokenise(passage.sentence)
            found = suggestions.suggest(
                self.enactment, suggestions.candidates(self.enactment, passage, tokens), tokens
            )
            offers = found.offers + offers
        return Doubt(reason + self._on_answers(), offers=offers, suggested=passage.suggested)

    def _on_answers(self) -> str:
        given = [x for x in self.draft.given() if " " in x]
        return f" The answer “{given[-1]}” could not be read either." if given else ""

    def _instruct(self, step: Passage, passage: Passage, picked: str, restore: _Restore) -> None:
        """Carry out the passage, which is the step's own or its rewording."""
        tokens = tokens_of(passage.pieces) or tokenise(passage.sentence)
        if not passage.readings:
            readings = sentences.read(tokens, self.enactment.names(), passage.context)
            passage = replace(passage, readings=[x for x in readings if x.end == len(tokens)])
        instruction = passage.instruction
        if picked and not (
            instruction
            and suggestions.picked(passage.readings, picked)
            and isinstance(instruction, say.Either)
        ):
            readings = suggestions.candidates(self.enactment, passage, tokens)
            instruction = suggestions.picked(readings, picked) or instruction
        if self.branches.is_governed(step, instruction):
            self.draft.current.outcome = "not-applicable"
            return
        for typed, meant in passage.readings[0].slips if passage.readings else ():
            self.draft.note(f"Read “{typed}” as “{meant}”.")
        notes = self.draft.current.notes[:]
        try:
            self._carry_out(step, instruction or self._only_its_condition(passage))
        except Doubt as doubt:
            if doubt.offers or doubt.missing == ANYTHING:
                raise
            if instruction:
                restore()
                self.draft.current.notes = notes
            raise self._with_readings(doubt, passage, tokens, is_read=bool(instruction)) from None

    def _carry_out(self, step: Passage, instruction: say.Instruction) -> None:
        if self.enactment.rewordings:
            instruction = reworded(instruction, self.enactment.rewordings)
        self.branches.before(step, instruction)
        try:
            self.enactment.carry_out(instruction)
        finally:
            self.branches.after(step, instruction)

    def _only_its_condition(self, passage: Passage) -> say.Instruction:
        """An unread instruction matters only if the condition over it holds."""
        tokens = tokenise(passage.sentence)
        opening = sentences.opening_condition(tokens, self.enactment.names())
        is_alone = sentences.first_sentence(tokens) == len(tokens)
        if (
            opening
            and is_alone
            and not any(isinstance(x, say.Compare) for x in say.parts(opening[0]))
        ):
            return say.Conditional(*opening, say.Unread())
        return say.Unread()

    def _with_readings(
        self, doubt: Doubt, passage: Passage, tokens: Sequence[Token], *, is_read: bool
    ) -> Doubt:
        readings = suggestions.candidates(self.enactment, passage, tokens)
        found = suggestions.suggest(self.enactment, readings, tokens)
        if is_read:
            # Only a name that is not on the pages shows that the words were wrongly read.
            likeliest = found.likeliest if doubt.missing else ""
            return Doubt(
                str(doubt), offers=found.offers, suggested=likeliest, missing=doubt.missing
            )
        reason = found.doubt if found.doubt and not found.unread else UNREAD
        if found.unread:
            reason += f" Not read: {either([f'“{words}”' for words in found.unread[:6]], 'and')}."
        can_be = [TEXT] * bool(passage.above and passage.above.texts) + [REMARK]
        offers = found.offers + [OFFERS[each] for each in can_be]
        return Doubt(
            reason + self._on_answers(),
            offers=offers,
            suggested=found.likeliest or passage.suggested,
            unread=found.unread,
        )
