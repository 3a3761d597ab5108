"""What is said once of several things holds for each, and they keep their order."""

import re

import pytest
from games import FolderGame

RULES = """\
= Core Rules =
== Voting ==
Each Sailor has one vote.

= Dynastic Rules =
== Stores ==
Each Sailor has a publicly tracked number of Gold, which defaults to 5 and cannot exceed 20.

Each Sailor has a publicly tracked Rank, which is Cook or Mate, and defaults to Cook.

Each Sailor has a publicly tracked Goods, a list of Wares, which is empty by default. The Wares are:
* Rope
* Tar

== Winds ==
The air may move.

== Tides ==
The sea may rise.
"""
TRACKER = """\
{|
! Sailor !! Gold !! Rank !! Goods
|-
| Ash || 7 || Mate || Rope, Tar
|-
| Birch || 3 || Cook || Rope
|}
"""


@pytest.fixture
def game(tmp_path):
    return FolderGame(tmp_path, RULES, TRACKER)


@pytest.mark.parametrize(
    ("proposal", "goods"),
    [
        ("Add “Oil” and “Wax” to the list in Stores.", "Rope Tar Oil Wax"),
        ("Add “Oil”, “Tin” and “Wax” to the list in Stores.", "Rope Tar Oil Tin Wax"),
        ("In Stores, add “Oil” and “Wax” to the start of the list.", "Oil Wax Rope Tar"),
        ("In Stores, add “Oil” and “Wax” as new bullets.", "Rope Tar Oil Wax"),
        ("In Stores, add the bullets “Oil” and “Wax”.", "Rope Tar Oil Wax"),
        ("In Stores, add “Oil” and “Wax” after the bullet “Rope”.", "Rope Oil Wax Tar"),
        ("In Stores, before the bullet “Tar”, add “Oil” and “Wax”.", "Rope Oil Wax Tar"),
        ("At the start of the list in Stores, add “Oil” and “Wax”.", "Oil Wax Rope Tar"),
        ("Add to the list in Stores “Oil” and “Wax”.", "Rope Tar Oil Wax"),
    ],
)
def test_items_all_join_the_list(game, proposal, goods):
    game.enact(proposal)

    listed = "".join(f"* {each}\n" for each in goods.split())
    assert game.read("ruleset").split() == RULES.replace("* Rope\n* Tar\n", listed).split()


@pytest.mark.parametrize(
    "proposal",
    [
        "Add a rule called “Nets” and a rule called “Oars” after Winds.",
        "Add rules called “Nets” and “Oars” after Winds.",
        "Add rules called “Nets” and “Oars” before Tides.",
        "Add these rules after Winds:\n\n== Nets ==\nNets tear.\n\n== Oars ==\nOars snap.",
        "Add the following rules after Winds:\n\n“Nets”, with this text:\n\nNets may tear.\n\n"
        "“Oars”, with this text:\n\nOars may snap.",
    ],
)
def test_new_rules_stand_as_they_were_named(game, proposal):
    game.enact(proposal)

    titles = re.findall("^== (.*) ==$", game.read("ruleset"), re.M)
    assert titles == ["Voting", "Stores", "Winds", "Nets", "Oars", "Tides"]


def test_a_clause_with_a_place_of_its_own_keeps_it(game):
    game.enact("In Winds, add “Gales blow.”, and in Tides, “Crabs hide.”")

    expected = RULES.replace("move.", "move. Gales blow.").replace("rise.", "rise. Crabs hide.")
    assert game.read("ruleset").split() == expected.split()


