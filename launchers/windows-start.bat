@echo off
rem Starts the game: double-click this file.
rem No blocks in brackets here: a folder such as "hiddenroles (1)" would end them early.
setlocal DisableDelayedExpansion
title hiddenroles
set "SHARED=%~dp0shared"
if not exist "%SHARED%\launch.py" goto incomplete

set "FOUND="
set CHECK="%SHARED%\suitable.py"
call :search
rem With none that suits, launch.py tries another, and says what to install if that fails.
set CHECK=-c "import sys; sys.exit(sys.version_info < (3, 11))"
call :search
if not defined FOUND goto no_python

"%FOUND%" "%SHARED%\launch.py" %*
if "%ERRORLEVEL%"=="0" exit /b 0
if "%ERRORLEVEL%"=="130" exit /b 130
goto failed

:search
for %%P in (py.exe python.exe python3.exe) do call :try %%P
rem Python's installer does not put it on the path unless asked to.
for %%V in (315 314 313 312 311) do call :try "%LOCALAPPDATA%\Programs\Python\Python%%V\python.exe"
for %%V in (315 314 313 312 311) do call :try "%ProgramFiles%\Python%%V\python.exe"
for %%V in (15 14 13 12 11) do call :try "%LOCALAPPDATA%\Python\pythoncore-3.%%V-64\python.exe"
exit /b

:try
rem The Microsoft Store's stand-in for a missing Python fails this too.
if defined FOUND exit /b
"%~1" %CHECK% >nul 2>&1
if "%ERRORLEVEL%"=="0" set "FOUND=%~1"
exit /b

:no_python
chcp 65001 >nul
type "%SHARED%\no-python.txt"
goto failed

:incomplete
rem Czech words that need no accents, so that every code page shows them.
echo Ze ZIPu hru spustit nelze. Nejprve ho rozbalte volbou Extrahovat a pak to zkuste znovu.
echo.
echo The rest of the game is missing. Right-click the ZIP, choose Extract All,
echo and start this file in the extracted folder launchers.
echo.

:failed
pause
exit /b 1
