"""Text as HTML. Each function escapes all of its input, and then adds only its own fixed tags."""

from markupsafe import Markup, escape

from wikisync.patterns import regex
from wikisync.wiki.summaries import section_and_words

_CODE = regex(r"`([^`\n]+)`")
_EMPHASIS = regex(r"(?<![\w'])('{2,3}|'{5})([^'\s](?:(?!'').)*?)(?<!\s)\1(?![\w'])")
_TAGS = {2: "<i>{}</i>", 3: "<b>{}</b>", 5: "<b><i>{}</i></b>"}
_BULLETS = regex(r"\*+ *")


def prose(message: object) -> Markup:
    """One of wikisync's messages, with its `commands` set as code."""
    return Markup(_CODE.sub(r"<code>\1</code>", str(escape(str(message)))))


def emphasised(wikitext: str) -> Markup:
    """With bold and italics as a reader sees them. Unpaired marks and other markup stay visible."""
    html, end = Markup(), 0
    for found in _EMPHASIS.finditer(wikitext):
        html += wikitext[end : found.start()] + Markup(_TAGS[len(found[1])]).format(found[2])
        end = found.end()
    return html + wikitext[end:]


def edit_summary(text: str) -> str:
    """With the section that it names shown as MediaWiki shows it."""
    section, words = section_and_words(text)
    return f"→{section}: {words}".removesuffix(": ") if section else words


def without_bullets(line: str) -> tuple[int, str]:
    """How deep the line is in a bulleted list, and its words."""
    found = _BULLETS.match(line)
    return (found[0].count("*"), line[found.end() :]) if found else (0, line)
