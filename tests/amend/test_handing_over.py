"""What goes from one row to another is neither made nor lost."""

import pytest
from games import FolderGame

RULES = """\
= Dynastic Rules =
== Stores ==
Each Sailor has a tracked number of Gold. Each Sailor has a Pack, which is a tracked list of Items.
"""
TRACKER = """\
{|
! Sailor !! Gold !! Pack
|-
| Ash || 8 || Tar, Rope, Rope
|-
| Birch || 2 || Net
|}
"""


@pytest.fixture
def game(tmp_path):
    return FolderGame(tmp_path, RULES, TRACKER)


@pytest.mark.parametrize(
    ("proposal", "column", "ash", "birch"),
    [
        ("Transfer all Gold from Ash to Birch.", "Gold", "0", "10"),
        ("Transfer all of Ash’s Gold to Birch.", "Gold", "0", "10"),
        ("Move 3 from Ash’s Gold to Birch’s Gold.", "Gold", "5", "5"),
        ("Move the Tar from Ash’s Pack to Birch’s Pack.", "Pack", "Rope, Rope", "Net, Tar"),
        ("Transfer a Rope from Ash’s Pack to Birch.", "Pack", "Tar, Rope", "Net, Rope"),
        ("Ash pays Birch 3 Gold.", "Gold", "5", "5"),
        ("Birch takes 3 Gold from Ash and gains 1 Gold.", "Gold", "5", "6"),
        ("Ash gives Birch all of their Gold.", "Gold", "0", "10"),
        ("Each Sailor pays Birch 3 Gold.", "Gold", "5", "5"),
        ("Ash gives half of her Gold to Birch.", "Gold", "4", "6"),
        ("Take 1 Gold from every Sailor and give it to Ash.", "Gold", "9", "1"),
        ("Birch receives 3 Gold from Ash.", "Gold", "5", "5"),
        ("Ash gives the Tar to Birch.", "Pack", "Rope, Rope", "Net, Tar"),
        (
            "Take the Net out of Birch’s Pack and put it in Ash’s.",
            "Pack",
            "Tar, Rope, Rope, Net",
            "",
        ),
        ("Swap the Packs of Ash and Birch.", "Pack", "Net", "Tar, Rope, Rope"),
    ],
)
def test_whatever_can_be_taken_can_be_moved(game, proposal, column, ash, birch):
    game.enact(proposal)
    assert (game.row("Ash")[column], game.row("Birch")[column]) == (ash, birch)


@pytest.mark.parametrize(
    "proposal",
    [
        "Remove the Rope from Ash’s Pack.",
        "Move all Rope from Ash’s Pack to Birch’s Pack.",
        "Take Rope from Ash’s Pack and give it to Birch.",
    ],
)
def test_one_of_two_alike_is_not_taken_without_asking(game, proposal):
    assert "has Rope 2 times" in game.enact(proposal, code=3).said
    assert game.read("tracker") == TRACKER

    game.enact(proposal, "--as", "1=one")

    assert game.row("Ash")["Pack"] == "Tar, Rope"


def test_a_value_of_the_whole_game_can_pay_and_be_paid(tmp_path):
    game = FolderGame(tmp_path, RULES, f"Kitty: 1\n{TRACKER}")
    game.enact("Each Sailor pays 2 Gold into the Kitty. Move 4 Gold from the Kitty to Birch.")
    assert game.read("tracker").startswith("Kitty: 1\n")
    assert (game.row("Ash")["Gold"], game.row("Birch")["Gold"]) == ("6", "4")

    game.enact("Ash pays 2 Gold into the Kitty.")
    assert game.read("tracker").startswith("Kitty: 3\n")


@pytest.mark.parametrize(
    ("proposal", "said"),
    [
        ("Birch pays Ash 3 Gold.", "Birch's Gold is less than 3"),
        ("Each Sailor with at least 2 Gold pays 1 Gold to Ash and 1 Gold to Birch.", "picks rows"),
        ("Ash and Birch pay 2 Gold.", "may be meant to take effect"),
        ("Birch gains 1 Gold from Ash.", "may be meant to take effect"),
        ("Ash pays Birch -1 Gold.", "-1 cannot be paid"),
        ("Ash pays 2 Gold and Birch 1 Gold.", "Question on step 1"),
        ("Ash pays 2 Gold and Birch pays 1 Gold to Ash.", "is said just once"),
        ("Ash receives 1 Gold and Birch gets 1 Gold from Ash.", "is said just once"),
        ("Ash pays 2 Gold to Birch and Birch pays 1 Gold.", "is said just once"),
        ("Add a rule “Nets”:\n\nSailors may cast nets.\n\nBirch loses 2 Gold.", "more of the text"),
        ("Replace “Gold” with “Tin” throughout the ruleset. Give Ash 2 Tin.", "“Gold” may be it"),
        ("Ash pays Birch 2 Gold and each other Sailor 1 Gold.", "leave out Birch"),
        ("Give Birch 2 Gold. Every other Sailor pays Ash 1 Gold.", "leave out Birch"),
        ("Example:\n\nAsh pays Birch 2 Gold.", "an example or a result"),
        ("Here is how it would look. Ash pays Birch 2 Gold.", "an example or a result"),
        ("Give each Sailor 1 Gold. So Ash gains 1 Gold.", "an example or a result"),
        ("Add a rule called “Tax”:\n\nIn a gale:\n\nSet Ash’s Gold to 0.", "more of the text"),
        ("Each Sailor gives each other Sailor 1 Gold.", "may be meant to take effect"),
    ],
)
def test_a_payment_that_is_short_or_unclear_is_asked_about(game, proposal, said):
    assert said in game.enact(proposal, code=3).said
    assert game.read("tracker") == TRACKER


def test_what_the_referee_gives_is_not_taken_from_their_row(tmp_path):
    core = "= Core Rules =\n== Sailors ==\nEach player is a Sailor. The Pilot heads the dynasty.\n"
    duty = "\nPayday is an atomic action:\n* The Pilot gives each Sailor 1 Gold\n"
    tracker = TRACKER.replace("|}", "|-\n| Pilot || 9 || -\n|}")
    game = FolderGame(tmp_path, f"{core}The Pilot is not a Sailor.\n{RULES}{duty}", tracker)

    game.enact("Pilot gives Ash 1 Gold.", code=3)
    game.run("run Payday --yes")

    assert [game.row(name)["Gold"] for name in ("Ash", "Birch", "Pilot")] == ["9", "3", "9"]


def test_a_fund_is_paid_only_in_what_it_is_counted_in(tmp_path):
    rules = (
        f"{RULES}Each Sailor has a tracked number of Fish. The Kitty is a tracked amount of Fish."
    )
    game = FolderGame(tmp_path, rules, f"Kitty: 1\n{TRACKER}")
    assert "counted in Fish, not Gold" in game.enact("Ash pays 2 Gold to the Kitty.", code=3).said
    game.enact("Pay 2 Fish to the Kitty.", code=3)
