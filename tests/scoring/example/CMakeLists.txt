cmake_minimum_required(VERSION 3.25)
project(judge LANGUAGES CXX)

find_package(morphflow REQUIRED)
add_executable(judge judge.cpp)
target_link_libraries(judge PRIVATE morphflow::detector)
