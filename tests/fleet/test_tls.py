import os
import shutil
import subprocess
import sys
import time

import grpc
import pytest
from conftest import ROOT, STRIDE, TINY, ask, stride, updates_logged, wait_for, weights


@pytest.fixture
def certs(tmp_path):
    stride("certs", tmp_path / "certs")
    return tmp_path / "certs"


def test_only_the_right_certificate_gets_anything(api, tmp_path, certs, start):
    stride("certs", tmp_path / "foreign")
    run = tmp_path / "run"
    learner = start("learner", *TINY, "--out", run, "--listen=127.0.0.1:0", "--certs", certs / "server")
    address = learner.address()
    wait_for(lambda: (run / "policies/final.policy").exists())

    def allowed(channel):
        policies, rollouts = api.PolicyServiceStub(channel), api.RolloutServiceStub(channel)
        build = stride("--version").stdout.split()[1]
        token = [("stride-token", (run / "token").read_text().strip())]
        calls = {
            "fetch": lambda: policies.GetPolicy(api.GetPolicyRequest(policy={"newest": True})),
            "release": lambda: policies.Release(api.ReleaseRequest(force=True), metadata=token),
            "work": lambda: next(
                rollouts.Work(iter([api.WorkRequest(hello={"build": build, "threads": 1})]), metadata=token)
            ),
        }
        granted = set()
        for name, call in calls.items():
            try:
                call()
                granted.add(name)
            except grpc.RpcError as error:
                assert error.code() in (grpc.StatusCode.PERMISSION_DENIED, grpc.StatusCode.UNAVAILABLE)
        return granted

    options = [("grpc.enable_http_proxy", 0), ("grpc.ssl_target_name_override", "stride-server")]

    def holding(folder):
        own = [(folder / name).read_bytes() for name in ("tls.key", "tls.crt")] if folder else []
        credentials = grpc.ssl_channel_credentials((certs / "robot/ca.crt").read_bytes(), *own)
        return allowed(grpc.secure_channel(address, credentials, options))

    assert holding(certs / "robot") == {"fetch"}
    assert holding(certs / "actor") == {"work"}
    assert holding(certs / "operator") == {"fetch", "release"}
    assert holding(None) == holding(tmp_path / "foreign/operator") == holding(certs / "server") == set()
    assert allowed(grpc.insecure_channel(address, options[:1])) == set()
    assert (
        "actor certificate"
        in stride("actor", "--learner", address, "--certs", certs / "robot", status=2).stderr
    )


def test_an_actor_cannot_pose_as_the_server(certs, start):
    impostor = start("serve", "x2-walk", "--listen=127.0.0.1:0", "--certs", certs / "actor")
    said = stride("release", "--server", impostor.address(), "--certs", certs / "operator", status=1).stderr
    assert "failed to connect" in said


def test_certificates_are_private_and_renewed_role_by_role(certs):
    before = {role: (certs / role / "tls.key").read_bytes() for role in ("authority", "robot", "actor")}
    assert all(key.stat().st_mode & 0o077 == 0 for key in certs.rglob("*.key"))
    shutil.rmtree(certs / "robot")
    stride("certs", certs)
    assert [role for role, key in before.items() if (certs / role / "tls.key").read_bytes() != key] == [
        "robot"
    ]


@pytest.fixture
def hosts():
    """Two network namespaces, 10.99.0.1 and 10.99.0.2, joined by a cable."""
    names = [f"stride-{os.getpid()}-{side}" for side in "ab"]
    if not shutil.which("ip") or subprocess.run(["ip", "netns", "add", names[0]]).returncode != 0:
        pytest.skip("needs iproute2 and the right to make network namespaces")
    try:
        subprocess.run(["ip", "netns", "add", names[1]], check=True)
        inside = [["ip", "netns", "exec", name] for name in names]
        cable = f"ip link add name cable type veth peer name cable netns {names[1]}"
        subprocess.run([*inside[0], *cable.split()], check=True)
        for number, host in enumerate(inside, 1):
            for setting in (f"addr add 10.99.0.{number}/24 dev cable", "link set cable up", "link set lo up"):
                subprocess.run([*host, "ip", *setting.split()], check=True)
        yield inside
    finally:
        for name in names:
            subprocess.run(["ip", "netns", "delete", name])


def test_a_partition_and_delay_between_hosts_change_nothing(tmp_path, certs, hosts, start):
    near, far = hosts
    run, task = tmp_path / "run", [*TINY, "--steps=15000"]
    listen = ["--listen=10.99.0.1:7600", "--certs", certs / "server"]
    learner = start("learner", *task, "--out", run, *listen, program=[*near, STRIDE])
    proxy = [*far, sys.executable, ROOT / "tests/fleet/delay_proxy.py"]
    start("10.99.0.2:7600", "10.99.0.1:7600", 20, program=proxy).address()
    for _ in range(2):
        start("actor", "--learner=10.99.0.2:7600", "--certs", certs / "actor", program=[*far, STRIDE])
    start("actor", "--learner=10.99.0.1:7600", program=[*far, STRIDE]).expect("needs certificates")

    wait_for(lambda: updates_logged(run) > 20)
    subprocess.run([*far, "ip", "link", "set", "cable", "down"], check=True)
    time.sleep(25)  # Long enough for both ends to give the connections up.
    assert learner.poll() is None
    subprocess.run([*far, "ip", "link", "set", "cable", "up"], check=True)
    assert learner.wait(300) == 0

    stride("train", *task, "--out", tmp_path / "calm")
    assert weights(run) == weights(tmp_path / "calm") and ask("inspect", run)["reproducible"]
