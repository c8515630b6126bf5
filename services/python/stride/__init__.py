"""Stride's simulated bipeds and walking policies, from Python. See docs/python.md."""

import pkgutil
from pathlib import Path

from . import _core
from .environments import VectorEnv
from .policies import Policy, Runner, Trajectory

__all__ = ["Policy", "Runner", "Trajectory", "VectorEnv"]
__version__ = _core.version
# So that gRPC stubs, which a user generates as stride.v1, can lie elsewhere on the path.
__path__ = pkgutil.extend_path(__path__, __name__)

_core.set_configs(str(Path(__file__).parent / "configs"))
