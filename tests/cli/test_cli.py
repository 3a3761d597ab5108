"""The command line's contract: options, exit codes, JSON, and the terminal."""

import os
import re
import shlex
import subprocess

import pexpect
import pytest
from games import DEMO, WIKISYNC

import wikisync
from wikisync.cli.menu import command_names

MISQUOTED = "In the rule “Rock”, replace “its top levl by 2” with “its top level by 3”."


def on_a_terminal(game, command, **environment):
    environment = os.environ | {"TERM": "xterm"} | environment
    return pexpect.spawn(
        f"{WIKISYNC} {command}", cwd=game.folder, env=environment, encoding="utf-8", timeout=60
    )


def test_a_preview_shows_each_step_the_words_a_move_and_the_cells(game):
    said = game.run("push-rewrite --dry-run").said

    assert "1.2 Make the rule Weather a subrule of Time. → Moved “Weather”" in said
    assert "below [-2-]{+4+} times" in said
    assert "Weather (moved from Dynastic Rules to Time)" in said
    assert "pick at random" not in said
    assert "Skerry - 4,2,6 1 3 5 → 6 4" in said
    assert "\x1b" not in said
    assert game.pages == DEMO


def test_without_yes_or_a_terminal_nothing_is_saved(game):
    assert "Add --yes" in game.run("push-rewrite", code=2).said
    assert game.pages == DEMO


def test_a_second_push_has_nothing_to_do(game):
    assert game.run("push-rewrite --yes --json").json["status"] == "saved"
    assert game.run("push-rewrite --yes --json").json["status"] == "unchanged"


@pytest.mark.parametrize(
    ("command", "code", "status"),
    [
        ("push-rewrite --dry-run", 0, "previewed"),
        ("push-rewrite", 2, "previewed"),
        ("status", 0, "unchanged"),
        ("validate", 0, "unchanged"),
        ("log", 0, "unchanged"),
        ("tracker set Skerry Mana many --yes", 3, "needs-human"),
        ("run Nonsense --dry-run", 3, "needs-human"),
        ("enact absent.txt", 2, "error"),
        ("push-rewrite --no-such-option", 2, "error"),
        ("push-rewrite --as nonsense", 2, "error"),
        ("push-rewrite --dry-run --skip 99", 2, "error"),
        ("status --pages absent", 2, "error"),
    ],
)
def test_json_is_one_object_whatever_happens(game, command, code, status):
    reply = game.run(f"{command} --json", code=code).json

    assert reply["status"] == status
    for name in ("pages", "steps", "rolls", "posts", "findings", "questions"):
        assert isinstance(reply[name], list)


def test_json_gives_each_changed_page(game):
    pages = {x["title"]: x for x in game.run("push-rewrite --dry-run --json").json["pages"]}

    assert set(pages) == {"Ruleset", "Great Sea"}
    assert set(pages["Ruleset"]) >= {"base_revision", "text", "diff"}
    assert "\n-== PUSH: Volcano Season ==\n" in pages["Ruleset"]["diff"]


def test_a_question_quotes_its_sentence_and_offers_what_is_near(game):
    [question] = game.enact(MISQUOTED, "--json", code=3).json["questions"]

    assert question["sentence"] == MISQUOTED
    assert question["near"][0].startswith("its top level by 2")
    assert game.pages == DEMO


def test_a_rewording_is_offered_for_a_sentence_but_not_for_a_misspelt_row(game):
    assert "<a rewording>" in game.enact(MISQUOTED, code=3).said
    assert "<a rewording>" not in game.run("tracker set Skerr Mana 3 --dry-run", code=3).said


def test_a_skipped_step_is_a_to_do_in_the_summary(game):
    game.enact(f"{MISQUOTED}\n\nRepeal the rule Life.", "--skip", 1)

    assert "To do by hand: “In the rule “Rock”" in game.run("log").said
    assert "== Life ==" not in game.read("ruleset")


def test_a_proposal_can_come_on_standard_input(game):
    proposal = "Repeal the rule “Life”.".encode()

    subprocess.run([WIKISYNC, "enact", "-", "--yes"], input=proposal, cwd=game.folder, check=True)

    assert "== Life ==" not in game.read("ruleset")


def test_a_question_is_answered_and_the_plan_saved_on_a_terminal(game):
    (game.folder / "proposal.txt").write_text(MISQUOTED, "utf-8")
    terminal = on_a_terminal(game, "enact proposal.txt")

    terminal.expect("Enter to stop: ")
    terminal.sendline("1")
    terminal.expect_exact("Save this? [y/N] ")
    assert game.pages == DEMO
    terminal.sendline("y")
    terminal.expect("Saved")

    assert terminal.wait() == 0
    assert "increase its top level by 3.\n" in game.read("ruleset")


