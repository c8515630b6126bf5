"""Imports edited copies of the tutorial's robot."""

import xml.etree.ElementTree as ET

import mujoco
import numpy as np
import yaml
from conftest import ROOT, stride

EXAMPLE = (ROOT / "docs/examples/biped.urdf").read_text()
G1 = (ROOT / "configs/robots/g1.xml").read_text()


def bring_in(folder, text=EXAMPLE, *options, name="biped.urdf", status=0):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    done = stride("import", folder / name, "--out", folder / "out", "--no-trials", *options, status=status)
    return done.stdout if status == 0 else done.stderr


def robot(folder):
    return yaml.safe_load((folder / "out/robot.yaml").read_text())


def joints(folder):
    return {
        joint["name"]: joint for joint in robot(folder)["joints"] + robot(folder).get("frozen_joints", [])
    }


def model(folder):
    return mujoco.MjModel.from_xml_path(str(folder / "out/robot.xml"))


def at_rest(folder):
    """The imported model, and its data in the rest pose."""
    made = model(folder)
    data = mujoco.MjData(made)
    for joint in robot(folder)["joints"]:
        data.joint(joint["name"]).qpos = joint["rest_rad"]
    mujoco.mj_forward(made, data)
    return made, data


def sole_corners(folder, side):
    made, data = at_rest(folder)
    foot = made.body(robot(folder)[f"{side}_foot"]).id
    return data.geom_xpos[(made.geom_bodyid == foot) & (made.geom_type == mujoco.mjtGeom.mjGEOM_SPHERE)]


def edited(*changes, text=EXAMPLE):
    """Each change is an element's path, and the attributes to give all that it finds."""
    root = ET.fromstring(text)
    for path, attributes in changes:
        assert root.findall(path), path
        for element in root.findall(path):
            element.attrib.update(attributes)
    return ET.tostring(root, encoding="unicode")


def with_added(xml, text=EXAMPLE):
    head, _, tail = text.rpartition("</")
    return f"{head}{xml}</{tail}"


def words(numbers):
    return " ".join(f"{number:.17g}" for number in np.ravel(numbers))


def pose_of(origin):
    pose, turn = np.eye(4), np.zeros(4)
    pose[:3, 3] = np.array(origin.get("xyz", "0 0 0").split(), float)
    mujoco.mju_euler2Quat(turn, np.array(origin.get("rpy", "0 0 0").split(), float), "XYZ")
    pose[:3, :3] = matrix_of(turn)
    return pose


def matrix_of(turn):
    matrix = np.zeros(9)
    mujoco.mju_quat2Mat(matrix, np.array(turn) / np.linalg.norm(turn))
    return matrix.reshape(3, 3)


def reframed(frames, text=EXAMPLE):
    """The same robot, with these links' frames moved: each by a 4 x 4 pose in its old frame."""
    root = ET.fromstring(text)

    def place(origin, before, after):
        pose = np.linalg.inv(before) @ pose_of(origin) @ after
        m = pose[:3, :3]
        yaw = np.arctan2(m[1, 0], m[0, 0])
        m = matrix_of([np.cos(yaw / 2), 0, 0, -np.sin(yaw / 2)]) @ m
        origin.set("xyz", words(pose[:3, 3]))
        origin.set("rpy", words([np.arctan2(-m[1, 2], m[1, 1]), np.arctan2(-m[2, 0], m[0, 0]), yaw]))

    for link in root.findall("link"):
        for origin in link.findall("*/origin"):
            place(origin, frames.get(link.get("name"), np.eye(4)), np.eye(4))
    for joint in root.findall("joint"):
        parent, child = (frames.get(joint.find(end).get("link"), np.eye(4)) for end in ("parent", "child"))
        place(joint.find("origin"), parent, child)
        axis = joint.find("axis")
        axis.set("xyz", words(child[:3, :3].T @ np.array(axis.get("xyz").split(), float)))
    return ET.tostring(root, encoding="unicode")


def moved(turn=(1, 0, 0, 0), shift=(0, 0, 0)):
    pose = np.eye(4)
    pose[:3, :3], pose[:3, 3] = matrix_of(turn), shift
    return pose
