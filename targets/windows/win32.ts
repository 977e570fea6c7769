import { bind } from '../native/ffi.ts';

// BOOL is `int`. Every layout and convention in this folder is that of 64-bit Windows.

export const user32 = bind('user32.dll', {
  AttachThreadInput: ['int', 'uint', 'uint', 'int'],
  BeginPaint: ['intptr', 'intptr', 'void *'],
  CallNextHookEx: ['intptr', 'intptr', 'int', 'intptr', 'intptr'],
  ChildWindowFromPointEx: ['intptr', 'intptr', 'int64', 'uint'],
  ClientToScreen: ['int', 'intptr', 'void *'],
  CloseClipboard: ['int'],
  CloseDesktop: ['int', 'intptr'],
  // prettier-ignore
  CreateWindowExW: ['intptr', 'uint', 'str16', 'str16', 'uint', 'int', 'int', 'int', 'int', 'intptr', 'intptr', 'intptr', 'intptr'],
  DefWindowProcW: ['intptr', 'intptr', 'uint', 'intptr', 'intptr'],
  DestroyWindow: ['int', 'intptr'],
  DispatchMessageW: ['intptr', 'void *'],
  DrawTextW: ['int', 'intptr', 'str16', 'int', 'void *', 'uint'],
  EndPaint: ['int', 'intptr', 'void *'],
  EnumDisplayMonitors: ['int', 'intptr', 'void *', 'void *', 'intptr'],
  EnumWindows: ['int', 'void *', 'intptr'],
  FillRect: ['int', 'intptr', 'void *', 'intptr'],
  GetAncestor: ['intptr', 'intptr', 'uint'],
  GetAsyncKeyState: ['int16', 'int'],
  GetClassLongW: ['uint', 'intptr', 'int'],
  GetClassNameW: ['int', 'intptr', 'void *', 'int'],
  GetClientRect: ['int', 'intptr', 'void *'],
  GetClipboardData: ['intptr', 'uint'],
  GetCursorPos: ['int', 'void *'],
  GetDC: ['intptr', 'intptr'],
  GetDoubleClickTime: ['uint'],
  GetForegroundWindow: ['intptr'],
  GetGUIThreadInfo: ['int', 'uint', 'void *'],
  GetKeyboardLayout: ['intptr', 'uint'],
  GetKeyState: ['int16', 'int'],
  GetLastInputInfo: ['int', 'void *'],
  GetMenu: ['intptr', 'intptr'],
  GetMenuItemCount: ['int', 'intptr'],
  GetMenuItemInfoW: ['int', 'intptr', 'uint', 'int', 'void *'],
  GetMenuItemRect: ['int', 'intptr', 'intptr', 'uint', 'void *'],
  GetMenuStringW: ['int', 'intptr', 'uint', 'void *', 'int', 'uint'],
  GetMessageExtraInfo: ['intptr'],
  GetMessageW: ['int', 'void *', 'intptr', 'uint', 'uint'],
  GetMonitorInfoW: ['int', 'intptr', 'void *'],
  GetProcessWindowStation: ['intptr'],
  GetSystemMetrics: ['int', 'int'],
  GetThreadDesktop: ['intptr', 'uint'],
  GetUpdateRect: ['int', 'intptr', 'void *', 'int'],
  GetUserObjectInformationW: ['int', 'intptr', 'int', 'void *', 'uint', 'void *'],
  GetWindow: ['intptr', 'intptr', 'uint'],
  GetWindowLongW: ['uint', 'intptr', 'int'],
  GetWindowRect: ['int', 'intptr', 'void *'],
  GetWindowTextW: ['int', 'intptr', 'void *', 'int'],
  GetWindowThreadProcessId: ['uint', 'intptr', 'void *'],
  InvalidateRect: ['int', 'intptr', 'void *', 'int'],
  IsIconic: ['int', 'intptr'],
  IsWindow: ['int', 'intptr'],
  IsWindowVisible: ['int', 'intptr'],
  LoadCursorW: ['intptr', 'intptr', 'intptr'],
  MapVirtualKeyExW: ['uint', 'uint', 'uint', 'intptr'],
  OpenClipboard: ['int', 'intptr'],
  OpenInputDesktop: ['intptr', 'uint', 'int', 'uint'],
  PeekMessageW: ['int', 'void *', 'intptr', 'uint', 'uint', 'uint'],
  PostMessageW: ['int', 'intptr', 'uint', 'intptr', 'intptr'],
  PostThreadMessageW: ['int', 'uint', 'uint', 'intptr', 'intptr'],
  PrintWindow: ['int', 'intptr', 'intptr', 'uint'],
  RealGetWindowClassW: ['uint', 'intptr', 'void *', 'uint'],
  RegisterClassW: ['uint16', 'void *'],
  RegisterWindowMessageW: ['uint', 'str16'],
  ReleaseDC: ['int', 'intptr', 'intptr'],
  SendInput: ['uint', 'uint', 'void *', 'int'],
  SendMessageTimeoutW: ['intptr', 'intptr', 'uint', 'void *', 'void *', 'uint', 'uint', 'void *'],
  SetCursorPos: ['int', 'int', 'int'],
  SetForegroundWindow: ['int', 'intptr'],
  SetKeyboardState: ['int', 'void *'],
  SetProcessDpiAwarenessContext: ['int', 'intptr'],
  SetThreadDpiAwarenessContext: ['intptr', 'intptr'],
  SetWindowDisplayAffinity: ['int', 'intptr', 'uint'],
  SetWindowPos: ['int', 'intptr', 'intptr', 'int', 'int', 'int', 'int', 'uint'],
  SetWindowsHookExW: ['intptr', 'int', 'void *', 'intptr', 'uint'],
  ShowWindowAsync: ['int', 'intptr', 'int'],
  ToUnicodeEx: ['int', 'uint', 'uint', 'void *', 'void *', 'int', 'uint', 'intptr'],
  UnhookWindowsHookEx: ['int', 'intptr'],
  UpdateWindow: ['int', 'intptr'],
  VkKeyScanExW: ['int16', 'uint16', 'intptr'],
});

