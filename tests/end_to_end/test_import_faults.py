"""What makers' files get wrong, or leave to convention. Each gives the right robot, or the true cause."""

import re
import xml.etree.ElementTree as ET

import numpy as np
import pytest
from conftest import TINY, ask, stride
from importing import (
    EXAMPLE,
    G1,
    at_rest,
    bring_in,
    edited,
    joints,
    model,
    moved,
    reframed,
    robot,
    sole_corners,
    with_added,
    words,
)

LEGS = [
    f"{side}_{part}"
    for side in ("left", "right")
    for part in ("hip_yaw", "hip_roll", "hip_pitch", "knee", "ankle")
]
BOX = "<box [^>]*>"


def joint(name, part):
    return f"joint[@name='{name}']/{part}"


def both(name, part, **attributes):
    return [(joint(f"{side}_{name}", part), attributes) for side in ("left", "right")]


def without(names, text=EXAMPLE):
    return edited(
        *[
            (f"joint[@name='{side}_{name}']", {"type": "fixed"})
            for side in ("left", "right")
            for name in names
        ],
        text=text,
    )


def physique(folder):
    """What must not depend on how the robot was described, by role and side."""
    made, data = at_rest(folder)
    rows = []
    for each in sorted(joints(folder).values(), key=lambda each: (each["role"], each["side"])):
        hinge = data.joint(each["name"])
        body = made.joint(each["name"]).bodyid[0]
        axes = data.ximat[body].reshape(3, 3)
        rows.append([
            *(each.get(key, 0) for key in ("rest_rad", "kp", "kd", "mirror_sign")),
            *hinge.xanchor, *hinge.xaxis, *data.xipos[body], made.body_mass[body],
            *np.ravel(axes @ np.diag(made.body_inertia[body]) @ axes.T),
        ])  # fmt: skip
    return np.concatenate(
        [
            np.ravel(rows),
            data.subtree_com[0],
            *(np.ravel(sole_corners(folder, side)) for side in ("left", "right")),
        ]
    )


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plain")
    bring_in(folder)
    return physique(folder)


@pytest.mark.parametrize("seed", range(8))
def test_turning_shifting_renaming_and_reordering_give_the_same_robot(tmp_path, plain, seed):
    random, root = np.random.default_rng(seed), ET.fromstring(EXAMPLE)
    frames = {"trunk": moved(random.normal(size=4), random.normal(size=3))}
    for hinge in root.findall("joint"):
        along = np.array(hinge.find("axis").get("xyz").split(), float) * random.normal(0, 0.3)
        frames[hinge.find("child").get("link")] = moved(random.normal(size=4), along)
    root = ET.fromstring(reframed(frames))
    root[:] = [root[i] for i in random.permutation(len(root))]
    names = [element.get("name") for element in root]
    renamed = dict(zip(names, random.permutation(names), strict=True))
    text = re.sub(
        r'"(\w+)"',
        lambda found: f'"{renamed.get(found[1], found[1])}"',
        ET.tostring(root, encoding="unicode"),
    )
    assert "To fix" not in bring_in(tmp_path, text)
    assert physique(tmp_path) == pytest.approx(plain, abs=3e-4)


@pytest.mark.parametrize(
    ("frame", "said"),
    [
        (moved([0, 0, 0, 1]), "faces -x with z up, so it was turned"),
        (moved([1, 1, 0, 0]), "faces x with y up, so it was turned"),
        (moved(shift=[0, 0, -0.71]), "faces x with z up ("),
    ],
    ids=["backward", "y-up", "floor"],
)
def test_a_makers_frame_is_named_and_a_policy_runs_alike_on_the_makers_file(tmp_path, plain, frame, said):
    assert said in bring_in(tmp_path, reframed({"trunk": frame}))
    assert physique(tmp_path) == pytest.approx(plain, abs=3e-4)
    stride("train", tmp_path / "out/task.yaml", *TINY, "--steps=1", "--out", tmp_path / "run")
    (tmp_path / "plain.urdf").write_text(EXAMPLE)
    # A policy that has learnt nothing holds the pose for a moment.
    turned, usual = (
        ask("eval", tmp_path / "run", "--model", tmp_path / name, "--tour", "--episodes=1")
        for name in ("biped.urdf", "plain.urdf")
    )
    assert not any("otherwise" in note for note in turned["notes"])
    assert turned["survival_s"] == pytest.approx(usual["survival_s"], abs=0.1) and usual["survival_s"] > 0.5


