import type { Element } from '../../../artifacts-schema/screen.ts';
import { rootOf } from '../hwnd.ts';
import * as com from './com.ts';
import type { Control, Description } from './tree.ts';
import * as api from './uia-api.ts';
import { cached, describe } from './uia-element.ts';

const answerMs = 1500;
const mostRemembered = 5000;
const deepest = 100;
/** Whatever is inside these is only how they are drawn. */
const leafRoles = [
  'push button',
  'check box',
  'radio button',
  'label',
  'text',
  'password text',
  'scroll bar',
];

/** Zero where there is no UI Automation, and then every call on it gives nothing. */
const automation = com.createObject(api.CUIAutomation8, api.interfaceIds.IUIAutomation2);
com.invoke(automation, api.IUIAutomation2.SetConnectionTimeout, answerMs);
com.invoke(automation, api.IUIAutomation2.SetTransactionTimeout, answerMs);

/** Each fetches all our properties in one trip to the application. */
function requestFor(scope: number): number {
  const request = com.numberFrom(automation, api.IUIAutomation2.CreateCacheRequest);
  for (const id of Object.values(api.properties))
    com.invoke(request, api.IUIAutomationCacheRequest.AddProperty, id);
  com.invoke(request, api.IUIAutomationCacheRequest.SetTreeScope, scope);
  return request;
}
const alone = requestFor(api.scopes.Element);
const withChildren = requestFor(api.scopes.Element | api.scopes.Children);
const walker = com.numberFrom(automation, api.IUIAutomation2.ControlViewWalker);

/** UI Automation cannot find an element by its id, so the latest are kept for `refreshed`. */
const remembered = new Map<string, number>();

function remember(element: number): Description {
  const description = describe(element);
  const stale = remembered.size < mostRemembered ? [] : remembered.keys().take(1);
  com.retain(element);
  for (const handle of [description.handle, ...stale]) {
    com.release(remembered.get(handle) ?? 0);
    remembered.delete(handle);
  }
  remembered.set(description.handle, element);
  return description;
}

const windowOf = (element: number): number => Number(cached(element, 'NativeWindowHandle') ?? 0);

/** UI Automation also counts a window's title bar, dialogs and popups among its children. */
const belongsTo = (window: number, element: number): boolean =>
  cached(element, 'ControlType') !== api.controlTypes.TitleBar &&
  !cached(element, 'IsOffscreen') &&
  (!windowOf(element) || rootOf(windowOf(element)) === window);

/** A level at a time, so that the cells of rows out of view are never fetched. */
function childrenOf(window: number, fetched: number): Control[] {
  const list = com.objectFrom(fetched, api.IUIAutomationElement.GetCachedChildren);
  const length = com.numberFrom(list, api.IUIAutomationElementArray.Length);
  return Array.from({ length }, (_, index) =>
    com.objectFrom(list, api.IUIAutomationElementArray.GetElement, index),
  )
    .filter((child) => belongsTo(window, child))
    .map((child) => {
      const description = remember(child);
      const fetch = () => com.objectFrom(child, api.IUIAutomationElement.BuildUpdatedCache, withChildren);
      return leafRoles.includes(description.role)
        ? { description }
        : { description, children: () => childrenOf(window, fetch()) };
    });
}

export const uiaControlsIn = (window: number): Control[] =>
  childrenOf(
    window,
    com.objectFrom(automation, api.IUIAutomation2.ElementFromHandleBuildCache, window, withChildren),
  );

/** Nothing if the desktop's focus is not inside `window`. */
export function uiaFocusIn(window: number): Element | undefined {
  const focused = com.objectFrom(automation, api.IUIAutomation2.GetFocusedElementBuildCache, alone);
  const line: number[] = [];
  let element = focused;
  while (element && windowOf(element) !== window && line.length < deepest) {
    line.push(element);
    element = com.objectFrom(walker, api.IUIAutomationTreeWalker.GetParentElementBuildCache, element, alone);
  }
  if (line.length === 0 || windowOf(element) !== window || !line.every((one) => belongsTo(window, one)))
    return undefined;
  const ancestry = line
    .slice(1)
    .map(describe)
    .map(({ role, name }) => ({ role, name }));
  return { ...remember(focused), ancestry };
}

export function refreshed(handle: string): Description | undefined {
  const element = com.objectFrom(
    remembered.get(handle) ?? 0,
    api.IUIAutomationElement.BuildUpdatedCache,
    alone,
  );
  return element && !cached(element, 'IsOffscreen') ? describe(element) : undefined;
}
