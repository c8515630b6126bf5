"""Conda's one include folder would let any file include anything, so the layering is checked here."""

import re

import pytest
from conftest import ROOT

TORCH = {"torch", "ATen", "c10", "dnnl.hpp"}
GRPC = {"grpc", "grpcpp"}
FORBIDDEN = {
    "common": {"actor", "learner", "deploy", "services", "mujoco", *TORCH},
    "actor": {"learner", "deploy", "services", *TORCH, *GRPC},
    "learner": {"actor", "deploy", "services", "mujoco", *GRPC},
    "deploy": {"actor", "learner", "services", "mujoco", "yaml-cpp", *TORCH},
    "services": {"mujoco", *TORCH},
}


@pytest.mark.parametrize("layer", FORBIDDEN)
def test_includes_point_one_way(layer):
    sources = [path for path in (ROOT / layer).rglob("*") if path.suffix in (".h", ".cc")]
    assert sources
    for path in sources:
        for header in re.findall(r'#include [<"](.*)[>"]', path.read_text()):
            assert header.split("/")[0] not in FORBIDDEN[layer], f"{path} includes {header}"
            if layer in ("actor", "learner"):
                assert "rpc" not in header, f"{path} includes {header}"
