"""Whoever obeys a lesson's prompts ends with an answer that works. The tests play the hidden game themselves."""

import json
import random

import pytest
from support.hidden_games import DIALS, HALF_TURN, SLIDERS, random_game

from flipkit.page import actions
from flipkit.page.builder import PuzzleBuilder

BUILDER = PuzzleBuilder(None, is_changed=False)
MOST_PROMPTS = 150


def ask(action, source, **given):
    answer = actions.answer(actions.ACTIONS[action], BUILDER, json.loads(json.dumps(source | given)))
    return json.loads(json.dumps(answer))


def obey(game):
    source, jams = {"puzzle": game.untaught(), "changes": {}}, []
    for _ in range(MOST_PROMPTS):
        answer = ask("solve", source, board=game.board, jams=jams)
        if answer["status"] != "unsolvable":
            assert all(game.press(move) for move, times in answer["runs"] for _ in range(times))
            return game.is_solved()
        if not answer["trial"]:
            assert game.board != game.start and game.has_dead_ends()
            game.board = game.start
            continue
        assert all(map(game.press, answer["trial"]["detour"]))
        move, before = answer["trial"]["move"], game.board
        if game.press(move):
            source = ask("observe", source, move=move, board=before, after=game.board)
        else:
            jams.append([move, before])
    pytest.fail("the lesson does not end")


@pytest.mark.parametrize("game", [DIALS, HALF_TURN, SLIDERS])
def test_lessons_that_once_failed(game):
    assert obey(game())


@pytest.mark.parametrize("seed", range(60))
def test_random_hidden_rules_are_learnt(seed):
    assert obey(random_game(random.Random(seed)))


def test_a_backward_press_teaches_the_same_as_a_forward_one():
    game = HALF_TURN()
    source, sources = {"puzzle": game.untaught(), "changes": {}}, []
    for move in 0, ~0:
        before = game.board
        game.press(move)
        sources.append(ask("describe", ask("observe", source, move=move, board=before, after=game.board))["effects"])
    assert sources[0] == sources[1] != [[]] * len(game.steps)
