# The model of a cuFFT program, its checks and its replay. No Qt, CUDA or FFTW.
faltung_library(faltung_layout FOLDERS . PUBLIC faltung_core PRIVATE nlohmann_json::nlohmann_json FastFloat::fast_float)
faltung_snippets(faltung_layout cuda 1)
faltung_snippets(faltung_layout layout 1)
