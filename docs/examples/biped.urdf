<?xml version="1.0"?>
<!-- A made-up biped with five-joint legs, for trying `stride import`. -->
<robot name="biped">
  <link name="trunk">
    <inertial><origin xyz="0 0 0.15"/><mass value="12"/><inertia ixx="0.3" iyy="0.25" izz="0.12"/></inertial>
  </link>
  <link name="head">
    <inertial><origin xyz="0 0 0.06"/><mass value="1"/><inertia ixx="0.003" iyy="0.003" izz="0.003"/></inertial>
  </link>
  <joint name="neck" type="revolute">
    <parent link="trunk"/><child link="head"/><origin xyz="0 0 0.38"/><axis xyz="0 0 1"/>
    <limit lower="-1.5" upper="1.5" effort="5" velocity="15"/>
  </joint>

  <link name="left_hip">
    <inertial><origin xyz="0 0 -0.02"/><mass value="0.8"/><inertia ixx="0.001" iyy="0.001" izz="0.001"/></inertial>
  </link>
  <link name="left_cross">
    <inertial><origin xyz="0 0 0"/><mass value="0.8"/><inertia ixx="0.001" iyy="0.001" izz="0.001"/></inertial>
  </link>
  <link name="left_thigh">
    <inertial><origin xyz="0 0 -0.12"/><mass value="2.2"/><inertia ixx="0.02" iyy="0.02" izz="0.003"/></inertial>
  </link>
  <link name="left_shin">
    <inertial><origin xyz="0 0 -0.12"/><mass value="1.4"/><inertia ixx="0.012" iyy="0.012" izz="0.001"/></inertial>
  </link>
  <link name="left_foot">
    <inertial><origin xyz="0.03 0 -0.03"/><mass value="0.5"/><inertia ixx="0.0004" iyy="0.0015" izz="0.0016"/></inertial>
    <collision><origin xyz="0.03 0 -0.04"/><geometry><box size="0.18 0.06 0.02"/></geometry></collision>
  </link>
  <joint name="left_hip_yaw" type="revolute">
    <parent link="trunk"/><child link="left_hip"/><origin xyz="0 0.1 -0.05"/><axis xyz="0 0 1"/>
    <limit lower="-0.8" upper="0.8" effort="40" velocity="15"/>
  </joint>
  <joint name="left_hip_roll" type="revolute">
    <parent link="left_hip"/><child link="left_cross"/><origin xyz="0 0 -0.05"/><axis xyz="1 0 0"/>
    <limit lower="-0.6" upper="0.6" effort="60" velocity="15"/>
  </joint>
  <joint name="left_hip_pitch" type="revolute">
    <parent link="left_cross"/><child link="left_thigh"/><origin xyz="0 0 0"/><axis xyz="0 1 0"/>
    <limit lower="-1.8" upper="1.2" effort="60" velocity="15"/>
  </joint>
  <joint name="left_knee" type="revolute">
    <parent link="left_thigh"/><child link="left_shin"/><origin xyz="0 0 -0.28"/><axis xyz="0 1 0"/>
    <limit lower="0" upper="2.4" effort="80" velocity="15"/>
  </joint>
  <joint name="left_ankle" type="revolute">
    <parent link="left_shin"/><child link="left_foot"/><origin xyz="0 0 -0.28"/><axis xyz="0 1 0"/>
    <limit lower="-0.9" upper="0.7" effort="30" velocity="15"/>
  </joint>

  <link name="right_hip">
    <inertial><origin xyz="0 0 -0.02"/><mass value="0.8"/><inertia ixx="0.001" iyy="0.001" izz="0.001"/></inertial>
  </link>
  <link name="right_cross">
    <inertial><origin xyz="0 0 0"/><mass value="0.8"/><inertia ixx="0.001" iyy="0.001" izz="0.001"/></inertial>
  </link>
  <link name="right_thigh">
    <inertial><origin xyz="0 0 -0.12"/><mass value="2.2"/><inertia ixx="0.02" iyy="0.02" izz="0.003"/></inertial>
  </link>
  <link name="right_shin">
    <inertial><origin xyz="0 0 -0.12"/><mass value="1.4"/><inertia ixx="0.012" iyy="0.012" izz="0.001"/></inertial>
  </link>
  <link name="right_foot">
    <inertial><origin xyz="0.03 0 -0.03"/><mass value="0.5"/><inertia ixx="0.0004" iyy="0.0015" izz="0.0016"/></inertial>
    <collision><origin xyz="0.03 0 -0.04"/><geometry><box size="0.18 0.06 0.02"/></geometry></collision>
  </link>
  <joint name="right_hip_yaw" type="revolute">
    <parent link="trunk"/><child link="right_hip"/><origin xyz="0 -0.1 -0.05"/><axis xyz="0 0 1"/>
    <limit lower="-0.8" upper="0.8" effort="40" velocity="15"/>
  </joint>
  <joint name="right_hip_roll" type="revolute">
    <parent link="right_hip"/><child link="right_cross"/><origin xyz="0 0 -0.05"/><axis xyz="1 0 0"/>
    <limit lower="-0.6" upper="0.6" effort="60" velocity="15"/>
  </joint>
  <joint name="right_hip_pitch" type="revolute">
    <parent link="right_cross"/><child link="right_thigh"/><origin xyz="0 0 0"/><axis xyz="0 1 0"/>
    <limit lower="-1.8" upper="1.2" effort="60" velocity="15"/>
  </joint>
  <joint name="right_knee" type="revolute">
    <parent link="right_thigh"/><child link="right_shin"/><origin xyz="0 0 -0.28"/><axis xyz="0 1 0"/>
    <limit lower="0" upper="2.4" effort="80" velocity="15"/>
  </joint>
  <joint name="right_ankle" type="revolute">
    <parent link="right_shin"/><child link="right_foot"/><origin xyz="0 0 -0.28"/><axis xyz="0 1 0"/>
    <limit lower="-0.9" upper="0.7" effort="30" velocity="15"/>
  </joint>
</robot>
