; Installs for the current user, with no admin rights. /S installs silently.
; build/installer.py defines VERSION, BUNDLE, ICON and OUTPUT.
Unicode true
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor /SOLID lzma
!include MUI2.nsh
!include FileFunc.nsh

!define CLASSES "Software\Classes"
!define LISTING "Software\Microsoft\Windows\CurrentVersion\Uninstall\Tourcast"
!define WINDOW "$INSTDIR\tourcast-gui.exe"

Name "Tourcast"
BrandingText "Tourcast ${VERSION}"
OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\Programs\Tourcast"
InstallDirRegKey HKCU "${LISTING}" "InstallLocation"

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_FINISHPAGE_RUN "${WINDOW}"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; Only what was installed: a planner may have saved projects in this folder.
; A program that is running cannot be deleted, and then its libraries must stay too.
!macro RemoveProgram
  retry:
  ClearErrors
  Delete "${WINDOW}"
  IfErrors running
  Delete "$INSTDIR\tourcast.exe"
  IfErrors running closed
  running:
  MessageBox MB_RETRYCANCEL "Tourcast is running. Close it, then choose Retry." /SD IDCANCEL IDRETRY retry
  Abort
  closed:
  RMDir /r "$INSTDIR\_internal"
!macroend

Section
  IfFileExists "$INSTDIR\Uninstall.exe" 0 fresh
  !insertmacro RemoveProgram
  fresh:
  SetOutPath "$INSTDIR"
  File /r "${BUNDLE}\*"
  WriteUninstaller "$INSTDIR\Uninstall.exe"
  CreateShortcut "$SMPROGRAMS\Tourcast.lnk" "${WINDOW}"

  WriteRegStr HKCU "${CLASSES}\.tourcast" "" "Tourcast.Project"
  WriteRegStr HKCU "${CLASSES}\Tourcast.Project" "" "Tourcast project"
  WriteRegStr HKCU "${CLASSES}\Tourcast.Project\DefaultIcon" "" "${WINDOW},0"
  WriteRegStr HKCU "${CLASSES}\Tourcast.Project\shell\open\command" "" '"${WINDOW}" "%1"'
  ${RefreshShellIcons}

  WriteRegStr HKCU "${LISTING}" "DisplayName" "Tourcast"
  WriteRegStr HKCU "${LISTING}" "DisplayVersion" "${VERSION}"
  WriteRegStr HKCU "${LISTING}" "DisplayIcon" "${WINDOW},0"
  WriteRegStr HKCU "${LISTING}" "Publisher" "The Tourcast authors"
  WriteRegStr HKCU "${LISTING}" "InstallLocation" "$INSTDIR"
  WriteRegStr HKCU "${LISTING}" "UninstallString" '"$INSTDIR\Uninstall.exe"'
  WriteRegDWORD HKCU "${LISTING}" "NoModify" 1
  WriteRegDWORD HKCU "${LISTING}" "NoRepair" 1
SectionEnd

Section Uninstall
  !insertmacro RemoveProgram
  Delete "$INSTDIR\Uninstall.exe"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\Tourcast.lnk"
  DeleteRegKey HKCU "${CLASSES}\.tourcast"
  DeleteRegKey HKCU "${CLASSES}\Tourcast.Project"
  DeleteRegKey HKCU "${LISTING}"
  ${RefreshShellIcons}
SectionEnd
