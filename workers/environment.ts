import type { Caller } from '../artifacts-schema/operations/stack.ts';

export type Variables = Record<string, string>;

/** Otherwise glibc keeps freed memory for each thread, and a process that handles pictures only ever grows. */
export const thriftyAllocator = { MALLOC_ARENA_MAX: '2', MALLOC_MMAP_THRESHOLD_: '131072' };

const taskSecret = /^REPRISE_SECRET_/i;
const credential = /^(AWS_(ACCESS_KEY_ID|SECRET_ACCESS_KEY|SESSION_TOKEN)|TEMPORAL_API_KEY)$/i;

/** Each belongs to one caller's endpoint, so the SDKs must not find it in the worker's own environment. */
const modelCredential =
  /^((OPENAI|ANTHROPIC|GOOGLE|GEMINI|CODEX)_(API_KEY|ADMIN_KEY|AUTH_TOKEN|CUSTOM_HEADERS))$/i;

/** Those that say which desktop a shell is on, or how it logs in to another. */
const session =
  /^(DISPLAY|WAYLAND_DISPLAY|XAUTHORITY|XDG_SESSION_TYPE|XDG_RUNTIME_DIR|(DBUS_SESSION|AT_SPI)_BUS_ADDRESS|SSH_AUTH_SOCK|WSL_INTEROP|REPRISE_(WINDOWS_NODE|SANDBOX|DESKTOP_STATE|AUDIT_LOGS|SSH_.*))$/;

function keep(variables: NodeJS.ProcessEnv, wanted: (name: string) => boolean): Variables {
  return Object.fromEntries(
    Object.entries(variables).flatMap(([name, value]) =>
      value !== undefined && wanted(name) ? [[name, value]] : [],
    ),
  );
}

const isSecret = (name: string) =>
  taskSecret.test(name) || credential.test(name) || modelCredential.test(name);

export const withoutSecrets = (variables: NodeJS.ProcessEnv): Variables =>
  keep(variables, (name) => !isSecret(name));

export const sessionVariables = (variables: NodeJS.ProcessEnv): Variables =>
  keep(variables, (name) => session.test(name));

/** A sandbox gives the variables that must be unset as empty, and some programs take those for set. */
export const overlaid = (variables: NodeJS.ProcessEnv, sandbox: Variables): Variables =>
  keep({ ...variables, ...sandbox }, (name) => sandbox[name] !== '');

/** The stack needs the credentials of its store and cluster, and belongs to no one task or desktop. */
export const stackEnvironment = (): Variables =>
  keep(process.env, (name) => !taskSecret.test(name) && !modelCredential.test(name) && !session.test(name));

export const thisCaller = (): Caller => ({
  environment: withoutSecrets(process.env),
  directory: process.cwd(),
  secrets: keep(process.env, isSecret),
});
