@echo off
rem Starts the game: double-click this file.
rem No blocks in brackets here: a folder such as "hiddenroles (1)" would end them early.
setlocal DisableDelayedExpansion
title hiddenroles
set "SHARED=%~dp0shared"
if not exist "%SHARED%\launch.py" goto incomplete

set "FOUND="
for %%P in (py.exe python.exe python3.exe) do set "TRY=%%P" & call :try
for /d %%D in ("%LOCALAPPDATA%\Programs\Python\Python3*" "%ProgramFiles%\Python3*") do set "TRY=%%~D\python.exe" & call :try
if not defined FOUND goto no_python

"%FOUND%" "%SHARED%\launch.py" %*
if "%ERRORLEVEL%"=="0" exit /b 0
if "%ERRORLEVEL%"=="130" exit /b 130
goto failed

:try
rem The Microsoft Store's stand-in for a missing Python fails this too.
if defined FOUND exit /b
"%TRY%" -c "import sys; sys.exit(sys.version_info < (3, 11))" >nul 2>&1
if "%ERRORLEVEL%"=="0" set "FOUND=%TRY%"
exit /b

:no_python
chcp 65001 >nul
type "%SHARED%\no-python.txt"
goto failed

:incomplete
chcp 65001 >nul
echo Chybí zbytek hry. Klikněte na ZIP pravým tlačítkem, zvolte Extrahovat vše
echo a spusťte tento soubor z rozbalené složky launchers.
echo.
echo The rest of the game is missing. Right-click the ZIP, choose Extract All,
echo and start this file in the extracted folder launchers.
echo.

:failed
pause
exit /b 1
