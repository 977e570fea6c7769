// Slots and ids from UIAutomationClient.h. A slot counts from the start of the table, IUnknown's three included.

export const CUIAutomation8 = 'e22ad333-b25f-460c-83d0-0581107395c9';

export const interfaceIds = {
  IUIAutomation2: '34723aff-0c9d-49d0-9896-7ab52df8cd8a',
  IUIAutomationElement: 'd22108aa-8ac5-49a5-837b-37bbb3d7591e',
  IUIAutomationTextPattern: '32eba289-3583-42c9-9c59-3b6d9a1e9b6a',
};

export const IUIAutomation2 = {
  ElementFromHandleBuildCache: 10,
  GetFocusedElementBuildCache: 12,
  ControlViewWalker: 14,
  CreateCacheRequest: 20,
  SetConnectionTimeout: 61,
  SetTransactionTimeout: 63,
};
export const IUIAutomationCacheRequest = { AddProperty: 3, SetTreeScope: 7 };
export const IUIAutomationElement = {
  BuildUpdatedCache: 9,
  GetCurrentPropertyValue: 10,
  GetCachedPropertyValue: 12,
  GetCurrentPatternAs: 14,
  GetCachedChildren: 19,
};
export const IUIAutomationElementArray = { Length: 3, GetElement: 4 };
export const IUIAutomationTreeWalker = { GetParentElementBuildCache: 9 };
export const IUIAutomationTextPattern = { GetSelection: 5, DocumentRange: 7 };
export const IUIAutomationTextRangeArray = { GetElement: 4 };
export const IUIAutomationTextRange = { GetText: 12, MoveEndpointByRange: 15 };

export const scopes = { Element: 1, Children: 2 };
export const endpoints = { Start: 0, End: 1 };
export const textPattern = 10014;

export const properties = {
  RuntimeId: 30000,
  BoundingRectangle: 30001,
  ControlType: 30003,
  Name: 30005,
  HasKeyboardFocus: 30008,
  IsEnabled: 30010,
  LabeledBy: 30018,
  IsPassword: 30019,
  NativeWindowHandle: 30020,
  IsOffscreen: 30022,
  IsTextPatternAvailable: 30040,
  IsValuePatternAvailable: 30043,
  ValueValue: 30045,
  ValueIsReadOnly: 30046,
  ExpandCollapseExpandCollapseState: 30070,
  SelectionItemIsSelected: 30079,
  ToggleToggleState: 30086,
  LegacyIAccessibleState: 30096,
};

export const controlTypes = { Document: 50030, TitleBar: 50037 };

// prettier-ignore
export const rolesByControlType: Record<number, string> = {
  50000: 'push button', 50001: 'calendar', 50002: 'check box', 50003: 'combo box', 50004: 'text', 50005: 'link',
  50006: 'image', 50007: 'list item', 50008: 'list', 50009: 'menu', 50010: 'menu bar', 50011: 'menu item',
  50012: 'progress bar', 50013: 'radio button', 50014: 'scroll bar', 50015: 'slider', 50016: 'spin button',
  50017: 'status bar', 50018: 'page tab list', 50019: 'page tab', 50020: 'label', 50021: 'tool bar', 50022: 'tool tip',
  50023: 'tree', 50024: 'tree item', 50028: 'table', 50029: 'table cell', 50030: 'document frame', 50031: 'push button',
  50032: 'internal frame', 50034: 'header', 50035: 'table column header', 50036: 'table', 50038: 'separator',
};