def test_flags_overrule_the_guesses(tmp_path):
    options = [
        "--forward=-x",
        "--up=z",
        "--imu=head",
        "--pose=neck=0.3",
        "--gains=knee=77,3",
        "--mirror=neck=neck",
    ]
    assert "faces -x" in bring_in(tmp_path / "a", EXAMPLE, *options)
    found = joints(tmp_path / "a")
    assert (found["left_knee"]["side"], found["left_knee"]["kp"], found["neck"]["position_rad"]) == (
        "right",
        77,
        0.3,
    )
    assert robot(tmp_path / "a")["imu_site"] == "head"
    bring_in(tmp_path / "b", EXAMPLE, "--feet=right_foot,left_foot", "--weld=*_hip_yaw")
    assert robot(tmp_path / "b")["left_foot"] == "right_foot" and len(robot(tmp_path / "b")["joints"]) == 8
    for option, cause in [
        ("--up=w", "expected x"),
        ("--forward=y", "make the robot face"),
        ("--imu=nose", "trunk"),
        ("--pose=neck=2", "-1.5 to 1.5"),
        ("--feet=a,b", "left_foot"),
    ]:
        assert cause in bring_in(tmp_path / "c", EXAMPLE, option, status=2)


def test_keep_takes_all_groups_and_patterns(tmp_path):
    for choice, count in [("all", 29), ("waist", 15), ("*elbow*,waist_yaw", 15)]:
        assert "To fix" not in bring_in(tmp_path / str(len(choice)), G1, f"--keep={choice}", name="g1.xml")
        assert len(robot(tmp_path / str(len(choice)))["joints"]) == count


def test_a_tilted_sole_is_levelled_by_the_rest_pose(tmp_path):
    assert "0.180 by 0.060" in bring_in(tmp_path, edited(("link/collision/origin", {"rpy": "0 -0.15 0"})))
    assert np.ptp(sole_corners(tmp_path, "left")[:, 2]) < 2e-4
    found = joints(tmp_path)
    assert sum(found[f"left_{name}"]["rest_rad"] for name in ("hip_pitch", "knee", "ankle")) == pytest.approx(
        0.15, abs=1e-3
    )


def test_a_slanted_hip_has_one_pitch_one_roll_and_one_yaw(tmp_path):
    bring_in(
        tmp_path,
        edited(
            (joint("left_hip_yaw", "axis"), {"xyz": "0 0.8 -0.6"}),
            (joint("right_hip_yaw", "axis"), {"xyz": "0 0.8 0.6"}),
        ),
    )
    assert all(name.endswith(each["role"]) for name, each in joints(tmp_path).items() if "hip" in name)


def test_legs_with_different_zeros_stand_alike(tmp_path):
    bent = edited(
        (joint("right_knee", "origin"), {"rpy": "0 0.2 0"}),
        (joint("right_knee", "limit"), {"lower": "-0.2", "upper": "2.2"}),
    )
    assert "To fix" not in bring_in(tmp_path, bent)
    assert joints(tmp_path)["right_knee"]["rest_rad"] == pytest.approx(0.3, abs=1e-3)
    assert sole_corners(tmp_path, "right")[:, ::2] == pytest.approx(
        sole_corners(tmp_path, "left")[:, ::2], abs=2e-4
    )


def test_a_quaternion_turns_an_origin_as_its_angles_do(tmp_path):
    bring_in(tmp_path / "rpy", edited(*both("knee", "origin", rpy="0 0.4 0")))
    bring_in(
        tmp_path / "quat", edited(*both("knee", "origin", quat_xyzw=words([0, np.sin(0.2), 0, np.cos(0.2)])))
    )
    assert joints(tmp_path / "quat")["left_knee"]["rest_rad"] == pytest.approx(0.1)
    assert physique(tmp_path / "quat") == pytest.approx(physique(tmp_path / "rpy"), abs=1e-6)


def test_an_inertia_turns_with_its_origin(tmp_path):
    text = EXAMPLE.replace('<origin xyz="0 0 0.15"/>', '<origin xyz="0 0 0.15" rpy="1.5707963268 0 0"/>')
    assert "every link is within" in bring_in(tmp_path, text)
    _, data = at_rest(tmp_path)
    axes = data.ximat[1].reshape(3, 3)
    assert np.diag(axes @ np.diag(model(tmp_path).body_inertia[1]) @ axes.T) == pytest.approx(
        [0.3, 0.12, 0.25]
    )


def test_a_locked_joint_is_held_where_it_is_locked(tmp_path):
    bring_in(
        tmp_path,
        edited(
            (joint("neck", "limit"), {"lower": "0.4", "upper": "0.4"}),
            *both("hip_yaw", "limit", lower="0", upper="0"),
        ),
    )
    assert joints(tmp_path)["neck"]["position_rad"] == 0.4 and len(robot(tmp_path)["joints"]) == 8
    stride("check", tmp_path / "out/task.yaml")


