# stride-drive and its stand-in, if CycloneDDS is installed.
find_path(STRIDE_DDS_INCLUDE dds/dds.h)
find_library(STRIDE_DDS_LIBRARY ddsc PATH_SUFFIXES ${CMAKE_SYSTEM_PROCESSOR}-linux-gnu)
find_program(STRIDE_IDLC idlc)
if(NOT (STRIDE_DDS_INCLUDE AND STRIDE_DDS_LIBRARY AND STRIDE_IDLC))
  message(STATUS "stride-drive is left out: it needs CycloneDDS 0.10 and its idlc")
  return()
endif()

# Only DDS's own headers are taken from the system, whose others would hide a conda toolchain's.
set(generated ${PROJECT_BINARY_DIR}/generated)
find_path(STRIDE_DDS_FEATURES dds/features.h PATH_SUFFIXES ${CMAKE_SYSTEM_PROCESSOR}-linux-gnu REQUIRED)
file(COPY ${STRIDE_DDS_INCLUDE}/dds ${STRIDE_DDS_FEATURES}/dds DESTINATION ${generated})

# It is plain data, which the C++ compiler's driver compiles as C.
add_custom_command(OUTPUT ${generated}/unitree.h ${generated}/unitree.c unitree.o
  COMMAND ${STRIDE_IDLC} -o ${generated} ${CMAKE_CURRENT_SOURCE_DIR}/unitree/unitree.idl
  COMMAND ${CMAKE_CXX_COMPILER} -x c -fPIC -I${generated} -c ${generated}/unitree.c -o unitree.o
  DEPENDS unitree/unitree.idl VERBATIM)
add_custom_target(stride_idl DEPENDS ${generated}/unitree.h)
add_dependencies(stride_generated stride_idl)

stride_library(stride_unitree FOLDER unitree SOURCES ${CMAKE_CURRENT_BINARY_DIR}/unitree.o
  LINKS stride_drive ${STRIDE_DDS_LIBRARY})
add_dependencies(stride_unitree stride_idl)
# The system's DDS may need a newer C library than the toolchain's stubs.
target_link_options(stride_unitree INTERFACE LINKER:--allow-shlib-undefined)

add_executable(stride-drive drive_main.cc)
add_executable(stride-stand-in-unitree-g1 g1_stand_in_main.cc)
foreach(program stride-drive stride-stand-in-unitree-g1)
  target_link_libraries(${program} PRIVATE stride_unitree)
  stride_run_path(${program} "$ORIGIN/../lib")
  install(TARGETS ${program} COMPONENT robot)
endforeach()
if(STRIDE_ONLINE)
  target_link_libraries(stride-drive PRIVATE stride_robot_online)
  target_compile_definitions(stride-drive PRIVATE STRIDE_ONLINE)
endif()
