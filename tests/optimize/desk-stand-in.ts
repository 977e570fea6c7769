type Plan = { reason: string; actions: object[]; next: string };

const press = (key: string, expect: string, ...modifiers: string[]) => ({
  kind: 'key',
  key,
  modifiers,
  expect,
  commits: true,
});

/** Each plan of a task, aimed at the controls of the top window. The first brings up a dialog. */
function plansFor(prompt: string, window: string): object[][] {
  function at(control: RegExp) {
    const line = window.split('\n').find((each) => control.test(each)) ?? '';
    // The file manager reports no controls, and its dialog's field is in the middle of the picture.
    const [, x = 320, y = 240] = /.* at (\d+),(\d+)/.exec(line) ?? [];
    return { x: Number(x), y: Number(y) };
  }
  const type = (control: RegExp, text = '') => ({ kind: 'type', at: at(control), text });
  const click = (control: RegExp, expect = 'changes') => [
    { kind: 'click', at: at(control), expect, commits: true },
  ];
  function naming(name: string): object[][] {
    const [typing, enter] = [type(/^- text .*focused/, name), press('Enter', 'closes')];
    return name.includes(' ') ? [[typing, enter]] : [[typing], [enter]];
  }
  const [, note, file, folder] = /type the note "(.*)" and save it as (.*) in (\S+)\./.exec(prompt) ?? [];
  const [, created] = /Create a folder in it named "(.*)"/.exec(prompt) ?? [];
  const [, old, replacement] = /Replace every "(.*)" with "(.*)"/.exec(prompt) ?? [];
  if (note)
    return [
      [type(/text area/, note), press('s', 'opens-dialog', 'Control', 'Shift')],
      ...naming(`${folder}/${file}`),
    ];
  if (created) return [[press('n', 'opens-dialog', 'Control', 'Shift')], ...naming(created)];
  return [
    [press('r', 'opens-dialog', 'Control')],
    [type(/^- text "Search for/, old)],
    [type(/^- text "Replace with/, replacement)],
    ...[click(/box "Replace all in/), click(/button "Replace All"/), click(/button "Close"/, 'closes')],
    [press('s', 'changes', 'Control')],
  ];
}

/**
 * A model that knows three kinds of task, and goes by what its harness tells it. Once it has filled a dialog in and is
 * told of none, it takes the task for done. It confirms a name with a space at once, so some tasks pass all the same.
 */
export function planReply(prompt: string): Plan {
  const [, top = ''] = prompt.split(/^## Window /m);
  const made = Number([...prompt.matchAll(/Reason: "Part (\d+)/g)].at(-1)?.[1] ?? 0);
  const actions = plansFor(prompt, top)[made];
  if (actions && (made !== 2 || /^.*\(dialog/.test(top)))
    return { reason: `Part ${made + 1} of the task.`, actions, next: 'look' };
  return { reason: 'It is filled in, and no dialog is listed, so it is done.', actions: [], next: 'done' };
}
