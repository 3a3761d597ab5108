"""Sentences and the entries of a definition list are counted as a reader counts them."""

import pytest
from games import FolderGame

RULES = """\
= Dynastic Rules =
== Tides ==
Boats moor at Quay No. 4 by the steps. A Flood lasts approx. 3 days. 2 Sailors keep watch.

A Sailor may shout "Ahoy! Make way!" at any time. The port then opens.

== Judges ==
The judge is Dr. P. Q. Wrasse. The mark is X. Each vote counts.

'''Bribes''' are void. [[Prize Money|Prizes]] are paid. ''Be quick.''

== Roles ==
; Cook : Feeds the crew. Never rows.
; Mate : Steers.

== Glossary ==
;Boat
:A thing that floats.
;Port
:A safe place.
:It has a quay.
;Reef
:A hazard.
"""
PORT = ";Port\n:A safe place.\n:It has a quay.\n"


@pytest.mark.parametrize(
    ("proposal", "old", "new"),
    [
        ("Remove the first sentence of Tides.", "Boats moor at Quay No. 4 by the steps. ", ""),
        ("Remove the second sentence of Tides.", "A Flood lasts approx. 3 days. ", ""),
        ("Remove the third sentence of Tides.", " 2 Sailors keep watch.", ""),
        (
            "Remove the second sentence of the second paragraph of Tides.",
            " The port then opens.",
            "",
        ),
        ("Remove the second sentence of Judges.", "The mark is X. ", ""),
        (
            "In Judges, move the sentence beginning “Prizes” to the start of the second paragraph.",
            "'''Bribes''' are void. [[Prize Money|Prizes]] are paid.",
            "[[Prize Money|Prizes]] are paid. '''Bribes''' are void.",
        ),
        (
            "Copy the last sentence of Judges to the end of the last paragraph of Tides.",
            "then opens.",
            "then opens. ''Be quick.''",
        ),
        (
            "Swap the first and second sentences of the second paragraph of Judges.",
            "'''Bribes''' are void. [[Prize Money|Prizes]] are paid.",
            "[[Prize Money|Prizes]] are paid. '''Bribes''' are void.",
        ),
        ("Add “Rests.” to the end of the entry “Mate”.", "Steers.", "Steers. Rests."),
        ("In the Glossary, remove the entry containing “a quay”.", PORT, ""),
        ("Remove the first sentence of the definition of Cook.", "Feeds the crew. ", ""),
        ("Add “Leads.” to the start of the definition of Mate.", "Steers.", "Leads. Steers."),
        ("Add “Stone.” to the start of the definition of Reef.", "A hazard.", "Stone. A hazard."),
        ("Remove the second entry of the Glossary.", PORT, ""),
        ("Remove the last entry of the Glossary.", ";Reef\n:A hazard.\n", ""),
        (
            "In the Glossary, move the Port entry after the Reef entry.",
            PORT + ";Reef\n:A hazard.\n",
            ";Reef\n:A hazard.\n" + PORT,
        ),
    ],
)
def test_the_part_that_a_reader_would_take_is_edited(tmp_path, proposal, old, new):
    game = FolderGame(tmp_path, RULES, "")

    game.enact(proposal)

    assert game.read("ruleset").strip() == RULES.replace(old, new).strip()


HARBOUR = """\
= Dynastic Rules =
== Nets ==
Nets may tear. Nets dry slowly.

The catches are:
* Cod
* Eel

== Pots ==
Pots are small.

Pots may sink.
"""


@pytest.mark.parametrize(
    ("proposal", "result"),
    [
        ("Move “Nets may tear” to Pots as a new paragraph.", "sink.\n\nNets may tear."),
        (
            "Move the sentence “Nets may tear.” to the end of Pots, as a new paragraph.",
            "Pots may sink.\n\nNets may tear.",
        ),
        (
            "Between the two paragraphs of Pots, insert:\n\nPots rust.",
            "small.\n\nPots rust.\n\nPots",
        ),
    ],
)
def test_a_sentence_can_become_a_paragraph(tmp_path, proposal, result):
    game = FolderGame(tmp_path, HARBOUR, "")
    game.enact(proposal)
    assert result in game.read("ruleset")


@pytest.mark.parametrize(
    ("proposal", "suggested"),
    [
        ("In the list in Nets, add “Dab” after “Cod”.", "new"),
        ("Change “Pots” to “A Pot holds one catch at a time.”", "rule"),
        ("Move the rule Pots to the end of Nets as a new paragraph.", None),
    ],
)
def test_a_name_that_may_be_a_whole_part_is_asked_about(tmp_path, proposal, suggested):
    [question] = (
        FolderGame(tmp_path, HARBOUR, "").enact(proposal, "--json", code=3).json["questions"]
    )
    assert question["suggested"] == suggested
