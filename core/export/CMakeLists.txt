faltung_library(faltung_export FOLDERS . PUBLIC faltung_core)