def test_placeholders_are_named_and_do_not_set_the_gains(tmp_path):
    said = bring_in(
        tmp_path,
        edited(
            (joint("neck", "limit"), {"effort": "99999"}), *both("ankle", "limit", lower="-1e5", upper="1e5")
        ),
    )
    assert (
        "placeholders" in said and "neck 99999 N m" in said and "full turn" in said and "To fix" not in said
    )
    assert joints(tmp_path)["neck"]["kp"] < 10


def test_gains_overcome_a_gearboxs_damping_and_a_servos_own_are_kept(tmp_path):
    bring_in(tmp_path / "damped", EXAMPLE.replace("</joint>", '<dynamics damping="8"/></joint>'))
    # A joint that is let go covers most of the way to its target within a tenth of a second.
    assert all(
        (8 + joints(tmp_path / "damped")[name]["kd"]) / joints(tmp_path / "damped")[name]["kp"] < 0.1
        for name in LEGS
    )
    bring_in(
        tmp_path / "servo",
        with_added('<actuator><position joint="left_knee_joint" kp="123" kv="4.5"/></actuator>', G1),
        name="g1.xml",
    )
    assert [joints(tmp_path / "servo")["left_knee_joint"][key] for key in ("kp", "kd")] == [123, 4.5]


def test_an_imu_behind_a_joint_keeps_its_mounting(tmp_path):
    mount = """<link name="imu"/><joint name="mount" type="fixed">
      <parent link="head"/><child link="imu"/><origin rpy="3.14159265 0 0"/></joint>"""
    assert "frame of imu" in bring_in(tmp_path, with_added(mount))
    made, data = at_rest(tmp_path)
    assert made.body(made.site("imu").bodyid[0]).name == "head"
    assert data.site("imu").xmat == pytest.approx(np.diag([1, -1, -1]).ravel(), abs=1e-5)
    stride("train", tmp_path / "out/task.yaml", *TINY, "--steps=1", "--out", tmp_path / "run")
    mounting = ask("inspect", tmp_path / "run/policies/final.policy")["imu"]
    assert np.abs(mounting["base_from_imu_wxyz"]) == pytest.approx([0, 1, 0, 0], abs=1e-5)
    assert mounting["hinges"] == [{"joint": "neck", "axis": [0, 0, 1]}]


def box_mesh(kind):
    corners = [(x, y, z) for x in (-0.11, 0.11) for y in (-0.04, 0.04) for z in (-0.01, 0.01)]
    faces = [(0, 1, 3), (0, 3, 2), (4, 7, 5), (4, 6, 7), (0, 5, 1), (0, 4, 5)]
    faces += [(2, 3, 7), (2, 7, 6), (0, 2, 6), (0, 6, 4), (1, 7, 3), (1, 5, 7)]
    if kind == "obj":
        return "".join(
            [
                *(f"v {words(each)}\n" for each in corners),
                *(f"f {words(np.add(each, 1))}\n" for each in faces),
            ]
        )
    if kind == "stl":
        loops = ("".join(f"vertex {words(corners[i])}\n" for i in face) for face in faces)
        return (
            "solid foot\n"
            + "".join(f"facet normal 0 0 0\nouter loop\n{loop}endloop\nendfacet\n" for loop in loops)
            + "endsolid foot\n"
        )
    return f"""<COLLADA version="1.4.1"><asset><unit meter="0.001"/><up_axis>Z_UP</up_axis></asset>
      <library_geometries><geometry id="g"><mesh>
        <source id="p"><float_array id="a" count="24">{words(np.multiply(corners, 1000))}</float_array>
          <technique_common><accessor source="#a" count="8" stride="3">
          {"".join(f'<param name="{axis}" type="float"/>' for axis in "XYZ")}</accessor>
        </technique_common></source><vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
        <triangles count="12"><input semantic="VERTEX" source="#v" offset="0"/>
          <p>{words(faces)}</p></triangles>
      </mesh></geometry></library_geometries>
      <library_visual_scenes><visual_scene id="s">
        <node id="n"><instance_geometry url="#g"/></node></visual_scene></library_visual_scenes>
      <scene><instance_visual_scene url="#s"/></scene></COLLADA>"""


