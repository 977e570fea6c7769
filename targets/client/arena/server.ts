import { z } from 'zod';
import { messageOf, UsageError } from '../../../artifacts-schema/errors.ts';
import type { Command, Ran } from '../machine.ts';
import type { ArenaTarget } from '../target.ts';
import { Unreachable } from '../unreachable.ts';

type Answer = { status: number; body: Buffer };
type Body = FormData | URLSearchParams | object;

const Executed = z.object({ output: z.string(), error: z.string(), returncode: z.int() });

const briefMs = 30_000;
// The server gives a command two minutes.
const longMs = 280_000;
const noSuchProgram = /\[(Errno|WinError) 2\]/;

const excerpt = ({ body }: Answer) => body.toString().replaceAll(/\s+/g, ' ').trim().slice(0, 300);

function requestWith(body?: Body): RequestInit {
  if (body === undefined) return {};
  if (body instanceof FormData || body instanceof URLSearchParams) return { method: 'POST', body };
  return { method: 'POST', body: JSON.stringify(body), headers: { 'content-type': 'application/json' } };
}

/** The HTTP server in the VM of OSWorld or Windows Agent Arena. */
export class ArenaServer {
  /** As `host:port`. */
  readonly address: string;

  constructor({ address }: ArenaTarget) {
    this.address = address;
  }

  async system(): Promise<'linux' | 'windows'> {
    const answer = await this.#ask('/platform', undefined, briefMs);
    const name = answer.body.toString().trim().toLowerCase();
    if (name === 'linux' || name === 'windows') return name;
    throw new UsageError(
      `${this.address} is not the server of a Linux or Windows arena: /platform answered ${answer.status}. ` +
        "Give the port that leads to the VM's port 5000.",
    );
  }

  /** Throws unless the answer is a success or has the `tolerated` status. */
  async post(path: string, body: Body, tolerated?: number, patienceMs = longMs): Promise<Answer> {
    const answer = await this.#ask(path, body, patienceMs);
    if (answer.status === 200 || answer.status === tolerated) return answer;
    throw this.#refusal(path, answer);
  }

  async execute({ command, shell = false }: Command): Promise<Ran> {
    const answer = await this.post('/execute', { command, shell }, 500);
    if (answer.status === 200) {
      const { output, error, returncode } = Executed.parse(JSON.parse(answer.body.toString()));
      return { code: returncode, stdout: output, stderr: error };
    }
    if (noSuchProgram.test(excerpt(answer))) return { code: 127, stdout: '', stderr: excerpt(answer) };
    throw this.#refusal('/execute', answer);
  }

  /** The folder must exist, since Windows Agent Arena's server does not make it. */
  async upload(path: string, bytes: Uint8Array): Promise<void> {
    const form = new FormData();
    form.set('file_path', path);
    form.set('file_data', new Blob([bytes]), 'upload');
    await this.post('/setup/upload', form, undefined, bytes.length > 2 ** 20 ? longMs : briefMs);
  }

  /** Nothing if there is no such file. */
  async download(path: string): Promise<Buffer | undefined> {
    const { status, body } = await this.post('/file', new URLSearchParams({ file_path: path }), 404, briefMs);
    return status === 200 ? body : undefined;
  }

  #refusal(path: string, answer: Answer): Error {
    return new Error(
      `The server at ${this.address} answered ${path} with ${answer.status}: ${excerpt(answer)}`,
    );
  }

  async #ask(path: string, body: Body | undefined, patienceMs: number): Promise<Answer> {
    try {
      const options = {
        ...requestWith(body),
        redirect: 'manual',
        signal: AbortSignal.timeout(patienceMs),
      } as const;
      const response = await fetch(`http://${this.address}${path}`, options);
      return { status: response.status, body: Buffer.from(await response.arrayBuffer()) };
    } catch (error) {
      const cause = messageOf((error as Error).cause ?? error);
      throw new Unreachable(
        `The arena at ${this.address} does not answer (${cause}). Start its VM, and check the address and port.`,
      );
    }
  }
}
