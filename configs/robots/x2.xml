<!-- The AgiBot X2, with its upper body welded to the pelvis. Masses, inertias and joint frames are
     figures from AgiBot's URDF; the shapes are Stride's own. -->
<mujoco model="x2">
  <compiler angle="radian"/>
  <default>
    <joint armature="0.03" frictionloss="0.3"/>
    <geom rgba="0.88 0.89 0.91 1"/>
    <!-- Every shape but `look` can hit the ground, and each leg can hit the other. -->
    <default class="left"><geom contype="2" conaffinity="4"/></default>
    <default class="right"><geom contype="4" conaffinity="2"/></default>
    <default class="trunk"><geom contype="1" conaffinity="0"/></default>
    <default class="sole"><geom type="sphere" size="0.005" contype="1" conaffinity="0"/></default>
    <default class="look"><geom contype="0" conaffinity="0"/></default>
  </default>
  <worldbody>
    <body name="pelvis" pos="0 0 0.68">
      <inertial pos="0.012603 0.000339198 0.253086" mass="25.3197" diaginertia="1.6556 1.21333 0.559233"
                quat="0.999732 -0.00055754 -0.0230986 -0.00129452"/>
      <freejoint/>
      <geom class="trunk" type="capsule" fromto="0 -0.03 0.01 0 0.03 0.01" size="0.07"/>
      <geom class="trunk" type="capsule" fromto="0 0 0.08 0 0 0.17" size="0.06" rgba="0.2 0.22 0.26 1"/>
      <geom class="trunk" type="ellipsoid" pos="0.005 0 0.31" size="0.1 0.135 0.16"/>
      <geom class="trunk" type="sphere" pos="0.01 0 0.55" size="0.08"/>
      <geom class="look" type="ellipsoid" pos="0.05 0 0.555" size="0.05 0.06 0.035" rgba="0.1 0.45 0.8 1"/>
      <geom class="trunk" type="capsule" fromto="0 0.18 0.397 0 0.2 0.2" size="0.04"/>
      <geom class="trunk" type="capsule" fromto="0 0.2 0.2 0.02 0.23 0" size="0.032" rgba="0.2 0.22 0.26 1"/>
      <geom class="trunk" type="capsule" fromto="0 -0.18 0.397 0 -0.2 0.2" size="0.04"/>
      <geom class="trunk" type="capsule" fromto="0 -0.2 0.2 0.02 -0.23 0" size="0.032" rgba="0.2 0.22 0.26 1"/>
      <body name="left_hip_pitch_link" pos="0 0.07135 0" childclass="left">
        <inertial pos="0.00791 0.064136 0.000116" mass="1.39968" diaginertia="0.00807979 0.007409 0.00155421"
                  quat="0.70601 0.705897 0.0403038 0.0404307"/>
        <joint name="left_hip_pitch_joint" axis="0 1 0" range="-2.704 2.556"/>
        <geom type="capsule" fromto="0 0.04 0 0 0.07 0" size="0.05" rgba="0.2 0.22 0.26 1"/>
        <body name="left_hip_roll_link" pos="-0.000575 0.0657 0">
          <inertial pos="4.7e-05 0.000231 -0.093505" mass="1.5848" diaginertia="0.0181021 0.0176713 0.00251468"
                    quat="0.703892 0.00104942 0.00203424 0.710303"/>
          <joint name="left_hip_roll_joint" axis="1 0 0" range="-0.235 2.906"/>
          <geom type="capsule" fromto="0 0 -0.04 0 0 -0.11" size="0.048"/>
          <body name="left_hip_yaw_link" pos="0.000575 0 -0.13685">
            <inertial pos="-0.002375 0.003914 -0.144276" mass="2.01055" diaginertia="0.0526993 0.0519961 0.0023845"
                      quat="0.647266 -0.0202222 0.00175224 0.761994"/>
            <joint name="left_hip_yaw_joint" axis="0 0 1" range="-1.684 3.43"/>
            <geom type="capsule" fromto="0 0 -0.02 -0.006 0 -0.16" size="0.05"/>
            <body name="left_knee_link" pos="-0.00766 0.000225 -0.1831">
              <inertial pos="-0.002655 0.003681 -0.122697" mass="1.56821" diaginertia="0.031041 0.0309424 0.00193262"
                        quat="0.437302 -0.00633388 0.00636434 0.89927"/>
              <joint name="left_knee_joint" axis="0 1 0" range="0 2.4073"/>
              <geom type="capsule" fromto="0 0 -0.01 -0.009 0 -0.23" size="0.04"/>
              <body name="left_ankle_pitch_link" pos="-0.01 -0.000124911 -0.282">
                <inertial pos="0.011691 -0.000181 0.003548" mass="0.747802" diaginertia="0.00117429 0.000984841 0.000709871"
                          quat="0.72346 -0.0457688 0.0674454 0.685537"/>
                <joint name="left_ankle_pitch_joint" axis="0 1 0" range="-0.803 0.453"/>
                <geom class="look" type="sphere" size="0.032"/>
                <body name="left_ankle_roll_link" pos="-0.00175 0 0">
                  <inertial pos="0.035428 2.5e-05 -0.049572" mass="1.01617" diaginertia="0.007937 0.0068711 0.0025949"
                            quat="0.614657 0.350346 0.350824 0.613496"/>
                  <joint name="left_ankle_roll_joint" axis="1 0 0" range="-0.262 0.262"/>
                  <geom type="box" pos="0.037 0 -0.05" size="0.095 0.055 0.012" rgba="0.2 0.22 0.26 1"/>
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
      <body name="right_hip_pitch_link" pos="0 -0.07135 0" childclass="right">
        <inertial pos="0.007909 -0.064114 0.000131" mass="1.40023" diaginertia="0.00808102 0.007409 0.00155498"
                  quat="0.705894 0.706007 -0.0404833 -0.0403565"/>
        <joint name="right_hip_pitch_joint" axis="0 1 0" range="-2.704 2.556"/>
        <geom type="capsule" fromto="0 -0.04 0 0 -0.07 0" size="0.05" rgba="0.2 0.22 0.26 1"/>
        <body name="right_hip_roll_link" pos="0 -0.0657 0">
          <inertial pos="-0.000586 -0.000228 -0.093568" mass="1.58508" diaginertia="0.0181161 0.017694 0.00251594"
                    quat="0.710476 -8.90189e-06 -0.00101098 0.703721"/>
          <joint name="right_hip_roll_joint" axis="1 0 0" range="-2.906 0.235"/>
          <geom type="capsule" fromto="0 0 -0.04 0 0 -0.11" size="0.048"/>
          <body name="right_hip_yaw_link" pos="0 0 -0.13685">
            <inertial pos="-0.002444 -0.003935 -0.144335" mass="2.00262" diaginertia="0.0525579 0.0518558 0.0023773"
                      quat="0.762367 0.00171388 -0.0204012 0.646821"/>
            <joint name="right_hip_yaw_joint" axis="0 0 1" range="-3.43 1.684"/>
            <geom type="capsule" fromto="0 0 -0.02 -0.006 0 -0.16" size="0.05"/>
            <body name="right_knee_link" pos="-0.00766 -0.000225 -0.1831">
              <inertial pos="-0.002699 -0.003794 -0.122288" mass="1.56588" diaginertia="0.0308703 0.0307718 0.00192491"
                        quat="0.90334 0.0065752 -0.00663139 0.428824"/>
              <joint name="right_knee_joint" axis="0 1 0" range="0 2.4073"/>
              <geom type="capsule" fromto="0 0 -0.01 -0.009 0 -0.23" size="0.04"/>
              <body name="right_ankle_pitch_link" pos="-0.01 0.000124911 -0.282">
                <inertial pos="0.011665 0.000937 0.00394" mass="0.749566" diaginertia="0.00122381 0.00103716 0.000713034"
                          quat="0.7183 0.0624712 -0.034146 0.692081"/>
                <joint name="right_ankle_pitch_joint" axis="0 1 0" range="-0.803 0.453"/>
                <geom class="look" type="sphere" size="0.032"/>
                <body name="right_ankle_roll_link" pos="-0.00175 0 0">
                  <inertial pos="0.035428 2.5e-05 -0.049572" mass="1.01617" diaginertia="0.007937 0.0068711 0.0025949"
                            quat="0.614657 0.350346 0.350824 0.613496"/>
                  <joint name="right_ankle_roll_joint" axis="1 0 0" range="-0.2625 0.2625"/>
                  <geom type="box" pos="0.037 0 -0.05" size="0.095 0.055 0.012" rgba="0.2 0.22 0.26 1"/>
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
    </body>
  </worldbody>
</mujoco>
