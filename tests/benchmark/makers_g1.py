"""The walk test on Unitree's own model. Usage: makers_g1.py POLICY.onnx g1_29dof.xml [EPISODES [ROW...]]"""

import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

sys.path.append(str(Path(__file__).parents[1]))
from onnx_robot import Exported, makers_g1, walk

ROWS = {
    "push": {"push_m_s": 1.5},
    "walk": {},
    "slippery": {"friction": 0.2},
    "heavy": {"payload_kg": 8},
    "delay": {"delay_steps": 2},
    "fast": {"command": [1, 0, 0]},
    "sideways": {"command": [0, 0.3, 0]},
    "turn": {"command": [0.3, 0, 0.5]},
    "stand": {"command": [0, 0, 0]},
}


def measure(name):
    row, episodes = dict(ROWS[name]), int(sys.argv[3]) if sys.argv[3:] else 40
    model = makers_g1(sys.argv[2], row.pop("friction", 0.6), row.pop("payload_kg", 0))
    exported = Exported(sys.argv[1])
    results = [
        walk(model, exported, **{"command": [speed, 0, 0], "seed": seed, **row})
        for seed, speed in enumerate(np.linspace(0.1, 0.5, episodes))
    ]
    up = [vars(result) for result in results if result.upright]
    mean = {key: np.mean([each[key] for each in up]) for key in (up[0] if up else ())}
    if up:
        del mean["upright"]
        mean["cost_of_transport"] = mean["power_w"] / mean.pop("weight_times_speed_w")
    return f"{name}: {len(up)} of {episodes} up, " + ", ".join(f"{k} {v:.4f}" for k, v in mean.items())


if __name__ == "__main__":
    with ProcessPoolExecutor() as pool:
        for line in pool.map(measure, sys.argv[4:] or ROWS):
            print(line, flush=True)
