"""The tables of docs/evaluation.md. Usage: rivals.py STRIDE g1_29dof.xml TOURS POLICY..."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree

STRIDE, MODEL, TOURS, *POLICIES = sys.argv[1:]
COMMON = ["--seconds=12", "--soles-only", "--beyond-range", "--quick"]
# Each row's measures, and its conditions.
ROWS = [
    (["speed_error_m_s"], "--vx=0.15"),
    (["speed_error_m_s", "cost_of_transport", "clearance_m", "jitter_nm"], "--vx=0.5"),
    (["speed_error_m_s"], "--vx=1"),
    (["speed_error_m_s"], "--vx=-0.4"),
    (["speed_error_m_s"], "--vx=0 --vy=0.3"),
    (["yaw_rate_error_rad_s"], "--vx=0.3 --yaw-rate=0.5"),
    (["yaw_rate_error_rad_s"], "--vx=0 --yaw-rate=0.5"),
    (["upright"], "--vx=0.5 --friction=0.15"),
    (["upright"], "--vx=0.5 --payload=10"),
    (["upright"], "--vx=0.5 --delay-ms=40"),
    (["upright"], "--vx=0.5 --shove=1.5"),
    (["upright"], "--vx=0.5 --shove=2"),
    (["upright"], "--vx=0 --shove=1.5"),
]


def evaluate(policy, model, *options):
    return json.loads(subprocess.check_output([STRIDE, "eval", policy, "--model", model, "--json", *options]))


def with_colliding_hands(folder):
    """The one change of the benchmark's to the model that `--tour` does not make itself."""
    tree = ElementTree.parse(MODEL)
    tree.find("compiler").set("meshdir", str(Path(MODEL).resolve().parent / "meshes"))
    for geom in tree.iter("geom"):
        if geom.get("mesh", "").endswith("rubber_hand"):
            geom.attrib |= {"contype": "1", "conaffinity": "1", "pos": "0 0 0"}
    tree.write(Path(folder) / "g1.xml")
    return Path(folder) / "g1.xml"


for policy in POLICIES:
    policy, *tour_options = policy.split()
    print(policy)
    for measures, conditions in ROWS:
        options = [*COMMON, *conditions.split(), f"--episodes={20 if 'shove' in conditions else 4}"]
        result = evaluate(policy, MODEL, *options, *([] if "friction" in conditions else ["--friction=0.8"]))
        print(f"  {conditions}:", *(f"{name} {result[name] or 0:.3f}" for name in measures), flush=True)
    with tempfile.TemporaryDirectory() as folder:
        tour = evaluate(policy, with_colliding_hands(folder), "--tour", f"--episodes={TOURS}", *tour_options)
    for name, interval in tour["intervals"].items():
        print(f"  tour {name}: {tour[name]}, in {interval}")
