import koffi from 'koffi';
import { bind, callback, memoryAt } from '../../../targets/native/ffi.ts';

const ole = bind('ole32.dll', {
  CoRegisterClassObject: ['int', 'void *', 'intptr', 'uint', 'uint', 'void *'],
});
const automation = bind('oleaut32.dll', {
  SafeArrayCreateVector: ['intptr', 'uint16', 'int', 'uint'],
  SafeArrayPutElement: ['int', 'intptr', 'void *', 'void *'],
  SysAllocString: ['intptr', 'void *'],
});
const notImplemented = 0x80004001 | 0;

type Methods = Record<string, (...values: number[]) => void>;
const objects = new Map<number, { methods: Methods; references: number; data: unknown }>();

/** Calls of methods that the object does not have, or on an object that was released: a wrong slot shows here. */
export const faults: string[] = [];
export const liveObjects = () => [...objects.values()].filter(({ references }) => references > 0).length;
export const dataOf = (object: number) => objects.get(object).data;

export const put = (out: number, value: number) => void memoryAt(out, 8).writeBigInt64LE(BigInt(value));
export const putText = (out: number, text: string) =>
  put(out, automation.SysAllocString(Buffer.from(`${text}\0`, 'utf16le')));

export function putVariant(out: number, value) {
  const typed = (type: number) => memoryAt(out, 2).writeUInt16LE(type);
  if (value instanceof Float64Array || value instanceof Int32Array) {
    const type = value instanceof Float64Array ? 5 : 3;
    const array = automation.SafeArrayCreateVector(type, 0, value.length);
    for (const index of value.keys())
      automation.SafeArrayPutElement(array, Int32Array.of(index), value.subarray(index));
    typed(0x2000 | type);
    put(out + 8, array);
  } else if (typeof value === 'string') {
    typed(8);
    putText(out + 8, value);
  } else {
    typed({ boolean: 11, number: 3, object: 13, undefined: 0 }[typeof value]);
    put(out + 8, value === true ? 0xffff : Number(value?.object ?? value ?? 0));
  }
}

/** Gives a maker of objects whose table has these methods, in this order, after IUnknown's. */
export function comInterface(order: string) {
  const names = ['QueryInterface', 'AddRef', 'Release', ...order.trim().split(/\s+/)];
  const table = koffi.alloc('void *', names.length);
  for (const [slot, name] of names.entries()) {
    const method = callback(['int', 'intptr', 'intptr', 'intptr', 'intptr'], (self, ...values) => {
      const object = objects.get(self);
      if (object.references <= 0) faults.push(`${name} after the last Release`);
      if (name === 'QueryInterface') put(values[1], self);
      if (slot < 3) object.references += name === 'Release' ? -1 : 1;
      else if (object.methods[name]) object.methods[name](...values);
      else return (faults.push(name), notImplemented);
      return 0;
    });
    koffi.encode(table, 8 * slot, 'void *', method);
  }
  return (methods: Methods, data?: unknown): number => {
    const object = koffi.alloc('void *', 1);
    koffi.encode(object, 'void *', table);
    objects.set(Number(object), { methods, references: 1, data });
    return Number(object);
  };
}

export function registerClass(classId: Buffer, create: () => number) {
  const factory = comInterface('CreateInstance LockServer')({
    CreateInstance: (_outer, _id, out) => put(out, create()),
  });
  ole.CoRegisterClassObject(classId, factory, 1, 1, new Uint32Array(1));
}
