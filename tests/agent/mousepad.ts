import { randomUUID } from 'node:crypto';

export function mousepadContext() {
  const run = randomUUID();
  const main = { application: 'mousepad', kind: 'main', titles: ['${*}Mousepad'], origin: 'start' };
  return { run, lease: run, windows: { main }, values: {}, secrets: [], pictures: {} };
}

export const mousepadStep = (target, action) => ({
  ...{ kind: 'step', id: 'only', from: 'start', to: 'end', summary: 'Act', window: 'main' },
  ...{ target, action, effects: [], commits: false },
});