def test_a_long_rewording_can_be_pasted_with_its_newline(game):
    (game.folder / "proposal.txt").write_text(MISQUOTED, "utf-8")
    terminal = on_a_terminal(game, "enact proposal.txt")

    terminal.expect("Enter to stop: ")
    terminal.send("Increase the Mana of the Island called “Atoll” by 3.\r")
    terminal.expect_exact("the Island called “Atoll” by 3.")
    terminal.expect_exact("y/N] ")
    terminal.sendline("y")

    assert "Saved" in terminal.read()
    assert game.row("Atoll")["Mana"] == "5"


def test_resuming_keeps_the_answers_with_the_hand_edit(game):
    (game.folder / "p.txt").write_text(f"{MISQUOTED}\n\nMake Weather stormier somehow.", "utf-8")
    terminal = on_a_terminal(game, "enact p.txt", EDITOR="sed -i s/Squall/Gale/")
    for prompt, typed in (("Step 1: ", "1"), ("Step 2: ", "hand"), ("y/N] ", "n")):
        terminal.expect_exact(prompt)
        terminal.sendline(typed)
    flags = re.search(r"run this again with (.*?)(?:\x1b|\r)", terminal.read())[1]

    game.run("enact p.txt --yes", *shlex.split(flags))

    assert "top level by 3" in game.read("ruleset")
    assert "Fog or Gale" in game.read("ruleset")


def test_a_table_too_wide_for_the_terminal_is_shown_in_parts(game):
    shown = on_a_terminal(game, "status", COLUMNS="50", NO_COLOR="1").read().splitlines()
    rows = [line for line in shown if line.startswith("  Skerry ")]
    assert len(rows) > 1
    assert "Brown" in rows[-1]
    assert max(map(len, rows)) <= 50


def test_a_terminal_gives_the_flags_only_if_the_menu_is_left(game):
    (game.folder / "proposal.txt").write_text(MISQUOTED, "utf-8")
    terminal = on_a_terminal(game, "enact proposal.txt")

    terminal.expect("Enter to stop: ")
    assert "--skip 1" not in terminal.before
    terminal.sendline()

    assert "--skip 1" in terminal.read()
    assert terminal.wait() == 3


def test_one_key_answers_and_a_step_is_overruled_at_the_prompt(game):
    proposal = f"{MISQUOTED}\n\nRepeal the rule Life.\n\nI think this could be fun."
    (game.folder / "proposal.txt").write_text(proposal, "utf-8")
    terminal = on_a_terminal(game, "enact proposal.txt")

    terminal.expect("Enter to stop: ")
    terminal.send("1")
    terminal.expect("Left.*fun.*y/N] ")
    terminal.sendline("2")
    terminal.expect("2\\).*Leave.*Enter to stop: ")
    terminal.send("2")
    terminal.expect("Left.*Life.*y/N] ")
    terminal.sendline("y")
    terminal.expect("Saved")

    assert "increase its top level by 3.\n" in game.read("ruleset")
    assert "== Life ==" in game.read("ruleset")


@pytest.mark.parametrize("key", ["\n", "\x03", "\x04"], ids=["Enter", "Ctrl-C", "Ctrl-D"])
def test_anything_but_yes_at_the_prompt_saves_nothing(game, key):
    terminal = on_a_terminal(game, "push-rewrite")

    terminal.expect_exact("[y/N] ")
    terminal.send(key)

    assert "Traceback" not in terminal.read()
    assert game.pages == DEMO


def test_a_step_is_done_by_hand_with_one_key_and_the_result_mended(game):
    (game.folder / "p.txt").write_text("Make the rule Weather more stormy somehow.", "utf-8")
    terminal = on_a_terminal(game, "enact p.txt", EDITOR="sed -i 's/Gale/Hail/;s/Squall/Gale/'")
    terminal.expect(r"(\d)\) \S*Do \S*this")
    key = terminal.match[1]
    terminal.expect("Enter to stop")
    terminal.send(key)
    for typed in ("e", "y"):
        terminal.expect("Save this")
        terminal.sendline(typed)

    assert "Saved" in terminal.read()
    assert "Fog or Hail" in game.read("ruleset")


