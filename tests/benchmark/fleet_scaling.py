"""Stand-in actors, 20 ms from a learner that does no update. Usage: fleet_scaling.py STEP_US [ACTORS...]"""

import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BENCH = ROOT / "build/release/bin/fleet_bench"


def measure(actors, step_us):
    def begin(*command):
        return subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, text=True)

    with tempfile.TemporaryDirectory() as folder:
        learner = begin(BENCH, "learner", folder, actors, 5)
        address = learner.stdout.readline().strip()
        proxy = begin(sys.executable, ROOT / "tests/fleet/delay_proxy.py", "127.0.0.1:0", address, 20)
        fleet = begin(BENCH, "actors", folder, proxy.stdout.readline().split()[-1], actors, step_us)
        figures = [float(word) for word in learner.communicate()[0].split()]
        for process in (fleet, proxy):
            process.kill()
            process.wait()
    return figures


if __name__ == "__main__":
    print("actors  steps/s  of linear  learner us/step  bytes/step  learner MB")
    each = None
    for count in map(int, sys.argv[2:] or [1, 8, 16, 32, 64, 200]):
        speed, cpu_us, size, megabytes = measure(count, sys.argv[1])
        each = each or speed / count
        linear = speed / count / each
        print(f"{count:6} {speed:8.0f} {linear:10.0%} {cpu_us:16.2f} {size:11.0f} {megabytes:11.0f}")
