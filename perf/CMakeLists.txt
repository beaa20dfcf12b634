find_package(benchmark REQUIRED)

file(GLOB job_files CONFIGURE_DEPENDS *jobs.cpp)
add_library(oclfilters_perf_jobs OBJECT ${job_files} timing.cpp)
target_link_libraries(oclfilters_perf_jobs PUBLIC oclfilters::oclfilters benchmark::benchmark)
target_precompile_headers(oclfilters_perf_jobs PRIVATE ${OCLFILTERS_COMMON_HEADERS})

add_executable(opencv_perf_oclfilters main.cpp large.cpp overhead.cpp ratio_table.cpp)
target_link_libraries(opencv_perf_oclfilters PRIVATE oclfilters_perf_jobs)

if(OCLFILTERS_BUILD_TESTS)
  add_executable(record_programs record_programs.cpp ../test/support/program_record.cpp)
  target_link_libraries(record_programs PRIVATE oclfilters_perf_jobs GTest::gtest)
endif()

find_path(NPP_INCLUDE_DIR nppi.h PATHS /usr/local/cuda/include)
if(NPP_INCLUDE_DIR)
  target_sources(opencv_perf_oclfilters PRIVATE npp.cpp)
  find_path(CUDA_INCLUDE_DIR crt/host_config.h HINTS "${NPP_INCLUDE_DIR}" PATHS /usr/local/cuda/include
    REQUIRED)
  target_include_directories(opencv_perf_oclfilters SYSTEM PRIVATE
    "${NPP_INCLUDE_DIR}" "${CUDA_INCLUDE_DIR}")
  target_compile_definitions(opencv_perf_oclfilters PRIVATE HAVE_NPP)
  foreach(library nppicc nppif nppim nppc cudart)
    find_library(NPP_${library} ${library} HINTS "${NPP_INCLUDE_DIR}/../lib" REQUIRED)
    target_link_libraries(opencv_perf_oclfilters PRIVATE "${NPP_${library}}")
  endforeach()
endif()
