"""go9 among other processes and threads."""

import multiprocessing
from concurrent.futures import ThreadPoolExecutor

import pytest
from helpers import output_of, run_python

WORK = """
import go9

def work(seed):
    batch = go9.Batch(5000, seed=seed, threads=2)
    batch.step(batch.random_moves())
    search = go9.Search(simulations=20, seed=seed)
    searched = go9.selfplay(2, player=search, seed=seed, threads=2, max_moves=4)
    go9.Search(simulations=20, threads=2).choose(go9.Game())
    return go9.Games([go9.selfplay(600, seed=seed, threads=2), searched, batch.game(4999)])

def seen(games):
    return games.margins.tolist(), [game.moves for game in games[-3:]]
"""


@pytest.mark.slow
@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_child_processes_send_back_the_parents_games(method, tmp_path):
    main = f"""
if __name__ == "__main__":
    import multiprocessing
    expected = [seen(work(seed)) for seed in range(2)]
    with multiprocessing.get_context({method!r}).Pool(2) as pool:
        print([*map(seen, pool.map(work, range(2)))] == expected)
"""
    (tmp_path / "main.py").write_text(WORK + main)
    process = run_python(tmp_path / "main.py")
    assert process.stdout == "True\n", process.stderr


def test_python_threads_play_the_same_games_side_by_side():
    names = {}
    exec(WORK, names)
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(names["work"], [1, 2, 1, 2]))
    assert [*map(names["seen"], found)] == [names["seen"](names["work"](s)) for s in (1, 2)] * 2


def test_threads_may_read_one_set_of_games(random_games):
    with ThreadPoolExecutor(4) as pool:
        margins = list(pool.map(lambda row: random_games[row].score().margin, range(200)))
    assert margins == random_games.margins[:200].tolist()


@pytest.mark.slow
def test_no_object_outlives_its_use():
    script = """
        import gc, sys, go9

        def work():
            batch, game = go9.Batch(8, max_moves=2), go9.Game()
            for _ in range(2):
                batch.step(batch.random_moves()), batch.finished()
                game.play(game.legal_moves()[0]), game.observe(), game.score()
            go9.Search(simulations=1).analyze(game)
            go9.selfplay(1, start=game).samples()

        def blocks(rounds):
            for _ in range(rounds):
                work()
            gc.collect()
            return sys.getallocatedblocks()

        print(-blocks(100) + blocks(500))
    """
    assert int(output_of(script)) < 250
