"""Replacing and removing text, parts of rules, and whole rules."""

import re
from difflib import SequenceMatcher

from msgspec.structs import replace as changed

from wikisync.amend import quotations, tables
from wikisync.amend.found import Found, brief, whole_rule
from wikisync.amend.named import items_named
from wikisync.amend.payloads import is_bulleted, lines_of, source_of
from wikisync.amend.targets import Targets
from wikisync.amend.terms import rename_terms
from wikisync.amend.titles import titled
from wikisync.amend.units import find_whole
from wikisync.english.instructions import ITS, Part, Place, Quoted, Remove, Replace, RuleRef, Text
from wikisync.errors import Doubt
from wikisync.patterns import regex
from wikisync.plan.draft import REMARK
from wikisync.plan.overruling import OFFERS
from wikisync.wikitext import edits, prose
from wikisync.wikitext.lines import Line
from wikisync.wikitext.prose import Span
from wikisync.wikitext.ruleset import Rule
from wikisync.wikitext.visible import key

_PIECES = ("sentence", "paragraph", "item")
_DOTS = r"\[?(?:…|\. ?\. ?\.)\]?"
_EXCERPT = regex(rf"({_DOTS} ?)?(.+?)( ?{_DOTS})?", re.S)
_WHOLE_RULE_VERBS = ("rewrite", "re-write", "reword")


def _resolve(
    targets: Targets, place: Place, new: Text | None, *, prefers_rule: bool
) -> list[Found]:
    """A bare quotation may be a rule's title or some of the text."""
    if place in (ITS, RuleRef(pointer="tested")) and targets.tested:
        return targets.find(targets.tested)
    if place == ITS and targets.recent_lines:
        raise Doubt("It is unclear whether “it” is the rule or the text last changed.")
    if isinstance(place, Quoted) and not (place.noun or place.every or place.text.is_block):
        rules = [span.rule for span in targets.scope(place.within) if span.rule.level]
        named = titled(rules[bool(place.within) :], place.text.source, lambda _: None)
        if named:
            is_text_too = targets.occurrences(place, place.text)
            reason = f"“{place.text.source}” may be the rule of that name, or just those words."
            is_a_sentence = new and new.source.endswith(".") and len(new.source.split()) > 4
            likelier = "words" if is_text_too and not is_a_sentence else "rule"
            doubt = Doubt(reason, answers=["rule", "words"], suggested=likelier)
            is_clear = prefers_rule and not (is_text_too and place.within)
            if is_clear or targets.draft.ask(doubt) == "rule":
                return targets.find(RuleRef(place.text.source, within=place.within))
    if isinstance(place, Part) and (len(place.positions) > 1 or place.every) and prefers_rule:
        return [targets.one(place)]
    return find_whole(targets, place, new)


def _last_first(edits_to_make: list[tuple[Found, Text]]) -> list[tuple[Found, Text]]:
    """In an order that keeps each span good until its turn."""
    ordered = sorted(edits_to_make, key=lambda each: -each[0].span.start)
    for index, (later, _) in enumerate(ordered):
        if any(
            x.rule is later.rule and x.span.end > later.span.start
            for x, _ in ordered[index + 1 : index + 50]
        ):
            raise Doubt(f"Two of these changes overlap at {later}.")
    return ordered


def replace(targets: Targets, instruction: Replace) -> None:
    pairs = [
        (place, new if isinstance(new, Text) else Text(_words_of(targets.one(new))))
        for place, new in instruction.pairs
    ]
    pairs = [_without_ellipses(place, new) for place, new in pairs]
    terms = [(x, new) for x, new in pairs if isinstance(x, Quoted) and x.every]
    found = []
    for place, new in pairs:
        if (place, new) not in terms:
            is_prose = new.is_block and len(new.source.split()) > 3
            prefers_rule = (
                is_prose or instruction.verb in _WHOLE_RULE_VERBS or isinstance(place, Part)
            )
            try:
                olds = _resolve(targets, place, new, prefers_rule=prefers_rule)
            except Doubt as doubt:
                raise _if_done_before(targets, place, new, doubt) from None
            found += [(each, new) for each in olds]
            targets.remember(found[-1][0].rule)
    for each, new in _last_first(found):
        was = str(each)
        lines = _replace_one(targets, each, new, instruction.verb)
        if each.kind != "quoted":
            targets.added_lines = lines
        if each.kind in ("rule", "text"):
            targets.changed(each.rule, f"Rewrote {was}")
        else:
            what = (
                f"Replaced {was} with “{brief(prose.readable(new.source))}” in “{each.rule.title}”"
            )
            targets.changed(each.rule, what, lines)
    if terms:
        rename_terms(targets, terms)


