faltung_library(faltung_scene FOLDERS . PUBLIC faltung_data)
