"""PyTorch's tensors, taken without importing PyTorch."""

import sys
from typing import Any

import scipy.sparse as sp


def from_tensor(value: Any) -> Any:
    """A tensor as a NumPy or SciPy array, from any device. Anything else stays as it is."""
    torch = sys.modules.get("torch")
    if torch is None or not isinstance(value, torch.Tensor):
        return value
    tensor = value.detach().cpu()
    if tensor.is_floating_point() and tensor.element_size() < 4:  # SciPy has no half precision
        tensor = tensor.float()
    if tensor.layout == torch.strided:
        return tensor.numpy()
    entries = tensor.to_sparse_coo().coalesce()
    return sp.coo_array((entries.values().numpy(), tuple(entries.indices().numpy())), tensor.shape)
