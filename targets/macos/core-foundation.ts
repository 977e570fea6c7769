import koffi from 'koffi';
import { bind, wide } from '../native/ffi.ts';

export const framework = (name: string): string => `/System/Library/Frameworks/${name}.framework/${name}`;

export const cf = bind(framework('CoreFoundation'), {
  CFArrayGetCount: ['intptr', 'void *'],
  CFArrayGetValueAtIndex: ['void *', 'void *', 'intptr'],
  CFBooleanGetValue: ['bool', 'void *'],
  CFDictionaryCreate: ['void *', 'void *', 'void *', 'void *', 'intptr', 'void *', 'void *'],
  CFDictionaryGetValue: ['void *', 'void *', 'void *'],
  CFNumberGetValue: ['bool', 'void *', 'intptr', 'void *'],
  CFRelease: ['void', 'void *'],
  CFStringCreateWithCharacters: ['void *', 'void *', 'void *', 'intptr'],
  CFStringGetCString: ['bool', 'void *', 'void *', 'intptr', 'uint'],
  CFUserNotificationCancel: ['int', 'void *'],
  CFUserNotificationCreate: ['void *', 'void *', 'double', 'intptr', 'void *', 'void *'],
  CFUserNotificationReceiveResponse: ['int', 'void *', 'double', 'void *'],
  CFUserNotificationUpdate: ['int', 'void *', 'double', 'intptr', 'void *'],
});

export type Reference = ReturnType<typeof cf.CFDictionaryGetValue>;

/** Lends `use` an object that a Create or Copy function gave, and then releases it. */
export function owning<T>(object: Reference, use: (object: Reference) => T): T {
  try {
    return use(object);
  } finally {
    if (object) cf.CFRelease(object);
  }
}

const strings = new Map<string, Reference>();

/** Kept for good, so it is for the few fixed texts that we use. */
export function constantString(text: string): Reference {
  if (!strings.has(text)) strings.set(text, cf.CFStringCreateWithCharacters(null, wide(text), text.length));
  return strings.get(text) ?? null;
}

const entryOf = (dictionary: Reference, key: string): Reference =>
  cf.CFDictionaryGetValue(dictionary, constantString(key));

export function numberIn(dictionary: Reference, key: string): number {
  const [entry, asDouble, out] = [entryOf(dictionary, key), 13, new Float64Array(1)];
  if (entry) cf.CFNumberGetValue(entry, asDouble, out);
  return out[0] ?? 0;
}

export function flagIn(dictionary: Reference, key: string): boolean {
  const entry = entryOf(dictionary, key);
  return entry !== null && cf.CFBooleanGetValue(entry);
}

export function textIn(dictionary: Reference, key: string): string {
  const [entry, utf8, out] = [entryOf(dictionary, key), 0x08000100, Buffer.alloc(1024)];
  return entry && cf.CFStringGetCString(entry, out, out.length, utf8)
    ? out.toString('utf8', 0, out.indexOf(0))
    : '';
}

export function createDictionary(content: Record<string, string>): Reference {
  const library = koffi.load(framework('CoreFoundation'));
  const callbacksFor = (side: string) => library.symbol(`kCFTypeDictionary${side}CallBacks`) as bigint;
  const addressesOf = (texts: string[]) =>
    BigUint64Array.from(texts, (text) => constantString(text) as bigint);
  const [keys, values] = [addressesOf(Object.keys(content)), addressesOf(Object.values(content))];
  return cf.CFDictionaryCreate(null, keys, values, keys.length, callbacksFor('Key'), callbacksFor('Value'));
}

export const itemsOf = (array: Reference): Reference[] =>
  Array.from({ length: array ? cf.CFArrayGetCount(array) : 0 }, (_, index) =>
    cf.CFArrayGetValueAtIndex(array, index),
  );
