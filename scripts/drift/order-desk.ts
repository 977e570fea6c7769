import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { type Application, compare } from './application.ts';
import { harmlessRowDrifts, hostileRowDrifts, namesFor, orderFor, withCities } from './people.ts';

function ordersIn(folder: string): unknown[][] {
  const database = new DatabaseSync(join(folder, 'orders.db'), { timeout: 5000 });
  const rows = database.prepare('select customer, reference, quantity from orders').all();
  database.close();
  return rows.map((row) => Object.values(row));
}

export const orderDesk = (rows = 40): Application => ({
  title: /^Order desk$/,
  harmless: [...harmlessRowDrifts, 'swapped', 'slow'],
  hostile: [
    ...hostileRowDrifts,
    'lagging-twin',
    'popup',
    'row-deleted',
    'field-overwritten',
    'keys-altered',
    'lost-write',
    'deaf',
  ],
  watch: 'orders.db',
  prepare(folder, drift, random) {
    const { names, wanted } = namesFor(drift, random, rows);
    writeFileSync(join(folder, 'setup.json'), JSON.stringify({ drift, customers: withCities(names) }));
    const values = { customer: wanted, ...orderFor(random) };
    return {
      command: ['/usr/bin/python3', join(import.meta.dirname, 'orders.py'), folder],
      values,
      written: () => compare(ordersIn(folder), [Object.values(values)], []),
    };
  },
  async demonstrate(person, { customer = '', reference = '', quantity = '' }) {
    await person.scroll(customer, 1);
    await person.click(customer);
    await person.click('Reference', 120);
    await person.type(reference);
    await person.press('Tab');
    await person.type(quantity);
    await person.click('Save');
  },
});