@pytest.mark.parametrize(
    ("proposal", "ash", "birch"),
    [
        ("Reset Ash’s Gold and Birch’s Gold to 1.", "1 || Mate", "1 || Cook"),
        ("Increment Ash’s Gold and Birch’s Gold by 2.", "9 || Mate", "5 || Cook"),
        ("Halve Ash’s Gold and Birch’s Gold, rounding up.", "4 || Mate", "2 || Cook"),
        ("Increase every Sailor’s Gold by Ash’s Gold.", "14 || Mate", "10 || Cook"),
        ("Set each Sailor’s Gold to the number of Wares in their Goods.", "2 || Mate", "1 || Cook"),
        ("Deduct 2 from Ash’s Gold and add it to Birch’s Gold.", "5 || Mate", "5 || Cook"),
        ("Reduce Ash’s Gold by 1 and pay Birch the same amount.", "6 || Mate", "4 || Cook"),
        ("Take all Gold from Ash and give it to Birch.", "0 || Mate", "10 || Cook"),
        (
            "Remove Tar from Ash’s Goods and add it to Birch’s Goods.",
            "7 || Mate || Rope\n",
            "3 || Cook || Rope, Tar\n",
        ),
        (
            "In Stores, replace “20” with “6”. Set the Gold of each Sailor who has more than 6 "
            "Gold to 6.",
            "6 || Mate",
            "3 || Cook",
        ),
        (
            "In Stores, replace “Mate” with “Bosun”. Set the Rank of each Sailor whose Rank is "
            "Mate to Bosun.",
            "7 || Bosun",
            "3 || Cook",
        ),
    ],
)
def test_both_rows_end_as_said(game, proposal, ash, birch):
    game.enact(proposal)

    assert f"| Ash || {ash}" in game.read("tracker")
    assert f"| Birch || {birch}" in game.read("tracker")


@pytest.mark.parametrize(
    ("proposal", "reason"),
    [
        ("In Winds, add “softly” and “slowly” after “move”.", "Not read"),
        ("Add “Oil” and “Wax” as the first bullets in Stores.", "Not read"),
        ("Add a rule called “Nets” and a subrule called “Oars” to Winds.", "Not read"),
        ("Set Ash’s Gold to Birch’s Gold and Birch’s Gold to Ash’s Gold.", "that it also changes"),
        (
            "For each Sailor, increase their Gold by Ash’s Gold and set their Rank to Cook.",
            "that it also changes",
        ),
        ("Simultaneously double Ash’s Gold, and set Birch’s Gold to Ash’s Gold.", "at once"),
        ("Take 9 Gold from Ash and give it to Birch.", "less than 9"),
        (
            "Take 2 Gold from Birch, then take 1 Gold from Ash and give it to Birch.",
            "More than one thing is taken",
        ),
    ],
)
def test_what_could_be_shared_in_two_ways_or_not_at_all_is_asked_about(game, proposal, reason):
    [question] = game.enact(proposal, "--json", code=3).json["questions"]

    assert reason in question["reason"]
    assert (game.read("ruleset"), game.read("tracker")) == (RULES, TRACKER)


@pytest.mark.parametrize(
    "cap", ["can hold at most 8 Gold", "may carry up to 8 Gold", "can hold no more than 8 Gold"]
)
def test_a_cap_on_what_each_may_hold_applies_to_all(tmp_path, cap):
    game = FolderGame(
        tmp_path, RULES.replace(" and cannot exceed 20", f". A Sailor {cap}"), TRACKER
    )

    game.enact("Give every Sailor 4 Gold.", code=3)
    game.enact("Give every Sailor 4 Gold.", "--as", "1=stop at the limit")

    assert "| Ash || 8" in game.read("tracker")
    assert "| Birch || 7" in game.read("tracker")


def test_one_of_the_kinds_in_a_list_is_not_taken_for_all_that_it_holds(tmp_path):
    game = FolderGame(tmp_path, RULES.replace("list of Wares,", "list of Nets and Ropes,"), TRACKER)

    game.enact("Set each Sailor’s Gold to the number of Nets in their Goods.")

    assert "| Ash || 0" in game.read("tracker")


@pytest.mark.parametrize(
    "cap", ["may hold at most 8 Gold per Boat", "cannot hold over 8 Gold for each Boat"]
)
def test_a_cap_for_each_of_something_is_no_fixed_cap(tmp_path, cap):
    game = FolderGame(
        tmp_path, RULES.replace(" and cannot exceed 20", f". A Sailor {cap}"), TRACKER
    )

    [question] = game.enact("Give Ash 4 Gold.", "--json", code=3).json["questions"]

    assert "may rule out 11" in question["reason"]
