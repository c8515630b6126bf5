"""The tables that take many trainings. Sweeps and makers' robots resume from their folders in runs/."""

import csv
import math
import signal
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from measuring import PROGRAMS, ROOT, Table, ask, show, stride

UPRIGHT, SPEED = ("Stays up", "upright", ".0%"), ("Speed error, m/s", "speed_error_m_s", ".3f")
COST = ("Cost of transport", "cost_of_transport", ".2f")
# Each sweep's columns: a title, a measure of compare.csv, and its form.
SWEEPS = {
    "push-curriculum": [UPRIGHT, SPEED],
    "g1-weights": [UPRIGHT, SPEED, COST],
    "g1-passive": [SPEED, COST, ("Mean power, W", "mean_power_w", ".0f")],
    "high-stairs": [("Success", "success", ".0%"), ("Landing error, m", "landing_error_m", ".3f")],
}
SEARCH_S = 10
SEARCH = {
    "none": [],
    "Muon": ["ppo.optimizer=muon"],
    "two epochs": ["ppo.epochs=2"],
    "twice the batch": ["rollout.environments=128"],
    "half the minibatches": ["ppo.minibatches=4"],
    "a KL target of 0.12": ["ppo.adaptation.target_kl=0.12"],
    "a KL target of 0.03": ["ppo.adaptation.target_kl=0.03"],
    "networks of 64 and 64 units": ["networks.actor=[64, 64]", "networks.critic=[64, 64]"],
    "networks of 256 and 128 units": ["networks.actor=[256, 128]", "networks.critic=[256, 128]"],
}


def spread(values: list[float], form: str) -> str:
    summaries = [statistics.mean, statistics.stdev][: len(values)]
    return " ± ".join(format(summary(values), form) for summary in summaries)


def sweep(name: str) -> Table:
    stride("sweep", name)
    with (ROOT / "runs" / name / "compare.csv").open() as file:
        rows = list(csv.DictReader(file))
    table = [["Variant", "Seeds that walk", *(title for title, _, _ in SWEEPS[name])]]
    for variant in dict.fromkeys(row["group"] for row in rows):
        runs = [row for row in rows if row["group"] == variant]
        table.append([variant, f"{sum(run['walks'] == '1' for run in runs)} of {len(runs)}"])
        table[-1] += [
            spread([float(run[key]) for run in runs if run[key]], form) for _, key, form in SWEEPS[name]
        ]
    return table


def after_a_fixed_time(settings: list[str]) -> tuple[float, float, float]:
    """The steps taken, the seconds until it walked, and the last policy's speed error."""
    with tempfile.TemporaryDirectory() as folder:
        run = Path(folder) / "run"
        flags = [f"--set={setting}" for setting in settings]
        with subprocess.Popen([PROGRAMS / "stride", "train", "--out", run, *flags]) as training:
            time.sleep(SEARCH_S)
            training.send_signal(signal.SIGINT)
        state = ask("inspect", run)
        test = ask("eval", run / "policies/latest.policy", "--batched", "--quick", "--seconds=8")
    return state["steps"], state["seconds_to_walk"] or math.inf, test["speed_error_m_s"] or math.inf


def search() -> Table:
    table = [["Change to `x2-walk`", "Steps, M", "`seconds_to_walk` of each seed", "Speed error, m/s"]]
    for title, settings in SEARCH.items():
        runs = [after_a_fixed_time([*settings, f"seed={seed}"]) for seed in (1, 2, 3)]
        steps, times_s, errors = zip(*runs, strict=True)
        times = ", ".join(f"{time_s:.1f}".replace("inf", "not yet") for time_s in times_s)
        table.append(
            [title, f"{statistics.median(steps) / 1e6:.2f}", times, f"{statistics.median(errors):.3f}"]
        )
    return table


def makers(files: list[Path]) -> Table:
    table = [["Robot", "Mass, kg", "Training, min", "Gait", "Passes its trials", "Speed error, m/s"]]
    for file in map(Path.resolve, files):
        folder = ROOT / "runs/makers" / file.stem
        try:
            if not folder.exists():
                stride("import", file, "--out", folder)
        except subprocess.CalledProcessError:
            table.append([file.stem, "", "", "refused by `import`", "", ""])
            continue
        resume = ["--resume"] if (folder / "run").exists() else []
        stride("train", folder / "task.yaml", "--out", folder / "run", *resume)
        minutes = ask("inspect", folder / "run")["elapsed_s"] / 60
        test = ask("eval", folder / "run", "--model", file, "--trials", "--quick")
        cells = [
            f"{test['weight_n'] / 9.81:.0f}",
            f"{minutes:.0f}",
            test["gait"],
            "yes" if test["passes"] else "no",
        ]
        table.append([file.stem, *cells, show(test["speed_error_m_s"], ".3f")])
    return table
