import json
import shutil
import subprocess
import urllib.parse
import urllib.request

import pytest
import yaml
from conftest import ROOT, free_port, stride, wait_for

MONITORING = ROOT / "k8s/base/monitoring"
LOCAL = urllib.request.build_opener(urllib.request.ProxyHandler({}))


needs_promtool = pytest.mark.skipif(not shutil.which("promtool"), reason="needs promtool")


@needs_promtool
def test_each_alert_fires_on_its_fault_and_none_on_a_finished_run():
    subprocess.run(["promtool", "check", "config", MONITORING / "prometheus.yml"], check=True)
    subprocess.run(["promtool", "test", "rules", ROOT / "tests/fleet/alerts_test.yml"], check=True)


def test_prometheus_finds_data_for_every_panel_of_a_real_run(tmp_path, start):
    run = tmp_path / "run"
    quick = "--set=evaluation={start_steps: 0, every_steps: 20000}"
    learner = start("learner", "--from=x2-walk", quick, "--steps=1e9", "--out", run, "--listen=127.0.0.1:0")
    services = {
        "learner": learner,
        "actor": start("actor", "--learner", learner.address(), "--token", run / "token"),
        "server": start("serve", "x2-robust", "--listen=127.0.0.1:0"),
    }
    targets = {job: process.expect(r"metrics at http://(\S+)/metrics") for job, process in services.items()}
    config = yaml.safe_load((MONITORING / "prometheus.yml").read_text())
    config["global"] = {"scrape_interval": "500ms", "evaluation_interval": "1s"}
    config["rule_files"] = [str(MONITORING / name) for name in config["rule_files"]]
    config["scrape_configs"] = [
        {"job_name": job["job_name"], "static_configs": [{"targets": [targets[job["job_name"]]]}]}
        for job in config["scrape_configs"]
    ]
    (tmp_path / "prometheus.yml").write_text(yaml.safe_dump(config))
    address = f"127.0.0.1:{free_port()}"
    start(f"--web.listen-address={address}", program=["prometheus"], cwd=tmp_path).expect("ready to receive")

    def get(path, **query):
        return json.load(LOCAL.open(f"http://{address}/api/v1/{path}?{urllib.parse.urlencode(query)}"))[
            "data"
        ]

    def has_data(expression):
        return any(sample["value"][1] != "NaN" for sample in get("query", query=expression)["result"])

    wait_for(lambda: has_data("stride_serving_sessions{job='server'}"))
    stride("rehearse", "x2-robust", "--server", services["server"].address(), "--seconds=3")
    for panel in json.loads((MONITORING / "dashboard.json").read_text())["panels"]:
        for target in panel["targets"]:
            print(target["expr"])
            wait_for(lambda target=target: has_data(target["expr"]))
    assert [rule["health"] for rule in get("rules")["groups"][0]["rules"]] == ["ok"] * 5

    for target in targets.values() if shutil.which("promtool") else []:
        lines = LOCAL.open(f"http://{target}/metrics").read().decode().splitlines(keepends=True)
        ours = "".join(line for line in lines if "stride_" in line)
        subprocess.run(["promtool", "check", "metrics"], input=ours, text=True, check=True)