def _if_done_before(targets: Targets, place: Place, new: Text, doubt: Doubt) -> Doubt:
    """Where the old words are gone and the new ones are there, a near match is likely those."""
    if not isinstance(place, Quoted) or doubt.missing != quotations.as_seen(place.text):
        return doubt
    if not targets.occurrences(place, new):
        return doubt
    words = quotations.as_seen(new)
    near = [each for each in doubt.near if each not in words and words not in each]
    return Doubt(
        f"{doubt} “{brief(words)}” is there already. Was this enacted before?",
        near=near,
        offers=[OFFERS[REMARK], *(x for x in doubt.offers if x.answer in near)],
        missing=doubt.missing,
        is_misquotation=True,
    )


def _without_ellipses(place: Place, new: Text) -> tuple[Place, Text]:
    """Dots at the same ends of both quotations only show that the sentence goes on."""
    was, now = (
        _EXCERPT.fullmatch(x.source)
        for x in (place.text if isinstance(place, Quoted) else Text(""), new)
    )
    if not (was and now and isinstance(place, Quoted)) or (was[1], was[3]) != (now[1], now[3]):
        return place, new
    return changed(place, text=changed(place.text, source=was[2])), changed(new, source=now[2])


def _words_of(found: Found) -> str:
    lines = found.span.lines
    return lines[0].words if found.kind == "item" else edits.with_markup(found.span).source


def _replace_one(targets: Targets, found: Found, new: Text, verb: str) -> list[Line]:
    draft, rule, span = targets.draft, found.rule, found.span
    if found.kind in ("rule", "text"):
        return _rewrite(targets, found, new, verb)
    if found.kind == "list":
        return _replace_list(targets, span, lines_of(draft, new))
    if found.kind == "row":
        index = tables.table_of(found).row_index(span)
        lines = tables.table_of(found).insert_rows(index + 1, source_of(draft, new))
        tables.table_of(found).remove_row(index)
        return lines
    if found.kind == "column":
        raise Doubt("Name the cell of that column, or quote the text to change.")
    old = span.lines
    covers_lines = found.kind in ("paragraph", "passage", "item", "table") or (
        span.is_whole_lines
        and old[0].kind != "table"
        and (len(old) > 1 or is_bulleted(new) or "\n" in new.source)
    )
    if not covers_lines:
        return _replace_words(targets, found, new)
    lines = lines_of(draft, new)
    if found.kind == "paragraph" and (under := prose.hanging_list(rule, old[-1])):
        if any(line.kind == "item" for line in lines):
            old = old + under
        elif not lines[-1].text.endswith((":", ":-")):
            old = old + under * _takes_list(targets, found)
    if old[0].mark and (found.kind == "item" or lines[0].mark or len(lines) == 1):
        if found.kind == "item" and _keeps_label(targets, old, lines):
            return _redefine(rule, old, lines[0].words)
        if (
            found.kind == "item"
            and len(old) > 1
            and len(lines) == 1
            and not _takes_list(targets, found)
        ):
            old = old[:1]
        if old[0].mark != ";" and (
            found.kind == "item"
            or all(x.mark or x.kind == "blank" for x in lines)
            or len(lines) == 1
        ):
            lines = edits.as_items(lines, old[0])
    if len(old) == len(lines) == 1 and old[0].mark == lines[0].mark and old[0].kind != "table":
        seen = prose.characters(prose.span_of(rule, old))
        return edits.reword(Span(rule, seen[0][1], seen[-1][2]), lines[0].words)
    return edits.replace_lines(rule, old, lines)


def _keeps_label(targets: Targets, old: list[Line], new: list[Line]) -> bool:
    label = re.match(r"([^:.]{1,30}):", key(old[0].words) + ":" * (old[0].mark == ";"))
    if not label or ":" in new[0].words or label[1] in key(new[0].words):
        return False
    can_keep = len(new) == 1 and len(old) == (1 if ":" in key(old[0].words) else 2)
    is_of_meaning = re.search("definition|meaning|description", targets.draft.current.sentence)
    doubt = Doubt(
        f"The new text does not have the label “{label[1].strip()}”. Is the label to go?",
        answers=["as-written", *["keep-label"] * can_keep],
        suggested="keep-label" if can_keep and is_of_meaning else "as-written",
    )
    return targets.draft.ask(doubt) == "keep-label"


