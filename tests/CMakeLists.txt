find_package(GTest CONFIG REQUIRED)

add_library(stride_test_support STATIC support.cc)
target_link_libraries(stride_test_support PUBLIC stride_actor GTest::gmock GTest::gtest_main)
target_compile_options(stride_test_support PUBLIC -O0)
target_compile_definitions(stride_test_support PUBLIC STRIDE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_precompile_headers(stride_test_support PRIVATE ${STRIDE_COMMON_HEADERS} <gmock/gmock.h>)

# One program from all the tests in a folder.
function(stride_tests folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*_test.cc)
  add_executable(${folder}_tests ${sources})
  target_link_libraries(${folder}_tests PRIVATE stride_test_support ${ARGN})
  target_precompile_headers(${folder}_tests REUSE_FROM stride_test_support)
  add_test(NAME ${folder} COMMAND ${folder}_tests --gtest_brief=1)
endfunction()

stride_tests(common)
stride_tests(actor)
stride_tests(learner stride_ppo torch)
