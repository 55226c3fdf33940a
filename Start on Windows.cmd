@echo off
rem Double-click this to start Glueckhaus Cam. If Windows warns you, see docs\laptop.md.
setlocal
title Glueckhaus Cam
if not exist "%~dp0run.py" goto packed

rem The installer from python.org puts only "py" on the PATH. Others give only "python".
set python=py -3
%python% -c "import sys; sys.exit(sys.version_info < (3, 11))" >nul 2>nul
if %errorlevel% equ 0 goto run
set python=python
%python% -c "import sys; sys.exit(sys.version_info < (3, 11))" >nul 2>nul
if %errorlevel% equ 0 goto run
echo Python 3.11 or newer is needed. Get it from https://www.python.org/downloads/ and install it.
echo Then double-click this file again.
goto failed

:packed
echo This is still inside the ZIP file. Right-click the ZIP file, choose Extract All, and start it from the new folder.
goto failed

:run
%python% "%~dp0run.py" start %*
if %errorlevel% equ 0 exit /b 0

:failed
pause
exit /b 2
