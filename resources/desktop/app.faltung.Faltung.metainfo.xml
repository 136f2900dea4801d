<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>app.faltung.Faltung</id>
  <name>Faltung</name>
  <summary>Interactive FFT convolution</summary>
  <metadata_license>MIT</metadata_license>
  <project_license>MIT AND GPL-2.0-or-later</project_license>
  <description>
    <p>
      Draw or load a signal and a kernel, and watch their spectra, the product and the result follow every change.
      Faltung also teaches FFT convolution in short lessons, and shows CUDA programmers why a cuFFT layout is wrong.
    </p>
  </description>
  <launchable type="desktop-id">faltung.desktop</launchable>
  <provides>
    <binary>faltung</binary>
    <mediatype>application/x-faltung</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
