faltung_library(faltung_export FOLDERS . PUBLIC faltung_core)
faltung_snippets(faltung_export cuda 1)
faltung_snippets(faltung_export convolution 1)
faltung_snippets(faltung_export python 2)
