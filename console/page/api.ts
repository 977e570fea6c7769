import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { messageOf } from '../../artifacts-schema/errors.ts';
import type { Api } from '../server/api.ts';
import type { Line, News } from '../server/endpoint.ts';
import { t } from './language.ts';

export type RequestOf<Name extends keyof Api> = ReturnType<Api[Name]['parse']>;
export type ReplyOf<Name extends keyof Api> = Awaited<ReturnType<Api[Name]['answer']>>;
export type Options = { signal?: AbortSignal; onNews?: (news: News) => void };

async function* linesOf({ body }: Response): AsyncGenerator<Line> {
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = '';
  for (let chunk = await reader?.read(); chunk?.value !== undefined; chunk = await reader?.read()) {
    const lines = chunk.value.split('\n');
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? '';
    for (const line of lines) yield JSON.parse(line) as Line;
  }
  if (rest) yield JSON.parse(rest) as Line;
}

export async function ask<Name extends keyof Api>(
  name: Name,
  request: RequestOf<Name>,
  { signal, onNews }: Options = {},
): Promise<ReplyOf<Name>> {
  const gone = new Error(
    t('The console has stopped. Run "reprise console" again, and open the new address.'),
  );
  const response = await fetch(`api/${name}`, {
    method: 'POST',
    body: JSON.stringify(request),
    signal,
  }).catch(() => undefined);
  if (!response || response.status === 401) throw gone;
  let last: Exclude<Line, { news: News }> | undefined;
  // To the end, or the browser holds the request open.
  for await (const line of linesOf(response)) {
    if ('news' in line) onNews?.(line.news);
    else last = line;
  }
  if (!last) throw gone;
  if ('error' in last) throw new Error(last.error);
  return last.reply as ReplyOf<Name>;
}

export type Answer<T> = { value?: T; error?: string; reload: () => void };

/** Asks, and again after `againMs` for as long as that gives a number. A hidden tab waits, and asks nothing. */
export function useAnswer<Name extends keyof Api>(
  name: Name,
  request: RequestOf<Name>,
  againMs?: (value: ReplyOf<Name>) => number | false,
): Answer<ReplyOf<Name>> {
  const [seen, setSeen] = useState<{ value?: ReplyOf<Name>; error?: string }>({});
  const [round, setRound] = useState(0);
  // Before the page is laid out and painted, so that the server works meanwhile.
  useLayoutEffect(() => {
    const { signal, abort } = aborter();
    let waitMs: number | false | undefined;
    async function look(): Promise<void> {
      try {
        const value = await ask(name, request, { signal });
        waitMs = againMs?.(value);
        if (!signal.aborted) setSeen({ value });
      } catch (error) {
        if (!signal.aborted) setSeen(({ value }) => ({ value, error: messageOf(error) }));
      }
      if (waitMs) setTimeout(() => requestAnimationFrame(() => signal.aborted || void look()), waitMs);
    }
    void look();
    return abort;
  }, [name, JSON.stringify(request), round]);
  return { ...seen, reload: () => setRound((last) => last + 1) };
}

function aborter() {
  const controller = new AbortController();
  return { signal: controller.signal, abort: () => controller.abort() };
}

export type Task = ReturnType<typeof useTask>;

/** Something that a person starts. It does one thing at a time, so a double click does it once. */
export function useTask() {
  const [state, setState] = useState<{ busy?: boolean; error?: string; note?: string }>({});
  const current = useRef<ReturnType<typeof aborter>>();
  function start(work: (options: Options) => Promise<unknown>): void {
    if (current.current) return;
    const { signal } = (current.current = aborter());
    setState({ busy: true });
    work({ signal, onNews: (news) => 'note' in news && setState({ busy: true, note: news.note }) })
      .then(
        () => setState({}),
        (error: unknown) => setState(signal.aborted ? {} : { error: messageOf(error) }),
      )
      .finally(() => (current.current = undefined));
  }
  return { ...state, start, cancel: () => current.current?.abort() };
}

export function toBase64(blob: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.addEventListener('load', () => resolve((reader.result as string).replace(/^.*,/, '')));
    reader.addEventListener('error', () => reject(reader.error));
    reader.readAsDataURL(blob);
  });
}