@pytest.mark.parametrize("kind", ["stl", "obj", "dae"])
def test_soles_are_read_from_text_meshes(tmp_path, kind):
    (tmp_path / f"foot.{kind}").write_text(box_mesh(kind))
    assert "soles of 0.220 by 0.080" in bring_in(
        tmp_path, re.sub(BOX, f'<mesh filename="foot.{kind}"/>', EXAMPLE)
    )


@pytest.mark.parametrize(("removed", "count"), [(["hip_yaw"], 8), (["ankle"], 8), (["hip_yaw", "ankle"], 6)])
def test_short_legs_and_point_feet_pass_the_checks(tmp_path, removed, count):
    text = re.sub(BOX, '<sphere radius="0.03"/>', EXAMPLE) if "ankle" in removed else EXAMPLE
    assert ("balls of radius 0.030" in bring_in(tmp_path, without(removed, text))) == ("ankle" in removed)
    assert len(robot(tmp_path)["joints"]) == count
    stride("check", tmp_path / "out/task.yaml")


def scaled(attributes, factor):
    return re.sub(
        rf'\b({attributes})="([^"]*)"',
        lambda found: f'{found[1]}="{words(np.array(found[2].split(), float) * factor)}"',
        EXAMPLE,
    )


@pytest.mark.parametrize(
    ("text", "causes"),
    [
        (
            with_added('<link name="pack"><inertial><mass value="2"/></inertial></link>'),
            ["'pack'", "2 kg would be lost"],
        ),
        (
            EXAMPLE.replace("<collision>", "<xacro:extra_mass/><collision>", 1),
            ["xacro:extra_mass", "xacro FILE"],
        ),
        (scaled("lower|upper", 57.3), ["degrees"]),
        (scaled("ixx|iyy|izz", 1e6), ["'trunk'", "kg mm²"]),
        (scaled("value", 1000), ["grams"]),
        (scaled("xyz|size", 1000), ["millimetres"]),
        (edited((joint("right_knee", "axis"), {"xyz": "0 -1 0"})), ["'right_knee'", "wrong way"]),
        (edited((joint("right_knee", "origin"), {"xyz": "0 0 -0.38"})), ["'right_knee'", "0.100 m"]),
        (
            EXAMPLE.replace(
                '"left_knee" type="revolute">', '"left_knee" type="revolute"><mimic joint="neck"/>'
            ),
            ["'left_knee'", "tied to 'neck'", "--weld"],
        ),
    ],
    ids=["unjoined", "xacro", "degrees", "inertia", "grams", "mm", "flipped", "lopsided", "mimic"],
)
def test_a_refusal_names_the_element_and_the_true_cause(tmp_path, text, causes):
    said = bring_in(tmp_path, text, status=2)
    assert all(cause in said for cause in ["biped.urdf", *causes]), said


def test_mjcf_springs_limits_and_gears_are_kept(tmp_path):
    text = G1.replace('name="left_knee_joint"', 'name="left_knee_joint" stiffness="50" springref="0.3"')
    extras = """<equality><joint joint1="left_wrist_yaw_joint" joint2="left_wrist_roll_joint"/>
      <joint joint1="left_knee_joint" active="false"/></equality>
      <actuator><motor joint="left_wrist_yaw_joint"/>
      <motor joint="left_knee_joint" gear="30" ctrlrange="-2 2" forcerange="-4 4"/></actuator>"""
    assert "left_wrist_roll_joint (it is tied to" in bring_in(
        tmp_path, with_added(extras, text), name="g1.xml"
    )
    knee = model(tmp_path).joint("left_knee_joint")
    assert (
        knee.stiffness[0],
        knee.qpos_spring[0],
        joints(tmp_path)["left_knee_joint"]["torque_limit_nm"],
    ) == (50, 0.3, 60)
    assert "left_wrist_yaw_joint" in joints(tmp_path)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (
            with_added(
                '<tendon><fixed name="rod" stiffness="9">'
                '<joint joint="left_knee_joint" coef="1"/></fixed></tendon>',
                G1,
            ),
            "the tendon 'rod'",
        ),
        (
            with_added(
                '<compiler inertiafromgeom="true"/><asset><mesh name="m" file="gone.stl"/></asset>',
                G1.replace("<freejoint/>", '<freejoint/><geom type="mesh" mesh="m"/>'),
            ),
            "its mass comes from the mesh 'm'",
        ),
        (G1.replace('<body name="torso_link"', '<body name="torso_link" gravcomp="1"'), "gravcomp"),
    ],
    ids=["tendon", "mass", "gravcomp"],
)
def test_what_mjcf_has_and_is_not_modelled_is_refused_by_name(tmp_path, text, cause):
    assert cause in bring_in(tmp_path, text, name="g1.xml", status=2)
