cmake_minimum_required(VERSION 3.22)
project(application LANGUAGES CXX)

if(OCLFILTERS_URL)
  include(FetchContent)
  FetchContent_Declare(oclfilters GIT_REPOSITORY "${OCLFILTERS_URL}" GIT_TAG "${OCLFILTERS_COMMIT}")
  FetchContent_MakeAvailable(oclfilters)
else()
  find_package(oclfilters REQUIRED)
endif()

add_executable(application application.cpp)
target_link_libraries(application PRIVATE oclfilters::oclfilters)
