"""Asks a Stride server for a second of joint targets. Usage: client.py HOST:PORT

Make the stubs first: python -m grpc_tools.protoc -I proto --python_out=. --grpc_python_out=. \
    proto/stride/v1/policy.proto proto/stride/v1/policy_service.proto

A client of your own has none of the robot library's safety rules.
"""

import queue
import sys

import grpc

from stride.v1 import policy_service_pb2 as messages
from stride.v1 import policy_service_pb2_grpc as services


def main(address: str) -> None:
    with grpc.insecure_channel(address, [("grpc.enable_http_proxy", 0)]) as channel:
        requests: queue.Queue[messages.ControlRequest | None] = queue.Queue()
        responses = services.PolicyServiceStub(channel).Control(iter(requests.get, None))
        requests.put(messages.ControlRequest())  # Opens a session with the released policy.
        angles = {joint.name: joint.rest_rad for joint in next(responses).summary.interface.joints}
        for sequence in range(1, 51):
            readings = messages.Readings(
                orientation={"w": 1},
                angular_velocity_rad_s={},
                joints=[{"name": name, "position_rad": angle} for name, angle in angles.items()],
            )
            requests.put(
                messages.ControlRequest(sequence=sequence, readings=readings, command={"vx_m_s": 0.3})
            )
            targets = next(responses).joints
        requests.put(None)
    for joint in targets:
        print(f"{joint.name}: {joint.target_rad:.3f} rad, kp {joint.kp:g}, kd {joint.kd:g}")


if __name__ == "__main__":
    main(sys.argv[1])
