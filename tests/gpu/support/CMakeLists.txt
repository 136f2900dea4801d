faltung_library(faltung_card_probe FOLDERS . PUBLIC faltung_core PRIVATE Qt6::Core)
