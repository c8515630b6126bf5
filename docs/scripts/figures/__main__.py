"""Measures the tables of docs/performance.md, and writes them into that page. Run it on an idle machine:

./run python docs/scripts/figures [--g1 FILE] [--rivals FOLDER] [--makers FILE...] [--only TABLE...]
"""

import argparse
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

import experiments
import policies
import speed
from measuring import ROOT, Table

parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
parser.add_argument("--g1", type=Path, help="Unitree's g1_29dof.xml, beside its meshes")
parser.add_argument("--rivals", type=Path, help="a folder with unitree_rl_lab.policy and holosoma.policy")
parser.add_argument("--makers", type=Path, nargs="+", help="other makers' URDF or MJCF files")
parser.add_argument("--only", nargs="+", metavar="TABLE", help="measure only these tables")
given = parser.parse_args()

tables: dict[str, Callable[[], Table]] = {
    "time-to-walk": speed.time_to_walk,
    "search": experiments.search,
    "x2-robust": partial(policies.verdict, "x2-robust"),
    "jvrc1-footsteps": policies.footsteps,
    "engine": speed.engine,
    "speed": speed.parts,
    "sizes": speed.sizes,
    "commands": speed.commands,
    "latency": speed.latency,
    "fleet": speed.fleet,
    **{name: partial(experiments.sweep, name) for name in experiments.SWEEPS},
}
if given.g1 and given.rivals:
    tables["rivals"] = partial(policies.rivals, given.g1, given.rivals)
    tables["tour"] = partial(policies.tour, given.g1, given.rivals)
if given.makers:
    tables["makers"] = partial(experiments.makers, given.makers)
if unknown := set(given.only or []) - set(tables):
    parser.error(f"no table {', '.join(unknown)}; with these files, there are {', '.join(tables)}")

page = ROOT / "docs/performance.md"
for name in given.only or tables:
    header, *rows = tables[name]()
    lines = [f"| {' | '.join(row)} |\n" for row in (header, *rows)]
    table = "".join([lines[0], "|---" * len(header) + "|\n", *lines[1:]])
    print(table, flush=True)
    before, after = re.split(rf"(?<=<!-- {name} -->\n)(?:\|.*\n)*", page.read_text())
    page.write_text(before + table + after)
