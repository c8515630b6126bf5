find_package(Python 3.12 REQUIRED COMPONENTS Interpreter Development.Module Development.SABIModule)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

stride_library(stride_vector_environment SOURCES trajectories.cc vector_environment.cc LINKS stride_assessment)
# One module serves every Python from 3.12 on.
nanobind_add_module(stride_python STABLE_ABI NB_SUPPRESS_WARNINGS NOSTRIP environment_binding.cc module.cc policy_binding.cc)
target_link_libraries(stride_python PRIVATE stride_vector_environment)
target_link_options(stride_python PRIVATE LINKER:--as-needed)
stride_run_path(stride_python "$ORIGIN;$ORIGIN/../../..")

# The build tree holds the whole package, in python/stride.
set(package ${PROJECT_BINARY_DIR}/python/stride)
set_target_properties(stride_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package})
file(MAKE_DIRECTORY ${package})
file(GLOB files CONFIGURE_DEPENDS stride/*.py stride/*.pyi stride/py.typed)
foreach(file IN LISTS files ITEMS ${PROJECT_SOURCE_DIR}/configs)
  cmake_path(GET file FILENAME name)
  file(CREATE_LINK ${file} ${package}/${name} SYMBOLIC)
endforeach()
# Any Python may load it from here. The conda package needs no copy, since its environment has only
# one protobuf.
add_custom_command(TARGET stride_python POST_BUILD
  COMMAND Python::Interpreter ${PROJECT_SOURCE_DIR}/cmake/private_copy.py
          $<TARGET_FILE:protobuf::libprotobuf> ${package}/$<TARGET_SONAME_FILE_NAME:protobuf::libprotobuf>)

set(destination lib/python${Python_VERSION_MAJOR}.${Python_VERSION_MINOR}/site-packages/stride)
install(TARGETS stride_python DESTINATION ${destination} COMPONENT python)
install(FILES ${files} DESTINATION ${destination} COMPONENT python)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/configs DESTINATION ${destination} COMPONENT python)
