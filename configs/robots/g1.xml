<!-- The Unitree G1 with 29 joints. Masses, inertias, joints and the soles' spheres are figures from Unitree's
     unitree_mujoco (BSD-3-Clause); the other shapes are Stride's own. -->
<mujoco model="g1">
  <compiler angle="radian"/>
  <default>
    <joint armature="0.01" damping="0.05" frictionloss="0.2"/>
    <geom rgba="0.88 0.89 0.91 1"/>
    <!-- Every shape but `look` can hit the ground, and each leg can hit the other. The forearms and hands can also hit
         the trunk, the thighs, and the other arm's forearm and hand. -->
    <default class="left"><geom contype="2" conaffinity="4"/></default>
    <default class="right"><geom contype="4" conaffinity="2"/></default>
    <default class="trunk"><geom contype="8" conaffinity="0"/></default>
    <default class="left_thigh"><geom contype="10" conaffinity="4"/></default>
    <default class="right_thigh"><geom contype="12" conaffinity="2"/></default>
    <default class="upper_arm"><geom contype="1" conaffinity="0"/></default>
    <default class="left_forearm"><geom contype="16" conaffinity="40"/></default>
    <default class="right_forearm"><geom contype="32" conaffinity="24"/></default>
    <default class="sole"><geom type="sphere" size="0.005" contype="1" conaffinity="0"/></default>
    <default class="look"><geom contype="0" conaffinity="0"/></default>
  </default>
  <worldbody>
    <body name="pelvis" pos="0 0 0.791864">
      <inertial pos="0 0 -0.07605" mass="3.813" fullinertia="0.010549 0.0093089 0.0079184 0 2.1e-06 0"/>
      <freejoint/>
      <geom class="trunk" type="capsule" fromto="0 -0.01 -0.088 0 0.01 -0.088" size="0.06"/>
      <body name="left_hip_pitch_link" pos="0 0.064452 -0.1027">
        <inertial pos="0.002741 0.047791 -0.02606" mass="1.35"
                  fullinertia="0.001811 0.0014193 0.0012812 3.68001e-05 -3.44002e-05 0.000171"/>
        <joint name="left_hip_pitch_joint" axis="0 1 0" range="-2.5307 2.8798"/>
        <geom class="left" type="capsule" fromto="0 0.01 0 0 0.055 -0.033" size="0.041" rgba="0.2 0.22 0.26 1"/>
        <body name="left_hip_roll_link" pos="0 0.052 -0.030465" quat="0.996179 0 -0.0873386 0">
          <inertial pos="0.029812 -0.001045 -0.087934" mass="1.52"
                    fullinertia="0.0023773 0.0024123 0.0016595 -3.80017e-06 -0.0003908 1.84e-05"/>
          <joint name="left_hip_roll_joint" axis="1 0 0" range="-0.5236 2.9671"/>
          <geom class="left_thigh" type="capsule" fromto="0.036 0 0 0.028 0 -0.11" size="0.046"/>
          <body name="left_hip_yaw_link" pos="0.025001 0 -0.12412">
            <inertial pos="-0.057709 -0.010981 -0.15078" mass="1.702"
                      fullinertia="0.0057774 0.0076124 0.003149 -0.000541101 -0.0023948 -0.000707202"/>
            <joint name="left_hip_yaw_joint" axis="0 0 1" range="-2.7576 2.7576"/>
            <geom class="left_thigh" type="capsule" fromto="-0.003 0 -0.02 -0.078 -0.002 -0.175" size="0.043"/>
            <body name="left_knee_link" pos="-0.078273 0.0021489 -0.17734" quat="0.996179 0 0.0873386 0">
              <inertial pos="0.005457 0.003964 -0.12074" mass="1.932"
                        fullinertia="0.011329 0.011277 0.0015168 4.81665e-05 -4.48975e-05 -0.0007146"/>
              <joint name="left_knee_joint" axis="0 1 0" range="-0.087267 2.8798"/>
              <geom class="left" type="capsule" fromto="0.01 0 -0.02 0.008 0 -0.26" size="0.036"/>
              <geom class="look" type="cylinder" fromto="0 -0.044 0 0 0.04 0" size="0.034" rgba="0.2 0.22 0.26 1"/>
              <body name="left_ankle_pitch_link" pos="0 -9.4445e-05 -0.30001">
                <inertial pos="-0.007269 0 0.011137" mass="0.074" fullinertia="8.4e-06 1.89e-05 1.26e-05 0 -2.89999e-06 0"/>
                <joint name="left_ankle_pitch_joint" axis="0 1 0" range="-0.87267 0.5236"/>
                <geom class="look" type="sphere" pos="0 0 0" size="0.026" rgba="0.2 0.22 0.26 1"/>
                <body name="left_ankle_roll_link" pos="0 0 -0.017558">
                  <inertial pos="0.026505 0 -0.016425" mass="0.608"
                            fullinertia="0.0002231 0.0016161 0.0016667 2e-07 8.9101e-05 -1.00002e-07"/>
                  <joint name="left_ankle_roll_joint" axis="1 0 0" range="-0.2618 0.2618"/>
                  <geom class="left" type="box" pos="0.035 0 -0.014" size="0.085 0.03 0.011" rgba="0.2 0.22 0.26 1"/>
                  <geom class="look" type="ellipsoid" pos="0.038 0 -0.008" size="0.1 0.036 0.022" rgba="0.2 0.22 0.26 1"/>
                  <geom class="sole" pos="-0.05 0.025 -0.03"/>
                  <geom class="sole" pos="-0.05 -0.025 -0.03"/>
                  <geom class="sole" pos="0.12 0.03 -0.03"/>
                  <geom class="sole" pos="0.12 -0.03 -0.03"/>
                </body>
              </body>
            </body>
          </body>
        </body>
      </body>
      <body name="right_hip_pitch_link" pos="0 -0.064452 -0.1027">
        <inertial pos="0.002741 -0.047791 -0.02606" mass="1.35"
                  fullinertia="0.001811 0.0014193 0.0012812 -3.68001e-05 -3.44002e-05 -0.000171"/>
        <joint name="right_hip_pitch_joint" axis="0 1 0" range="-2.5307 2.8798"/>
        <geom class="right" type="capsule" fromto="0 -0.01 0 0 -0.055 -0.033" size="0.041" rgba="0.2 0.22 0.26 1"/>
        <body name="right_hip_roll_link" pos="0 -0.052 -0.030465" quat="0.996179 0 -0.0873386 0">
          <inertial pos="0.029812 0.001045 -0.087934" mass="1.52"
                    fullinertia="0.0023773 0.0024123 0.0016595 3.80017e-06 -0.0003908 -1.84e-05"/>
          <joint name="right_hip_roll_joint" axis="1 0 0" range="-2.9671 0.5236"/>
          <geom class="right_thigh" type="capsule" fromto="0.036 0 0 0.028 0 -0.11" size="0.046"/>
          <body name="right_hip_yaw_link" pos="0.025001 0 -0.12412">
            <inertial pos="-0.057709 0.010981 -0.15078" mass="1.702"
                      fullinertia="0.0057774 0.0076124 0.003149 0.000541101 -0.0023948 0.000707202"/>
            <joint name="right_hip_yaw_joint" axis="0 0 1" range="-2.7576 2.7576"/>
            <geom class="right_thigh" type="capsule" fromto="-0.003 0 -0.02 -0.078 0.002 -0.175" size="0.043"/>
            <body name="right_knee_link" pos="-0.078273 -0.0021489 -0.17734" quat="0.996179 0 0.0873386 0">
              <inertial pos="0.005457 -0.003964 -0.12074" mass="1.932"
                        fullinertia="0.011329 0.011277 0.0015168 -4.8239e-05 4.48973e-05 0.000714601"/>
              <joint name="right_knee_joint" axis="0 1 0" range="-0.087267 2.8798"/>
              <geom class="right" type="capsule" fromto="0.01 0 -0.02 0.008 0 -0.26" size="0.036"/>
              <geom class="look" type="cylinder" fromto="0 0.044 0 0 -0.04 0" size="0.034" rgba="0.2 0.22 0.26 1"/>
              <body name="right_ankle_pitch_link" pos="0 9.4445e-05 -0.30001">
                <inertial pos="-0.007269 0 0.011137" mass="0.074" fullinertia="8.4e-06 1.89e-05 1.26e-05 0 -2.89999e-06 0"/>
                <joint name="right_ankle_pitch_joint" axis="0 1 0" range="-0.87267 0.5236"/>
                <geom class="look" type="sphere" pos="0 0 0" size="0.026" rgba="0.2 0.22 0.26 1"/>
                <body name="right_ankle_roll_link" pos="0 0 -0.017558">
                  <inertial pos="0.026505 0 -0.016425" mass="0.608"
                            fullinertia="0.0002231 0.0016161 0.0016667 -2e-07 8.9101e-05 1.00002e-07"/>
                  <joint name="right_ankle_roll_joint" axis="1 0 0" range="-0.2618 0.2618"/>
                  <geom class="right" type="box" pos="0.035 0 -0.014" size="0.085 0.03 0.011" rgba="0.2 0.22 0.26 1"/>
                  <geom class="look" type="ellipsoid" pos="0.038 0 -0.008" size="0.1 0.036 0.022" rgba="0.2 0.22 0.26 1"/>
                  <geom class="sole" pos="-0.05 0.025 -0.03"/>
                  <geom class="sole" pos="-0.05 -0.025 -0.03"/>
                  <geom class="sole" pos="0.12 0.03 -0.03"/>
                  <geom class="sole" pos="0.12 -0.03 -0.03"/>
                </body>
              </body>
            </body>
          </body>
        </body>
      </body>
      <body name="waist_yaw_link" pos="0 0 0">
        <inertial pos="0.003964 0 0.018769" mass="0.244"
                  fullinertia="9.9587e-05 0.00012411 0.00015586 -1.83302e-06 -1.26168e-05 -1.18006e-07"/>
        <joint name="waist_yaw_joint" axis="0 0 1" range="-2.618 2.618"/>
        <geom class="look" type="cylinder" fromto="0 0 -0.04 0 0 0.06" size="0.044" rgba="0.2 0.22 0.26 1"/>
        <body name="waist_roll_link" pos="-0.0039635 0 0.035">
          <inertial pos="0 -0.000236 0.010111" mass="0.047" fullinertia="7.515e-06 6.398e-06 3.988e-06 0 0 9.90002e-08"/>
          <joint name="waist_roll_joint" axis="1 0 0" range="-0.52 0.52"/>
          <body name="torso_link" pos="0 0 0.019">
            <inertial pos="0.00331658 0.000261533 0.179856" mass="9.598"
                      fullinertia="0.123951 0.111952 0.0326567 -8.87696e-05 -0.00329033 7.37738e-05"/>
            <joint name="waist_pitch_joint" axis="0 1 0" range="-0.52 0.52"/>
            <geom class="trunk" type="capsule" fromto="0.006 0.018 0.06 0.007 0.036 0.228" size="0.07"/>
            <geom class="trunk" type="capsule" fromto="0.006 -0.018 0.06 0.007 -0.036 0.228" size="0.07"/>
            <geom class="trunk" type="sphere" pos="0.008 0 0.408" size="0.068" rgba="0.2 0.22 0.26 1"/>
            <geom class="look" type="capsule" fromto="0.007 -0.028 0.22 0.007 0.028 0.22" size="0.08"/>
            <geom class="look" type="capsule" fromto="0.006 0 0.06 0.007 0 0.22" size="0.07"/>
            <geom class="look" type="cylinder" fromto="0.005 0 0.28 0.005 0 0.36" size="0.032" rgba="0.2 0.22 0.26 1"/>
            <geom class="look" type="ellipsoid" pos="0.045 0 0.412" size="0.036 0.048 0.026" rgba="0.1 0.45 0.8 1"/>
            <body name="left_shoulder_pitch_link" pos="0.0039563 0.10022 0.23778"
                  quat="0.990264 0.139201 1.38722e-05 -9.86868e-05">
              <inertial pos="0 0.035892 -0.011628" mass="0.718"
                        fullinertia="0.0004291 0.000453 0.000423 -9.20002e-06 6.39978e-06 2.26001e-05"/>
              <joint name="left_shoulder_pitch_joint" axis="0 1 0" range="-3.0892 2.6704"/>
              <geom class="look" type="capsule" fromto="0 0 0 0 0.038 -0.01" size="0.038" rgba="0.2 0.22 0.26 1"/>
              <body name="left_shoulder_roll_link" pos="0 0.038 -0.013831" quat="0.990268 -0.139172 0 0">
                <inertial pos="-0.000227 0.00727 -0.063243" mass="0.643"
                          fullinertia="0.0006177 0.0006912 0.0003894 -1.00008e-06 8.7e-06 -5.30032e-06"/>
                <joint name="left_shoulder_roll_joint" axis="1 0 0" range="-1.5882 2.2515"/>
                <body name="left_shoulder_yaw_link" pos="0 0.00624 -0.1032">
                  <inertial pos="0.010773 -0.002949 -0.072009" mass="0.734"
                            fullinertia="0.000998804 0.0010605 0.0004354 7.89971e-06 0.000141201 -2.85999e-05"/>
                  <joint name="left_shoulder_yaw_joint" axis="0 0 1" range="-2.618 2.618"/>
                  <geom class="upper_arm" type="capsule" fromto="0 -0.003 0.075 0.012 0 -0.072" size="0.035"/>
                  <body name="left_elbow_link" pos="0.015783 0 -0.080518">
                    <inertial pos="0.064956 0.004454 -0.010062" mass="0.6"
                              fullinertia="0.0002891 0.0004152 0.0004197 6.53002e-05 1.72001e-05 -5.60009e-06"/>
                    <joint name="left_elbow_joint" axis="0 1 0" range="-1.0472 2.0944"/>
                    <geom class="left_forearm" type="capsule" fromto="0.005 0.002 -0.008 0.14 0.002 -0.01" size="0.031"/>
                    <geom class="look" type="cylinder" fromto="0 -0.037 0 0 0.037 0" size="0.027" rgba="0.2 0.22 0.26 1"/>
                    <body name="left_wrist_roll_link" pos="0.1 0.00188791 -0.01">
                      <inertial pos="0.0171394 0.000537591 4.8864e-07" mass="0.085445"
                                fullinertia="4.82154e-05 3.7229e-05 5.48211e-05 -4.24514e-06 5.10751e-09 -1.23121e-09"/>
                      <joint name="left_wrist_roll_joint" axis="1 0 0" range="-1.97222 1.97222"/>
                      <body name="left_wrist_pitch_link" pos="0.038 0 0">
                        <inertial pos="0.0229999 -0.00111685 -0.00111658" mass="0.48405"
                                  fullinertia="0.000165797 0.000429541 0.000429537 -1.2312e-05 1.2317e-05 8.14249e-07"/>
                        <joint name="left_wrist_pitch_joint" axis="0 1 0" range="-1.61443 1.61443" frictionloss="0.1"/>
                        <geom class="look" type="cylinder" fromto="0 0 0 0.05 0 0" size="0.027"/>
                        <body name="left_wrist_yaw_link" pos="0.046 0 0">
                          <inertial pos="0.0708244 0.000191745 0.00161742" mass="0.254576"
                                    fullinertia="0.000150445 0.000643114 0.000560114 3.76029e-05 -2.95447e-06 3.77545e-06"/>
                          <joint name="left_wrist_yaw_joint" axis="0 0 1" range="-1.61443 1.61443" frictionloss="0.1"/>
                          <geom class="left_forearm" type="capsule" fromto="0.025 0 0 0.14 -0.008 0.004" size="0.03"
                                rgba="0.2 0.22 0.26 1"/>
                        </body>
                      </body>
                    </body>
                  </body>
                </body>
              </body>
            </body>
            <body name="right_shoulder_pitch_link" pos="0.0039563 -0.10021 0.23778"
                  quat="0.990264 -0.139201 1.38722e-05 9.86868e-05">
              <inertial pos="0 -0.035892 -0.011628" mass="0.718"
                        fullinertia="0.0004291 0.000453 0.000423 9.20002e-06 6.39978e-06 -2.26001e-05"/>
              <joint name="right_shoulder_pitch_joint" axis="0 1 0" range="-3.0892 2.6704"/>
              <geom class="look" type="capsule" fromto="0 0 0 0 -0.038 -0.01" size="0.038" rgba="0.2 0.22 0.26 1"/>
              <body name="right_shoulder_roll_link" pos="0 -0.038 -0.013831" quat="0.990268 0.139172 0 0">
                <inertial pos="-0.000227 -0.00727 -0.063243" mass="0.643"
                          fullinertia="0.0006177 0.0006912 0.0003894 1.00008e-06 8.7e-06 5.30032e-06"/>
                <joint name="right_shoulder_roll_joint" axis="1 0 0" range="-2.2515 1.5882"/>
                <body name="right_shoulder_yaw_link" pos="0 -0.00624 -0.1032">
                  <inertial pos="0.010773 0.002949 -0.072009" mass="0.734"
                            fullinertia="0.000998804 0.0010605 0.0004354 -7.89971e-06 0.000141201 2.85999e-05"/>
                  <joint name="right_shoulder_yaw_joint" axis="0 0 1" range="-2.618 2.618"/>
                  <geom class="upper_arm" type="capsule" fromto="0 0.003 0.075 0.012 0 -0.072" size="0.035"/>
                  <body name="right_elbow_link" pos="0.015783 0 -0.080518">
                    <inertial pos="0.064956 -0.004454 -0.010062" mass="0.6"
                              fullinertia="0.0002891 0.0004152 0.0004197 -6.53002e-05 1.72001e-05 5.60009e-06"/>
                    <joint name="right_elbow_joint" axis="0 1 0" range="-1.0472 2.0944"/>
                    <geom class="right_forearm" type="capsule" fromto="0.005 -0.002 -0.008 0.14 -0.002 -0.01" size="0.031"/>
                    <geom class="look" type="cylinder" fromto="0 0.037 0 0 -0.037 0" size="0.027" rgba="0.2 0.22 0.26 1"/>
                    <body name="right_wrist_roll_link" pos="0.1 -0.00188791 -0.01">
                      <inertial pos="0.0171394 -0.000537591 4.8864e-07" mass="0.085445"
                                fullinertia="4.82154e-05 3.7229e-05 5.48211e-05 4.24514e-06 5.10751e-09 1.23121e-09"/>
                      <joint name="right_wrist_roll_joint" axis="1 0 0" range="-1.97222 1.97222"/>
                      <body name="right_wrist_pitch_link" pos="0.038 0 0">
                        <inertial pos="0.0229999 0.00111685 -0.00111658" mass="0.48405"
                                  fullinertia="0.000165797 0.000429541 0.000429537 1.2312e-05 1.2317e-05 -8.14249e-07"/>
                        <joint name="right_wrist_pitch_joint" axis="0 1 0" range="-1.61443 1.61443" frictionloss="0.1"/>
                        <geom class="look" type="cylinder" fromto="0 0 0 0.05 0 0" size="0.027"/>
                        <body name="right_wrist_yaw_link" pos="0.046 0 0">
                          <inertial pos="0.0708244 -0.000191745 0.00161742" mass="0.254576"
                                    fullinertia="0.000150445 0.000643114 0.000560114 -3.76029e-05 -2.95447e-06 -3.77545e-06"/>
                          <joint name="right_wrist_yaw_joint" axis="0 0 1" range="-1.61443 1.61443" frictionloss="0.1"/>
                          <geom class="right_forearm" type="capsule" fromto="0.025 0 0 0.14 0.008 0.004" size="0.03"
                                rgba="0.2 0.22 0.26 1"/>
                        </body>
                      </body>
                    </body>
                  </body>
                </body>
              </body>
            </body>
          </body>
        </body>
      </body>
    </body>
  </worldbody>
</mujoco>
