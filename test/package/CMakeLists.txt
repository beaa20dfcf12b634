cmake_minimum_required(VERSION 3.21)
project(application LANGUAGES CXX)

find_package(oclfilters REQUIRED)
add_executable(application application.cpp)
target_link_libraries(application PRIVATE oclfilters::oclfilters)
