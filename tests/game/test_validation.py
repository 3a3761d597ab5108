"""Each error and warning, with its place and remedy."""

import pytest
from games import with_pool
from playing import add_rule, amend, refusal

from wikisync.game.reading import StepReader
from wikisync.game.validation import Comparison, findings
from wikisync.plan.model import Page, Record


def found(game, code):
    listed = game.run("validate --json", code=code).json["findings"]
    assert all(each["remedy"] for each in listed)
    return [(each["severity"], each["place"], each["message"]) for each in listed]


def test_the_practice_game_is_clean(game):
    assert found(game, 0) == []


@pytest.mark.parametrize(
    ("column", "value", "words"),
    [
        ("Mana", "lots", "non-negative integer"),
        ("Mana", "-1", "non-negative integer"),
        ("Mana", "", "non-negative integer"),
        ("Turn Tracker", "done", "x or -"),
        ("Topology", "4;2", "list of levels"),
        ("Foliage", "13", "above its Land of 12"),
        ("Terrain Dice", "Brown: {1 Land", "list of dice"),
        ("Terrain Dice", "Brown: {}", "list of dice"),
        ("Terrain Dice", "Mauve", "no default die called Mauve"),
        ("Terrain Dice", "Brown: {1 Land,2 Gold}", "2 Gold"),
    ],
)
def test_a_wrong_cell_is_an_error(game, column, value, words):
    game.set_by_hand("Skerry", **{column: value})
    [(severity, place, message)] = found(game, 3)
    assert (severity, place) == ("error", f"Skerry's {column}")
    assert words in message


@pytest.mark.parametrize(
    ("old", "new", "place", "words"),
    [
        ("'''Fog'''", "'''Hail'''", "Weather", "Calm, Fog or Squall"),
        ("| Tombolo  ", "| atoll  ", "Atoll", "more than one row"),
        ("|| 0    || Blue", "|| Blue", "Tombolo", "too short"),
        ("|| Blue", "|| Blue || 3", "Tombolo", "too long"),
    ],
)
def test_a_wrong_field_or_row_is_an_error(game, old, new, place, words):
    game.edit("tracker", old, new)
    severity, where, message = found(game, 3)[0]
    assert (severity, where) == ("error", place)
    assert words in message


def test_a_vote_must_name_a_default_die(game):
    with_pool(game).set_by_hand("Atoll", Pool_Dice="Mauve")
    assert [x[1] for x in found(game, 3) if x[0] == "error"] == ["Atoll's Pool Dice"]


def test_idle_rows_and_the_floating_row_are_not_held_to_an_islands_limits(game):
    game.set_by_hand("Schwingrasen", Foliage=99, Mana="")
    game.set_by_hand("Tombolo", Mana="lots")
    game.edit("tracker", "| Tombolo  ", "| <s>Tombolo</s>  ")
    assert found(game, 0) == []


@pytest.mark.parametrize(
    ("old", "new", "place", "words"),
    [
        ("DELAY: Lighthouses", "Lighthouses", "Beacon", "no column"),
        ("New Land goes", "See the rule Tides. New Land goes", "Rock", "“Tides”, which does not"),
        ("== Life ==", "== ROCK ==", "Rock", "2 rules have this title"),
        ("=== Adjustments ===", "==== Adjustments ====", "Adjustments", "skips a level"),
        ("== PUSH: Volcano", "== Push: Volcano", "Push: Volcano Season", "looks like a marker"),
        ("* White:", "DELAY : Soon.\n* White:", "Dice", "looks like a marker"),
        ("* Set the Weather", "* Wind the clock", "Time", "“Wind the clock” is not understood"),
        ("* Set the Weather", "* Do the following", "Time", "not understood"),
        ("* Set the Weather", "* If it is sunny, add 1 to the Round", "Time", "not understood"),
        ("* Set the Weather", "* Add 1 to the Tide", "Time", "Tide, which is neither declared"),
        ("equal to its Pressure", "equal to its Heat", "Rock", "Heat, which is neither declared"),
        ("Take all of these steps", "Take most of these steps", "Turns", "not understood"),
        ("increase its top level by 2", "it shivers", "Rock", "not understood"),
        ("Turn Tracker to -", "Turn Tracker to Y", "Time", "uses “Y”, but Turn Tracker is x or -"),
        ("every Island is x", "every Island is Y", "Time", "uses “Y”"),
        ("every Island is x", "most Islands is x", "Time", "not understood"),
        ("a Mana, a non-negative", "a Mana, an even", "Adjustments", "declaration of Mana"),
        ("{1 Mana,1 Mana,2 Mana}", "{1 Mana,glow}", "Dice", "“glow”"),
    ],
)
def test_a_doubtful_rule_is_a_warning(game, old, new, place, words):
    amend(game, (old, new))
    [(severity, where, message)] = found(game, 0)
    assert (severity, where) == ("warning", place)
    assert words in message


def test_a_die_that_is_only_delayed_is_a_warning(game):
    amend(game, ("* White:", "* DELAY: White:"))
    assert [x[:2] for x in found(game, 0)] == [("warning", "Atoll's Terrain Dice")]


def test_a_definition_that_nothing_uses_need_not_be_understood(game):
    add_rule(game, "When an Island sulks, nobody may speak to it.")
    assert found(game, 0) == []


def test_only_an_error_that_the_plan_brings_in_blocks_it(game):
    game.set_by_hand("Atoll", Mana="lots")
    assert "already had 1 error" in game.run("tracker set Skerry Mana 9 --yes").said
    assert "above its Land" in refusal(game, "tracker set Skerry Foliage 50")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("either x or -", "either y or -"),
        ("When an Island explodes", "When an Island bursts"),
        ("* Set the Weather", "* Wind the clock"),
        ("increase its top level by 2", "it shivers"),
        ("DELAY: Lighthouses", "Lighthouses"),
        ("Each Island has a Pressure,", "Each Island has a Strain,"),
        ("When an Island rumbles", "When an Island grumbles"),
    ],
)
def test_only_the_findings_that_an_amendment_adds_are_brought_in(game, old, new):
    amend(game, ("* Add 1 to the Round", "* Ring the bell"))
    session = game.session()
    pages = session.read()
    amended = pages | {"ruleset": Page("Ruleset", 2, pages["ruleset"].text.replace(old, new))}
    before, after = session.play(pages, Record()), session.play(amended, Record())
    expected = [each for each in findings(after) if each not in findings(before)]
    assert expected
    assert Comparison(before, after).news == expected


def test_a_plan_reads_only_the_steps_that_it_can_have_affected(game, monkeypatch):
    read, step = [], StepReader.step
    monkeypatch.setattr(StepReader, "step", lambda x, line: read.append(line.text) or step(x, line))
    game.enact("In the rule Driftwood, replace “last row” with “bottom row”.")
    assert read == []
    game.enact("In the rule Time, replace “either x or -” with “either x, y or -”.")
    assert any("post a summary" in each for each in read)
    assert not any("Deposit" in each for each in read)
