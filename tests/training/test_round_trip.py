"""Training, rounding and the Rust inference fit together."""

from pathlib import Path

import numpy as np
import pytest

from go9 import PASS, Network, _core

ROOT = Path(__file__).parents[2]

pytestmark = pytest.mark.slow


@pytest.fixture
def labels(monkeypatch):
    """The built-in network's own games, with its answers in place of a teacher's."""
    pytest.importorskip("torch")
    monkeypatch.syspath_prepend(ROOT)
    from training.games import Game
    from training.positions import LABEL

    rng, rows, built_in = np.random.default_rng(0), [], Network()
    while len(rows) < 600:
        game = Game(rng)
        while not game.is_over:
            outputs = _core.network_outputs(built_in._core, [game.position()])
            logits, value, margin, ownership = (output[0] for output in outputs)
            answers = game.policy(logits), value, margin, ownership.ravel()
            rows.append((*game.position().fields(), *answers))
            game.advance(game.policy(logits))
    labels = np.array(rows, LABEL)
    # Beyond the komi that is trained on, only the Rust side adjusts its answers.
    return labels[abs(labels["komi"]) < 30]


def assert_agree(student, network, labels):
    from training.export import float_answers, integer_answers
    from training.samples import Samples

    exact, whole = float_answers(student, Samples.of(labels)), integer_answers(network, labels)
    for floats, integers in zip(exact, whole, strict=True):
        assert (floats - integers).abs().mean() < 0.05 * floats.std()
    assert (exact[0] - whole[0])[:, PASS].abs().mean() < 0.2


def test_a_trained_student_answers_alike_once_it_is_rounded(labels, tmp_path):
    import torch
    from training import checkpoint
    from training.samples import Samples
    from training.train import loss, optimizer_of

    from go9.nn import Model
    from go9.nn._weights import rounded

    torch.manual_seed(0)
    path, samples = tmp_path / "student.npy", Samples.of(labels)
    checkpoint.create(path, Model())
    learner = checkpoint.mapped(path)
    optimizer = optimizer_of(learner)
    batches = (samples.draw(128) for _ in range(40))
    losses = [optimizer.step(loss(learner, one), pace=1) for one in batches]
    assert losses[-1] < 0.9 * losses[0]

    student = checkpoint.mapped(path)
    (file := tmp_path / "student.bin").write_bytes(
        rounded(student, samples.features, is_learning=False)
    )
    network = Network(file)
    assert_agree(student, network, labels)
    assert_agree(Model.from_network(network), network, labels)
