"""The options that several commands share."""

import io
import sys

import pytest
from helpers import output_of

from go9._cli import main
from go9._rules import FIELDS

FAILING = """
import go9

class Failing(go9.Search):
    def choose(self, *arguments, **options):
        raise KeyError("no idea")

player = Failing(simulations=1)
"""


@pytest.mark.parametrize("command", ["play", "score", "selfplay", "match", "gtp"])
def test_each_field_of_the_rules_is_an_option(capsys, command):
    with pytest.raises(SystemExit):
        main([command, "--help"])
    page = capsys.readouterr().out.replace("--no-", "--")
    assert [name for name in FIELDS if f"--{name.replace('_', '-')}" not in page] == []


@pytest.mark.parametrize("option", ["--help", "--version"])
def test_without_a_command_no_dependency_is_loaded(option):
    script = f"""
        import contextlib, sys, go9._cli
        with contextlib.suppress(SystemExit):
            go9._cli.main([{option!r}])
        print({{"numpy", "prompt_toolkit", "rich", "sgfmill"}} & set(sys.modules))
    """
    assert output_of(script).endswith("set()")


def test_a_subclass_of_search_that_raises_is_one_line(tmp_path, monkeypatch, capsys):
    (tmp_path / "failing_search.py").write_text(FAILING)
    monkeypatch.syspath_prepend(tmp_path)
    player = ["--player", "failing_search:player"]
    assert main(["selfplay", "--games", "1", *player]) == 1
    errors = capsys.readouterr().err
    assert errors == "go9: the player failing_search:player failed: KeyError: 'no idea'\n"

    monkeypatch.setattr(sys, "stdin", io.StringIO("genmove b"))
    assert main(["gtp", *player]) == 0
    assert capsys.readouterr().out == "? no move: the player failed: KeyError: 'no idea'\n\n"


@pytest.mark.parametrize(
    "command", [["gtp"], ["play"], ["selfplay"], ["match", "--opponent", "level2"]]
)
@pytest.mark.parametrize("player", ["level1", "network@8", "random"])
def test_a_budget_that_no_player_takes_is_refused(capsys, command, player):
    assert main([*command, "--player", player, "--simulations", "800"]) == 1
    assert f"--simulations does nothing for {player}" in capsys.readouterr().err


def test_the_engines_name_and_version(monkeypatch, capsys):
    monkeypatch.setattr(sys, "stdin", io.StringIO("name\nversion"))
    assert main(["gtp", "--name", "KataGo\n", "--engine-version", "0.17"]) == 0
    assert capsys.readouterr() == ("= KataGo\\n\n\n= 0.17\n\n", "")
