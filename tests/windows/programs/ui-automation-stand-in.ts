// Wine has no UI Automation. This serves a tree through the real interfaces' tables, in the order of the Windows SDK.
import { guid } from '../../../targets/windows/accessibility/com.ts';
import { comInterface, dataOf, put, putText, putVariant, registerClass } from './com-server.ts';

const unused = (count: number) => Array.from({ length: count }, (_, index) => `Unused${index}`).join(' ');
const Automation = comInterface(`
  CompareElements CompareRuntimeIds GetRootElement ElementFromHandle ElementFromPoint GetFocusedElement
  GetRootElementBuildCache ElementFromHandleBuildCache ElementFromPointBuildCache GetFocusedElementBuildCache
  CreateTreeWalker ControlViewWalker ContentViewWalker RawViewWalker RawViewCondition ControlViewCondition
  ContentViewCondition CreateCacheRequest ${unused(37)}
  AutoSetFocus SetAutoSetFocus ConnectionTimeout SetConnectionTimeout TransactionTimeout SetTransactionTimeout`);
const Request = comInterface('AddProperty AddPattern Clone TreeScope SetTreeScope');
const Element = comInterface(`
  SetFocus GetRuntimeId FindFirst FindAll FindFirstBuildCache FindAllBuildCache BuildUpdatedCache
  GetCurrentPropertyValue GetCurrentPropertyValueEx GetCachedPropertyValue GetCachedPropertyValueEx
  GetCurrentPatternAs GetCachedPatternAs GetCurrentPattern GetCachedPattern GetCachedParent GetCachedChildren`);
const List = comInterface('Length GetElement');
const Walker = comInterface(`
  GetParentElement GetFirstChildElement GetLastChildElement GetNextSiblingElement GetPreviousSiblingElement
  NormalizeElement GetParentElementBuildCache`);
const TextPattern = comInterface('RangeFromPoint RangeFromChild GetSelection GetVisibleRanges DocumentRange');
const Range = comInterface(`
  Clone Compare CompareEndpoints ExpandToEnclosingUnit FindAttribute FindText GetAttributeValue
  GetBoundingRectangles GetEnclosingElement GetText Move MoveEndpointByUnit MoveEndpointByRange`);

const int = (value: number) => Number(BigInt.asIntN(32, BigInt(value)));
const listOf = (makers: (() => number)[]) =>
  List({
    Length: (out) => put(out, makers.length),
    GetElement: (index, out) => put(out, makers[int(index)]()),
  });

function rangeOf(text: string, [...ends]: number[]) {
  const methods = {
    GetText: (_most, out) => putText(out, text.slice(...ends)),
    MoveEndpointByRange: (end, other, its) => void (ends[int(end)] = dataOf(other)[int(its)]),
  };
  return Range(methods, ends);
}

/** `fetched` lists each node whose children were asked for. */
export function serveTree(root) {
  const [nodes, fetched] = [[], []];
  (function adopt(node, parent?) {
    Object.assign(node, { parent, id: nodes.push(node) });
    for (const child of node.children ?? []) adopt(child, node);
  })(root);

  // prettier-ignore
  const propertyOf = (node, id: number) => ({
    30000: () => Int32Array.of(42, node.id), 30001: () => Float64Array.from(node.at), 30003: () => node.type,
    30005: () => node.name ?? '', 30008: () => !!node.focused, 30010: () => !node.disabled,
    30018: () => ({ object: node.label ? elementOf({ name: node.label }) : 0 }), 30019: () => !!node.password,
    30020: () => node.window ?? 0, 30022: () => !!node.offscreen, 30040: () => 'text' in node,
    30043: () => 'value' in node, 30045: () => node.value ?? '', 30046: () => !('value' in node),
    30070: () => 3, 30079: () => !!node.selected, 30086: () => node.toggle ?? 2, 30096: () => 0,
  })[id]();

  function elementOf(node, request = 0): number {
    if (!node) return 0;
    const { ids = [], scope = 1 } = request ? dataOf(request) : {};
    if (scope & 2) fetched.push(node.name);
    const snapshot = { ...node };
    const pattern = () =>
      TextPattern({
        DocumentRange: (out) => put(out, rangeOf(node.text, [0, node.text.length])),
        GetSelection: (out) => put(out, listOf([() => rangeOf(node.text, node.selection)])),
      });
    const children =
      scope & 2 && node.children?.map((child) => () => elementOf(child, childRequests.get(request)));
    const methods = {
      BuildUpdatedCache: (next, out) => put(out, node.gone ? 0 : elementOf(node, next)),
      GetCurrentPropertyValue: (id, out) => putVariant(out, propertyOf(node, int(id))),
      GetCachedPropertyValue: (id, out) =>
        putVariant(out, ids.includes(int(id)) ? propertyOf(snapshot, int(id)) : undefined),
      GetCurrentPatternAs: (id, _interface, out) => put(out, int(id) === 10014 ? pattern() : 0),
      GetCachedChildren: (out) => put(out, children ? listOf(children) : 0),
    };
    return Element(methods, node);
  }

  const childRequests = new Map<number, number>();
  function createRequest() {
    const data = { ids: [], scope: 1 };
    const request = Request(
      {
        AddProperty: (id) => void data.ids.push(int(id)),
        SetTreeScope: (scope) => void (data.scope = int(scope)),
      },
      data,
    );
    childRequests.set(request, Request({}, { ids: data.ids }));
    return request;
  }

  registerClass(guid('e22ad333-b25f-460c-83d0-0581107395c9'), () =>
    Automation({
      SetConnectionTimeout() {},
      SetTransactionTimeout() {},
      CreateCacheRequest: (out) => put(out, createRequest()),
      ElementFromHandleBuildCache: (window, request, out) =>
        put(
          out,
          elementOf(
            nodes.find((node) => node.window === window),
            request,
          ),
        ),
      GetFocusedElementBuildCache: (request, out) =>
        put(
          out,
          elementOf(
            nodes.find((node) => node.focused),
            request,
          ),
        ),
      ControlViewWalker: (out) =>
        put(
          out,
          Walker({
            GetParentElementBuildCache: (of, request, parent) =>
              put(parent, elementOf(dataOf(of).parent, request)),
          }),
        ),
    }),
  );
  return { fetched };
}
