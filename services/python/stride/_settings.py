import json
from collections.abc import Mapping

import numpy as np


def as_settings(values: Mapping[str, object]) -> list[str]:
    """KEY=VALUE for each entry, as `--set` takes it. JSON is also YAML."""
    return [f"{key}={json.dumps(value, ensure_ascii=False, default=_plain)}" for key, value in values.items()]


def _plain(value: object) -> object:
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else str(value)
