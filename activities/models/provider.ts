import type { ModelSetup, Reply } from '../../artifacts-schema/model.ts';
import type { Translator } from './computer/gestures.ts';
import type { Line } from './line.ts';

/** An image is a PNG. */
export type Part = { text: string } | { image: Uint8Array };

export type Prompt = {
  /** Letters, digits and dashes, such as `compile`. It names the call in accounts. */
  purpose: string;
  system: string;
  /** What stays the same from call to call. It goes first, and is marked for the provider's cache. */
  stable?: Part[];
  parts: Part[];
};

export type JsonSchema = Record<string, unknown>;

/** With a `schema` it asks for JSON. With a `screen` it offers the computer-use tool. */
export type Request = Prompt & {
  schema?: JsonSchema;
  screen?: Uint8Array;
  /** A turn that only asked to see the screen, which is then its answer. */
  earlierTurn?: unknown[];
};

export type Access = { key?: string; environment: NodeJS.ProcessEnv };
export type Connection = { setup: ModelSetup; access: Access; line: Line };

/** One protocol. Deadlines, HTTP errors, accounts and parsing are the same for all, and are not its concern. */
export type Dialect = {
  send(request: Request, connection: Connection): Promise<Reply>;
  /** Something free that needs the same sign-in. */
  greet(connection: Connection): Promise<unknown>;
  /** Absent if it has no computer-use tool of its own. */
  translate?: Translator;
};

export const partsOf = ({ stable = [], parts, screen }: Request): Part[] => [
  ...stable,
  ...parts,
  ...(screen ? [{ image: screen }] : []),
];

export const base64 = (image: Uint8Array): string => Buffer.from(image).toString('base64');

export const dataUrl = (image: Uint8Array): string => `data:image/png;base64,${base64(image)}`;
