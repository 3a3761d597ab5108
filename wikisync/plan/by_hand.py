"""A step that is done by hand: its edits are merged into the draft as it stands."""

import hashlib
from collections.abc import Sequence

from wikisync.errors import Doubt, Offer
from wikisync.plan.changes import page_change
from wikisync.plan.draft import HAND, MENDING, Draft
from wikisync.plan.handwork import as_saved, changed_parts, whole
from wikisync.plan.merge import Overlap, both_sides, merge
from wikisync.plan.model import Edit, Excerpt, HandEdit, Handwork, Page, Sheet

MINE, THEIRS = "mine", "theirs"
_HAND_LABELS = ("Before", "Yours", "Now")


def stands_in(draft: Draft) -> bool:
    """Whether a person has skipped the current step, or does it by hand, as is then done."""
    if draft.skips():
        return True
    if is_wanted := draft.is_by_hand():
        take_in(draft)
    return is_wanted


def take_in(
    draft: Draft,
    edits: Sequence[HandEdit] = (),
    labels: Sequence[str] = _HAND_LABELS,
    opening: Sequence[Excerpt] = (),
) -> None:
    """Merge these edits, or the person's own for this step in their place."""
    step = draft.current
    if draft.is_by_hand():
        step.by_hand = True
        for answer in draft.given():
            draft.accept(answer)
    if step.number in draft.hand:
        edits, labels = draft.hand[step.number], _HAND_LABELS
    merged = {x.page: merge(x.before, x.after, draft.text(x.page)) for x in edits}
    texts = {title: each.text for title, each in merged.items()}
    overlaps = {title: each.overlaps for title, each in merged.items() if each.overlaps}
    if draft.wants_editor():
        raise _opened(draft, texts, list(opening), _shown(overlaps, labels))
    if overlaps and _chosen_side(draft, overlaps, labels) == THEIRS:
        texts = {x.page: merge(x.before, draft.text(x.page), x.after).text for x in edits}
    for title, text in texts.items():
        before = draft.text(title)
        if (text := as_saved(text, before)) != before:
            draft.rewrite(title, text)
            _account_for(draft, Edit(draft.role(title), Page(title, 0, before), text))


def _shown(overlaps: dict[str, list[Overlap]], labels: Sequence[str]) -> str:
    return "".join(both_sides(title, each, labels) for title, each in overlaps.items())


def _opened(draft: Draft, texts: dict[str, str], opening: list[Excerpt], overlaps: str) -> Doubt:
    number = draft.current.number
    sheets = [
        Sheet(x.title, draft.role(x.title), base := draft.text(x.title), texts.get(x.title, base))
        for x in draft.existing()
    ]
    for sheet, page in zip(sheets, draft.existing(), strict=True):
        opening += changed_parts(sheet, page.text if number == MENDING else sheet.base)
    draft.handwork = draft.handwork or Handwork(
        number, sheets, opening or [*map(whole, sheets)], overlaps
    )
    return Doubt("This step is to be done by hand, and its edit has not been made yet.")


def _chosen_side(draft: Draft, overlaps: dict[str, list[Overlap]], labels: Sequence[str]) -> str:
    """The answers name these very overlaps, so that they cannot cover one that comes later."""
    tie = hashlib.sha256(repr(overlaps).encode(errors="replace")).hexdigest()[:6]
    mine, theirs = f"{MINE}:{tie}", f"{THEIRS}:{tie}"
    if answer := draft.answered([mine, theirs, MINE, THEIRS]):
        draft.note(f"Where the edits overlap, “{labels[1 + (THEIRS in answer)]}” is taken.")
        return answer.partition(":")[0]
    number, titles = draft.current.number, " and ".join(f"“{title}”" for title in overlaps)
    raise Doubt(
        f"Other edits to {titles} overlap this one. Compare the two sides. `--as {number}={mine}` "
        f"takes “{labels[1]}” there, `--as {number}={theirs}` takes “{labels[2]}”, and "
        f"`--as {number}={HAND}` lets you settle it by hand.",
        offers=[Offer(mine, f"Take “{labels[1]}”"), Offer(theirs, f"Take “{labels[2]}”")],
        diff=_shown(overlaps, labels),
    )


def _account_for(draft: Draft, edit: Edit) -> None:
    change = page_change(edit)
    page = "" if edit.role == "tracker" else None
    for rule in change.rules:
        draft.did(rule.described(), rule.title if page is None else page)
    for what in change.cells.described():
        draft.did(what, page)
    if not (change.rules or change.has_cells):
        draft.did(f"Changed the markup or spacing of “{edit.base.title}”", page)
