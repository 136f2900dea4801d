find_package(PNG REQUIRED)
find_package(TIFF REQUIRED)
pkg_check_modules(DataLibraries REQUIRED IMPORTED_TARGET cfitsio sndfile soxr)

faltung_library(faltung_data FOLDERS . PUBLIC faltung_core
                PRIVATE Qt6::Gui PNG::PNG TIFF::TIFF FastFloat::fast_float PkgConfig::DataLibraries)

# Only the conversion of samples gains from the optimiser's last level, which doubles the time to compile.
target_compile_options(faltung_data PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-O2>)
set_source_files_properties(io/samples.cpp PROPERTIES COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU,Clang>:-O3>)
