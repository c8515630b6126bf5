"""The tables of times."""

import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path
from typing import Any

from measuring import PROGRAMS, ROOT, Table, ask, seconds_of, show, stride, transposed

# The settings of the Python trainer that Stride is compared with.
PEER = (
    "x2-walk --set=rollout={environments:128,steps:24,shard_size:32} --set=observation.history=5"
    " --set=networks={actor:[256,128,128],critic:[256,128,128]}"
    " --set=ppo={epochs:3,minibatches:4,smoothness:0}"
)


@cache
def bench(words: str) -> dict[str, Any]:
    return ask("bench", *(word.replace(":", ": ") for word in words.split()))


def time_to_walk() -> Table:
    columns = [["Seed", "`seconds_to_walk`", "the whole run, s", "the final policy's speed error, m/s"]]
    for seed in range(1, 6):
        with tempfile.TemporaryDirectory() as folder:
            whole_s = seconds_of("train", "--seed", seed, "--out", Path(folder) / "run")
            run = ask("inspect", Path(folder) / "run")
        error = show(run["final_policy_test"]["speed_error_m_s"], ".3f")
        columns.append([str(seed), show(run["seconds_to_walk"], ".1f"), f"{whole_s:.0f}", error])
    return transposed(columns)


def engine() -> Table:
    table = [["Task", "`physics.collisions`", "`mj_step`, µs", "Batched, µs", "Speed-up"]]
    for task, collisions in [
        ("x2-walk", "soles"),
        ("x2-robust", "all"),
        ("g1-joystick", "legs"),
        ("jvrc1-footsteps", "all"),
    ]:
        result = bench(task)
        times = [result["engine"][f"microseconds_per_{step}"] for step in ("mj_step", "physics_step")]
        cells = [f"{times[0]:.1f}", f"{times[1]:.2f}", f"{result['physics_speedup']:.0f}"]
        table.append([f"`{task}`", f"`{collisions}`", *cells])
    return table


def parts() -> Table:
    titles = {
        "physics": "physics",
        "environment": "the rest of the environment",
        "inference": "inference",
        "serialization": "serialisation",
        "ppo_update": "PPO update",
        "matrix_product_floor": "its matrix products alone",
    }
    shares = ["CPU time outside simulating and updating", "actor cores that one learner core feeds"]
    columns = [["", "steps/s", *titles.values(), *shares]]
    for task in ("x2-walk", "x2-robust", "g1-joystick"):
        result = bench(task)
        columns.append([f"`{task}`", f"{round(result['steps_per_second'], -3):,.0f}"])
        columns[-1] += [f"{result['microseconds_per_step'][part]:.1f}" for part in titles]
        columns[-1] += [
            f"{result['transport_cpu_fraction']:.0%}",
            f"{result['actor_cores_per_learner_core']:.1f}",
        ]
    return transposed(columns)


def sizes() -> Table:
    table = [["Stride", "Steps/s", "Update, µs a step", "Its matrix products alone"]]
    for title, words in {
        "with those settings": PEER + " --set=ppo.mirror=none",
        "the same with `ppo.mirror: tied`": PEER,
        "with the defaults of `x2-walk`": "x2-walk",
    }.items():
        result = bench(words)
        update = [
            f"{result['microseconds_per_step'][part]:.1f}" for part in ("ppo_update", "matrix_product_floor")
        ]
        table.append([title, f"{round(result['steps_per_second'], -2):,.0f}", *update])
    return table


def commands() -> Table:
    table = [["Command", "Seconds"]]
    with tempfile.TemporaryDirectory() as folder:
        stride("train", "--from=x2-walk", "--set=steps=20000", "--out", f"{folder}/RUN")
        stride("rehearse", "g1-joystick", "--excite", "--record", f"{folder}/LOG")
        for command in [
            "--version",
            "check g1-joystick",
            "import docs/examples/biped.urdf --no-trials --out ROBOT",
            "eval x2-walk",
            "eval x2-walk --batched",
            "eval jvrc1-footsteps --mode stairs_up --episodes 8",
            "eval g1-joystick --bumps 0.03 --episodes 8",
            "rehearse x2-robust --episodes 8",
            "compare RUN x2-robust --episodes 8 --out PAGES",
            "report RUN",
            "identify LOG --robot g1 --task g1-joystick --out FIT",
        ]:
            words = [f"{folder}/{word}" if word.isupper() else word for word in command.split()]
            table.append([f"`stride {command}`", f"{seconds_of(*words):.1f}"])
    return table


def latency() -> Table:
    table = [["", "Median, µs", "99th percentile, µs"]]
    for title, key, flags in [
        ("a control step with a local policy", "step_latency_us", []),
        ("a query to a server on loopback, at 50 Hz", "query_latency_us", ["--query"]),
    ]:
        times = ask("rehearse", "x2-robust", "--episodes=1", *flags)[key]
        table.append([title, f"{times['p50']:.0f}", f"{times['p99']:.0f}"])
    return table


def stand_in_fleet(actors: int, step_us: float) -> list[float]:
    """Steps/s, and the learner's CPU time for a step, bytes for a step and megabytes."""
    processes: list[subprocess.Popen[str]] = []

    def begin(*command: object) -> subprocess.Popen[str]:
        processes.append(subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, text=True))
        return processes[-1]

    def address_of(process: subprocess.Popen[str]) -> str:
        assert process.stdout
        return process.stdout.readline().split()[-1]

    with tempfile.TemporaryDirectory() as folder:
        try:
            learner = begin(PROGRAMS / "fleet_bench", "learner", folder, actors, 5)
            proxy = begin(
                sys.executable, ROOT / "tests/fleet/delay_proxy.py", "127.0.0.1:0", address_of(learner), 20
            )
            begin(PROGRAMS / "fleet_bench", "actors", folder, address_of(proxy), actors, step_us)
            return [float(word) for word in learner.communicate()[0].split()]
        finally:
            for process in processes:
                process.kill()
                process.wait()


def fleet() -> Table:
    step_us = sum(
        bench("x2-walk")["microseconds_per_step"][part] for part in ("physics", "environment", "inference")
    )
    table = [
        ["Actors", "Steps/s", "Of linear", "Learner CPU, µs a step", "Bytes a step", "Learner memory, MB"]
    ]
    results = {actors: stand_in_fleet(actors, step_us) for actors in (1, 4, 16, 64)}
    for actors, (rate, cpu_us, size, megabytes) in results.items():
        linear = rate / actors / results[1][0]
        cells = [
            f"{round(rate, -3):,.0f}",
            f"{linear:.0%}",
            f"{cpu_us:.1f}",
            f"{size:.0f}",
            f"{megabytes:.0f}",
        ]
        table.append([str(actors), *cells])
    return table
