"""`go9 learn`. The board, the solver or the count says which answers are right."""

import io
import sys

import pytest

from go9 import PASS, Color, GoError, _core, move_name, parse_move
from go9._cli import main
from go9._cli.learn import answer, lessons
from go9._study.shapes import in_atari

BLACK = Color.BLACK
LESSONS = {lesson.title: lesson for lesson in lessons()}


def liberties(game, point):
    return len(game.board.liberties(point)) if game.board[point] else 0


def land(game):
    return len(game.score(dead=[]).territory(BLACK))


def lives(game):
    return _core.solve(game.board, parse_move("A2"), [parse_move("A3")], 100_000) == "alive"


def costs_nothing(before, after):
    return after.score().margin >= before.score().margin


# For each step, whether a move from `before` to `after` does what is asked.
GOALS = {
    "Liberties": [lambda _, after: liberties(after, "E5") == 1],
    "Capture": [lambda _, after: after.board.prisoners(BLACK) == 2],
    "Escape": [lambda _, after: liberties(after, "E5") > 1],
    "Suicide": [lambda _, after: after.board["A9"] or after.board["J9"]],
    "Ko": [
        lambda _, after: liberties(after, "B7") == 1,
        lambda _, after: after.board["F4"] is None,
    ],
    "Connecting": [lambda _, after: parse_move("F5") in after.board.group("D5")],
    "Two eyes": [lambda _, after: lives(after)],
    "Corners first": [lambda _, after: land(after) > 5],
    "Closing a border": [lambda _, after: land(after) == 36],
    "Playing safe": [
        lambda _, after: not in_atari(after.board, BLACK) and after.score().winner is BLACK
    ],
    "Your own territory": [costs_nothing],
    "When to pass": [costs_nothing],
}


def after(game, move):
    game = game.copy()
    game.play(move)
    return game


def check(game, steps, goals):
    step = steps[0]
    if step.points:
        right = {point for point in game.score().dead if game.board[point] is Color.WHITE}
    else:
        right = {move for move in game.legal_moves() if goals[0](game, after(game, move))}
    assert sorted(map(move_name, right)) == sorted(step.right.split())
    for move in range(PASS + 1):
        tried = game.copy()
        if move in right:
            answer(tried, step, move)
            if steps[1:]:
                check(tried, steps[1:], goals[1:])
        else:
            with pytest.raises(GoError, match=move_name(move)):
                answer(tried, step, move)
            assert tried == game


@pytest.mark.parametrize("title", LESSONS)
def test_a_lesson_accepts_the_right_answers_and_explains_the_others(title):
    check(LESSONS[title].start(), LESSONS[title].steps, GOALS.get(title))


def test_the_figures_in_the_lessons():
    corners = LESSONS["Corners first"].start()
    assert [land(after(corners, move)) for move in ("E3", "J3", "D9")] == [2, 4, 9]
    safe = after(LESSONS["Playing safe"].start(), "E1").score()
    assert (safe.black, safe.white) == (36, 26 + 6.5)
    assert land(after(LESSONS["Closing a border"].start(), "D5")) == 35
    assert parse_move("H8") in LESSONS["Dead stones, the count"].start().score().dead


@pytest.fixture
def learn(monkeypatch, capsys):
    def run(lines, *arguments, status=0):
        monkeypatch.setattr(sys, "stdin", io.StringIO("".join(f"{line}\n" for line in lines)))
        assert main(["learn", *arguments]) == status
        return "".join(capsys.readouterr())

    return run


def test_the_whole_course(learn):
    answers = [[*(s.right.split()[0] for s in one.steps), ""] for one in LESSONS.values()]
    output = learn(line for lines in answers for line in lines)
    assert output.count("Right") == sum(len(one.steps) for one in LESSONS.values())
    assert "Black wins by 3.5 points" in output
    assert output.endswith("go9 --handicap 4\n")
    assert max(map(len, output.splitlines())) < 80


def test_a_wrong_answer_a_hint_and_moving_between_lessons(learn):
    output = learn(["g4", "what", "hint", "back", "j9", "next", "2", "quit"], "5")
    for words in ["retakes the ko", "is not a move", "Try D7.", "J9 is suicide"]:
        assert words in output
    assert output.endswith("go9 learn 2\n")
    assert "from 1 to" in learn([], "99", status=1)
