"""What the environments share: the extra, settings and rendering."""

import numpy as np
import pytest
from helpers import BLACK, KO, run_python

import go9

pytest.importorskip("pettingzoo")

import go9.envs
from go9.envs import Go9Env, Go9VectorEnv, pettingzoo_env

pytestmark = pytest.mark.slow
MAKERS = [pettingzoo_env, Go9Env, lambda **options: Go9VectorEnv(2, **options)]
DEAD_STONE = " ".join(f"D{row} G{row}" for row in range(1, 10)) + " pass A5 pass pass"


def rendered(moves, mode, **options):
    env = pettingzoo_env(render_mode=mode, **options)
    for move in moves.split():
        env.step(move)
    return env.render()


def pixel(picture, point, right=0, down=0):
    row, column = divmod(go9.parse_move(point), 9)
    return picture[48 * row + 24 + down, 48 * column + 24 + right].tolist()


@pytest.mark.parametrize(
    ("package", "user"), [("gymnasium", "go9.envs"), ("pettingzoo", "pettingzoo_env")]
)
def test_a_missing_extra_says_how_to_install_it(package, user):
    script = f"""if True:
        import sys
        sys.modules[{package!r}] = None
        from go9.envs import pettingzoo_env
    """
    assert run_python("-c", script).stderr.splitlines()[-1] == (
        f'ModuleNotFoundError: {user} needs {package}: install go9 with the "rl" extra '
        '(in its folder: pip install ".[rl]")'
    )


def test_nothing_is_public_by_accident():
    assert [name for name in dir(go9.envs) if not name.startswith("_")] == go9.envs.__all__
    assert {getattr(go9.envs, name).__module__ for name in go9.envs.__all__[:3]} == {"go9.envs"}


@pytest.mark.parametrize("make", MAKERS)
@pytest.mark.parametrize(
    ("name", "value", "error"),
    [
        ("history", 0, go9.GoError),
        ("history", 1.0, TypeError),
        ("max_moves", 0, go9.GoError),
        ("max_moves", None, TypeError),
        ("rules", "area", TypeError),
        ("render_mode", "window", go9.GoError),
        ("render_mode", True, TypeError),
    ],
)
def test_bad_settings_are_refused(make, name, value, error):
    with pytest.raises(error, match=name):
        make(**{name: value})


@pytest.mark.parametrize("make", MAKERS[1:])
@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"opponent": "gnugo"}, go9.GoError, "opponent"),
        ({"opponent": None}, TypeError, "opponent"),
        ({"color": 0}, go9.GoError, "colour"),
        ({"color": "black"}, TypeError, "colour"),
        ({"max_moves": 1}, go9.GoError, "leaves White no move"),
    ],
)
def test_a_bad_match_is_refused(make, options, error, message):
    with pytest.raises(error, match=message):
        make(**options)


@pytest.mark.parametrize("make", MAKERS)
def test_rendering_without_a_mode_warns(make):
    with pytest.warns(UserWarning, match="render_mode"):
        assert make().render() is None


@pytest.mark.parametrize(
    ("moves", "part", "last_line"),
    [
        ("", " 1  . . . . . . . . .  1", "Black to play"),
        (KO, " 5  . . . X #(X)O . .  5", "White to play"),
        (f"{KO} E5", "last move: F5", "White loses by an illegal move: ko"),
        (DEAD_STONE, " 5  o b b X + . O w w  5", "Result: B+3.5"),
    ],
)
def test_text_shows_the_board_and_the_state(moves, part, last_line):
    text = rendered(moves, "ansi")
    assert part in text
    assert text.splitlines()[-1] == last_line


def test_the_human_mode_prints_each_step(capsys):
    assert rendered("E5 C3", "human") is None
    texts = [rendered(moves, "ansi") for moves in ("E5", "E5 C3", "E5 C3")]
    assert capsys.readouterr().out == "".join(f"{text}\n\n" for text in texts)
    env = Go9Env(color=BLACK, opponent=lambda game: "C3", render_mode="human")
    env.reset()
    env.step("E5")
    assert capsys.readouterr().out == f"{rendered('', 'ansi')}\n\n{texts[1]}\n\n"


def test_a_picture_shows_stones_the_last_move_and_the_ko():
    picture, red = rendered(KO, "rgb_array"), [200, 30, 30]
    assert (picture.shape, picture.dtype) == ((432, 432, 3), np.uint8)
    assert pixel(picture, "D5") == [20, 20, 20]
    assert pixel(picture, "F6") == [245, 245, 245]
    assert pixel(picture, "F5", 8) == pixel(picture, "E5", 9, 5) == red
    assert pixel(picture, "D5", 8) != red
    # The lines stop at the edge.
    assert pixel(picture, "A9", -10) == pixel(picture, "A9", 10, 10) != pixel(picture, "A9", 10)


def test_the_last_picture_shows_the_count():
    picture = rendered(DEAD_STONE, "rgb_array")
    assert pixel(picture, "A5") == pixel(picture, "B2") == [20, 20, 20]
    assert pixel(picture, "J1") == [245, 245, 245]
    assert pixel(picture, "E2", 4, 4) == pixel(picture, "B2", 12, 12)
    assert pixel(picture, "A5", 12, 12) not in (pixel(picture, "G5"), pixel(picture, "B2", 12, 12))


def test_a_picture_is_the_callers():
    rendered("E5", "rgb_array").fill(0)
    assert rendered("E5", "rgb_array").all()
