import re
import struct

import mujoco
import numpy as np
import pytest
import yaml
from conftest import ROOT, SHARED, ask, needs_shared, stride
from importing import EXAMPLE, bring_in, model, robot


def test_the_tutorials_robot_imports_checks_and_walks(tmp_path):
    done = stride("import", ROOT / "docs/examples/biped.urdf", "--out", tmp_path / "out")
    assert "To fix" not in done.stdout and done.stderr.count("earns") >= 3
    assert model(tmp_path).body_mass.sum() == pytest.approx(24.4)
    assert [joint["name"] for joint in robot(tmp_path)["frozen_joints"]] == ["neck"]
    stride("check", tmp_path / "out/task.yaml")
    stride("train", tmp_path / "out/task.yaml", "--steps=2e6", cwd=tmp_path)
    walk = ask("eval", tmp_path / "runs/biped-robust", "--vx=0.3", "--episodes=4", "--quick")
    assert walk["upright"] == 1 and walk["achieved_velocity"]["vx_m_s"] > 0.15
    short = ["--model", ROOT / "docs/examples/biped.urdf", "--vx=0.3", "--episodes=1", "--seconds=3"]
    assert "of the policy's own model" in stride("eval", tmp_path / "runs/biped-robust", *short).stdout
    assert "exists already" in bring_in(tmp_path, status=2)


@needs_shared
@pytest.mark.parametrize(
    ("file", "mass_kg", "joints"),
    [
        ("g1/g1_12dof.urdf", 32.11, 12),
        ("g1/g1_12dof.xml", 32.11, 12),
        ("h1/urdf/h1.urdf", 51.65, 10),
        ("h1/h1.xml", 51.65, 10),
        ("jvrc1/xml/jvrc1.xml", 62.4, 12),
        ("jvrc1/xml/scene.xml", 62.4, 12),
    ],
)
def test_makers_files_import_unedited_and_pass_the_checks(tmp_path, file, mass_kg, joints):
    stride("import", SHARED / "robots" / file, "--no-trials", "--out", tmp_path / "out")
    assert model(tmp_path).body_mass.sum() == pytest.approx(mass_kg, abs=0.01)
    assert (model(tmp_path).nmesh, len(robot(tmp_path)["joints"])) == (0, joints)
    stride("check", tmp_path / "out/task.yaml")


@needs_shared
def test_an_imported_robot_has_the_makers_dynamics(tmp_path):
    stride("import", SHARED / "robots/h1/h1.xml", "--no-trials", "--out", tmp_path / "out")
    forces = []
    for each in (model(tmp_path), mujoco.MjModel.from_xml_path(str(SHARED / "robots/h1/h1.xml"))):
        data, random = mujoco.MjData(each), np.random.default_rng(1)
        # The bases' origins differ, so the base stays at rest.
        data.qpos[7:], data.qvel[6:], data.qacc[6:] = random.normal(0, 0.5, (3, 10))
        each.opt.disableflags = mujoco.mjtDisableBit.mjDSBL_CONSTRAINT
        mujoco.mj_inverse(each, data)
        forces.append(np.delete(data.qfrc_inverse, [3, 4, 5]))
    assert forces[0] == pytest.approx(forces[1], abs=0.002)


def test_roles_and_mirror_signs_come_from_the_kinematics_not_the_names(tmp_path):
    text = EXAMPLE.replace("left", "A").replace("right", "left").replace("knee", "elbow")
    # The right knee's axis and limits are turned round.
    head, tail = text.split('<joint name="left_elbow"')
    tail = tail.replace('xyz="0 1 0"', 'xyz="0 -1 0"', 1).replace(
        'lower="0" upper="2.4"', 'lower="-2.4" upper="0"', 1
    )
    bring_in(tmp_path, f'{head}<joint name="left_elbow"{tail}')
    joints = {joint["name"]: joint for joint in robot(tmp_path)["joints"]}
    assert [joints["left_elbow"][key] for key in ("role", "side", "mirror", "mirror_sign", "rest_rad")] == [
        "knee",
        "right",
        "A_elbow",
        -1,
        -0.5,
    ]
    stride("check", tmp_path / "out/task.yaml")


def test_joints_asked_for_keep_moving(tmp_path):
    assert "valid choices: neck" in bring_in(tmp_path, EXAMPLE, "--keep=nek", status=2)
    bring_in(tmp_path, EXAMPLE, "--keep=neck")
    assert robot(tmp_path)["joints"][-1]["mirror"] == "neck"
    stride("check", tmp_path / "out/task.yaml")


def test_package_paths_are_found_and_unreadable_meshes_do_not_block(tmp_path):
    corners = [(x, y, z) for x in (-150, 150) for y in (-30, 30) for z in (-10, 10)]
    faces = [
        (0, 1, 3),
        (0, 3, 2),
        (4, 7, 5),
        (4, 6, 7),
        (0, 5, 1),
        (0, 4, 5),
        (2, 3, 7),
        (2, 7, 6),
        (0, 2, 6),
        (0, 6, 4),
        (1, 7, 3),
        (1, 5, 7),
    ]
    triangles = [struct.pack("<12fH", 0, 0, 0, *np.ravel([corners[i] for i in face]), 0) for face in faces]
    (tmp_path / "meshes").mkdir()
    (tmp_path / "meshes/foot.stl").write_bytes(bytes(80) + struct.pack("<I", 12) + b"".join(triangles))
    (tmp_path / "meshes/junk.stl").write_text("not a mesh")
    for name, expected in [
        ("foot", "soles of 0.300 by 0.060"),
        ("junk", "soles are a guess"),
        ("gone", "package://my_robot/meshes/gone.stl"),
    ]:
        mesh = f'<mesh filename="package://my_robot/meshes/{name}.stl" scale="1e-3 1e-3 1e-3"/>'
        assert expected in bring_in(tmp_path / name, re.sub("<box [^>]*>", mesh, EXAMPLE))


