<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-acpgui-project">
    <comment>acpgui project</comment>
    <comment xml:lang="fr">projet acpgui</comment>
    <sub-class-of type="application/zip"/>
    <icon name="acpgui"/>
    <glob pattern="*.acp"/>
  </mime-type>
</mime-info>
