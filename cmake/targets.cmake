# Settings that every target shares.

# Without errno and traps, square roots and comparisons can be vectorised. No value changes.
add_compile_options(-Wall -Wextra -Werror -fno-math-errno -fno-trapping-math)
# The Python module links the same libraries as the program does.
add_compile_options(-fPIC -fno-semantic-interposition)
include_directories(${PROJECT_SOURCE_DIR})
include_directories(SYSTEM ${PROJECT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/generated)

# A folder's sources are compiled together, so names in their unnamed namespaces must differ.
set(CMAKE_UNITY_BUILD ${STRIDE_UNITY})
set(CMAKE_UNITY_BUILD_BATCH_SIZE 10)

# Parsing protobuf's and Abseil's headers would otherwise be most of each file's compile time.
set(STRIDE_COMMON_HEADERS
  <algorithm> <filesystem> <functional> <map> <memory> <set> <span> <thread> <vector>
  <absl/status/status_macros.h> <absl/status/statusor.h> <absl/strings/str_format.h>
  <absl/strings/str_join.h> <google/protobuf/generated_message_reflection.h>
  <google/protobuf/map_field.h> <google/protobuf/message.h>)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/empty.cc CONTENT "")
add_library(stride_headers OBJECT ${PROJECT_BINARY_DIR}/empty.cc)
target_link_libraries(stride_headers PRIVATE protobuf::libprotobuf)
target_precompile_headers(stride_headers PRIVATE ${STRIDE_COMMON_HEADERS})

# Code that only joins the parts up is not worth the optimiser's time, and most of it needs gRPC.
if(STRIDE_TRAINING)
  add_library(stride_glue_headers OBJECT ${PROJECT_BINARY_DIR}/empty.cc)
  target_link_libraries(stride_glue_headers PRIVATE protobuf::libprotobuf)
  target_compile_options(stride_glue_headers PRIVATE -Og)
  target_precompile_headers(stride_glue_headers PRIVATE ${STRIDE_COMMON_HEADERS} <grpcpp/grpcpp.h>)
endif()

# A library of every source in FOLDER, and of any further SOURCES. With OWN_HEADERS it precompiles those too.
function(stride_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "GLUE" "FOLDER" "SOURCES;LINKS;PRIVATE_LINKS;OWN_HEADERS")
  if(arg_FOLDER)
    file(GLOB in_folder CONFIGURE_DEPENDS ${arg_FOLDER}/*.cc)
  endif()
  add_library(${name} STATIC ${in_folder} ${arg_SOURCES})
  target_link_libraries(${name} PUBLIC ${arg_LINKS} PRIVATE ${arg_PRIVATE_LINKS})
  if(arg_GLUE)
    target_compile_options(${name} PRIVATE -Og)
  endif()
  if(arg_OWN_HEADERS)
    target_precompile_headers(${name} PRIVATE ${STRIDE_COMMON_HEADERS} ${arg_OWN_HEADERS})
  elseif(arg_GLUE)
    target_precompile_headers(${name} REUSE_FROM stride_glue_headers)
  else()
    target_precompile_headers(${name} REUSE_FROM stride_headers)
  endif()
endfunction()

# Where a program or module looks for libraries, besides the folders that it was linked from. CMake
# would otherwise pad the list with empty entries, which mean the working folder.
function(stride_run_path target folder)
  set_target_properties(${target} PROPERTIES
    INSTALL_RPATH "${folder}" INSTALL_RPATH_USE_LINK_PATH ON BUILD_WITH_INSTALL_RPATH ON)
endfunction()

# Highway compiles vector code for AVX-512, AVX2 and NEON, and with one lane for any other CPU.
add_compile_definitions(HWY_BROKEN_EMU128=1
  "HWY_DISABLED_TARGETS=(~(HWY_AVX3|HWY_AVX2|HWY_NEON_WITHOUT_AES|HWY_SCALAR))")

# For the files that hold the inner loops.
function(stride_optimize)
  set_source_files_properties(${ARGN} PROPERTIES
    COMPILE_OPTIONS "-O3;-ffp-contract=fast" SKIP_PRECOMPILE_HEADERS ON)
endfunction()

# The loader looks there last by itself. In a run path it would hide a conda environment's libraries.
list(APPEND CMAKE_PLATFORM_IMPLICIT_LINK_DIRECTORIES /usr/lib/${CMAKE_SYSTEM_PROCESSOR}-linux-gnu)
