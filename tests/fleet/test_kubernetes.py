import json
import subprocess
import urllib.request

import pytest
import yaml
from conftest import ROOT, TINY, ask, free_port, stride, wait_for

LOCAL = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def render(overlay):
    return subprocess.check_output(["kubectl", "kustomize", ROOT / "k8s" / overlay], text=True)


def containers(overlay):
    workloads = [item for item in yaml.safe_load_all(render(overlay)) if "template" in item.get("spec", {})]
    return {item["metadata"]["name"]: item["spec"]["template"]["spec"]["containers"][0] for item in workloads}


def test_a_real_api_server_accepts_the_manifests_as_restricted_pods(tmp_path, start):
    store, peer, port = (f"http://127.0.0.1:{free_port()}", f"http://127.0.0.1:{free_port()}", free_port())
    urls = [f"--listen-client-urls={store}", f"--advertise-client-urls={store}", f"--listen-peer-urls={peer}"]
    start(*urls, program=["etcd"], cwd=tmp_path)
    (tmp_path / "tokens.csv").write_text("secret,admin,admin,system:masters\n")
    key = tmp_path / "accounts.key"
    subprocess.run(["openssl", "genrsa", "-out", key], check=True)
    api_server = start(
        f"--etcd-servers={store}",
        f"--secure-port={port}",
        "--bind-address=127.0.0.1",
        "--advertise-address=127.0.0.1",
        "--endpoint-reconciler-type=none",
        f"--cert-dir={tmp_path}",
        f"--token-auth-file={tmp_path / 'tokens.csv'}",
        f"--service-account-key-file={key}",
        f"--service-account-signing-key-file={key}",
        "--service-account-issuer=test",
        "--service-cluster-ip-range=10.0.0.0/24",
        program=["kube-apiserver"],
    )

    def kubectl(*arguments, text=None):
        server = [f"--server=https://127.0.0.1:{port}", "--token=secret", "--insecure-skip-tls-verify"]
        command = ["kubectl", *server, f"--cache-dir={tmp_path}", "--kubeconfig=/dev/null", *arguments]
        return subprocess.run(command, input=text, text=True, capture_output=True)

    api_server.expect("Serving securely")
    wait_for(lambda: kubectl("get", "--raw=/readyz").returncode == 0)
    assert kubectl("apply", "-f", ROOT / "k8s/base/namespace.yaml").returncode == 0
    strict = ["apply", "--dry-run=server", "--validate=strict", "--warnings-as-errors", "-f-"]
    for overlay in ("base", "gpu"):
        applied = kubectl(*strict, text=render(overlay))
        assert applied.returncode == 0, applied.stderr
    assert "PodSecurity" in kubectl(*strict, text=render("base").replace("runAsNonRoot: true", "")).stderr


def compose_commands():
    command = [
        "docker-compose",
        "-f",
        ROOT / "k8s/compose.yaml",
        "--profile=learner",
        "config",
        "--format=json",
    ]
    return {
        name: item["command"]
        for name, item in json.loads(subprocess.check_output(command))["services"].items()
    }


@pytest.fixture
def as_process(tmp_path, start):
    """Runs a container's arguments with its mounts in a folder, and its ports on loopback."""
    stride("certs", tmp_path / "certs")
    ports = {"7600": free_port(), "7601": free_port()}

    def launch(name, arguments, *more):
        role = "actor" if name == "actor" else "server"
        swaps = {"/data": tmp_path, "/certs": tmp_path / "certs" / role, "0.0.0.0": "127.0.0.1"}
        swaps |= {"learner:": "127.0.0.1:", ":9600": ":0"} | {
            f":{old}": f":{new}" for old, new in ports.items()
        }
        for old, new in swaps.items():
            arguments = [argument.replace(old, str(new)) for argument in arguments]
        return start(*arguments, *more)

    return launch


def test_the_manifests_own_commands_train_serve_and_then_stay_up(tmp_path, as_process):
    specs = containers("base")
    more = {"server": [], "actor": [], "learner": [*TINY, "--set=ppo.minibatches=2", "--steps=2000"]}
    pods = {name: as_process(name, specs[name]["args"], *more[name]) for name in more}
    pods["learner"].expect("training is complete")
    pods["actor"].expect("training is complete")
    operator = ["--server", pods["server"].address(), "--certs", tmp_path / "certs/operator"]
    assert "Robots now get" in stride("release", *operator, "--force").stdout
    for name, pod in pods.items():
        assert specs[name]["command"] == ["stride"]
        probe = specs[name]["livenessProbe"]["httpGet"]["path"]
        assert LOCAL.open(pod.expect(r"metrics at (\S+)/metrics") + probe).status == 200
        assert pod.poll() is None
        pod.terminate()
        assert pod.wait() == 0


def test_the_gpu_learners_command_gets_as_far_as_asking_for_a_gpu(as_process):
    as_process("learner", containers("gpu")["learner"]["args"]).expect("--device cuda: .*no CUDA")


def test_the_compose_commands_train_and_exit_cleanly(tmp_path, as_process):
    commands = compose_commands()
    learner = as_process("learner", commands["learner"], *TINY, "--steps=2000")
    assert (as_process("actor", commands["actor"]).wait(), learner.wait()) == (0, 0)
    assert ask("inspect", tmp_path / "run")["steps"] >= 2000
