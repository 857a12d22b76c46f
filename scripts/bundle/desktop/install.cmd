@echo off
rem Has acpgui open this user's .acp files. The folder stays where it is.
setlocal
set "classes=HKCU\Software\Classes"
if "%~1"=="--remove" goto remove

reg add "%classes%\acpgui.project" /ve /d "acpgui project" /f >nul || goto failed
reg add "%classes%\acpgui.project\DefaultIcon" /ve /d "%~dp0acpgui.exe,0" /f >nul || goto failed
rem cmd takes the path below for unquoted, so it is put in late, once signs such as brackets can do no harm.
set "program=%~dp0acpgui.exe"
setlocal EnableDelayedExpansion
reg add "%classes%\acpgui.project\shell\open\command" /ve /d "\"!program!\" \"%%1\"" /f >nul || goto failed
reg add "%classes%\.acp" /ve /d "acpgui.project" /f >nul || goto failed
echo acpgui now opens .acp files. If you move this folder, run install.cmd again.
pause
exit /b 0

:remove
reg query "%classes%\.acp" /ve 2>nul | find "acpgui.project" >nul && reg delete "%classes%\.acp" /ve /f >nul
reg delete "%classes%\acpgui.project" /f >nul 2>&1
echo acpgui no longer opens .acp files. You can delete this folder.
exit /b 0

:failed
echo The file type could not be registered.
pause
exit /b 1