def _redefine(rule: Rule, old: list[Line], words: str) -> list[Line]:
    """Reword what follows the label, on its line or on the next."""
    meaning = prose.after_label(prose.span_of(rule, old))
    if not meaning.text:
        raise Doubt("Nothing follows that label yet. Give the whole entry.")
    return edits.reword(meaning, words)


def _takes_list(targets: Targets, found: Found) -> bool:
    reason = f"A list hangs on {found}. Does the list go with it?"
    return targets.draft.ask(Doubt(reason, answers=["with-list", "without-list"])) == "with-list"


def _rewrite(targets: Targets, found: Found, new: Text, verb: str) -> list[Line]:
    rule = found.rule
    if rule.level < 2:
        raise Doubt(f"{found} is a whole section. Name the rule to rewrite.")
    if not new.is_block and len(new.source.split()) < 5 and found.kind == "rule":
        raise Doubt(
            f"It is unclear whether “{new.source}” is the rule's new title or its new text."
        )
    rule.check_whole()
    first, _, rest = new.source.partition("\n")
    if rest and titled(
        [rule], re.sub(r"^[= ]*(?:\d+(?:\.\d+)+\.? )?|[= ]*$", "", first), lambda _: None
    ):
        new = Text(rest.strip(), is_block=True)  # it repeats the rule's own heading
    lines = lines_of(targets.draft, new)
    old = edits.content(rule)
    if any(key(line.text) == key(each.title) for line in lines for each in rule.walk()):
        raise Doubt("The new text seems to include a rule's title. Reword it without that line.")
    if (
        verb not in (*_WHOLE_RULE_VERBS, "replace")
        and len(old) > 1
        and " read" not in targets.draft.current.sentence
    ):

        def likeness(text: str) -> float:
            return SequenceMatcher(None, text.split()[:300], new.source.split()[:300]).ratio()

        if max(likeness(line.text) for line in old) > max(0.5, likeness(rule.source)):
            reason = f"The new text resembles only part of {found}. Does it replace the whole rule?"
            targets.draft.ask(Doubt(reason, answers=["whole-rule"], suggested="whole-rule"))
    return edits.replace_lines(rule, old, lines) if old else edits.append_lines(rule, lines)


def _replace_list(targets: Targets, span: Span, lines: list[Line]) -> list[Line]:
    rule, old = span.rule, span.lines
    if lines[0].mark:
        is_nested = len(old[0].mark) > 1
        return edits.replace_lines(rule, old, edits.as_items(lines, old[0]) if is_nested else lines)
    earlier = [x for x in rule.lines[: rule.lines.index(old[0])] if x.is_content]
    has_own_lead = any(line.mark for line in lines) and earlier and earlier[-1].kind == "text"
    if not has_own_lead or len(prose.split_sentences(key(earlier[-1].text).title())) > 1:
        raise Doubt("The new text is not just a list, so it is unclear how much it replaces.")
    return edits.replace_lines(rule, [earlier[-1], *old], lines)


def _replace_words(targets: Targets, found: Found, new: Text) -> list[Line]:
    span = found.span
    words = source_of(targets.draft, new)
    if not words:
        edits.cut(span)
        return []
    first = span.lines[0]
    line = prose.span_of(span.rule, span.lines)
    starts_line = not Span(span.rule, line.start, span.start).text
    if is_bulleted(new):
        if not starts_line:
            raise Doubt(f"{found} is in the middle of a line, where no bullet can start.")
        words = words.lstrip("*#;").lstrip() if first.mark else words
    elif starts_line and first.kind == "text" and re.match("[#:;=]", words):
        words = f"<nowiki/>{words}"
    if found.kind == "cell":
        seen = prose.characters(span)
        span = Span(span.rule, seen[0][1], seen[-1][2]) if seen else span._replace(start=span.end)
    rest = Span(span.rule, span.end, line.end).text
    if not span.text.endswith(".") and words.endswith(".") and not words.endswith(".."):
        if rest.startswith(".") or (
            new.ends_sentence and rest.strip() and not rest.strip()[0].isupper()
        ):
            words = words[:-1]
    elif span.text.endswith(".") and found.kind == "sentence" and words[-1].isalnum():
        words += "."  # only the sentence's words were replaced
    elif not span.text.endswith(":") and words.endswith(":") and rest.startswith(":"):
        words = words[:-1]
    if "\n" in words and rest.strip(". ") and edits.new_lines(words)[-1].mark:
        words += "\n"  # what is left of the paragraph is no part of the last bullet
        edits.splice(
            Span(span.rule, span.end, span.end + span.rule.source.startswith(" ", span.end)), ""
        )
    return edits.relink(span, words) or edits.reword(span, words)


