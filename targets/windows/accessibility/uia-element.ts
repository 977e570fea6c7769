import * as com from './com.ts';
import { msaaStates } from './msaa.ts';
import { readStandardControl } from './standard-controls.ts';
import { type Description, statesOf, withLineFeeds } from './tree.ts';
import * as api from './uia-api.ts';

const elementId = com.guid(api.interfaceIds.IUIAutomationElement);
const textPatternId = com.guid(api.interfaceIds.IUIAutomationTextPattern);
const [on, expanded, wholeText] = [1, 1, -1];

export const handlePrefix = 'uia:';

/** One of the properties that were fetched with the element. */
export const cached = (element: number, property: keyof typeof api.properties): com.Variant =>
  com.variantFrom(element, api.IUIAutomationElement.GetCachedPropertyValue, api.properties[property]);

const asText = (value: com.Variant): string => (typeof value === 'string' ? value : '');
const asNumbers = (value: com.Variant): number[] => (Array.isArray(value) ? value : []);
const textOfRange = (range: number): string =>
  withLineFeeds(com.textFrom(range, api.IUIAutomationTextRange.GetText, wholeText));

function readTextPattern(
  element: number,
  known: string | undefined,
): Pick<Description, 'value' | 'selection'> {
  const pattern = com.objectFrom(
    element,
    api.IUIAutomationElement.GetCurrentPatternAs,
    api.textPattern,
    textPatternId,
  );
  const range = com.objectFrom(pattern, api.IUIAutomationTextPattern.DocumentRange);
  const value = known ?? textOfRange(range);
  const selections = com.objectFrom(pattern, api.IUIAutomationTextPattern.GetSelection);
  const selected = com.objectFrom(selections, api.IUIAutomationTextRangeArray.GetElement, 0);
  if (!selected) return { value };
  com.invoke(
    range,
    api.IUIAutomationTextRange.MoveEndpointByRange,
    api.endpoints.End,
    selected,
    api.endpoints.Start,
  );
  const start = Math.min(textOfRange(range).length, value.length);
  return { value, selection: { start, end: Math.min(start + textOfRange(selected).length, value.length) } };
}

function contentOf(
  element: number,
  role: string,
  focused: boolean,
): Pick<Description, 'value' | 'selection'> {
  if (role === 'password text' || role === 'document frame') return {};
  const value = cached(element, 'IsValuePatternAvailable')
    ? withLineFeeds(asText(cached(element, 'ValueValue')))
    : undefined;
  const needsText =
    role === 'text' && (focused || value === undefined) && cached(element, 'IsTextPatternAvailable');
  // A rich edit's text ends in a paragraph mark that its value does not have.
  return needsText ? readTextPattern(element, value) : { value };
}

function labelOf(element: number): string {
  const label = com.asInterface(com.objectIn(cached(element, 'LabeledBy')), elementId);
  return asText(
    com.variantFrom(label, api.IUIAutomationElement.GetCurrentPropertyValue, api.properties.Name),
  ).trim();
}

export function describe(element: number): Description {
  const type = Number(cached(element, 'ControlType'));
  const legacyState = Number(cached(element, 'LegacyIAccessibleState') ?? 0);
  const readOnly = cached(element, 'IsValuePatternAvailable')
    ? cached(element, 'ValueIsReadOnly')
    : legacyState & msaaStates.readOnly;
  const isEditor = type === api.controlTypes.Document && !readOnly;
  const plainRole = isEditor ? 'text' : (api.rolesByControlType[type] ?? 'panel');
  const window = Number(cached(element, 'NativeWindowHandle') ?? 0);
  // A classic edit's messages give its exact selection, which UI Automation does only for some.
  const classic = plainRole === 'text' && window ? readStandardControl(window) : undefined;
  const role = cached(element, 'IsPassword') ? 'password text' : (classic?.role ?? plainRole);
  const focused = cached(element, 'HasKeyboardFocus') === true;
  const { value, selection } = classic?.role === role ? classic : contentOf(element, role, focused);
  const [x = 0, y = 0, width = 0, height = 0] = asNumbers(cached(element, 'BoundingRectangle')).map(
    Math.round,
  );
  const label = labelOf(element);
  const selected = cached(element, 'SelectionItemIsSelected');
  return {
    handle: handlePrefix + asNumbers(cached(element, 'RuntimeId')).join('.'),
    role,
    name: asText(cached(element, 'Name')).trim(),
    ...(label && { label }),
    ...(value !== undefined && { value }),
    ...(focused && selection && { selection }),
    states: statesOf({
      enabled: cached(element, 'IsEnabled'),
      focused,
      editable: role.endsWith('text') && !readOnly,
      multiline: isEditor,
      checked: role === 'radio button' ? selected : cached(element, 'ToggleToggleState') === on,
      selected: role !== 'radio button' && selected,
      expanded: cached(element, 'ExpandCollapseExpandCollapseState') === expanded,
      default: legacyState & msaaStates.default,
      ...classic?.flags,
    }),
    bounds: { x, y, width, height },
  };
}