def test_absent_limits_and_impossible_inertias_are_mended_and_said(tmp_path):
    said = bring_in(tmp_path, re.sub("<limit [^>]*>", "", EXAMPLE).replace('ixx="0.3"', 'ixx="9"'))
    assert "impossible inertia of trunk" in said and "guessed torque limits" in said
    assert model(tmp_path).body_mass.sum() == pytest.approx(24.4)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_a_file_saved_on_windows_gives_the_same_robot(tmp_path, encoding):
    said = bring_in(tmp_path / "clean").splitlines()[:-1]
    text = "\ufeff" + EXAMPLE.replace("\n", "\r\n")
    assert bring_in(tmp_path / "机器 人", text.encode(encoding)).splitlines()[:-1] == said
    assert robot(tmp_path / "机器 人") == robot(tmp_path / "clean")


def test_every_problem_is_listed_with_its_line(tmp_path):
    said = bring_in(
        tmp_path,
        EXAMPLE.replace('value="12"', 'value="12kg"').replace('type="revolute"', 'type="hinge"', 1),
        status=2,
    )
    assert len(re.findall(r"biped\.urdf:\d+", said)) == 2 and "12kg" in said and "revolute" in said


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        (EXAMPLE.replace("</robot>", '<xacro:leg side="l"/></robot>'), "xacro FILE > robot.urdf"),
        (
            EXAMPLE.replace(
                "</robot>",
                '<joint name="rod" type="fixed"><parent link="left_thigh"/><child link="left_foot"/></joint>'
                "</robot>",
            ),
            "open chain",
        ),
        (EXAMPLE.replace("</robot>", ""), "not well-formed"),
        ('<robot name="brick"><link name="a"/></robot>', "one tree"),
        ("<mujoco><worldbody><body><geom size='1'/></body></worldbody></mujoco>", "no two legs"),
        ("<a>" * 100_000, "not well-formed"),
    ],
    ids=["xacro", "loop", "cut", "brick", "ball", "deep"],
)
def test_what_cannot_be_imported_says_what_to_do(tmp_path, text, advice):
    assert advice in bring_in(tmp_path, text, status=2)
    assert not (tmp_path / "out").exists()


def test_a_closed_loop_in_mjcf_is_refused(tmp_path):
    loop = (
        '<equality><connect body1="left_knee_link" body2="left_ankle_roll_link" anchor="0 0 0"/></equality>'
    )
    text = (ROOT / "configs/robots/x2.xml").read_text().replace("</mujoco>", loop + "</mujoco>")
    assert "open chain" in bring_in(tmp_path, text, name="x2.xml", status=2)


def test_a_geared_actuator_gives_its_joint_torque_inertia_and_damping(tmp_path):
    # The first actuator has several controls, so the second's are not numbered as it is.
    actuators = """<actuator>
      <orientation site="head" refsite="chest"/>
      <motor joint="left_knee_joint" gear="10" ctrlrange="-7 7" armature="0.0005" damping="0.002"/>
    </actuator></mujoco>"""
    text = (ROOT / "configs/robots/x2.xml").read_text().replace("</mujoco>", actuators)
    bring_in(tmp_path, text.replace("<freejoint/>", '<freejoint/><site name="head"/><site name="chest"/>'))
    limits = {joint["name"]: joint["torque_limit_nm"] for joint in robot(tmp_path)["joints"]}
    assert limits["left_knee_joint"] == 70
    knee = model(tmp_path).joint("left_knee_joint")
    assert (knee.armature[0], knee.damping[0]) == pytest.approx((0.08, 0.2))


@pytest.mark.parametrize(
    ("change", "question"),
    [
        (lambda joint: joint.update(torque_limit_nm=2), "pose be held"),
        (lambda joint: joint.update(kd=300), "gains stable"),
        (lambda joint: joint["role"] == "hip_roll" and joint.update(mirror_sign=1), "mirror map"),
        (lambda joint: None, "out-earn"),
    ],
)
def test_check_finds_each_kind_of_mistake(tmp_path, change, question):
    bring_in(tmp_path)
    edited = robot(tmp_path)
    for joint in edited["joints"]:
        change(joint)
    (tmp_path / "out/robot.yaml").write_text(yaml.safe_dump(edited))
    lazy = ["--set=reward.terms.feet_planted.weight=20"] if question == "out-earn" else []
    assert re.search(f"{question}.* NO", stride("check", tmp_path / "out/task.yaml", *lazy, status=1).stdout)


@pytest.mark.parametrize("task", sorted(path.stem for path in (ROOT / "configs/tasks").iterdir()))
def test_every_shipped_task_passes_the_checks(task):
    stride("check", task)


def test_the_reference_page_is_the_term_table():
    assert stride("terms").stdout == (ROOT / "docs/reward-terms.md").read_text()
