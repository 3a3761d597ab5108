"""Blocks to passages, so that every span of a post has one label. Structure decides first."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import count, pairwise
from typing import NamedTuple

from msgspec.structs import replace

from wikisync import limits
from wikisync.english import instructions as say
from wikisync.english import sentences
from wikisync.english.chart import GUESS
from wikisync.english.frames.slots import Context
from wikisync.english.lexicon import MARKERS, senses
from wikisync.english.phrases.chunks import Chunk
from wikisync.english.sentences import NO_CONTEXT, Reading, first_sentence
from wikisync.english.tokens import Names, Token, opens_quotation, tokenise, wording
from wikisync.patterns import regex
from wikisync.proposal import prose
from wikisync.proposal.blocks import Block, wikitext, with_brackets_joined
from wikisync.proposal.extents import Extents, adds_deferred, links
from wikisync.proposal.odds import odds
from wikisync.proposal.passages import Passage, Piece, Source, as_token, tokens_of

_SOME_TEXT = as_token([Block("Some text.")])
_MOST_LINKS = 40
_LONG_PARAGRAPH = 200  # words and marks
_MOST_SENTENCES = 4  # that one instruction runs over
_PART_HEADING = regex(r"\W*\w+(?: \d+)?:\W*")  # "Changes:", "Part 2:"
_BRACKETED = regex(r"\[(?!http)[^\[\]]+ [^\[\]]+ [^\[\]]+[ .?!)]\]")


class _Chain(NamedTuple):
    """An instruction's words and texts, as far as they may go."""

    pieces: list[Piece]
    end: int  # the next block
    is_open: bool = False  # its last text has no sure end
    paragraph: Block | None = None  # that its last words are in, if that is a linking one


def _is_play(instruction: say.Instruction) -> bool:
    kinds = say.Change | say.Invoke | say.ForEach | say.Become | say.ResetAll
    return all(isinstance(each, kinds) for each in say.leaves(instruction))


def _needs_a_rule(instruction: say.Instruction) -> bool:
    """ "Set their Mana to 0" can only be a rule's text."""
    return any(
        (isinstance(x, say.Change) and x.cell.who == say.ACTOR)
        or (isinstance(x, say.Invoke) and x.who == say.ACTOR)
        for x in say.leaves(instruction)
    )


def _next_in_line(like: say.AddRule, added: say.AddRule) -> say.AddRule:
    """Under "Add these rules after Tides:", each goes after the one before it."""
    where = like.position
    if where and where == added.position and where.reverses:
        return replace(like, position=say.Position("after", say.RuleRef(added.title)))
    return like


def _is_within_a_line(passage: Passage) -> bool:
    """Whether its one paragraph could stand just where some words that it quotes in line do."""
    last = list(say.leaves(passage.readings[0].instruction))[-1]
    old = last.pairs[-1][0] if isinstance(last, say.Replace) else None
    if not isinstance(old, say.Quoted) or old.text.is_block or len(passage.texts[-1]) > 1:
        return False
    return old.text.source.endswith(".") == passage.texts[-1][0].text.endswith(".")


def _ends_with_its_text(tokens: list[Token]) -> bool:
    """A quotation after a colon is all of the text, whatever else is on the line."""
    return any(x.low == ":" and y.text for x, y in pairwise(tokens[-3:]))


def _opening(tokens: list[Token]) -> tuple[Token, ...]:
    """Of a long paragraph, only as much as one instruction could take in."""
    if len(tokens) < _LONG_PARAGRAPH:
        return tuple(tokens)
    end = 0
    for _ in range(_MOST_SENTENCES):
        end += first_sentence(tokens[end : end + limits.SENTENCE_WORDS + 1])
    return tuple(tokens[:end])


def _words(tokens: list[Token]) -> str:
    """With any markup at the edges of their paragraph."""
    source = tokens[0].source
    whole = tokenise(source)
    start = 0 if tokens[0] == whole[0] else tokens[0].start
    return source[start : len(source) if tokens[-1] == whole[-1] else tokens[-1].end]


