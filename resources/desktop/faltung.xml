<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-faltung">
    <comment>Faltung project</comment>
    <sub-class-of type="application/zip"/>
    <icon name="faltung"/>
    <glob pattern="*.faltung"/>
  </mime-type>
</mime-info>
