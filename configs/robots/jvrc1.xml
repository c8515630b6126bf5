<!-- The JVRC-1 humanoid with 32 joints; its fingers are merged, straight, into the hands. Masses, inertias and joints
     are figures from jvrc_mj_description (BSD-2-Clause, CNRS-UM LIRMM and CNRS-AIST JRL); the shapes are Stride's own.
     -->
<mujoco model="jvrc1">
  <compiler angle="radian"/>
  <default>
    <joint damping="0.2"/>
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
    <body name="PELVIS_S" pos="0 0 0.853736">
      <inertial pos="-0.01 0 0.034" mass="10" diaginertia="0.0895833 0.0895833 0.1125"/>
      <freejoint/>
      <geom class="trunk" type="capsule" fromto="0 -0.05 0.04 0 0.05 0.04" size="0.095"/>
      <body name="L_HIP_P_S" pos="0 0.096 0">
        <inertial pos="0 0 0" mass="1" diaginertia="0.00196 0.00196 0.00196"/>
        <joint name="L_HIP_P" axis="0 1 0" range="-2.0944 0.785398" armature="0.1925"/>
        <body name="L_HIP_R_S" pos="0 0 0">
          <inertial pos="0 0 0" mass="1" diaginertia="0.00196 0.00196 0.00196"/>
          <joint name="L_HIP_R" axis="1 0 0" range="-0.349066 0.785398" armature="0.1813"/>
          <geom class="look" type="sphere" pos="0 0 -0.02" size="0.062" rgba="0.2 0.22 0.26 1"/>
          <body name="L_HIP_Y_S" pos="0 0 0">
            <inertial pos="0.01 0 -0.22" mass="3" diaginertia="0.031925 0.034525 0.00865"/>
            <joint name="L_HIP_Y" axis="0 0 1" range="-0.785398 0.523599" armature="0.1237"/>
            <geom class="left_thigh" type="capsule" fromto="0 0 0 -0.02 0 -0.389" size="0.05"/>
            <body name="L_KNEE_S" pos="-0.02 0 -0.389">
              <inertial pos="0.04 0 -0.16" mass="3" diaginertia="0.031925 0.034525 0.00865"/>
              <joint name="L_KNEE" axis="0 1 0" range="0 2.61799" armature="0.1305"/>
              <geom class="left" type="capsule" fromto="0 0 0 0.04 0 -0.34" size="0.05"/>
              <geom class="look" type="cylinder" fromto="0 -0.055 0 0 0.055 0" size="0.042" rgba="0.2 0.22 0.26 1"/>
              <body name="L_ANKLE_R_S" pos="0.04 0 -0.357">
                <inertial pos="0 0 0" mass="1" diaginertia="0.00064 0.00064 0.00064"/>
                <joint name="L_ANKLE_R" axis="1 0 0" range="-0.785398 0.610865" armature="0.0653"/>
                <geom class="look" type="cylinder" fromto="0 -0.052 0 0 0.052 0" size="0.034" rgba="0.2 0.22 0.26 1"/>
                <body name="L_ANKLE_P_S" pos="0 0 0">
                  <inertial pos="0.03 0 -0.07" mass="1.5" diaginertia="0.00141667 0.00561667 0.00621667"/>
                  <joint name="L_ANKLE_P" axis="0 1 0" range="-1.48353 0.959931" armature="0.1337"/>
                  <geom class="left" type="box" pos="0.029 0 -0.085" size="0.1 0.05 0.013" rgba="0.2 0.22 0.26 1"/>
                  <geom class="look" type="ellipsoid" pos="0.025 0 -0.06" size="0.1 0.046 0.04" rgba="0.2 0.22 0.26 1"/>
                  <geom class="sole" pos="-0.071 0.05 -0.103"/>
                  <geom class="sole" pos="-0.071 -0.05 -0.103"/>
                  <geom class="sole" pos="0.129 0.05 -0.103"/>
                  <geom class="sole" pos="0.129 -0.05 -0.103"/>
                </body>
              </body>
            </body>
          </body>
        </body>
      </body>
      <body name="R_HIP_P_S" pos="0 -0.096 0">
        <inertial pos="0 0 0" mass="1" diaginertia="0.00196 0.00196 0.00196"/>
        <joint name="R_HIP_P" axis="0 1 0" range="-2.0944 0.785398" armature="0.1925"/>
        <body name="R_HIP_R_S" pos="0 0 0">
          <inertial pos="0 0 0" mass="1" diaginertia="0.00196 0.00196 0.00196"/>
          <joint name="R_HIP_R" axis="1 0 0" range="-0.785398 0.349066" armature="0.1813"/>
          <geom class="look" type="sphere" pos="0 0 -0.02" size="0.062" rgba="0.2 0.22 0.26 1"/>
          <body name="R_HIP_Y_S" pos="0 0 0">
            <inertial pos="0.01 0 -0.22" mass="3" diaginertia="0.031925 0.034525 0.00865"/>
            <joint name="R_HIP_Y" axis="0 0 1" range="-0.523599 0.785398" armature="0.1237"/>
            <geom class="right_thigh" type="capsule" fromto="0 0 0 -0.02 0 -0.389" size="0.05"/>
            <body name="R_KNEE_S" pos="-0.02 0 -0.389">
              <inertial pos="0.04 0 -0.16" mass="3" diaginertia="0.031925 0.034525 0.00865"/>
              <joint name="R_KNEE" axis="0 1 0" range="0 2.61799" armature="0.1305"/>
              <geom class="right" type="capsule" fromto="0 0 0 0.04 0 -0.34" size="0.05"/>
              <geom class="look" type="cylinder" fromto="0 0.055 0 0 -0.055 0" size="0.042" rgba="0.2 0.22 0.26 1"/>
              <body name="R_ANKLE_R_S" pos="0.04 0 -0.357">
                <inertial pos="0 0 0" mass="1" diaginertia="0.00064 0.00064 0.00064"/>
                <joint name="R_ANKLE_R" axis="1 0 0" range="-0.610865 0.785398" armature="0.0653"/>
                <geom class="look" type="cylinder" fromto="0 0.052 0 0 -0.052 0" size="0.034" rgba="0.2 0.22 0.26 1"/>
                <body name="R_ANKLE_P_S" pos="0 0 0">
                  <inertial pos="0.03 0 -0.07" mass="1.5" diaginertia="0.00141667 0.00561667 0.00621667"/>
                  <joint name="R_ANKLE_P" axis="0 1 0" range="-1.48353 0.959931" armature="0.1337"/>
                  <geom class="right" type="box" pos="0.029 0 -0.085" size="0.1 0.05 0.013" rgba="0.2 0.22 0.26 1"/>
                  <geom class="look" type="ellipsoid" pos="0.025 0 -0.06" size="0.1 0.046 0.04" rgba="0.2 0.22 0.26 1"/>
                  <geom class="sole" pos="-0.071 0.05 -0.103"/>
                  <geom class="sole" pos="-0.071 -0.05 -0.103"/>
                  <geom class="sole" pos="0.129 0.05 -0.103"/>
                  <geom class="sole" pos="0.129 -0.05 -0.103"/>
                </body>
              </body>
            </body>
          </body>
        </body>
      </body>
      <body name="WAIST_Y_S" pos="0 0 0.192">
        <inertial pos="0 0 -0.07" mass="1" diaginertia="0.00173333 0.00173333 0.0032"/>
        <joint name="WAIST_Y" axis="0 0 1" range="-0.785398 0.785398" armature="0.1221"/>
        <geom class="look" type="cylinder" fromto="0 0 -0.09 0 0 0.02" size="0.072" rgba="0.2 0.22 0.26 1"/>
        <body name="WAIST_P_S" pos="0 0 0">
          <inertial pos="0 0 0" mass="1" diaginertia="0.00245 0.002425 0.002425"/>
          <joint name="WAIST_P" axis="0 1 0" range="-0.523599 1.0472" armature="0.1813"/>
          <body name="WAIST_R_S" pos="0 0 0">
            <inertial pos="0.02 0 0.24" mass="10" diaginertia="0.157083 0.101083 0.136667"/>
            <joint name="WAIST_R" axis="1 0 0" range="-0.872665 0.872665" armature="0.1054"/>
            <geom class="trunk" type="capsule" fromto="0.012 0.015 0.07 0.012 0.077 0.275" size="0.1"/>
            <geom class="trunk" type="capsule" fromto="0.012 -0.015 0.07 0.012 -0.077 0.275" size="0.1"/>
            <geom class="look" type="capsule" fromto="0.012 -0.07 0.268 0.012 0.07 0.268" size="0.11"/>
            <geom class="look" type="capsule" fromto="0.012 0 0.07 0.012 0 0.26" size="0.1"/>
            <body name="NECK_Y_S" pos="-0.003 0 0.453">
              <inertial pos="0 0 -0.05" mass="0.5" diaginertia="0.000729167 0.000729167 0.000625"/>
              <joint name="NECK_Y" axis="0 0 1" range="-1.22173 1.22173" armature="0.0567"/>
              <geom class="look" type="cylinder" fromto="-0.005 0 -0.1 -0.005 0 0.03" size="0.045" rgba="0.2 0.22 0.26 1"/>
              <body name="NECK_R_S" pos="0 0 0">
                <inertial pos="0 0 0" mass="0.5" diaginertia="0.0005 0.0005 0.0005"/>
                <joint name="NECK_R" axis="1 0 0" range="-0.872665 0.872665" armature="0.0596"/>
                <body name="NECK_P_S" pos="0 0 0">
                  <inertial pos="0.01 0 0.11" mass="2" diaginertia="0.00968 0.00968 0.00968"/>
                  <joint name="NECK_P" axis="0 1 0" range="-0.872665 1.0472" armature="0.0596"/>
                  <geom class="trunk" type="sphere" pos="0.012 0 0.1" size="0.105" rgba="0.2 0.22 0.26 1"/>
                  <geom class="look" type="ellipsoid" pos="0.065 0 0.11" size="0.06 0.075 0.04" rgba="0.1 0.45 0.8 1"/>
                </body>
              </body>
            </body>
            <body name="R_SHOULDER_P_S" pos="0 -0.24 0.33">
              <inertial pos="0 0 0" mass="1" diaginertia="0.00196 0.00196 0.00196"/>
              <joint name="R_SHOULDER_P" axis="0 1 0" range="-3.14159 1.0472" armature="0.121"/>
              <geom class="look" type="capsule" fromto="0 0.1 -0.01 0 0 0" size="0.058" rgba="0.2 0.22 0.26 1"/>
              <body name="R_SHOULDER_R_S" pos="0 0 0">
                <inertial pos="0 0 0" mass="1" diaginertia="0.00196 0.00196 0.00196"/>
                <joint name="R_SHOULDER_R" axis="1 0 0" range="-1.74533 0.174533" armature="0.121"/>
                <body name="R_SHOULDER_Y_S" pos="0 0 0">
                  <inertial pos="-0.01 0 -0.19" mass="2" diaginertia="0.01365 0.0146 0.00635"/>
                  <joint name="R_SHOULDER_Y" axis="0 0 1" range="-1.5708 1.5708" armature="0.1231"/>
                  <geom class="upper_arm" type="capsule" fromto="-0.005 0 -0.03 -0.005 0 -0.285" size="0.045"/>
                  <body name="R_ELBOW_P_S" pos="0.004 0 -0.305">
                    <inertial pos="-0.02 0 -0.1" mass="1" diaginertia="0.010675 0.010675 0.0027"/>
                    <joint name="R_ELBOW_P" axis="0 1 0" range="-2.53073 0" armature="0.1054"/>
                    <geom class="right_forearm" type="capsule" fromto="-0.012 0 -0.02 -0.008 0 -0.2" size="0.04"/>
                    <geom class="look" type="cylinder" fromto="0 0.047 0 0 -0.047 0" size="0.036" rgba="0.2 0.22 0.26 1"/>
                    <body name="R_ELBOW_Y_S" pos="-0.004 0 -0.239">
                      <inertial pos="0 0 0" mass="1" diaginertia="0.00064 0.00064 0.00064"/>
                      <joint name="R_ELBOW_Y" axis="0 0 1" range="-1.91986 1.91986" armature="0.124"/>
                      <body name="R_WRIST_R_S" pos="0 0 0">
                        <inertial pos="0 0 0" mass="0.5" diaginertia="0.00032 0.00032 0.00032"/>
                        <joint name="R_WRIST_R" axis="1 0 0" range="-1.91986 1.91986" armature="0.0876"/>
                        <body name="R_WRIST_Y_S" pos="0 0 0">
                          <inertial pos="0 0.00317647 -0.103412" mass="1.7"
                                    fullinertia="0.00344816 0.00357491 0.00179575 0 0 -0.000209824"/>
                          <joint name="R_WRIST_Y" axis="0 0 1" range="-2.61799 2.61799" armature="0.124"/>
                          <geom class="right_forearm" type="capsule" fromto="0 0 -0.015 0 0.006 -0.132" size="0.033"
                                rgba="0.2 0.22 0.26 1"/>
                        </body>
                      </body>
                    </body>
                  </body>
                </body>
              </body>
            </body>
            <body name="L_SHOULDER_P_S" pos="0 0.24 0.33">
              <inertial pos="0 0 0" mass="1" diaginertia="0.00196 0.00196 0.00196"/>
              <joint name="L_SHOULDER_P" axis="0 1 0" range="-3.14159 1.0472" armature="0.121"/>
              <geom class="look" type="capsule" fromto="0 -0.1 -0.01 0 0 0" size="0.058" rgba="0.2 0.22 0.26 1"/>
              <body name="L_SHOULDER_R_S" pos="0 0 0">
                <inertial pos="0 0 0" mass="1" diaginertia="0.00196 0.00196 0.00196"/>
                <joint name="L_SHOULDER_R" axis="1 0 0" range="-0.174533 1.74533" armature="0.121"/>
                <body name="L_SHOULDER_Y_S" pos="0 0 0">
                  <inertial pos="-0.01 0 -0.19" mass="2" diaginertia="0.01365 0.0146 0.00635"/>
                  <joint name="L_SHOULDER_Y" axis="0 0 1" range="-1.5708 1.5708" armature="0.1231"/>
                  <geom class="upper_arm" type="capsule" fromto="-0.005 0 -0.03 -0.005 0 -0.285" size="0.045"/>
                  <body name="L_ELBOW_P_S" pos="0.004 0 -0.305">
                    <inertial pos="-0.02 0 -0.1" mass="1" diaginertia="0.010675 0.010675 0.0027"/>
                    <joint name="L_ELBOW_P" axis="0 1 0" range="-2.53073 0" armature="0.1054"/>
                    <geom class="left_forearm" type="capsule" fromto="-0.012 0 -0.02 -0.008 0 -0.2" size="0.04"/>
                    <geom class="look" type="cylinder" fromto="0 -0.047 0 0 0.047 0" size="0.036" rgba="0.2 0.22 0.26 1"/>
                    <body name="L_ELBOW_Y_S" pos="-0.004 0 -0.239">
                      <inertial pos="0 0 0" mass="1" diaginertia="0.00064 0.00064 0.00064"/>
                      <joint name="L_ELBOW_Y" axis="0 0 1" range="-1.91986 1.91986" armature="0.124"/>
                      <body name="L_WRIST_R_S" pos="0 0 0">
                        <inertial pos="0 0 0" mass="0.5" diaginertia="0.00032 0.00032 0.00032"/>
                        <joint name="L_WRIST_R" axis="1 0 0" range="-1.91986 1.91986" armature="0.0876"/>
                        <body name="L_WRIST_Y_S" pos="0 0 0">
                          <inertial pos="0 -0.00317647 -0.103412" mass="1.7"
                                    fullinertia="0.00344816 0.00357491 0.00179575 0 0 0.000209824"/>
                          <joint name="L_WRIST_Y" axis="0 0 1" range="-2.61799 2.61799" armature="0.124"/>
                          <geom class="left_forearm" type="capsule" fromto="0 0 -0.015 0 -0.006 -0.132" size="0.033"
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
