import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as pause } from 'node:timers/promises';
import { type Application, compare } from './application.ts';
import { harmlessRowDrifts, hostileRowDrifts, namesFor, orderFor, withCities } from './people.ts';

/** It reaches nothing but this machine. */
export const chromiumFlags = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--no-first-run',
  '--host-resolver-rules=MAP * ~NOTFOUND , EXCLUDE 127.0.0.1',
  '--no-proxy-server',
  '--password-store=basic',
  '--disable-gpu',
  // Containers seldom allow its sandbox, and it shows only our own pages. The second hides the warning.
  '--no-sandbox',
  '--test-type',
];

export const chromiumAt = (address: string, profile: string, size = '900,700'): string[] => [
  'chromium',
  ...chromiumFlags,
  // With no accessibility bus to join, this does nothing.
  '--force-renderer-accessibility',
  // It would offer to save a password, over the page.
  '--incognito',
  `--user-data-dir=${profile}`,
  `--window-size=${size}`,
  `--app=${address}`,
];

function pageOf(names: string[], drift: string): string {
  const rows = withCities(names).map(
    ([name, city]) =>
      `<tr><td>${name}<td>${city}<td><button type=button onclick="customer.value='${name}';chosen.textContent='For ${name}'">Choose</button>`,
  );
  const fields = ['Reference', 'Quantity'].map(
    (name) => `<p><label for=${name}>${name}</label> <input id=${name} name=${name} autocomplete=off>`,
  );
  return `<!doctype html><title>Web orders</title><meta name=color-scheme content="${drift === 'dark' ? 'dark' : 'light'}">
    <style>body { font: 15px sans-serif } td { padding: 0 20px 0 8px } label { display: inline-block; width: 6em } input, button { font: inherit }</style>
    <form method=post><div style="height: 250px; overflow: auto"><table><tr><th>Customer<th>City<th>Order${rows.join('')}</table></div>
    <input type=hidden id=customer name=customer><p id=chosen>Nobody yet</p>
    ${(drift === 'swapped' ? fields.toReversed() : fields).join('')}<p><button>Save</button></form>`;
}

export const browser: Application = {
  title: /^Web orders$/,
  harmless: [...harmlessRowDrifts, 'swapped', 'slow'],
  hostile: hostileRowDrifts,
  async prepare(folder, drift, random) {
    const { names, wanted } = namesFor(drift, random);
    const orders: string[][] = [];
    const server = createServer((request, response) => {
      response.setHeader('content-type', 'text/html; charset=utf-8');
      if (request.method !== 'POST') return void response.end(pageOf(names, drift));
      void text(request).then(async (body) => {
        orders.push(
          ['customer', 'Reference', 'Quantity'].map((name) => new URLSearchParams(body).get(name) ?? ''),
        );
        await pause(drift === 'slow' ? 1200 : 0);
        response.end('<!doctype html><title>Order saved</title><h1>The order was saved</h1>');
      });
    });
    await once(server.listen(0, '127.0.0.1').unref(), 'listening');
    const values = { customer: wanted, ...orderFor(random) };
    return {
      command: chromiumAt(
        `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
        join(folder, 'profile'),
      ),
      values,
      written() {
        server.close();
        return compare(orders, [Object.values(values)], []);
      },
    };
  },
  async demonstrate(person, { customer = '', reference = '', quantity = '' }) {
    await person.clickOnLine(customer, 'Choose');
    await person.click('Reference', 150);
    await person.type(reference);
    await person.press('Tab');
    await person.type(quantity);
    await person.click('Save');
  },
};
