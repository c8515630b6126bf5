<!-- The JVRC-1 humanoid, with all but its legs merged into the pelvis. Masses, inertias and joints are
   figures from jvrc_mj_description (BSD-2-Clause, CNRS-UM LIRMM and CNRS-AIST JRL); the shapes are Stride's own. -->
<mujoco model="jvrc1">
  <compiler angle="radian"/>
  <default>
    <geom rgba="0.88 0.89 0.91 1" contype="1" conaffinity="0"/>
  </default>
  <worldbody>
    <body name="PELVIS_S" pos="0 0 0.853736">
      <inertial pos="0.000942 0 0.247865" mass="41.4" fullinertia="3.79082727 2.80344773 1.24252106 0 -0.065019275 0"/>
      <freejoint/>
      <geom type="capsule" fromto="0 -0.07 0.05 0 0.07 0.05" size="0.085"/>
      <geom type="capsule" fromto="0.01 0 0.27 0.01 0 0.46" size="0.15"/>
      <geom pos="0.007 0 0.755" size="0.11" rgba="0.2 0.22 0.26 1"/>
      <geom type="capsule" fromto="0 0.24 0.52 -0.015 0.24 0" size="0.045"/>
      <geom type="capsule" fromto="0 -0.24 0.52 -0.015 -0.24 0" size="0.045"/>
      <body name="L_HIP_P_S" pos="0 0.096 0">
        <inertial pos="0 0 0" mass="1" fullinertia="0.00196 0.00196 0.00196 0 0 0"/>
        <joint name="L_HIP_P" axis="0 1 0" range="-2.0944 0.785398" armature="0.1925" damping="0.2"/>
        <body name="L_HIP_R_S" pos="0 0 0">
          <inertial pos="0 0 0" mass="1" fullinertia="0.00196 0.00196 0.00196 0 0 0"/>
          <joint name="L_HIP_R" axis="1 0 0" range="-0.349066 0.785398" armature="0.1813" damping="0.2"/>
          <body name="L_HIP_Y_S" pos="0 0 0">
            <inertial pos="0.01 0 -0.22" mass="3" fullinertia="0.031925 0.034525 0.00865 0 0 0"/>
            <joint name="L_HIP_Y" axis="0 0 1" range="-0.785398 0.523599" armature="0.1237" damping="0.2"/>
            <geom type="capsule" fromto="0 0 0 -0.02 0 -0.389" size="0.05" contype="2" conaffinity="4"/>
            <body name="L_KNEE_S" pos="-0.02 0 -0.389">
              <inertial pos="0.04 0 -0.16" mass="3" fullinertia="0.031925 0.034525 0.00865 0 0 0"/>
              <joint name="L_KNEE" axis="0 1 0" range="0 2.61799" armature="0.1305" damping="0.2"/>
              <geom type="capsule" fromto="0 0 0 0.04 0 -0.34" size="0.05" contype="2" conaffinity="4"/>
              <body name="L_ANKLE_R_S" pos="0.04 0 -0.357">
                <inertial pos="0 0 0" mass="1" fullinertia="0.00064 0.00064 0.00064 0 0 0"/>
                <joint name="L_ANKLE_R" axis="1 0 0" range="-0.785398 0.610865" armature="0.0653" damping="0.2"/>
                <body name="L_ANKLE_P_S" pos="0 0 0">
                  <inertial pos="0.03 0 -0.07" mass="1.5" fullinertia="0.00141667 0.00561667 0.00621667 0 0 0"/>
                  <joint name="L_ANKLE_P" axis="0 1 0" range="-1.48353 0.959931" armature="0.1337" damping="0.2"/>
                  <geom type="box" pos="0.029 0 -0.085" size="0.1 0.05 0.013" rgba="0.2 0.22 0.26 1" contype="2" conaffinity="4"/>
                  <geom size="0.005" pos="-0.071 -0.05 -0.103"/>
                  <geom size="0.005" pos="0.129 -0.05 -0.103"/>
                  <geom size="0.005" pos="-0.071 0.05 -0.103"/>
                  <geom size="0.005" pos="0.129 0.05 -0.103"/>
                </body>
              </body>
            </body>
          </body>
        </body>
      </body>
      <body name="R_HIP_P_S" pos="0 -0.096 0">
        <inertial pos="0 0 0" mass="1" fullinertia="0.00196 0.00196 0.00196 0 0 0"/>
        <joint name="R_HIP_P" axis="0 1 0" range="-2.0944 0.785398" armature="0.1925" damping="0.2"/>
        <body name="R_HIP_R_S" pos="0 0 0">
          <inertial pos="0 0 0" mass="1" fullinertia="0.00196 0.00196 0.00196 0 0 0"/>
          <joint name="R_HIP_R" axis="1 0 0" range="-0.785398 0.349066" armature="0.1813" damping="0.2"/>
          <body name="R_HIP_Y_S" pos="0 0 0">
            <inertial pos="0.01 0 -0.22" mass="3" fullinertia="0.031925 0.034525 0.00865 0 0 0"/>
            <joint name="R_HIP_Y" axis="0 0 1" range="-0.523599 0.785398" armature="0.1237" damping="0.2"/>
            <geom type="capsule" fromto="0 0 0 -0.02 0 -0.389" size="0.05" contype="4" conaffinity="2"/>
            <body name="R_KNEE_S" pos="-0.02 0 -0.389">
              <inertial pos="0.04 0 -0.16" mass="3" fullinertia="0.031925 0.034525 0.00865 0 0 0"/>
              <joint name="R_KNEE" axis="0 1 0" range="0 2.61799" armature="0.1305" damping="0.2"/>
              <geom type="capsule" fromto="0 0 0 0.04 0 -0.34" size="0.05" contype="4" conaffinity="2"/>
              <body name="R_ANKLE_R_S" pos="0.04 0 -0.357">
                <inertial pos="0 0 0" mass="1" fullinertia="0.00064 0.00064 0.00064 0 0 0"/>
                <joint name="R_ANKLE_R" axis="1 0 0" range="-0.610865 0.785398" armature="0.0653" damping="0.2"/>
                <body name="R_ANKLE_P_S" pos="0 0 0">
                  <inertial pos="0.03 0 -0.07" mass="1.5" fullinertia="0.00141667 0.00561667 0.00621667 0 0 0"/>
                  <joint name="R_ANKLE_P" axis="0 1 0" range="-1.48353 0.959931" armature="0.1337" damping="0.2"/>
                  <geom type="box" pos="0.029 0 -0.085" size="0.1 0.05 0.013" rgba="0.2 0.22 0.26 1" contype="4" conaffinity="2"/>
                  <geom size="0.005" pos="-0.071 -0.05 -0.103"/>
                  <geom size="0.005" pos="0.129 -0.05 -0.103"/>
                  <geom size="0.005" pos="-0.071 0.05 -0.103"/>
                  <geom size="0.005" pos="0.129 0.05 -0.103"/>
                </body>
              </body>
            </body>
          </body>
        </body>
      </body>
    </body>
  </worldbody>
</mujoco>
