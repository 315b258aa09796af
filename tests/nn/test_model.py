"""A model in PyTorch, and its way to integers and back."""

import copy
import pickle
from pathlib import Path

import numpy as np
import pytest
from helpers import played

import go9
from go9 import Game, Games, GoError, Network, Rules, Search

STORED = Path(__file__).parents[1] / "stored"

pytestmark = pytest.mark.slow


@pytest.fixture
def torch():
    torch = pytest.importorskip("torch")
    torch.manual_seed(0)
    return torch


@pytest.fixture
def make(torch):
    from go9.nn import Model

    return Model


@pytest.fixture(scope="module")
def games():
    """With a komi beyond the network's range, area scoring and a move out of turn."""
    odd = Rules(komi=-70, scoring="area", remove_dead=False)
    twice = Game.from_sgf("(;SZ[9];B[ee];B[cc];W[];B[gg])")
    return Games([go9.selfplay(4, seed=1), go9.selfplay(1, rules=odd, seed=2), twice])


def assert_agree(model, network, games):
    exact = model(games.samples(features=True).features)
    for floats, integers in zip(exact, network.evaluate(games), strict=True):
        assert floats.shape == integers.shape
        assert abs(floats.detach().numpy() - integers).mean() < 0.06 * integers.std()


@pytest.mark.parametrize(("blocks", "channels"), [(0, 32), (3, 32), (2, 64)])
def test_a_model_answers_alike_in_integers_and_back_in_floats(make, games, blocks, channels):
    model = make(blocks=blocks, channels=channels)
    before = copy.deepcopy(model.state_dict())
    network = model.to_network(games.samples(features=True))
    assert all((before[name] == weights).all() for name, weights in model.state_dict().items())
    assert_agree(model, network, games)
    assert_agree(make.from_network(network), network, games)


def test_stored_weights_become_a_model_unless_their_design_is_the_old_one(make, games):
    network = Network(STORED / "network-2.bin")
    assert_agree(make.from_network(network), network, games)
    with pytest.raises(GoError, match="another design"):
        make.from_network(Network(STORED / "network-1.bin"))


def test_a_rounded_model_is_still_learning_also_in_a_file_and_in_a_pickle(make, games, tmp_path):
    network = make(blocks=1).to_network(games.samples(features=True))
    network.save(tmp_path / "mine.bin")
    for one in network, Network(tmp_path / "mine.bin"), pickle.loads(pickle.dumps(network)):
        search, game = Search(evaluate=one, simulations=50, seed=1), Game()
        game.play(search.choose(game))
        # No tree outlives a move.
        assert search.analyze(game).visits.sum() <= 50


def test_a_copy_is_equal_and_learns_on_its_own(torch, make, games):
    model, features = make(blocks=2), games.sample(8, seed=1, features=True).features
    expected, loaded = model(features), make(blocks=2)
    loaded.load_state_dict(model.state_dict())
    for other in loaded, copy.deepcopy(model), pickle.loads(pickle.dumps(model)):
        assert all(map(torch.equal, other(features), expected))
        sum(output.sum() for output in other(features)).backward()
        assert all(weights.grad.any() for weights in other.parameters())
    assert all(weights.grad is None for weights in model.parameters())


def test_a_state_dict_keeps_its_names_since_users_store_it(make):
    expected = ["0.by_point", "0.shift.weight", "1.shift.weight"]
    expected += [f"{n}.filter.{kind}" for n in "01" for kind in ["weight", "bias"]]
    expected = [f"_convolutions.{name}" for name in expected]
    for layer in ["_pointwise", "_hidden", "_deeper", "_output"]:
        expected += [f"{layer}.weight", f"{layer}.bias"]
    assert sorted(make(blocks=0).state_dict()) == sorted(expected)


def test_it_learns_from_a_data_loader(torch, make):
    samples, model = Games([played("E5 C3 G4 D7")]).samples(features=True), make(blocks=1)
    optimizer = torch.optim.Adam(model.parameters(), 0.01)
    for _ in range(20):
        for rows in torch.utils.data.DataLoader(samples, batch_size=2, shuffle=True):
            optimizer.zero_grad()
            torch.nn.functional.cross_entropy(model(rows.features).logits, rows.policy).backward()
            optimizer.step()
    logits = model.to_network(samples).evaluate(Games([played("E5 C3 G4 D7")])).logits
    assert (logits.argmax(1) == samples.move).all()


def test_it_takes_no_rows_and_other_precisions(torch, make, games):
    model, samples = make(blocks=2), games.sample(8, seed=1, features=True)
    assert model(samples[:0].features).ownership.shape == (0, 9, 9)
    expected, network = model(samples.features).logits, model.to_network(samples)
    assert torch.allclose(model.double()(samples.features).logits.float(), expected, atol=1e-4)
    assert repr(model.to_network(samples)) == repr(network)


@pytest.mark.parametrize(
    ("weight", "cause"),
    [(np.nan, "NaN or infinity in _hidden"), (np.inf, "in _hidden"), (1e30, "not a number within")],
)
def test_a_model_that_has_diverged_is_refused(make, games, weight, cause):
    model = make(blocks=1)
    model.state_dict()["_hidden.bias"][0] = weight
    with pytest.raises(GoError, match=cause):
        model.to_network(games.samples(features=True))


def test_a_shape_that_the_engine_lacks_is_refused(make):
    with pytest.raises(GoError, match="32 or 64 channels, not 48"):
        make(channels=48)
    with pytest.raises(GoError, match="blocks must be from 0 to 1,000"):
        make(blocks=-1)


def test_samples_without_features_are_refused(make, games):
    model, samples = make(blocks=0), games.samples()
    for call, given in [
        (model, samples.features),
        (model, samples.lead),
        (model.to_network, samples),
    ]:
        with pytest.raises(GoError, match="features=True"):
            call(given)
    with pytest.raises(GoError, match="at least one"):
        model.to_network(Games().samples(features=True))
    with pytest.raises(TypeError, match="must be a Samples, not Games"):
        model.to_network(games)


def test_the_built_in_weights_go_to_floats_and_back_though_a_channel_is_dead(torch, make, games):
    model = make.from_network(Network())
    with torch.no_grad():
        model._layers[4].filter.bias[0] = -1000
    assert_agree(model, model.to_network(games.samples(features=True)), games)
