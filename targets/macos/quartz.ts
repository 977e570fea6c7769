import { bind } from '../native/ffi.ts';
import { framework } from './core-foundation.ts';

export const quartz = bind(framework('ApplicationServices'), {
  AXIsProcessTrusted: ['bool'],
  AXUIElementCopyAttributeValue: ['int', 'void *', 'void *', 'void *'],
  AXUIElementCreateApplication: ['void *', 'int'],
  AXUIElementCreateSystemWide: ['void *'],
  AXUIElementGetPid: ['int', 'void *', 'void *'],
  AXUIElementSetMessagingTimeout: ['int', 'void *', 'float'],
  CGEventCreateKeyboardEvent: ['void *', 'void *', 'uint16', 'bool'],
  CGEventKeyboardGetUnicodeString: ['void', 'void *', 'intptr', 'void *', 'void *'],
  CGEventKeyboardSetUnicodeString: ['void', 'void *', 'intptr', 'void *'],
  CGEventPost: ['void', 'uint', 'void *'],
  CGEventSetFlags: ['void', 'void *', 'int64'],
  CGEventSourceButtonState: ['bool', 'int', 'uint'],
  CGEventSourceKeyState: ['bool', 'int', 'uint16'],
  CGEventSourceSecondsSinceLastEventType: ['double', 'int', 'uint'],
  CGPreflightScreenCaptureAccess: ['bool'],
  CGRequestScreenCaptureAccess: ['bool'],
  CGSessionCopyCurrentDictionary: ['void *'],
  CGWindowListCopyWindowInfo: ['void *', 'uint', 'uint'],
});

/** kCGEventSourceStateHIDSystemState: the keyboard and mouse themselves, and what is posted as if from them. */
export const hardware = 1;
