"""The student's parameters as one array of `float32` in a `.npy` file."""

from pathlib import Path

import numpy as np
import torch
from torch.nn.utils import parameters_to_vector, vector_to_parameters

from go9.nn import Model


def create(path: Path, student: Model) -> None:
    with path.open("xb") as file:
        np.save(file, parameters_to_vector(student.parameters()).detach().numpy())


def mapped(path: Path) -> Model:
    """A student whose parameters are the file: to train it is to write there."""
    student = Model()
    vector_to_parameters(torch.from_numpy(np.load(path, mmap_mode="r+")), student.parameters())
    return student
