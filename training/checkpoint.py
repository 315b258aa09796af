"""The student's parameters as one array of `float32` in a `.npy` file."""

from pathlib import Path

import numpy as np
import torch
from torch.nn.utils import parameters_to_vector, vector_to_parameters

from training.student import Student


def create(path: Path, student: Student) -> None:
    with path.open("xb") as file:
        np.save(file, parameters_to_vector(student.parameters()).detach().numpy())


def mapped(path: Path) -> Student:
    """A student whose parameters are the file: to train it is to write there."""
    student = Student()
    vector_to_parameters(torch.from_numpy(np.load(path, mmap_mode="r+")), student.parameters())
    return student
