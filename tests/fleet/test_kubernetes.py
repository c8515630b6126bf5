import json
import os
import shutil
import subprocess
import urllib.request

import pytest
import yaml
from conftest import ROOT, TINY, ask, free_port, stride, wait_for

LOCAL = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def render(overlay):
    return subprocess.check_output(["kubectl", "kustomize", ROOT / "k8s" / overlay], text=True)


def templates(overlay):
    workloads = [item for item in yaml.safe_load_all(render(overlay)) if "template" in item.get("spec", {})]
    return {item["metadata"]["name"]: item["spec"]["template"] for item in workloads}


def containers(overlay):
    return {name: pod["spec"]["containers"][0] for name, pod in templates(overlay).items()}


@pytest.fixture
def kubectl(tmp_path, start):
    """Talks to a real API server, with a real scheduler and no kubelet."""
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
        "--disable-admission-plugins=ServiceAccount,TaintNodesByCondition",
        program=["kube-apiserver"],
    )
    cluster = {"server": f"https://127.0.0.1:{port}", "insecure-skip-tls-verify": True}
    config = {
        "clusters": [{"name": "test", "cluster": cluster}],
        "users": [{"name": "test", "user": {"token": "secret"}}],
        "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
        "current-context": "test",
    }
    (tmp_path / "config").write_text(yaml.safe_dump(config))
    access = f"--kubeconfig={tmp_path / 'config'}"

    def kubectl(*arguments, text=None):
        command = ["kubectl", access, f"--cache-dir={tmp_path}", *arguments]
        return subprocess.run(command, input=text, text=True, capture_output=True)

    api_server.expect("Serving securely")
    wait_for(lambda: kubectl("get", "--raw=/readyz").returncode == 0)
    start(access, "--secure-port=0", "--leader-elect=false", program=["kube-scheduler"])
    return kubectl


def test_a_real_api_server_accepts_the_manifests_as_restricted_pods(kubectl):
    assert kubectl("apply", "-f", ROOT / "k8s/base/namespace.yaml").returncode == 0
    strict = ["apply", "--dry-run=server", "--validate=strict", "--warnings-as-errors", "-f-"]
    for overlay in ("base", "gpu", "sweep"):
        applied = kubectl(*strict, text=render(overlay))
        assert applied.returncode == 0, applied.stderr
    assert "PodSecurity" in kubectl(*strict, text=render("base").replace("runAsNonRoot: true", "")).stderr


def test_a_restarted_learner_returns_to_the_node_that_holds_its_volume(kubectl):
    def create(kind, name, metadata=(), **rest):
        item = {"apiVersion": "v1", "kind": kind, "metadata": {**dict(metadata), "name": name}, **rest}
        created = kubectl("create", "-f-", text=json.dumps(item))
        assert created.returncode == 0, created.stderr

    def add_node(name, cpus):
        room = {"cpu": cpus, "memory": f"{cpus}Gi", "pods": 10}
        create("Node", name, {"labels": {"kubernetes.io/hostname": name}}, status={"allocatable": room})

    def place(name):
        pod = templates("base")[name]
        pod["spec"]["volumes"] = [{"name": name, "emptyDir": {}} for name in ("run", "certs")]
        create("Pod", name, **pod)
        return wait_for(lambda: kubectl("get", "pod", name, "-o=jsonpath={.spec.nodeName}").stdout)

    add_node("first", 12)
    assert place("learner") == "first"
    add_node("roomier", 200)
    assert place("server") == "first"
    assert kubectl("delete", "pod", "learner", "--force").returncode == 0
    assert place("learner") == "first"


def compose_services():
    command = [
        "docker-compose",
        "-f",
        ROOT / "k8s/compose.yaml",
        "--profile=learner",
        "config",
        "--format=json",
    ]
    return json.loads(subprocess.check_output(command, env=os.environ | {"CERTS": "certs"}))["services"]


def test_compose_builds_once_and_mounts_only_folders():
    services = compose_services()
    assert sum("build" in service for service in services.values()) == 1
    assert {volume["type"] for service in services.values() for volume in service["volumes"]} == {"bind"}
    assert os.path.exists(services["learner"]["volumes"][0]["source"] + "/.gitignore")


def test_the_gpu_overlay_keeps_the_users_image_and_lets_the_server_follow_the_learner(tmp_path):
    base = shutil.copytree(ROOT / "k8s", tmp_path / "k8s") / "base/kustomization.yaml"
    base.write_text(
        base.read_text().replace(
            "newName: stride, newTag: latest", "newName: 'my-host:5000/legs', newTag: v2"
        )
    )
    pods = templates(tmp_path / "k8s/gpu")
    images = {name: pods[name]["spec"]["containers"][0]["image"] for name in ("learner", "server", "actor")}
    assert images == {
        "learner": "my-host:5000/legs:v2-cuda",
        "server": "my-host:5000/legs:v2",
        "actor": "my-host:5000/legs:v2",
    }
    assert {name for name, pod in pods.items() if "tolerations" in pod["spec"]} == {"learner", "server"}


def test_the_sweeps_job_has_a_pod_for_each_run_and_the_last_to_end_compares(tmp_path):
    (job,) = (item for item in yaml.safe_load_all(render("sweep")) if item["kind"] == "Job")

    def pod(index, *more, status=0):
        swapped = [
            word.replace("/data", str(tmp_path)).replace("$(INDEX)", str(index))
            for word in containers("sweep")["sweep"]["args"]
        ]
        return stride(*swapped, *TINY, "--set=steps=256", *more, status=status)

    assert f"0 to {job['spec']['completions'] - 1}" in pod(job["spec"]["completions"], status=2).stderr
    assert ["gated" in pod(index, "--seeds=7").stdout for index in (3, 0, 2, 1)] == [
        False,
        False,
        False,
        True,
    ]
    assert (tmp_path / "push-curriculum/gated/seed-7").is_dir() and (
        tmp_path / "push-curriculum/compare.html"
    ).exists()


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
    commands = {name: service["command"] for name, service in compose_services().items()}
    learner = as_process("learner", commands["learner"], *TINY, "--steps=2000")
    assert (as_process("actor", commands["actor"]).wait(), learner.wait()) == (0, 0)
    assert ask("inspect", tmp_path / "run")["steps"] >= 2000
