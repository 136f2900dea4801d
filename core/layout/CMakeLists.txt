# The model of a cuFFT program, its checks and its replay. No Qt, CUDA or FFTW.
faltung_library(faltung_layout FOLDERS . PUBLIC faltung_core PRIVATE nlohmann_json::nlohmann_json)