def remove(targets: Targets, instruction: Remove) -> None:
    found = []
    for place in instruction.places:
        if (
            isinstance(place, Quoted)
            and isinstance(place.within, Part)
            and place.within.kind == "title"
        ):
            _remove_from_title(targets, targets.one(place.within), place.text)
        elif place == RuleRef(pointer="this") and not (
            targets.running_rule or targets.running_line
        ):
            raise Doubt("“This rule” means nothing outside a rule. Is it part of an inserted text?")
        else:
            for piece in _one_by_one(targets, place):
                found += _resolve(targets, piece, None, prefers_rule=False)
    for each, _ in _last_first([(x, Text("")) for x in found if x.kind != "rule"]):
        was, lines = str(each), each.span.lines
        _remove_part(targets, each)
        left = [line for line in lines if line in each.rule.lines]
        targets.changed(each.rule, f"Removed {was} from “{each.rule.title}”", left)
    for each in (x for x in found if x.kind == "rule"):
        _repeal(targets, each)


def _one_by_one(targets: Targets, place: Place) -> list[Place]:
    """ "The following sentences", one to a line, need not stand together in the rule."""
    if not isinstance(place, Quoted) or "\n" not in place.text.source:
        return [place]
    if place.noun not in _PIECES or targets.occurrences(place, place.text):
        return [place]
    lines = filter(str.strip, place.text.source.split("\n"))
    return [Quoted(Text(x, place.text.is_block), noun="text", within=place.within) for x in lines]


def _repeal(targets: Targets, found: Found) -> None:
    rule, ruleset = found.rule, targets.draft.ruleset
    if rule.level < 2:
        raise Doubt(f"{found} is a whole section. To empty it, repeal all its rules.")
    if ruleset.holds(rule):
        subrules = [f"“{each.title}”" for each in rule.walk()][1:]
        targets.changed(
            rule, f"Repealed {found}" + f", with {', '.join(subrules)}" * bool(subrules)
        )
        ruleset.remove(rule)


def _remove_part(targets: Targets, found: Found) -> None:
    rule, span = found.rule, found.span
    if found.kind in ("title", "text", "cell"):
        raise Doubt(f"It is unclear what would be left of {found}.")
    if found.kind == "row":
        tables.table_of(found).remove_row(tables.table_of(found).row_index(span))
    elif found.kind == "column":
        tables.table_of(found).remove_column(tables.table_of(found).column_index(span.text))
    elif found.kind == "quoted" and (entry := _entry_labelled(span)):
        reason = f"{found} is the label of an entry. Does the whole entry go?"
        if not re.search(r"\b(list|keyword|entry|table)\b", targets.draft.current.sentence):
            targets.draft.ask(Doubt(reason, answers=["whole-entry"], suggested="whole-entry"))
        _remove_part(targets, entry)
    elif found.kind == "list" and not re.search(
        "list|steps|bullet", targets.draft.current.sentence
    ):
        raise Doubt("It is unclear how much of the text around those steps goes too. Quote it.")
    elif found.kind in ("quoted", "sentence"):
        edits.cut(span)
    else:
        lines = span.lines
        under = prose.hanging_list(rule, lines[-1]) if found.kind == "paragraph" else []
        edits.remove_lines(rule, lines + under if under and _takes_list(targets, found) else lines)


def _entry_labelled(span: Span) -> Found | None:
    """The bullet, definition, paragraph or row that these words are the label of, if any."""
    line = prose.span_of(span.rule, span.lines[:1])
    is_described = span.lines[0].mark and line.text.startswith((f"{span.text},", f"{span.text};"))
    whole_item = [Found("item", prose.item_span(span.rule, span.lines[0]))] if is_described else []
    for entry in items_named(span.text, [line]) or whole_item:
        start = entry.span.start
        is_label = start <= span.start and not Span(span.rule, start, span.start).text
        rest = Span(span.rule, span.end, entry.span.end).text.strip(". ")
        if is_label and rest and (entry.kind != "paragraph" or rest.startswith(":")):
            return entry
    return None


def _remove_from_title(targets: Targets, found: Found, text: Text) -> None:
    rule, title = found.rule, found.rule.title
    hits = list(quotations.pattern(text.source, whole_words=False).finditer(rule.heading.words))
    if len(hits) != 1:
        raise Doubt(f"“{text.source}” occurs {len(hits)} times in the title “{title}”.")
    rule.retitle(rule.heading.words[: hits[0].start()] + rule.heading.words[hits[0].end() :])
    targets.changed(rule, f"Renamed “{title}” to {whole_rule(rule)}")
