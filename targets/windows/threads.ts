import {
  isMainThread,
  MessageChannel,
  type MessagePort,
  receiveMessageOnPort,
  Worker,
  workerData,
} from 'node:worker_threads';
import { messageOf } from '../../artifacts-schema/errors.ts';

const jobs = {
  pump: () => import('./pump-thread.ts'),
  accessibility: () => import('./accessibility/thread.ts'),
};

type Methods = Record<string, (...values: never[]) => unknown>;
type Request = { id: number; method: string; values: never[] };
type Report<Event> = { event: Event } | { id: number; result: unknown } | { id: number; error: string };
type Start = { windowsJob: keyof typeof jobs; port: MessagePort; settings: never };

/** A thread's side of its channel. */
export type Link<Event> = {
  emit(event: Event): void;
  /** Answers calls as they come, through the thread's event loop. */
  serve(methods: Methods): void;
  /** Answers the calls that are waiting, for a thread that never returns to its event loop. */
  serveWaiting(methods: Methods): void;
};

function drain(port: MessagePort, handle: (message: never) => void): void {
  for (let next; (next = receiveMessageOnPort(port));) handle(next.message as never);
}

function linkTo(port: MessagePort): Link<unknown> {
  const answerWith = (methods: Methods) => (request: Request) => {
    try {
      port.postMessage({ id: request.id, result: methods[request.method]?.(...request.values) });
    } catch (error) {
      port.postMessage({ id: request.id, error: messageOf(error) });
    }
  };
  return {
    emit: (event) => port.postMessage({ event }),
    serve: (methods) => void port.on('message', answerWith(methods)),
    serveWaiting: (methods) => drain(port, answerWith(methods)),
  };
}

/** Starts this module again on a new thread. In the agent's bundle that is the bundle, whose entry then loads this. */
export function startThread<Served extends Methods, Event = never>(
  windowsJob: keyof typeof jobs,
  settings?: unknown,
  onEvent?: (event: Event) => void,
) {
  const { port1: port, port2 } = new MessageChannel();
  const worker = new Worker(new URL(import.meta.url), {
    workerData: { windowsJob, port: port2, settings },
    transferList: [port2],
  });
  const ended = new Promise<never>((_, reject) => {
    worker.on('error', reject).on('exit', () => reject(new Error(`The ${windowsJob} thread has ended.`)));
  });
  const pending = new Map<number, PromiseWithResolvers<unknown>>();
  let lastId = 0;
  ended.catch((error: unknown) => pending.forEach(({ reject }) => reject(error)));

  function receive(report: Report<Event>): void {
    if ('event' in report) return onEvent?.(report.event);
    if ('error' in report) pending.get(report.id)?.reject(new Error(report.error));
    else pending.get(report.id)?.resolve(report.result);
    pending.delete(report.id);
  }
  port.on('message', receive);

  return {
    /** Rejects when the thread ends, for whatever reason. */
    ended,
    call: <Name extends keyof Served>(method: Name, ...values: Parameters<Served[Name]>) => {
      const answer = Promise.withResolvers<unknown>();
      pending.set(++lastId, answer);
      port.postMessage({ id: lastId, method, values });
      return answer.promise as Promise<ReturnType<Served[Name]>>;
    },
    /** Delivers, now, every event that the thread has emitted. */
    deliverEvents: () => drain(port, receive),
    /** The thread ends when it has nothing left to do. Terminating it within a native call would abort the process. */
    stop: async (): Promise<void> => {
      port.close();
      await ended.catch(() => {});
    },
  };
}

const start = isMainThread ? undefined : (workerData as Start | undefined);
if (start?.windowsJob)
  void jobs[start.windowsJob]().then(({ run }) => run(linkTo(start.port), start.settings));
