import koffi from 'koffi';

/** What each C type is to JavaScript. Handles and addresses are `intptr`; memory of our own is `void *`. */
type Values = {
  void: void;
  bool: boolean;
  int16: number;
  uint16: number;
  int: number;
  uint: number;
  int64: number;
  intptr: number;
  float: number;
  double: number;
  str16: string | null;
  'void *': ArrayBufferView | bigint | null;
};
type CType = keyof Values;
type Signature = readonly [result: CType, ...parameters: CType[]];
type ValuesOf<Types extends CType[]> = { [Index in keyof Types]: Values[Types[Index]] };
type FunctionOf<S> = S extends readonly [infer Result extends CType, ...infer Parameters extends CType[]]
  ? (...values: ValuesOf<Parameters>) => Values[Result]
  : never;

export const wide = (text: string): Buffer => Buffer.from(`${text}\0`, 'utf16le');

/** Binds a library's functions, each given as its result's type and then its parameters'. */
export function bind<const Table extends Record<string, Signature>>(library: string, table: Table) {
  const loaded = koffi.load(library);
  const functions = Object.entries(table).map(([name, [result, ...parameters]]) => {
    const native = loaded.func(name, result, parameters);
    // Within a callback, koffi 3.5 can copy a string over memory that is in use. It does not copy a buffer.
    const withBuffers = (...values: unknown[]): unknown =>
      native(...values.map((value) => (typeof value === 'string' ? wide(value) : value)));
    return [name, parameters.includes('str16') ? withBuffers : native];
  });
  return Object.fromEntries(functions) as { [Name in keyof Table]: FunctionOf<Table[Name]> };
}

/** A pointer through which C can call `handler` for as long as this thread lives. */
export function callback<const S extends Signature>(signature: S, handler: FunctionOf<S>): bigint {
  const [result, ...parameters] = signature;
  return koffi.register(handler, koffi.pointer(koffi.proto(result, parameters)));
}

/** A C structure of numbers, laid out as the platform's compiler would. */
export function struct<Member extends string>(members: Record<Member, CType>) {
  const type = koffi.struct(members);
  return {
    size: type.size,
    /** Members that are left out are zero. */
    create(values: Partial<Record<Member, number | bigint>> = {}, size = type.size): Buffer {
      const memory = Buffer.alloc(size);
      koffi.encode(memory, type, values);
      return memory;
    },
    read: (source: Buffer | number) =>
      koffi.decode(typeof source === 'number' ? BigInt(source) : source, type) as Record<Member, number>,
  };
}

/** Memory that C owns, without a copy. It must not be used once C has freed it. */
export const memoryAt = (address: number, bytes: number): Buffer =>
  Buffer.from(koffi.view(BigInt(address), bytes));

/** Calls a function that writes one number, handle or address of up to 64 bits. Zero if it writes none. */
export function written(call: (out: Buffer) => unknown): number {
  const out = Buffer.alloc(8);
  call(out);
  return Number(out.readBigInt64LE());
}
