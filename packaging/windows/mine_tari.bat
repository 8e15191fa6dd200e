@echo off
rem Mines Tari on every card. Put your pool and your login in the next two lines, and save.
set "POOL=HOST:PORT"
set "LOGIN=WALLET.RIG"

rem While it runs, the dashboard is at http://127.0.0.1:8020
:mine
"%~dp0corella.exe" mine --algo CR29 --pool "%POOL%" --user "%LOGIN%" --api-port 8020 %*
rem It was told to end, its settings are wrong, --watchdog exit has acted, or it is not there.
for %%S in (0 2 42 9009) do if %errorlevel% equ %%S goto ended
echo Corella failed, and starts again in 30 seconds. Close this window to stop.
timeout /t 30 >nul
goto mine

:ended
pause
