cmake_minimum_required(VERSION 3.20)
project(edgelayout LANGUAGES CXX)

option(EDGELAYOUT_SANITIZE "Build with ASan and UBSan" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 CONFIG REQUIRED)

set(unicode_table ${CMAKE_CURRENT_BINARY_DIR}/unicode_table.inc)
add_custom_command(
  OUTPUT ${unicode_table}
  COMMAND Python::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/csrc/common/make_unicode_table.py ${unicode_table}
  DEPENDS csrc/common/make_unicode_table.py)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS csrc/*.cpp)
# NO_EXTRAS: link-time optimisation would double the build time, and the hot loops lie within one file each.
pybind11_add_module(_core NO_EXTRAS ${sources} ${unicode_table})
target_include_directories(_core PRIVATE csrc ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(_core PRIVATE ${CMAKE_DL_LIBS})
set_source_files_properties(csrc/bindings/module.cpp PROPERTIES COMPILE_DEFINITIONS EDGELAYOUT_VERSION="${SKBUILD_PROJECT_VERSION}")
if(MSVC)
  target_compile_options(_core PRIVATE /utf-8)
  # Otherwise a mutex crashes in a host that has loaded an msvcp140.dll from before Visual Studio 17.10.
  target_compile_definitions(_core PRIVATE _DISABLE_CONSTEXPR_MUTEX_CONSTRUCTOR)
else()
  # Fused multiply-adds would make features differ between processors.
  target_compile_options(_core PRIVATE -Wall -Wextra -ffp-contract=off -fno-math-errno)
endif()
if(EDGELAYOUT_SANITIZE)
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  target_compile_options(_core PRIVATE ${sanitizers} -O1 -g1 -D_GLIBCXX_ASSERTIONS)
  target_link_options(_core PRIVATE ${sanitizers})
endif()
install(TARGETS _core DESTINATION edgelayout)

set(bundle ${CMAKE_CURRENT_BINARY_DIR}/bundle)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS wheels/bundle_pdfium.py)
execute_process(
  COMMAND ${Python_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/wheels/bundle_pdfium.py ${bundle}
  COMMAND_ERROR_IS_FATAL ANY)
install(DIRECTORY ${bundle}/ DESTINATION edgelayout USE_SOURCE_PERMISSIONS)
