@echo off
setlocal
set "root=%~dp0.."
set "node=node"
rem Set-up installs a Node only when the one on PATH is too old.
if exist "%root%\.tools\node\node.exe" set "node=%root%\.tools\node\node.exe"
if not exist "%root%\dist\cli.mjs" goto unready
"%node%" --disable-warning=ExperimentalWarning "%root%\dist\cli.mjs" %*
exit /b %errorlevel%

:unready
echo Reprise is not set up. Run 'npm run setup' in its folder. 1>&2
exit /b 2
