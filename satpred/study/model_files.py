"""Fitted models on disk: MessagePack of plain arrays, from a fixed list of record types.

They hold none of scikit-learn's objects, so they outlive its releases.
"""

import dataclasses
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from satpred.comparison.calibration import Calibrator
from satpred.comparison.predictors import Trained
from satpred.errors import SatpredError
from satpred.models import binary_trees, forms
from satpred.models.encoding import Encoder
from satpred.models.fitting import Fit, TargetCoding
from satpred.models.multiway_tree import MultiwayTree
from satpred.study.files import replacing

LAYOUT = "1"
"""Raise this when a fitted form changes its fields or their meaning; saved models then refit."""
_TYPES: dict[str, Any] = {
    kind.__name__: kind
    for kind in (
        *(Trained, Calibrator, Fit, Encoder, TargetCoding, MultiwayTree),
        *(forms.Constant, forms.Linear, forms.Network, forms.Kernel, forms.KernelMachine),
        *(forms.Neighbours, forms.Boosted, forms.Multiway, forms.Additive, forms.Ramps),
        *(binary_trees.Trees, binary_trees.Committee),
    )
}


@dataclasses.dataclass(frozen=True)
class _ModelFile:
    made_with: dict[str, str]
    model: msgspec.Raw
    checksum: int | None = None


def _pack(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return {"dtype": value.dtype.str, "shape": value.shape, "bytes": value.tobytes()}
    if dataclasses.is_dataclass(value):
        parts = {part.name: _pack(getattr(value, part.name)) for part in dataclasses.fields(value)}
        return {"type": type(value).__name__, "parts": parts}
    return [_pack(item) for item in value] if isinstance(value, tuple) else value


def _unpack(value: Any) -> Any:
    if not isinstance(value, dict):
        return tuple(map(_unpack, value)) if isinstance(value, list) else value
    if "dtype" in value:
        return np.frombuffer(value["bytes"], value["dtype"]).reshape(value["shape"])
    return _TYPES[value["type"]](**{name: _unpack(part) for name, part in value["parts"].items()})


def save_model(path: Path, trained: Trained) -> None:
    model = msgspec.msgpack.encode(_pack(trained))
    saved = _ModelFile({"layout": LAYOUT}, msgspec.Raw(model), zlib.crc32(model))
    with replacing(path) as partial:
        partial.write_bytes(msgspec.msgpack.encode(saved))


def keep_model(path: Path, trained: Trained) -> None:
    """For a model that can be fitted again: a read-only or full folder does not stop its use."""
    with suppress(SatpredError):
        save_model(path, trained)


def load_model(path: Path) -> Trained | None:
    """None where the model must be refitted: it is absent, damaged, or of another layout."""
    try:
        saved = msgspec.msgpack.decode(path.read_bytes(), type=_ModelFile)
        if saved.made_with["layout"] != LAYOUT or saved.checksum not in (
            None,
            zlib.crc32(saved.model),
        ):
            return None
        trained: Trained = _unpack(msgspec.msgpack.decode(saved.model))
    except OSError, msgspec.MsgspecError, KeyError, TypeError, ValueError:
        return None
    return trained
