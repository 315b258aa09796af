//! The built-in network, with its weights or a user's.

use pyo3::prelude::*;

use super::errors::go_error;
use super::selfplay::KERNEL;
use crate::network::{self, Network};

#[pyclass(name = "Network", module = "go9._core", frozen)]
pub struct PyNetwork(pub Network);

#[pymethods]
impl PyNetwork {
    /// `name` is the weights' file, for an error.
    #[new]
    fn new(weights: &[u8], name: &str) -> PyResult<Self> {
        let network = Network::from_bytes(weights, KERNEL.clone()?);
        Ok(Self(
            network
                .map_err(|error| go_error(format!("{name} holds no usable network: {error}")))?,
        ))
    }

    #[staticmethod]
    fn built_in_weights() -> &'static [u8] {
        Network::BUILT_IN
    }

    /// The weights file with this body.
    #[staticmethod]
    fn sealed(body: &[u8]) -> Vec<u8> {
        network::sealed(body)
    }

    #[getter]
    fn hash(&self) -> u64 {
        self.0.hash()
    }
}
