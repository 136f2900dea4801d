faltung_widget_library(faltung_lab FOLDERS . PUBLIC faltung_ui_kit faltung_layout PRIVATE faltung_data)
faltung_resources(faltung_lab gallery)