export const kernel32 = bind('kernel32.dll', {
  CloseHandle: ['int', 'intptr'],
  CreateMutexW: ['intptr', 'void *', 'int', 'str16'],
  GetCurrentThreadId: ['uint'],
  GetLastError: ['uint'],
  GetModuleHandleW: ['intptr', 'str16'],
  GetTickCount: ['uint'],
  GlobalLock: ['intptr', 'intptr'],
  GlobalSize: ['intptr', 'intptr'],
  GlobalUnlock: ['int', 'intptr'],
  LocalFree: ['intptr', 'intptr'],
  OpenProcess: ['intptr', 'uint', 'int', 'uint'],
  ProcessIdToSessionId: ['int', 'uint', 'void *'],
  QueryFullProcessImageNameW: ['int', 'intptr', 'uint', 'void *', 'void *'],
  ReadProcessMemory: ['int', 'intptr', 'intptr', 'void *', 'intptr', 'void *'],
  SetLastError: ['void', 'uint'],
  SetThreadExecutionState: ['uint', 'uint'],
});

export const gdi32 = bind('gdi32.dll', {
  BitBlt: ['int', 'intptr', 'int', 'int', 'int', 'int', 'intptr', 'int', 'int', 'uint'],
  CreateCompatibleDC: ['intptr', 'intptr'],
  CreateDIBSection: ['intptr', 'intptr', 'void *', 'uint', 'void *', 'intptr', 'uint'],
  CreateFontIndirectW: ['intptr', 'void *'],
  CreateSolidBrush: ['intptr', 'uint'],
  DeleteDC: ['int', 'intptr'],
  DeleteObject: ['int', 'intptr'],
  GdiFlush: ['int'],
  SelectObject: ['intptr', 'intptr', 'intptr'],
  SetBkMode: ['int', 'intptr', 'int'],
});

const perMonitorAware = -3;
const perMonitorAwareV2 = -4;

// Otherwise Windows scales the coordinates and pictures that we see. The process's setting can be made only once, and
// may have been made by its manifest, so each thread that loads this module also makes its own.
user32.SetProcessDpiAwarenessContext(perMonitorAwareV2);
user32.SetThreadDpiAwarenessContext(perMonitorAware);

export const failure = (what: string): Error =>
  new Error(`Windows could not ${what} (error ${kernel32.GetLastError()}).`);

/** The UTF-16 text in `memory`, up to its terminator. */
export const textIn = (memory: Buffer): string => memory.toString('utf16le').split('\0', 1)[0] ?? '';

/** Calls a function that writes text into a buffer of so many characters. */
export function writtenText(call: (out: Buffer, characters: number) => unknown, characters = 512): string {
  const out = Buffer.alloc(characters * 2);
  call(out, characters);
  return textIn(out);
}
