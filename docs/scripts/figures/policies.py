"""The tables of the shipped policies, and of the published ones that they are compared with."""

import tempfile
from functools import cache
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from measuring import Table, ask, show, transposed

# Each row's title, its measure and its conditions.
ROWS = [
    ("speed error at 0.15 m/s", "speed_error_m_s", "--vx=0.15"),
    ("at 0.5 m/s", "speed_error_m_s", "--vx=0.5"),
    ("at 1 m/s", "speed_error_m_s", "--vx=1"),
    ("at 0.4 m/s backward", "speed_error_m_s", "--vx=-0.4"),
    ("at 0.3 m/s sideways", "speed_error_m_s", "--vx=0 --vy=0.3"),
    ("yaw-rate error at 0.5 rad/s and 0.3 m/s", "yaw_rate_error_rad_s", "--vx=0.3 --yaw-rate=0.5"),
    ("the same on the spot", "yaw_rate_error_rad_s", "--vx=0 --yaw-rate=0.5"),
    ("cost of transport at 0.5 m/s", "cost_of_transport", "--vx=0.5"),
    ("swing clearance, cm", "clearance_m", "--vx=0.5"),
    ("jitter, N m", "jitter_nm", "--vx=0.5"),
    ("stays up at a friction of 0.15", "upright", "--vx=0.5 --friction=0.15"),
    ("with 10 kg on the torso", "upright", "--vx=0.5 --payload=10"),
    ("with 40 ms of delay", "upright", "--vx=0.5 --delay-ms=40"),
    ("under pushes of 1.5 m/s", "upright", "--vx=0.5 --shove=1.5"),
    ("under pushes of 2 m/s", "upright", "--vx=0.5 --shove=2"),
    ("standing, under pushes of 1.5 m/s", "upright", "--vx=0 --shove=1.5"),
]
# The measures for which more is better, or that are not shown to three places.
FORMS = {"upright": (".0%", 1, max), "clearance_m": (".1f", 100, max), "jitter_nm": (".1f", 1, min)}


def contenders(folder: Path) -> dict[str, object]:
    adopted = {name: folder.resolve() / f"{name}.policy" for name in ("unitree_rl_lab", "holosoma")}
    return {"g1-joystick": "g1-joystick", **adopted}


def rivals(model: Path, folder: Path) -> Table:
    @cache
    def test(policy: object, conditions: str) -> dict[str, Any]:
        flags = ["--model", model.resolve(), "--seconds=12", "--soles-only", "--beyond-range", "--quick"]
        flags += [] if "friction" in conditions else ["--friction=0.8"]
        return ask(
            "eval", policy, *flags, *conditions.split(), "--episodes", 20 if "shove" in conditions else 4
        )

    table = [["", *(f"`{name}`" for name in contenders(folder))]]
    for title, measure, conditions in ROWS:
        form, scale, choose = FORMS.get(measure, (".3f", 1, min))
        values = [test(policy, conditions)[measure] for policy in contenders(folder).values()]
        best = show(choose(value for value in values if value is not None), form, scale)
        cells = [show(value, form, scale) for value in values]
        table.append([title, *(f"**{cell}**" if cell == best else cell for cell in cells)])
    return table


def with_colliding_hands(model: Path, folder: Path) -> Path:
    """The one change of the benchmark's to the model that `--tour` does not make itself."""
    tree = ElementTree.parse(model)
    next(tree.iter("compiler")).set("meshdir", str(model.resolve().parent / "meshes"))
    for geom in tree.iter("geom"):
        if geom.get("mesh", "").endswith("rubber_hand"):
            geom.attrib |= {"contype": "1", "conaffinity": "1", "pos": "0 0 0"}
    tree.write(folder / "g1.xml")
    return folder / "g1.xml"


def tour(model: Path, folder: Path) -> Table:
    table = [
        ["", "Tours", "Completed", "Survival, s", "Position error, cm", "Yaw error, degrees", "Energy, kJ"]
    ]
    # The benchmark steers Unitree's policy in this way.
    flags = {"unitree_rl_lab": ["--waypoint-gain=2", "--top-speed=10"], "g1-joystick": ["--episodes=256"]}
    with tempfile.TemporaryDirectory() as scratch:
        changed = with_colliding_hands(model, Path(scratch))
        for name, policy in contenders(folder).items():
            result = ask("eval", policy, "--tour", "--model", changed, *flags.get(name, []))
            low, high = result["intervals"]["completed"]
            completed = f"{result['completed']:.0%} ({100 * low:.0f} to {100 * high:.0f})"
            means = ("survival_s", "position_error_cm", "yaw_error_deg", "energy_kj")
            table.append(
                [f"`{name}`", str(result["episodes"]), completed, *(show(result[m], ".1f") for m in means)]
            )
    return table


def verdict(policy: str) -> Table:
    result = ask("eval", policy, "--trials", "--quick")
    table = [["", "Stays up", "Speed error, m/s", "Yaw-rate error, rad/s", "Clearance, cm"]]
    for kind in ("band", "trial"):
        for name, test in result[f"{kind}s"].items():
            errors = [show(test[key], ".3f") for key in ("speed_error_m_s", "yaw_rate_error_rad_s")]
            clearance = show(test["clearance_m"], ".1f", 100)
            table.append([f"the {kind} `{name}`", show(test["upright"], ".0%"), *errors, clearance])
    return table


def footsteps() -> Table:
    columns = [["Mode", "success", "landing error, cm"]]
    for name, mode in ask("eval", "jvrc1-footsteps", "--quick")["modes"].items():
        columns.append([f"`{name}`", show(mode["success"], ".0%"), show(mode["landing_error_m"], ".1f", 100)])
    return transposed(columns)
