<!-- The Unitree G1 with 12 joints. Masses, inertias and joint frames are figures from Unitree's
   unitree_rl_gym (BSD-3-Clause); the shapes are Stride's own. -->
<mujoco model="g1">
  <compiler angle="radian"/>
  <default>
    <geom rgba="0.88 0.89 0.91 1" contype="1" conaffinity="0"/>
  </default>
  <worldbody>
    <body name="pelvis" pos="0 0 0.791864">
      <inertial pos="0.014491 0.000151 0.144068" mass="17.7349" fullinertia="0.55239842 0.454091802 0.212086778 7.3764e-05 0.0105142 -0.00024037"/>
      <freejoint/>
      <geom type="capsule" fromto="0 -0.03 -0.07 0 0.03 -0.07" size="0.06"/>
      <geom type="ellipsoid" pos="0.005 0 0.18" size="0.085 0.12 0.19"/>
      <geom pos="0.01 0 0.44" size="0.07" rgba="0.2 0.22 0.26 1"/>
      <geom type="capsule" fromto="0 0.14 0.29 0.015 0.15 0.1" size="0.032"/>
      <geom type="capsule" fromto="0.015 0.15 0.1 0.2 0.15 0.09" size="0.032"/>
      <geom type="capsule" fromto="0 -0.14 0.29 0.015 -0.15 0.1" size="0.032"/>
      <geom type="capsule" fromto="0.015 -0.15 0.1 0.2 -0.15 0.09" size="0.032"/>
      <body name="left_hip_pitch_link" pos="0 0.064452 -0.1027">
        <inertial pos="0.002741 0.047791 -0.02606" mass="1.35" fullinertia="0.001811005 0.001419303 0.001281202 3.68e-05 -3.44e-05 0.000171"/>
        <joint name="left_hip_pitch_joint" axis="0 1 0" range="-2.5307 2.8798" armature="0.01" frictionloss="0.1"/>
        <geom type="capsule" fromto="0 0 0 0 0.052 -0.03" size="0.041" contype="2" conaffinity="4"/>
        <body name="left_hip_roll_link" pos="0 0.052 -0.030465">
          <inertial pos="0.044659 -0.001045 -0.081405" mass="1.52" fullinertia="0.002489497 0.002412298 0.001547305 -6.944e-06 -0.000244135 1.7458e-05"/>
          <joint name="left_hip_roll_joint" axis="0.984744 0 0.17401" range="-0.5236 2.9671" armature="0.01" frictionloss="0.1"/>
          <geom type="capsule" fromto="0 0 0 0.046 0 -0.118" size="0.041" contype="2" conaffinity="4"/>
          <body name="left_hip_yaw_link" pos="0.046218 0 -0.117876">
            <inertial pos="-0.030591 -0.010981 -0.158522" mass="1.702" fullinertia="0.006518534 0.007612401 0.002407865 -0.000409786 -0.001799389 -0.00079057"/>
            <joint name="left_hip_yaw_joint" axis="-0.17401 0 0.984744" range="-2.7576 2.7576" armature="0.01" frictionloss="0.1"/>
            <geom type="capsule" fromto="0 0 0 -0.046 0.002 -0.188" size="0.041" contype="2" conaffinity="4"/>
            <body name="left_knee_link" pos="-0.04622 0.002149 -0.188255">
              <inertial pos="0.005457 0.003964 -0.12074" mass="1.932" fullinertia="0.011328992 0.011276992 0.001516795 4.8167e-05 -4.4897e-05 -0.0007146"/>
              <joint name="left_knee_joint" axis="0 1 0" range="-0.087267 2.8798" armature="0.01" frictionloss="0.1"/>
              <geom type="capsule" fromto="0 0 0 0 0 -0.27" size="0.041" contype="2" conaffinity="4"/>
              <body name="left_ankle_pitch_link" pos="0 -9.4e-05 -0.30001">
                <inertial pos="-0.007269 0 0.011137" mass="0.074" fullinertia="8.4e-06 1.89e-05 1.26e-05 0 -2.9e-06 0"/>
                <joint name="left_ankle_pitch_joint" axis="0 1 0" range="-0.87267 0.5236" armature="0.01" frictionloss="0.1"/>
                <body name="left_ankle_roll_link" pos="0 0 -0.017558">
                  <inertial pos="0.026505 0 -0.016425" mass="0.608" fullinertia="0.0002231 0.0016161 0.001666701 2e-07 8.9101e-05 -1e-07"/>
                  <joint name="left_ankle_roll_joint" axis="1 0 0" range="-0.2618 0.2618" armature="0.01" frictionloss="0.1"/>
                  <geom type="box" pos="0.035 0 -0.014" size="0.085 0.03 0.011" rgba="0.2 0.22 0.26 1" contype="2" conaffinity="4"/>
                  <geom size="0.005" pos="-0.05 -0.03 -0.03"/>
                  <geom size="0.005" pos="0.12 -0.03 -0.03"/>
                  <geom size="0.005" pos="-0.05 0.03 -0.03"/>
                  <geom size="0.005" pos="0.12 0.03 -0.03"/>
                </body>
              </body>
            </body>
          </body>
        </body>
      </body>
      <body name="right_hip_pitch_link" pos="0 -0.064452 -0.1027">
        <inertial pos="0.002741 -0.047791 -0.02606" mass="1.35" fullinertia="0.001811005 0.001419303 0.001281202 -3.68e-05 -3.44e-05 -0.000171"/>
        <joint name="right_hip_pitch_joint" axis="0 1 0" range="-2.5307 2.8798" armature="0.01" frictionloss="0.1"/>
        <geom type="capsule" fromto="0 0 0 0 -0.052 -0.03" size="0.041" contype="4" conaffinity="2"/>
        <body name="right_hip_roll_link" pos="0 -0.052 -0.030465">
          <inertial pos="0.044659 0.001045 -0.081405" mass="1.52" fullinertia="0.002489497 0.002412298 0.001547305 6.944e-06 -0.000244135 -1.7458e-05"/>
          <joint name="right_hip_roll_joint" axis="0.984744 0 0.17401" range="-2.9671 0.5236" armature="0.01" frictionloss="0.1"/>
          <geom type="capsule" fromto="0 0 0 0.046 0 -0.118" size="0.041" contype="4" conaffinity="2"/>
          <body name="right_hip_yaw_link" pos="0.046218 0 -0.117876">
            <inertial pos="-0.030591 0.010981 -0.158522" mass="1.702" fullinertia="0.006518534 0.007612401 0.002407865 0.000409786 -0.001799389 0.00079057"/>
            <joint name="right_hip_yaw_joint" axis="-0.17401 0 0.984744" range="-2.7576 2.7576" armature="0.01" frictionloss="0.1"/>
            <geom type="capsule" fromto="0 0 0 -0.046 -0.002 -0.188" size="0.041" contype="4" conaffinity="2"/>
            <body name="right_knee_link" pos="-0.04622 -0.002149 -0.188255">
              <inertial pos="0.005457 -0.003964 -0.12074" mass="1.932" fullinertia="0.011329011 0.01127701 0.001516799 -4.8239e-05 4.4897e-05 0.000714601"/>
              <joint name="right_knee_joint" axis="0 1 0" range="-0.087267 2.8798" armature="0.01" frictionloss="0.1"/>
              <geom type="capsule" fromto="0 0 0 0 0 -0.27" size="0.041" contype="4" conaffinity="2"/>
              <body name="right_ankle_pitch_link" pos="0 9.4e-05 -0.30001">
                <inertial pos="-0.007269 0 0.011137" mass="0.074" fullinertia="8.4e-06 1.89e-05 1.26e-05 0 -2.9e-06 0"/>
                <joint name="right_ankle_pitch_joint" axis="0 1 0" range="-0.87267 0.5236" armature="0.01" frictionloss="0.1"/>
                <body name="right_ankle_roll_link" pos="0 0 -0.017558">
                  <inertial pos="0.026505 0 -0.016425" mass="0.608" fullinertia="0.0002231 0.0016161 0.001666701 -2e-07 8.9101e-05 1e-07"/>
                  <joint name="right_ankle_roll_joint" axis="1 0 0" range="-0.2618 0.2618" armature="0.01" frictionloss="0.1"/>
                  <geom type="box" pos="0.035 0 -0.014" size="0.085 0.03 0.011" rgba="0.2 0.22 0.26 1" contype="4" conaffinity="2"/>
                  <geom size="0.005" pos="-0.05 -0.03 -0.03"/>
                  <geom size="0.005" pos="0.12 -0.03 -0.03"/>
                  <geom size="0.005" pos="-0.05 0.03 -0.03"/>
                  <geom size="0.005" pos="0.12 0.03 -0.03"/>
                </body>
              </body>
            </body>
          </body>
        </body>
      </body>
    </body>
  </worldbody>
</mujoco>
