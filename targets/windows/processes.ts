import { win32 as path } from 'node:path';
import koffi from 'koffi';
import type { LaunchCommand } from '../../artifacts-schema/screen.ts';
import { bind, memoryAt } from '../native/ffi.ts';
import { kernel32, writtenText } from './win32.ts';

const { NtQueryInformationProcess } = bind('ntdll.dll', {
  NtQueryInformationProcess: ['int', 'intptr', 'int', 'void *', 'uint', 'void *'],
});
const { CommandLineToArgvW } = bind('shell32.dll', { CommandLineToArgvW: ['intptr', 'str16', 'void *'] });

const rights = { query: 0x1000, read: 0x10 };
/** Within PROCESS_BASIC_INFORMATION, the PEB and RTL_USER_PROCESS_PARAMETERS. */
const offsets = { environmentBlock: 8, parameters: 0x20, directory: 0x38, commandLine: 0x70 };

function withProcess<T>(pid: number, access: number, use: (process: number) => T): T | undefined {
  const process = kernel32.OpenProcess(access, 0, pid);
  if (!process) return undefined;
  try {
    return use(process);
  } finally {
    kernel32.CloseHandle(process);
  }
}

const programOf = (process: number): string =>
  writtenText(
    (out, size) => kernel32.QueryFullProcessImageNameW(process, 0, out, Uint32Array.of(size)),
    4096,
  );

export const applicationOf = (pid: number): string =>
  path.parse(withProcess(pid, rights.query, programOf) ?? '').name.toLowerCase();

function startedWith(process: number): { commandLine: string; directory: string } {
  const addressIn = (memory: Buffer, offset = 0) => Number(memory.readBigUInt64LE(offset));
  function read(address: number, bytes: number): Buffer {
    const memory = Buffer.alloc(bytes);
    kernel32.ReadProcessMemory(process, address, memory, bytes, null);
    return memory;
  }
  const basic = Buffer.alloc(48);
  NtQueryInformationProcess(process, 0, basic, basic.length, null);
  const parameters = addressIn(read(addressIn(basic, offsets.environmentBlock) + offsets.parameters, 8));
  function unicodeString(offset: number): string {
    const header = read(parameters + offset, 16);
    return read(addressIn(header, 8), header.readUInt16LE()).toString('utf16le');
  }
  return { commandLine: unicodeString(offsets.commandLine), directory: unicodeString(offsets.directory) };
}

function wordsOf(commandLine: string): string[] {
  const count = new Int32Array(1);
  const list = CommandLineToArgvW(commandLine, count);
  const addresses = memoryAt(list, 8 * (count[0] ?? 0));
  const words = Array.from({ length: addresses.length / 8 }, (_, index) =>
    koffi.decode.string16(addresses.readBigUInt64LE(8 * index)),
  );
  kernel32.LocalFree(list);
  return words;
}

export const launchCommandOf = (pid: number): LaunchCommand | undefined =>
  withProcess(pid, rights.query | rights.read, (process) => {
    const { commandLine, directory } = startedWith(process);
    if (!commandLine) return undefined;
    return {
      command: [programOf(process), ...wordsOf(commandLine).slice(1)],
      directory: path.resolve(directory),
    };
  });
