import { flags, startClassroom } from '../support/teaching.ts';

export const line = { part: 'Bolt', count: '40' };

/** A classroom with the invoice form open. COUNTER_TOOLKIT picks the toolkit. */
export async function startInvoicing() {
  const toolkit = process.env.COUNTER_TOOLKIT ?? 'gtk';
  const room = await startClassroom();
  const form = room.orderForm(toolkit, ['counter/invoice.py', toolkit], '^Invoice$');

  async function fill(name: string, text: string) {
    await form.click(name);
    await room.xdotool('type', text);
  }

  async function addLine({ part, count, licence }: Record<string, string>) {
    await fill('Part', part);
    await fill('Count', count);
    if (licence) await fill('Licence', licence);
    await form.click('Add line');
  }

  async function read(name: string) {
    await room.xdotool('mousemove', ...(await form.placeOf(name)));
    await room.xdotool('key', 'Pause');
  }

  /** With the rows that it wrote. */
  async function run(name: string, values: object) {
    const before = form.rows('id').length;
    const result = await room.run(name, values);
    return { ...result, written: form.rows('part, count, licence').slice(before) };
  }

  const teach = (name: string, args: string[], values: object, demonstrate) =>
    room.teach(name, [...args, ...flags('--param', values)], demonstrate);

  const teachWithReads = () =>
    teach('invoice', ['--read', 'price', '--read', 'receipt'], line, async () => {
      await fill('Part', line.part);
      await read('price');
      await fill('Count', line.count);
      await form.click('Add line');
      await form.click('Save');
      await form.logged(/save/);
      await read('receipt');
    });

  await form.open();
  return { room, form, addLine, run, teach, teachWithReads };
}
