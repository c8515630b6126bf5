# The target `torch`. LibTorch's own CMake package would demand a CUDA compiler of a CUDA build, and
# Stride has no kernels to compile.

find_path(STRIDE_TORCH_INCLUDE ATen/ATen.h REQUIRED)
foreach(name torch torch_cpu c10)
  find_library(STRIDE_LIB_${name} ${name} REQUIRED)
endforeach()

add_library(torch INTERFACE IMPORTED)
target_include_directories(torch INTERFACE ${STRIDE_TORCH_INCLUDE})
# Nothing calls libtorch itself, but loading it registers the CUDA kernels.
target_link_libraries(torch INTERFACE
  "-Wl,--push-state,--no-as-needed,${STRIDE_LIB_torch},--pop-state" ${STRIDE_LIB_torch_cpu} ${STRIDE_LIB_c10})

# A CUDA build of LibTorch also gives CUDA graphs, whose header needs those of CUDA's runtime.
cmake_path(GET STRIDE_LIB_torch PARENT_PATH torch_folder)
if(EXISTS ${torch_folder}/libtorch_cuda.so)
  find_path(STRIDE_CUDA_INCLUDE cuda_runtime_api.h PATH_SUFFIXES targets/x86_64-linux/include REQUIRED)
  target_include_directories(torch INTERFACE ${STRIDE_CUDA_INCLUDE})
  target_compile_definitions(torch INTERFACE STRIDE_CUDA)
  target_link_libraries(torch INTERFACE ${torch_folder}/libtorch_cuda.so ${torch_folder}/libc10_cuda.so)
endif()
