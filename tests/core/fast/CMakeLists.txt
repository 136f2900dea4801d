# The card's kernels are plain C++, so these tests also run them on the host, with or without CUDA.
set(card ${PROJECT_SOURCE_DIR}/gpu/engine/fast)
add_library(faltung_emulated_card STATIC emulation/emulated_card.cpp ${card}/block_layout.cpp ${card}/card_plan.cpp)
target_link_libraries(faltung_emulated_card PRIVATE faltung_cpu)
target_compile_options(faltung_emulated_card PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-O1>)

faltung_test(fast_tests FOLDERS ways LIBRARIES faltung_emulated_card faltung_cpu)
