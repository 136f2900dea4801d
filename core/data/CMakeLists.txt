find_package(PNG REQUIRED)
find_package(TIFF REQUIRED)
find_package(FastFloat REQUIRED)
pkg_check_modules(DataLibraries REQUIRED IMPORTED_TARGET cfitsio sndfile soxr)

faltung_library(faltung_data FOLDERS . PUBLIC faltung_core
                PRIVATE Qt6::Gui PNG::PNG TIFF::TIFF FastFloat::fast_float PkgConfig::DataLibraries)