def test_an_edit_that_fails_validation_is_opened_again(game):
    editor = "sed -i 's/lots/7/;s/|| 4    || Brown/|| lots || Brown/'"
    terminal = on_a_terminal(game, "edit tracker", EDITOR=editor)
    for prompt in ("Mend it by hand", "Save this"):
        terminal.expect(prompt)
        terminal.sendline("y")

    assert "Saved" in terminal.read()
    assert game.row("Skerry")["Mana"] == "7"


def test_colour_is_for_terminals_and_gives_way_to_no_color(game):
    assert "\x1b[32;4m4\x1b[0m" in on_a_terminal(game, "push-rewrite --dry-run").read()
    assert "{+4+}" in on_a_terminal(game, "push-rewrite --dry-run", NO_COLOR="1").read()


def test_an_ascii_locale_loses_no_character(game):
    bare = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    command = [WIKISYNC, "tracker", "add", "Ré", "--yes"]

    done = subprocess.run(command, cwd=game.folder, env=os.environ | bare, capture_output=True)

    assert "Ré" in done.stdout.decode()
    assert game.row("Ré")["Mana"] == "1"


def test_a_slow_wiki_gets_a_spinner(wiki_game):
    with wiki_game.wiki.settings("sleep(2);"):
        shown = on_a_terminal(wiki_game, "status").read()

    assert "Waiting for the wiki" in shown
    assert "Skerry" in shown


@pytest.mark.parametrize("command", command_names())
def test_each_command_has_help_with_an_example_and_the_common_options(game, command):
    said = game.run(f"{command} --help").said

    assert f"Example: wikisync {command}" in said
    for option in ("--config", "--pages", "--state-dir") if command != "init" else ():
        assert option in said


def test_help_groups_the_commands_by_job_and_cuts_no_summary(game):
    said = game.run("--help").said

    assert "Check the history: changes Show each recent edit as the rules and cells that" in said
    assert (
        "..."
        not in said.partition("Options:")[2] + game.run("turn --help").said.partition("Options:")[2]
    )
    assert all(name.split()[0] in said for name in command_names())


@pytest.mark.parametrize(
    ("command", "shown", "unshown"),
    [
        ("status", "--now", "--yes"),
        ("enact", "--fact", "--now"),
        ("tick", "--now", "--strict"),
        ("tracker add", "--dry-run", "--roll"),
        ("verify", "--out", "--yes"),
    ],
)
def test_help_shows_only_the_options_that_matter(game, command, shown, unshown):
    said = game.run(f"{command} --help").said

    assert shown in said
    assert unshown not in said


def test_an_option_that_help_does_not_show_is_still_accepted(game):
    game.run("status --yes --strict")
    assert "Holm" in game.run("tracker add Holm --dry-run --seed 1 --fact Tides=failed").said


@pytest.mark.parametrize("words", ["--version", "--help", "enact --help", "turn take --help", ""])
def test_help_and_completion_load_no_grammar_and_no_game(words):
    completion = {"_WIKISYNC_COMPLETE": "complete_bash", "COMP_WORDS": "wikisync turn re"}
    environment = os.environ | {"PYTHONPROFILEIMPORTTIME": "1", "COMP_CWORD": "2"}

    reply = subprocess.run(
        [WIKISYNC, *words.split()], env=environment | ({} if words else completion),
        capture_output=True, text=True, check=True,
    )  # fmt: skip

    packages = set(re.findall(r"\| +wikisync\.(\w+)", reply.stderr))
    assert "cli" in packages
    assert packages.isdisjoint(["english", "game", "gamestate", "amend", "proposal", "commands"])


def test_every_public_name_can_be_imported():
    assert all(getattr(wikisync, name) for name in wikisync.__all__)


def test_version(game):
    assert game.run("--version").said == f"wikisync {wikisync.__version__}"


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("pu", ["pull", "push-rewrite"]), ("turn re", ["resolve"]), ("enact --dr", ["--dry-run"])],
)
def test_the_shell_can_complete_commands_and_options(typed, offered):
    environment = os.environ | {
        "_WIKISYNC_COMPLETE": "complete_bash",
        "COMP_WORDS": f"wikisync {typed}",
        "COMP_CWORD": str(len(typed.split())),
    }

    reply = subprocess.run([WIKISYNC], env=environment, capture_output=True, text=True, check=True)

    assert sorted(reply.stdout.split()) == offered


def test_pulled_pages_can_be_rehearsed_on(wiki_game):
    before = wiki_game.pages

    wiki_game.run("pull copy")
    wiki_game.run("push-rewrite --pages copy --yes")

    assert "Volcano" not in wiki_game.run("status --pages copy").said
    assert wiki_game.pages == before
