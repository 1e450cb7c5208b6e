cmake_minimum_required(VERSION 3.21)
project(kernels C CXX)

add_library(kernels STATIC dispatch.c ssse3.c avx2.c cipher.c)
set_source_files_properties(ssse3.c PROPERTIES COMPILE_OPTIONS -mssse3)
set_source_files_properties(avx2.c PROPERTIES COMPILE_OPTIONS "-mavx2;-mbmi2")
set_source_files_properties(cipher.c PROPERTIES COMPILE_OPTIONS -maes)

add_executable(check check.cpp)
target_link_libraries(check kernels)

enable_testing()
add_test(NAME check COMMAND check)
