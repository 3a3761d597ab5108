"""Taking answers at a terminal. An offered answer is one key, and anything else is a typed line."""

import os
import re
import sys
import time
from collections.abc import Sequence
from select import select

import typer

from wikisync.cli import render
from wikisync.cli.terminal import Terminal
from wikisync.errors import Offer
from wikisync.plan.draft import HAND, MENDING, SKIP
from wikisync.plan.model import Plan, Question
from wikisync.plan.overruling import BY_HAND, overrulings

_STRAY_ENTER_SECONDS = 1.5
_MOST_KEYS = 9
_PASTE_PAUSE_SECONDS = 0.05


def _key_or_paste() -> str:
    """Typer's `getchar` would cut a paste off at 32 bytes, and leave the rest unseen."""
    if sys.platform == "win32":
        return typer.getchar().replace("\r", "\n")
    import termios
    import tty

    stdin = sys.stdin.fileno()
    settings = termios.tcgetattr(stdin)
    try:
        tty.setcbreak(stdin)
        typed = more = os.read(stdin, 4096)
        while len(more) > 1 and select([stdin], [], [], _PASTE_PAUSE_SECONDS)[0]:
            typed += (more := os.read(stdin, 4096))
    finally:
        termios.tcsetattr(stdin, termios.TCSADRAIN, settings)
    is_end = typed in (b"", b"\x04")
    return "\n" if is_end else re.sub("\r\n?", "\n", typed.decode(errors="replace"))


class Asker:
    def __init__(self, out: Terminal) -> None:
        self.out = out
        self._pressed_at = 0.0

    def _is_stray(self, typed: str) -> bool:
        """An Enter that follows a one-key answer out of habit does not answer the next prompt."""
        is_soon = time.monotonic() - self._pressed_at < _STRAY_ENTER_SECONDS
        self._pressed_at = 0.0
        return is_soon and not typed.strip()

    def line(self, prompt: str) -> str:
        try:
            typed = input(prompt)
            return (input(prompt) if self._is_stray(typed) else typed).strip()
        except EOFError:
            return ""

    def _key_or_line(self, prompt: str, keys: Sequence[str]) -> str:
        if not 0 < len(keys) <= _MOST_KEYS:
            return self.line(prompt)
        print(prompt, end="", flush=True)
        typed = _key_or_paste()
        typed = _key_or_paste() if self._is_stray(typed) else typed
        first, ended, _ = typed.partition("\n")
        if first in keys:
            typed = first
        elif not typed.endswith("\n"):
            return (typed + self.line(typed)).strip()
        self.out.verbatim(typed.strip())
        self._pressed_at = 0.0 if ended else time.monotonic()
        return typed.strip()

    def _choose(
        self, step: str, offers: Sequence[Offer], suggested: str | None = None, *, has_words: bool
    ) -> str:
        answers = {str(number): offer.answer for number, offer in enumerate(offers, 1)}
        for number, offer in zip(answers, offers, strict=True):
            render.offer(self.out, offer, f"  {number}) ", is_suggested=offer.answer == suggested)
        ways = f"a number, {f'a rewording, “{SKIP}”, ' * has_words}or Enter to stop"
        typed = self._key_or_line(f"Step {step}: {ways}: ", list(answers))
        self.out.verbatim()
        return answers.get(typed, typed)

    def answer(self, question: Question) -> str:
        if question.is_refusal:
            return HAND if self.mends() else ""
        self.out.heading(f"Step {question.step}")
        offers = [*question.offers, BY_HAND]
        return self._choose(question.step, offers, question.suggested, has_words=not question.diff)

    def saves_or_overrules(self, plan: Plan) -> bool | tuple[str, str]:
        """Whether to save; or a step's number, and what the person says that it is."""
        steps = {step.number: step for step in plan.steps if step.label}
        self.out.verbatim()
        ways = "To overrule a step, type its number. " * bool(steps)
        self.out.line(("dim", f"{ways}To mend the result by hand, type e."))
        while (typed := self.line("Save this? [y/N] ").lower()) in steps:
            offers = [*overrulings(plan, steps[typed]), BY_HAND]
            if answer := self._choose(typed, offers, has_words=True):
                return typed, answer
        return (MENDING, HAND) if typed in ("e", "edit") else typed in ("y", "yes")

    def mends(self) -> bool | tuple[str, str]:
        """After a validation error or a refusal."""
        self.out.verbatim()
        return self.line("Mend it by hand? [y/N] ").lower() in ("y", "yes") and (MENDING, HAND)
