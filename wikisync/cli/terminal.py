"""Writing to a terminal or a pipe. Whatever a page says is shown as text, never obeyed."""

import os
import re
import shutil
import sys
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from threading import Event, Thread
from typing import TextIO

from wikisync.patterns import regex

Styled = tuple[str, str]  # a style's name, and the text

_CODES = {
    "bold": "1",
    "dim": "2",
    "red": "31",
    "green": "32",
    "yellow": "33",
    "cyan": "36",
    "removed": "31;9",
    "added": "32;4",
}
_UNSAFE = regex("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_SPINNER_DELAY = 0.7


def _safe(text: str) -> str:
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text.replace("\t", " "))


@lru_cache(maxsize=4096)
def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(
        0 if unicodedata.combining(x) else 1 + (unicodedata.east_asian_width(x) in "WF")
        for x in text
    )


def discard(stream: TextIO) -> None:
    """What a broken stream still holds would fail again as Python exits, and change the code."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


class Terminal:
    def __init__(self, stream: TextIO) -> None:
        self.stream = stream
        self._is_terminal = stream.isatty()
        self.has_colour = (
            self._is_terminal
            and not os.environ.get("NO_COLOR")
            and os.environ.get("TERM") != "dumb"
        )
        self.columns = (
            min(120, max(40, shutil.get_terminal_size().columns)) if self._is_terminal else 100
        )

    def _painted(self, style: str, text: str) -> str:
        return f"\x1b[{_CODES[style]}m{text}\x1b[0m" if style and text and self.has_colour else text

    def verbatim(self, text: str = "", style: str = "") -> None:
        """Unwrapped, for text that is to be copied."""
        print(self._painted(style, _safe(text)), file=self.stream)

    def line(self, *parts: Styled | str, lead: Styled | str = "") -> None:
        """Wrapped at spaces, with later lines indented as far as the lead."""
        lead_style, lead_text = ("", lead) if isinstance(lead, str) else lead
        indent = at = len(lead_text)
        out, gap = [self._painted(lead_style, lead_text)], ""
        for part in parts:
            style, text = ("", part) if isinstance(part, str) else part
            for word in re.findall(r" +|\n|[^ \n]+", _safe(text)):
                if word[0] == " ":
                    gap += word
                    continue
                width = _width(word)
                if word == "\n" or (gap and at > indent and at + len(gap) + width > self.columns):
                    out.append("\n" + " " * indent)
                    at, gap = indent, ""
                if word != "\n":
                    out.append(gap + self._painted(style, word))
                    at, gap = at + len(gap) + width, ""
        print("".join(out).rstrip(), file=self.stream)

    def heading(self, text: str) -> None:
        self.verbatim()
        self.line(("bold", text))

    def table(self, rows: Sequence[Sequence[Styled]]) -> None:
        """The first row is the header. A newline in a cell makes its row taller."""
        cells = [[(style, _safe(text).split("\n")) for style, text in row] for row in rows]
        widths = [
            max(_width(line) for row in cells if column < len(row) for line in row[column][1])
            for column in range(max(map(len, cells)))
        ]
        for at, shown in enumerate(self._columns_that_fit(widths)):
            if at:
                self.verbatim()
            part = [[row[x] for x in shown if x < len(row)] for row in cells]
            self._rows(part, [widths[x] for x in shown])

    def _columns_that_fit(self, widths: list[int]) -> Iterator[list[int]]:
        """A table that would wrap is shown in parts, each with the first column."""
        shown = [0]
        for column in range(1, len(widths)):
            needed = sum(widths[x] + 2 for x in [*shown, column])
            if self._is_terminal and needed > self.columns and len(shown) > 1:
                yield shown
                shown = [0]
            shown.append(column)
        yield shown

    def _rows(self, cells: list[list[tuple[str, list[str]]]], widths: list[int]) -> None:
        for number, row in enumerate(cells):
            for depth in range(max(len(lines) for _, lines in row)):
                texts = [
                    (style, lines[depth] if depth < len(lines) else "") for style, lines in row
                ]
                padded = [
                    self._painted(style, x) + " " * (width - _width(x))
                    for (style, x), width in zip(texts, widths, strict=False)
                ]
                print("  " + "  ".join(padded).rstrip(), file=self.stream)
            if number == 0:
                self.verbatim("  " + "  ".join("─" * width for width in widths), "dim")


@contextmanager
def spinner() -> Iterator[Callable[[int, int], None]]:
    """A bar, once told how far the work is. Quick commands show nothing, and never import Rich."""
    done, counts = Event(), [(0, 0)]

    def spin() -> None:
        if done.wait(_SPINNER_DELAY):
            return
        from rich.console import Console
        from rich.progress import BarColumn, Progress, SpinnerColumn

        columns = SpinnerColumn(), "{task.description}", BarColumn()
        with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
            task = bar.add_task("Waiting for the wiki…", total=None)
            while not done.wait(0.1):
                read, total = counts[0]
                if total:
                    bar.update(
                        task, description=f"Revision {read} of {total}", completed=read, total=total
                    )

    def advance(read: int, total: int) -> None:
        counts[0] = read, total

    thread = Thread(target=spin, daemon=True)
    if sys.stderr.isatty():
        thread.start()
    try:
        yield advance
    finally:
        done.set()
        if thread.is_alive():
            thread.join()
