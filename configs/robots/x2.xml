<!-- The AgiBot X2 with 31 joints. Masses, inertias, joint frames and ranges are figures from AgiBot's URDF; the shapes
     are Stride's own. Above the legs, armature and friction are our estimates: the legs' values, and smaller ones for
     the weak motors of the wrists and the head. -->
<mujoco model="x2">
  <compiler angle="radian"/>
  <default>
    <joint armature="0.03" frictionloss="0.3"/>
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
    <body name="pelvis" pos="0 0 0.68">
      <inertial pos="-0.001209 -2.3e-05 -0.002011" mass="3.52349" fullinertia="0.0126 0.007924 0.012417 0 0.000163 -5e-06"/>
      <freejoint/>
      <geom class="trunk" type="capsule" fromto="0 -0.03 0.01 0 0.03 0.01" size="0.07"/>
      <body name="left_hip_pitch_link" pos="0 0.07135 0">
        <inertial pos="0.00791 0.064136 0.000116" mass="1.39968" fullinertia="0.007995 0.001639 0.007409 0.000739 0 1e-06"/>
        <joint name="left_hip_pitch_joint" axis="0 1 0" range="-2.704 2.556"/>
        <geom class="left" type="capsule" fromto="0 0.04 0 0 0.07 0" size="0.05" rgba="0.2 0.22 0.26 1"/>
        <body name="left_hip_roll_link" pos="-0.000575 0.0657 0">
          <inertial pos="4.7e-05 0.000231 -0.093505" mass="1.5848"
                    fullinertia="0.017671 0.018102 0.002515 -4e-06 -6.6e-05 -2.2e-05"/>
          <joint name="left_hip_roll_joint" axis="1 0 0" range="-0.235 2.906"/>
          <geom class="left_thigh" type="capsule" fromto="0 0 -0.04 0 0 -0.11" size="0.048"/>
          <body name="left_hip_yaw_link" pos="0.000575 0 -0.13685">
            <inertial pos="-0.002375 0.003914 -0.144276" mass="2.01055"
                      fullinertia="0.051974 0.052639 0.002467 -7.1e-05 0.001419 -0.001453"/>
            <joint name="left_hip_yaw_joint" axis="0 0 1" range="-1.684 3.43"/>
            <geom class="left_thigh" type="capsule" fromto="0 0 -0.02 -0.006 0 -0.16" size="0.05"/>
            <body name="left_knee_link" pos="-0.00766 0.000225 -0.1831">
              <inertial pos="-0.002655 0.003681 -0.122697" mass="1.56821"
                        fullinertia="0.030979 0.030995 0.001942 -4.5e-05 0.00017 -0.000494"/>
              <joint name="left_knee_joint" axis="0 1 0" range="0 2.4073"/>
              <geom class="left" type="capsule" fromto="0 0 -0.01 -0.009 0 -0.23" size="0.04"/>
              <geom class="look" type="cylinder" fromto="0 -0.05 0 0 0.05 0" size="0.036" rgba="0.2 0.22 0.26 1"/>
              <body name="left_ankle_pitch_link" pos="-0.01 -0.000124911 -0.282">
                <inertial pos="0.011691 -0.000181 0.003548" mass="0.747802"
                          fullinertia="0.000985 0.001162 0.000722 8e-06 -1.1e-05 -7.3e-05"/>
                <joint name="left_ankle_pitch_joint" axis="0 1 0" range="-0.803 0.453"/>
                <geom class="look" type="sphere" pos="0 0 0" size="0.032"/>
                <body name="left_ankle_roll_link" pos="-0.00175 0 0">
                  <inertial pos="0.035428 2.5e-05 -0.049572" mass="1.01617"
                            fullinertia="0.0037 0.007937 0.005766 2e-06 -0.001872 -1e-06"/>
                  <joint name="left_ankle_roll_joint" axis="1 0 0" range="-0.262 0.262"/>
                  <geom class="left" type="box" pos="0.037 0 -0.05" size="0.095 0.055 0.012" rgba="0.2 0.22 0.26 1"/>
                  <geom class="look" type="ellipsoid" pos="0.025 0 -0.038" size="0.08 0.045 0.024" rgba="0.2 0.22 0.26 1"/>
                  <geom class="sole" pos="-0.06 0.045 -0.068"/>
                  <geom class="sole" pos="-0.06 -0.045 -0.068"/>
                  <geom class="sole" pos="0.115 0.045 -0.068"/>
                  <geom class="sole" pos="0.115 -0.045 -0.068"/>
                </body>
              </body>
            </body>
          </body>
        </body>
      </body>
      <body name="right_hip_pitch_link" pos="0 -0.07135 0">
        <inertial pos="0.007909 -0.064114 0.000131" mass="1.40023" fullinertia="0.007996 0.00164 0.007409 -0.00074 0 -1e-06"/>
        <joint name="right_hip_pitch_joint" axis="0 1 0" range="-2.704 2.556"/>
        <geom class="right" type="capsule" fromto="0 -0.04 0 0 -0.07 0" size="0.05" rgba="0.2 0.22 0.26 1"/>
        <body name="right_hip_roll_link" pos="0 -0.0657 0">
          <inertial pos="-0.000586 -0.000228 -0.093568" mass="1.58508"
                    fullinertia="0.017694 0.018116 0.002516 4e-06 2.2e-05 2.2e-05"/>
          <joint name="right_hip_roll_joint" axis="1 0 0" range="-2.906 0.235"/>
          <geom class="right_thigh" type="capsule" fromto="0 0 -0.04 0 0 -0.11" size="0.048"/>
          <body name="right_hip_yaw_link" pos="0 0 -0.13685">
            <inertial pos="-0.002444 -0.003935 -0.144335" mass="2.00262"
                      fullinertia="0.051833 0.052497 0.002461 7.1e-05 0.001432 0.001457"/>
            <joint name="right_hip_yaw_joint" axis="0 0 1" range="-3.43 1.684"/>
            <geom class="right_thigh" type="capsule" fromto="0 0 -0.02 -0.006 0 -0.16" size="0.05"/>
            <body name="right_knee_link" pos="-0.00766 -0.000225 -0.1831">
              <inertial pos="-0.002699 -0.003794 -0.122288" mass="1.56588"
                        fullinertia="0.03081 0.030822 0.001935 4.5e-05 0.000184 0.000508"/>
              <joint name="right_knee_joint" axis="0 1 0" range="0 2.4073"/>
              <geom class="right" type="capsule" fromto="0 0 -0.01 -0.009 0 -0.23" size="0.04"/>
              <geom class="look" type="cylinder" fromto="0 0.05 0 0 -0.05 0" size="0.036" rgba="0.2 0.22 0.26 1"/>
              <body name="right_ankle_pitch_link" pos="-0.01 0.000124911 -0.282">
                <inertial pos="0.011665 0.000937 0.00394" mass="0.749566"
                          fullinertia="0.001037 0.001214 0.000723 9e-06 -1.1e-05 6.9e-05"/>
                <joint name="right_ankle_pitch_joint" axis="0 1 0" range="-0.803 0.453"/>
                <geom class="look" type="sphere" pos="0 0 0" size="0.032"/>
                <body name="right_ankle_roll_link" pos="-0.00175 0 0">
                  <inertial pos="0.035428 2.5e-05 -0.049572" mass="1.01617"
                            fullinertia="0.0037 0.007937 0.005766 2e-06 -0.001872 -1e-06"/>
                  <joint name="right_ankle_roll_joint" axis="1 0 0" range="-0.2625 0.2625"/>
                  <geom class="right" type="box" pos="0.037 0 -0.05" size="0.095 0.055 0.012" rgba="0.2 0.22 0.26 1"/>
                  <geom class="look" type="ellipsoid" pos="0.025 0 -0.038" size="0.08 0.045 0.024" rgba="0.2 0.22 0.26 1"/>
                  <geom class="sole" pos="-0.06 0.045 -0.068"/>
                  <geom class="sole" pos="-0.06 -0.045 -0.068"/>
                  <geom class="sole" pos="0.115 0.045 -0.068"/>
                  <geom class="sole" pos="0.115 -0.045 -0.068"/>
                </body>
              </body>
            </body>
          </body>
        </body>
      </body>
      <body name="waist_yaw_link" pos="0 0 0.06706">
        <inertial pos="-0.001359 4.7e-05 0.041703" mass="1.66854" fullinertia="0.005012 0.005 0.002852 1e-06 -0.000209 1e-06"/>
        <joint name="waist_yaw_joint" axis="0 0 1" range="-3.43 2.382"/>
        <geom class="look" type="capsule" fromto="0 0 0.013 0 0 0.09" size="0.056" rgba="0.2 0.22 0.26 1"/>
        <body name="waist_pitch_link" pos="0 0 0.0880106">
          <inertial pos="0.008967 -1e-06 0" mass="0.392413" diaginertia="0.000133 0.000133 0.00023"/>
          <joint name="waist_pitch_joint" axis="0 1 0" range="-0.314 0.314"/>
          <body name="torso_link" pos="0 0 0">
            <inertial pos="-0.000188 0.000605 0.191827" mass="10.1441"
                      fullinertia="0.479751 0.455998 0.066754 0.000187 -0.00677 0.000833"/>
            <joint name="waist_roll_joint" axis="1 0 0" range="-0.488 0.488"/>
            <geom class="trunk" type="capsule" fromto="0.003 0.012 0.08 0.003 0.05 0.215" size="0.085"/>
            <geom class="trunk" type="capsule" fromto="0.003 -0.012 0.08 0.003 -0.05 0.215" size="0.085"/>
            <geom class="look" type="capsule" fromto="0.003 -0.043 0.207 0.003 0.043 0.207" size="0.095"/>
            <geom class="look" type="capsule" fromto="0.003 0 0.08 0.003 0 0.2" size="0.085"/>
            <body name="left_shoulder_pitch_link" pos="0.00329907 0.143032 0.241648" quat="0.994522 0.104528 0 0">
              <inertial pos="0.003007 0.050014 6.2e-05" mass="0.885896"
                        fullinertia="0.003023 0.000685 0.002929 0.000137 -2e-06 1e-06"/>
              <joint name="left_shoulder_pitch_joint" axis="0 1 0" range="-3.08 2.04"/>
              <geom class="look" type="capsule" fromto="0 -0.01 0 0 0.045 0" size="0.046" rgba="0.2 0.22 0.26 1"/>
              <body name="left_shoulder_roll_link" pos="-0.000499991 0.0495 0">
                <inertial pos="0.000621 -0.000183 -0.078842" mass="0.706556"
                          fullinertia="0.0054 0.005499 0.00054 0 -6.7e-05 1.4e-05"/>
                <joint name="left_shoulder_roll_joint" axis="1 0 0" range="-0.061 2.993"/>
                <body name="left_shoulder_yaw_link" pos="0.00122424 0 -0.121195" quat="0.999996 0 -0.00298782 0">
                  <inertial pos="0.010005 0.000179 -0.069477" mass="0.704662"
                            fullinertia="0.004291 0.004367 0.000543 0 -0.000607 -8e-06"/>
                  <joint name="left_shoulder_yaw_joint" axis="0 0 1" range="-2.556 2.556"/>
                  <geom class="upper_arm" type="capsule" fromto="0 0 0.09 0.01 0 -0.065" size="0.04"/>
                  <body name="left_elbow_link" pos="0.014 0.000199986 -0.08295" quat="0.999996 0 0.00298782 0">
                    <inertial pos="-0.013174 0.003788 -0.080203" mass="0.688008"
                              fullinertia="0.00527 0.005332 0.000563 -1.9e-05 0.000743 -9.4e-05"/>
                    <joint name="left_elbow_joint" axis="0 1 0" range="-2.3556 0"/>
                    <geom class="left_forearm" type="capsule" fromto="-0.005 0 -0.015 -0.013 0 -0.18" size="0.033"/>
                    <geom class="look" type="cylinder" fromto="0 -0.041 0 0 0.041 0" size="0.031" rgba="0.2 0.22 0.26 1"/>
                    <body name="left_wrist_yaw_link" pos="-0.0132797 -9.75488e-05 -0.120576">
                      <inertial pos="7.6e-05 0.007263 -0.030679" mass="0.360708"
                                fullinertia="0.000612 0.000507 0.000208 -2e-06 1e-06 -8e-05"/>
                      <joint name="left_wrist_yaw_joint" axis="0 0 1" range="-2.556 2.556"/>
                      <body name="left_wrist_pitch_link" pos="0.000490001 0 -0.0819985" quat="0.999996 0 -0.00298783 0">
                        <inertial pos="0.011479 0.002282 0.001703" mass="0.292062"
                                  fullinertia="9.2e-05 0.000153 0.000163 7e-06 5e-06 1.9e-05"/>
                        <joint name="left_wrist_pitch_joint" axis="0 1 0" range="-0.558 0.558" armature="0.005"
                               frictionloss="0.05"/>
                        <body name="left_wrist_roll_link" pos="0 0 0">
                          <inertial pos="0.002935 -0.001499 -0.083026" mass="0.30304"
                                    fullinertia="0.002667 0.002772 0.000211 -2.8e-05 -0.000106 4.9e-05"/>
                          <joint name="left_wrist_roll_joint" axis="1 0 0" range="-1.571 0.724" armature="0.005"
                                 frictionloss="0.05"/>
                          <geom class="left_forearm" type="capsule" fromto="0 0 -0.025 0.003 0 -0.12" size="0.03"
                                rgba="0.2 0.22 0.26 1"/>
                        </body>
                      </body>
                    </body>
                  </body>
                </body>
              </body>
            </body>
            <body name="right_shoulder_pitch_link" pos="0.00330094 -0.143031 0.241648" quat="0.994522 -0.10453 0 0">
              <inertial pos="0.002721 -0.050304 3.4e-05" mass="0.885544"
                        fullinertia="0.003031 0.000681 0.002949 -0.000123 -1e-06 0"/>
              <joint name="right_shoulder_pitch_joint" axis="0 1 0" range="-3.08 2.04"/>
              <geom class="look" type="capsule" fromto="0 0.01 0 0 -0.045 0" size="0.046" rgba="0.2 0.22 0.26 1"/>
              <body name="right_shoulder_roll_link" pos="-0.0005 -0.0495 0" quat="1 0 7.70015e-05 0">
                <inertial pos="0.000598 0.000185 -0.079928" mass="0.696963"
                          fullinertia="0.0054 0.005489 0.00053 0 -3.8e-05 -1.4e-05"/>
                <joint name="right_shoulder_roll_joint" axis="1 0 0" range="-2.993 0.061"/>
                <body name="right_shoulder_yaw_link" pos="0.0005 0 -0.1212">
                  <inertial pos="0.010082 -0.000178 -0.069484" mass="0.704661"
                            fullinertia="0.004292 0.004366 0.000542 0 -0.000609 8e-06"/>
                  <joint name="right_shoulder_yaw_joint" axis="0 0 1" range="-2.556 2.556"/>
                  <geom class="upper_arm" type="capsule" fromto="0 0 0.09 0.01 0 -0.065" size="0.04"/>
                  <body name="right_elbow_link" pos="0.014 -0.0002 -0.08295">
                    <inertial pos="-0.013517 -0.003463 -0.080438" mass="0.687932"
                              fullinertia="0.005285 0.005356 0.000567 1.7e-05 0.000767 8e-05"/>
                    <joint name="right_elbow_joint" axis="0 1 0" range="-2.3556 0"/>
                    <geom class="right_forearm" type="capsule" fromto="-0.005 0 -0.015 -0.013 0 -0.18" size="0.033"/>
                    <geom class="look" type="cylinder" fromto="0 0.041 0 0 -0.041 0" size="0.031" rgba="0.2 0.22 0.26 1"/>
                    <body name="right_wrist_yaw_link" pos="-0.014 9.75261e-05 -0.120694" quat="1 0 0 1.63671e-05">
                      <inertial pos="0.000153 -0.006979 -0.032069" mass="0.372787"
                                fullinertia="0.000696 0.000583 0.000218 2e-06 0 7.7e-05"/>
                      <joint name="right_wrist_yaw_joint" axis="0 0 1" range="-2.556 2.556"/>
                      <body name="right_wrist_pitch_link" pos="0 0 -0.0818" quat="1 0 0 -1.63671e-05">
                        <inertial pos="0.012092 -0.002544 0.001781" mass="0.279175"
                                  fullinertia="8.3e-05 0.000151 0.000153 -8e-06 5e-06 -1.9e-05"/>
                        <joint name="right_wrist_pitch_joint" axis="0 1 0" range="-0.558 0.558" armature="0.005"
                               frictionloss="0.05"/>
                        <body name="right_wrist_roll_link" pos="0 0 0">
                          <inertial pos="0.003056 0.00138 -0.082799" mass="0.303847"
                                    fullinertia="0.002666 0.002772 0.000212 2.8e-05 -0.000112 -4.6e-05"/>
                          <joint name="right_wrist_roll_joint" axis="1 0 0" range="-0.724 1.571" armature="0.005"
                                 frictionloss="0.05"/>
                          <geom class="right_forearm" type="capsule" fromto="0 0 -0.025 0.003 0 -0.12" size="0.03"
                                rgba="0.2 0.22 0.26 1"/>
                        </body>
                      </body>
                    </body>
                  </body>
                </body>
              </body>
            </body>
            <body name="head_yaw_link" pos="0.00834773 0 0.309397">
              <inertial pos="-0.003139 0.001399 0.051838" mass="0.720047"
                        fullinertia="0.003861 0.003231 0.001103 9e-06 -2.1e-05 -3.9e-05"/>
              <joint name="head_yaw_joint" axis="0 0 1" range="-0.366 0.366" armature="0.003" frictionloss="0.02"/>
              <geom class="look" type="cylinder" fromto="0 0 -0.02 0 0 0.04" size="0.034" rgba="0.2 0.22 0.26 1"/>
              <body name="head_pitch_link" pos="0 0 0.0889">
                <inertial pos="0.003033 -6e-05 0.004395" mass="0.999287"
                          fullinertia="0.002913 0.003598 0.002668 1.7e-05 0.000147 -2.2e-05"/>
                <joint name="head_pitch_joint" axis="0 1 0" range="-0.3838 0.3838" armature="0.003" frictionloss="0.02"/>
                <geom class="trunk" type="sphere" pos="0 0 0" size="0.08"/>
                <geom class="look" type="ellipsoid" pos="0.04 0 0.003" size="0.05 0.06 0.035" rgba="0.1 0.45 0.8 1"/>
              </body>
            </body>
          </body>
        </body>
      </body>
    </body>
  </worldbody>
</mujoco>
