import koffi, { type TypeObject } from 'koffi';
import { bind, memoryAt, written } from '../../native/ffi.ts';

const ole = bind('ole32.dll', {
  CLSIDFromString: ['int', 'str16', 'void *'],
  CoCreateInstance: ['int', 'void *', 'intptr', 'uint', 'void *', 'void *'],
  CoInitializeEx: ['int', 'intptr', 'uint'],
});
const automation = bind('oleaut32.dll', {
  SysFreeString: ['void', 'intptr'],
  SysStringLen: ['uint', 'intptr'],
  VariantClear: ['int', 'void *'],
});

const multithreaded = 0;
ole.CoInitializeEx(0, multithreaded);

export function guid(text: string): Buffer {
  const id = Buffer.alloc(16);
  ole.CLSIDFromString(`{${text}}`, id);
  return id;
}

/** A VARIANT is too large for a register, so one that is passed by value goes by address like any other memory. */
type Argument = number | ArrayBufferView;
const prototypes: TypeObject[] = [];

/** Calls the method in a slot of an object's table, and gives its HRESULT. With no object, it fails. */
export function invoke(object: number, slot: number, ...values: Argument[]): number {
  if (!object) return -1;
  const table = Number(memoryAt(object, 8).readBigUInt64LE());
  const method = memoryAt(table + 8 * slot, 8).readBigUInt64LE();
  const all = [object, ...values].map((value) =>
    typeof value === 'number' ? BigInt.asUintN(64, BigInt(value)) : value,
  );
  const prototype = (prototypes[all.length] ??= koffi.proto(
    'int',
    all.map(() => 'void *'),
  ));
  return koffi.call(method, prototype, ...all) as number;
}

const unknown = { QueryInterface: 0, AddRef: 1, Release: 2 };
export const retain = (object: number): void => void invoke(object, unknown.AddRef);
export const release = (object: number): void => void invoke(object, unknown.Release);

let borrowed: number[] = [];

/** Notes a reference that `releasingAfter` is to give back. */
export function borrow(object: number): number {
  borrowed.push(object);
  return object;
}

export function releasingAfter<T>(work: () => T): T {
  try {
    return work();
  } finally {
    borrowed.forEach(release);
    borrowed = [];
  }
}

/** Zero where the class is not installed. */
export function createObject(classId: string, interfaceId: string): number {
  const inProcess = 1;
  return written((out) => ole.CoCreateInstance(guid(classId), 0, inProcess, guid(interfaceId), out));
}

// Each of these calls a method whose last parameter receives the answer, and gives zero or nothing if it fails.

export const numberFrom = (object: number, slot: number, ...values: Argument[]): number =>
  written((out) => invoke(object, slot, ...values, out));

export const objectFrom = (object: number, slot: number, ...values: Argument[]): number =>
  borrow(numberFrom(object, slot, ...values));

export const asInterface = (object: number, id: Buffer): number =>
  objectFrom(object, unknown.QueryInterface, id);

function textAt(string: number): string {
  const length = automation.SysStringLen(string);
  return length ? memoryAt(string, 2 * length).toString('utf16le') : '';
}

export function textFrom(object: number, slot: number, ...values: Argument[]): string {
  const string = numberFrom(object, slot, ...values);
  const text = textAt(string);
  automation.SysFreeString(string);
  return text;
}

export const variantBytes = 24;
const types = { integer: 3, real: 5, text: 8, dispatch: 9, boolean: 11, object: 13, array: 0x2000 };
export type Variant = number | boolean | string | number[] | { object: number } | undefined;

export function integerVariant(value: number): Buffer {
  const variant = Buffer.alloc(variantBytes);
  variant.writeUInt16LE(types.integer);
  variant.writeInt32LE(value, 8);
  return variant;
}

/** A SAFEARRAY of one dimension: the size of an item is at 4, their address at 16 and their count at 24. */
function itemsOf(array: number): ArrayBuffer {
  const header = memoryAt(array, 32);
  const bytes = header.readUInt32LE(4) * header.readUInt32LE(24);
  return Uint8Array.from(bytes ? memoryAt(Number(header.readBigUInt64LE(16)), bytes) : []).buffer;
}

function valueOf(variant: Buffer): Variant {
  const address = Number(variant.readBigUInt64LE(8));
  switch (variant.readUInt16LE()) {
    case types.integer:
      return variant.readInt32LE(8);
    case types.boolean:
      return variant.readInt16LE(8) !== 0;
    case types.text:
      return textAt(address);
    case types.array | types.integer:
      return address ? [...new Int32Array(itemsOf(address))] : [];
    case types.array | types.real:
      return address ? [...new Float64Array(itemsOf(address))] : [];
    case types.dispatch:
    case types.object:
      retain(address);
      return { object: borrow(address) };
    default:
      return undefined;
  }
}

/** Reads a VARIANT, and frees what it holds. */
export function takeVariant(variant: Buffer): Variant {
  const value = valueOf(variant);
  automation.VariantClear(variant);
  return value;
}

export function variantFrom(object: number, slot: number, ...values: Argument[]): Variant {
  const variant = Buffer.alloc(variantBytes);
  invoke(object, slot, ...values, variant);
  return takeVariant(variant);
}

export const objectIn = (variant: Variant): number =>
  typeof variant === 'object' && 'object' in variant ? variant.object : 0;
