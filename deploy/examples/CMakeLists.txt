# A project of its own, built against the installed library.
cmake_minimum_required(VERSION 3.25)
project(my_robot CXX)
find_package(stride CONFIG REQUIRED)
add_executable(my_robot my_robot.cc)
target_link_libraries(my_robot PRIVATE stride::drive)
