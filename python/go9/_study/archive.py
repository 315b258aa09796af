"""The reviews of many games."""

from collections.abc import Callable, Generator, Sequence

from go9._game import Game
from go9._players.search import Search
from go9._study.review import MoveReview, reviews
from go9._system import threads


def reviews_of_many(
    games: Sequence[Game], search: Search, advance: Callable[[int], None]
) -> Generator[list[MoveReview], None, None]:
    """In order. It calls `advance` for each move, from any thread."""

    def review(game: Game) -> list[MoveReview]:
        found = []
        for one in reviews(game, search):
            threads.check()
            found.append(one)
            advance(1)
        return found

    # A game's moves go to all cores. The next game fills those that its last moves leave idle.
    return threads.in_order(review, games, threads=2, ahead=2)