class Labeller:
    def __init__(
        self, blocks: list[Block], names: Names, source: Source, context: Context = NO_CONTEXT
    ) -> None:
        self.names, self.source, self.context = names, source, context
        # A remark in square brackets may stand anywhere, even between an instruction and its text.
        self.blocks: list[Block] = []
        self.bracketed: list[tuple[int, Block]] = []
        for each in blocks if source == "deferred" else with_brackets_joined(blocks):
            if source != "deferred" and not each.quote and _BRACKETED.fullmatch(each.text):
                self.bracketed.append((len(self.blocks), each))
            else:
                self.blocks.append(each)
        self._read = cache(lambda tokens, context: sentences.read(tokens, names, context))
        self.extents = Extents(
            self.blocks, source, lambda x: self.read(tokenise(x)), self._instructs
        )
        self.passages: list[Passage] = []
        self.at, self.context_ends = 0, len(blocks)
        self.above: Passage | None = None  # the last instruction
        self.is_open = False  # whether its text may run on to here

    def read(self, tokens: list[Token]) -> list[Reading]:
        found = self._read(_opening(tokens), self.context) if tokens else []
        return [each for each in found if not _needs_a_rule(each.instruction)]

    def label(self) -> list[Passage]:
        while True:
            while self.bracketed and self.bracketed[0][0] <= self.at:
                remark = self.bracketed.pop(0)[1]
                self._add_prose(
                    remark, [remark], prose.set_apart(remark.text[1:-1].strip(), "remark")
                )
            if self.at == len(self.blocks):
                return self.passages
            if self.at >= self.context_ends:
                self.context = NO_CONTEXT
            self._block()

    def _instructs(self, block: Block) -> bool:
        """Whether a paragraph that could be more of a text is, or may well hold, an instruction."""
        if not (block.is_prose or block.is_listed) or block.words.startswith(MARKERS):
            return False
        if readings := self._orders(block):
            return not (block.is_listed and _is_play(readings[0].instruction))
        if block.is_listed:
            return False
        tokens = tokenise(block.words)
        while tokens := tokens[first_sentence(tokens) :]:
            later = self.read(tokens)
            if later and not (
                _is_play(later[0].instruction) or self._may_be_a_rule(later[0], wording(tokens))
            ):
                return True
        return odds(block.words).instruction > 0.5

    def _orders(self, block: Block) -> list[Reading]:
        """The readings of the instruction that a paragraph opens with, unless it is rule text."""
        tokens = tokenise(block.words)
        is_statement = block.words.endswith(".") and not any(x.low in senses() for x in tokens)
        readings = self.read(tokens) or ([] if is_statement else self.read([*tokens, _SOME_TEXT]))
        if readings and self.context.adding and isinstance(readings[0].instruction, say.AddRule):
            return readings if self._leads_to_text(block) else []
        return [] if readings and self._may_be_a_rule(readings[0], block.words) else readings

    def _leads_to_text(self, block: Block) -> bool:
        return block.announces or any(x is block and y.quote for x, y in pairwise(self.blocks))

    def _may_be_a_rule(self, reading: Reading, text: str) -> bool:
        """It reads as an instruction, but a rule could say it too."""
        found = say.parts(reading.instruction)
        if (
            say.RuleRef(pointer="this") in found
            and self.source != "deferred"
            and not any(isinstance(x, say.Text) for x in found)
        ):
            return True
        if _is_play(reading.instruction) and any(x[0] == "row" for x in self.names.used_in(text)):
            return False  # rules seldom name a player
        is_loose = (
            say.Unknown() in found
            or reading.mood != "order"
            or reading.cost > 6
            or found[0] == say.Following()
        )
        return is_loose and odds(text).text > 0.5

    def _add(self, passage: Passage) -> None:
        passage.context, passage.above = self.context, self.above
        self.passages.append(passage)

    def _add_prose(
        self, lead: Block, blocks: list[Block], verdict: prose.Verdict, *, is_minor: bool = False
    ) -> None:
        if verdict.label == "left-out":
            verdict = prose.about_a_row(verdict, wikitext(blocks), self.names)
        label, doubt, suggested, is_guess = verdict
        self._add(
            Passage(
                label,
                wikitext(blocks),
                lead,
                [],
                blocks,
                doubt=doubt,
                suggested=suggested,
                is_guess=is_guess,
                is_minor=is_minor,
            )
        )

    # One block

    def _block(self) -> None:
        lead = self.blocks[self.at]
        if lead.quote:
            return self._stray_quotation(lead)
        self.at += 1
        is_stated_list = lead.is_listed and self.source == "deferred" and self._is_under_a_rule()
        tokens = (
            tokenise(lead.words) if (lead.is_prose or lead.is_listed) and not is_stated_list else []
        )
        if not tokens:
            return self._loose_prose(lead, lead.text, is_stated=is_stated_list)
        unread: list[Token] = []
        tried = count(1)
        while tokens:
            what = "A paragraph of the proposal"
            limits.check_count(what, next(tried), limits.LOOSE_SENTENCES, "sentences")
            found = self._instruction(lead, tokens)
            length = first_sentence(tokens)
            if found is None and not self._sounds_like_an_order(
                lead, tokens[:length], is_last=length == len(tokens)
            ):
                unread, tokens = unread + tokens[:length], tokens[length:]
                continue
            if unread:
                self._loose_prose(lead, _words(unread))
            unread = []
            lead, tokens = self._take(lead, *(found or self._unread(lead, tokens, length)))
        return self._loose_prose(lead, _words(unread)) if unread else None

    def _is_under_a_rule(self) -> bool:
        """A deferred rule's bullets are its steps, unless a line introduces them as changes."""
        last = self.passages[-1] if self.passages else None
        return bool(
            last
            and last.label == "rule"
            and (last.lead.is_listed or not re.search("change|amend|instruction", last.sentence))
        )

    def _stray_quotation(self, lead: Block) -> None:
        start, end = self.at, self.extents.quote_end(self.at)
        quoted = self.blocks[start:end]
        if self._instructs(replace(lead, text=lead.words or lead.text)):
            self.blocks[start:end] = [replace(x, quote=0, was_quoted=True) for x in quoted]
            self.source = self.extents.source = "plain"
        else:
            doubt = "This is set as a quotation, but no instruction says what to do with it."
            is_cited = bool(self.passages) and self.passages[-1].label == "left-out"
            self._add_prose(lead, quoted, prose.Verdict("left-out", doubt, "remark" * is_cited))
            self.at = end

    def _loose_prose(self, lead: Block, text: str, *, is_stated: bool = False) -> None:
        if self.source == "deferred":
            verdict = (
                prose.Verdict("rule", is_guess=False)
                if is_stated
                else prose.set_apart(text, "rule")
            )
        elif _BRACKETED.fullmatch(text) or (
            lead.is_italic and not all(x.is_italic for x in self.blocks)
        ):
            verdict = prose.set_apart(text.strip("[]' "), "remark")
        elif _PART_HEADING.fullmatch(text) and self.at < len(self.blocks):
            verdict = prose.Verdict("left-out", suggested="remark")
        else:
            is_apart = text == lead.words and not (
                lead.is_listed and self.above and self.above.lead.is_listed
            )
            is_last = not any(x.quote or self.extents.instructs(x) for x in self.blocks[self.at :])
            verdict = prose.outside_text(text, closes_post=is_apart and is_last)
            may_be_text = self.is_open and odds(text).text > prose.END_RISK
            if not verdict.doubt and (
                may_be_text or not (lead.is_prose or lead.is_listed or text.startswith("=="))
            ):
                verdict = verdict._replace(doubt=prose.MAY_BE_TEXT)
        self._add_prose(lead, [replace(lead, text=text) if text != lead.words else lead], verdict)

    def _sounds_like_an_order(self, lead: Block, sentence: list[Token], *, is_last: bool) -> bool:
        if lead.is_italic:
            return False
        chances = odds(_words(sentence))
        lows = tuple(each.low for each in sentence)
        is_order = (
            chances.remark + chances.text < 0.5
            or (len(lows) > 1 and any(name[0] == "title" for name in self.names.at(lows, 1)))
            or (prose.opens_with_an_order(_words(sentence)) and chances.instruction > 0.05)
        )
        if sentence[0].low in senses() and is_order:
            return True
        if links(lead) and self.passages and self.passages[-1].texts and chances.remark < 0.9:
            return True
        leads_to_text = (
            is_last
            and self.at < len(self.blocks)
            and (
                self.blocks[self.at].quote
                or (lead.announces and not self.blocks[self.at].is_listed)
            )
        )
        return chances.instruction > (
            0.05 if leads_to_text and self.source != "deferred" else 0.5
        ) and not (
            lead.announces
            and is_last
            and self.at < len(self.blocks)
            and self.extents.instructs(self.blocks[self.at])
            and chances.instruction < 0.9
        )

    # An instruction and the texts that it takes

    def _chains(
        self, lead: Block, pieces: list[Piece], at: int, depth: int = 0
    ) -> Iterator[_Chain]:
        """Each way to go on from words that end a paragraph, the longest first."""
        if at == len(self.blocks) or depth > _MOST_LINKS:
            return
        first = self.blocks[at]
        if links(first) and not lead.announces and len(first.text.split()) < 4:
            yield from self._linked(pieces, at, depth)
        if first.quote or not (first.is_italic and not lead.announces):
            yield from self._with_text(lead, pieces, first, at + 1, depth)

    def _linked(self, pieces: list[Piece], at: int, depth: int) -> Iterator[_Chain]:
        link = self.blocks[at]
        longer: list[Piece] = [*pieces, tokenise(link.words)]
        yield from self._chains(link, longer, at + 1, depth + 1)
        yield from self._inline(link, longer, at + 1)
        yield _Chain(longer, at + 1, paragraph=link)

    def _with_text(
        self, lead: Block, pieces: list[Piece], first: Block, start: int, depth: int
    ) -> Iterator[_Chain]:
        closed = self.extents.closed(first, start, lead)
        link = closed if closed is not None else self.extents.before_link(start)
        if link is not None and link < len(self.blocks) and links(self.blocks[link]):
            yield from self._linked([*pieces, [first, *self.blocks[start:link]]], link, depth)
        is_order = (
            not first.quote and first.is_prose and not adds_deferred(lead) and self._amends(first)
        )
        if closed is not None or not is_order:
            end = self.extents.unit_end(first, start, lead) if closed is None else closed
            yield _Chain([*pieces, [first, *self.blocks[start:end]]], end, is_open=closed is None)

    def _amends(self, block: Block) -> bool:
        return any(not _is_play(each.instruction) for each in self._orders(block)[:1])

    def _inline(self, lead: Block, pieces: list[Piece], at: int) -> Iterator[_Chain]:
        """A text may follow a colon on its instruction's own line, or open a quotation there."""
        tokens = tokens_of([pieces[-1][:_LONG_PARAGRAPH]])
        starts = [
            index
            for index, each in enumerate(tokens[1:], 1)
            if tokens[index - 1].low == ":"
            or (each.low == '"' and opens_quotation(each.source, each.start))
        ]
        for index in starts[:3]:
            first = replace(lead, text=lead.words[tokens[index - 1].end :].strip())
            for chain in self._with_text(
                lead, [*pieces[:-1], tokens[:index]], first, at, _MOST_LINKS
            ):
                yield chain._replace(is_open=chain.is_open and self.source != "quoted")

    def _wants_text(self, lead: Block, tokens: list[Token], alone: list[Reading]) -> bool:
        """For an instruction that makes sense with no text at all."""
        if self.at == len(self.blocks) or self._heads_instructions(alone[0].instruction):
            return False
        following, last = self.blocks[self.at], list(say.leaves(alone[0].instruction))[-1]
        is_unfinished = lead.text[-1].isalpha() and (
            isinstance(last, say.Following)
            or any(map(links, self.blocks[self.at + 1 : self.at + 2]))
        )
        if following.quote or lead.announces or is_unfinished or not alone[0].is_exact:
            return True
        longer = self.read([*tokens, _SOME_TEXT]) if "following" in wording(tokens) else []
        if longer and longer[0].end > len(tokens) and longer[0].cost <= alone[0].cost:
            return True
        is_empty_rule = isinstance(last, say.AddRule) and not last.text and self.source != "quoted"
        return links(following) or (is_empty_rule and odds(following.words).remark < 0.5)

    def _heads_instructions(self, instruction: say.Instruction) -> bool:
        """ "Amend Tides as follows:" is followed either by its new text or by instructions."""
        last, following = list(say.leaves(instruction))[-1], self.blocks[self.at]
        if isinstance(last, say.Following) and last.adds:
            tokens = [*tokenise(following.words), _SOME_TEXT]
            return self._leads_to_text(following) and bool(
                self._read(tuple(tokens), Context(adding=last.adds))
            )
        return isinstance(last, say.Following) and self._instructs(following)

    def _instruction(self, lead: Block, tokens: list[Token]) -> tuple[_Chain, list[Reading]] | None:
        alone = self.read(tokens)
        is_whole = bool(alone) and alone[0].end == len(tokens)
        if not is_whole or self._wants_text(lead, tokens, alone):
            could_take_text = (
                alone or first_sentence(tokens) == len(tokens) or self.read([*tokens, _SOME_TEXT])
            )
            chains = [*self._chains(lead, [tokens], self.at)] if could_take_text else []
            if not (is_whole or (alone and _ends_with_its_text(tokens[: alone[0].end]))):
                chains += self._inline(lead, [tokens], self.at)
            for chain in chains:
                every = tokens_of(chain.pieces)
                readings = self.read(every)
                if readings and readings[0].end > len(every) - len(tokens_of(chain.pieces[-1:])):
                    return chain, readings
        return (_Chain([tokens], self.at), alone) if alone else None

    def _unread(
        self, lead: Block, tokens: list[Token], length: int
    ) -> tuple[_Chain, list[Reading]]:
        """It keeps any text that it announces, but never a later sentence that can be read."""
        while length < len(tokens) and not (
            (found := self._instruction(lead, tokens[length:])) and found[1][0].is_exact
        ):
            length += first_sentence(tokens[length:])
        chain = _Chain([tokens], self.at)
        is_finished = tokens[-1].low in (".", "!", "?") or bool(
            tokens[-1].text and tokens[-1].raw[-2] == "."
        )
        if (
            length == len(tokens)
            and self.at < len(self.blocks)
            and (self.blocks[self.at].quote or not is_finished)
        ):
            if not (
                lead.announces
                and self.blocks[self.at].is_listed
                and self.extents.instructs(self.blocks[self.at])
            ):
                chain = next(self._chains(lead, [tokens], self.at), chain)
            length = len(tokens_of(chain.pieces))
        return chain, [Reading(say.Unread(), length, GUESS)]

    def _take(
        self, lead: Block, chain: _Chain, readings: list[Reading]
    ) -> tuple[Block, list[Token]]:
        """Make a passage of the instruction, and return what is left of its last paragraph."""
        every, reading = tokens_of(chain.pieces), readings[0]
        rest, pieces = every[reading.end :], list(chain.pieces)
        if rest:
            pieces[-1] = tokens_of(pieces[-1:])[: -len(rest)]
        sentence = _words(tokens_of(pieces[:1]))
        blocks = [
            replace(lead, text=sentence) if sentence != lead.words else lead,
            *self.blocks[self.at : chain.end],
        ]
        passage = Passage("instruction", sentence, lead, pieces, blocks, readings)
        passage.doubt, passage.suggested = self._doubt_about(passage, reading)
        self._add(passage)
        self.at = chain.end
        self.above, self.is_open = passage, chain.is_open
        self._learn_from(reading.instruction)
        if reading.aside:
            self._add_prose(
                lead,
                [Block(reading.aside)],
                prose.outside_text(reading.aside, closes_post=True),
                is_minor=True,
            )
        if chain.is_open:
            self._run_on(passage)
        return chain.paragraph or lead, rest

    def _is_led_to(self, lead: Block) -> bool:
        """Whether the paragraph above promises more, as "When it rains:" and "Example:" do."""
        above = next((x for x, y in pairwise(self.blocks) if y is lead), None)
        return bool(above and (above.announces or above.text.endswith("the following.")))

    def _follows_from_above(self, passage: Passage) -> bool:
        """It goes on from a remark, or draws a conclusion from an instruction."""
        last = self.passages[-1] if self.passages else None
        if last and last.label == "left-out":
            return last.lead is passage.lead or self._is_led_to(passage.lead)
        return bool(last and re.match(r"(?:So|Therefore|Accordingly)\b", passage.sentence))

    def _doubt_about(self, passage: Passage, reading: Reading) -> tuple[str, str]:
        """Whether it is an instruction at all, and the likelier answer."""
        instruction, lead = reading.instruction, passage.lead
        if not reading.is_exact:
            return "", ""
        is_stated = reading.mood != "order" and "this proposal" not in passage.sentence.lower()
        is_triggered = isinstance(instruction, say.Conditional) and any(
            isinstance(x, say.Compare | say.Unknown) for x in say.parts(instruction.condition)
        )
        is_nested = self.above and (
            lead.is_listed > self.above.lead.is_listed or adds_deferred(self.above.lead)
        )
        may_be_text = self.is_open and _is_play(instruction)
        may_be_text = may_be_text and (is_stated or is_triggered or self._is_led_to(lead))
        if may_be_text or (self.is_open and is_nested):
            likelier = "text" if odds(passage.sentence).text > 0.5 else "instruction"
            return "This may be an instruction, or more of the text being inserted.", likelier
        if is_stated and _is_play(instruction) and self.source == "deferred":
            return "This may be an instruction, or a rule that now comes into force.", ""
        if is_stated and _is_play(instruction) and self._follows_from_above(passage):
            return "This may be an instruction, or an example or a result of what is above.", ""
        if reading.mood == "described" and len(passage.pieces) == 1 and self.above:
            return "This may be an instruction, or describe what those before it do.", "remark"
        if lead.is_italic and not all(each.is_italic for each in self.blocks):
            return "This reads as an instruction, but is set in italics as a remark is.", ""
        last = list(say.leaves(instruction))[-1]
        if (
            isinstance(last, say.Following)
            and last.adds
            and not (self.at < len(self.blocks) and self._heads_instructions(last))
        ):
            return "This announces some rules, and none follows it.", ""
        if isinstance(last, say.Following) and self.at == len(self.blocks):
            return "This announces some changes, and none follows it.", ""
        if (
            passage.blocks[0].announces
            and len(passage.pieces) == 1
            and not isinstance(last, say.Following | say.Stop)
        ):
            return "This announces some text, and none follows it.", "instruction"
        return "", ""

    def _learn_from(self, instruction: say.Instruction) -> None:
        for each in say.leaves(instruction):
            if isinstance(each, say.AddRule | say.Rename | say.Split | say.Copy):
                self.names.add("title", each.title)
            if isinstance(each, say.AddRule) and (like := self.context.adding):
                self.context = Context(adding=_next_in_line(like, each))
            if isinstance(each, say.Following) and each.adds:
                self.context, self.context_ends = Context(adding=each.adds), len(self.blocks)
            if isinstance(each, say.Following) and each.scope:
                # For the list that comes next, or else for any instruction that names no rule.
                later = list(enumerate(self.blocks))[self.at :]
                is_list = bool(later) and (later[0][1].quote or later[0][1].is_listed)
                ends = (at for at, x in later if is_list and not (x.quote or x.is_listed))
                self.context = Context((Chunk("in", each.scope),))
                self.context_ends = next(ends, len(self.blocks))

    def _run_on(self, passage: Passage) -> None:
        """Label the paragraphs between a text's first and the next instruction."""
        units, lead = [], passage.lead
        while self.at < len(self.blocks) and not self.extents.ends_text(self.at, lead):
            end = self.extents.unit_end(self.blocks[self.at], self.at + 1, lead)
            units.append(self.blocks[self.at : end])
            self.at = end
        texts = [" ".join(x.text for x in unit[:1] * unit[0].announces or unit) for unit in units]
        if self.source == "deferred":
            verdicts = [prose.Verdict("text", is_guess=False)] * len(units)
        else:
            ends_post = all(block.is_italic for block in self.blocks[self.at :])
            above = [each.text for each in passage.texts[-1]]
            verdicts = prose.after_text(passage.sentence, above, texts, ends_post=ends_post)
            if verdicts and _is_within_a_line(passage) and not texts[0].startswith(("*", "#")):
                verdicts[0] = prose.after_a_line(verdicts[0])
        for unit, verdict in zip(units, verdicts, strict=True):
            is_minor = verdict.label == "text" and not verdict.doubt
            self._add_prose(unit[0], unit, verdict, is_minor=is_minor)
            self.is_open = verdict.label == "text" or bool(verdict.doubt)
