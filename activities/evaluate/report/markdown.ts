import type { Section } from './sections.ts';

/** An underscore within a word marks nothing, and ids are full of them. */
const literal = (text: string) =>
  text.replace(/[\\`*[\]<>|&~#]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu, '\\$&').replace(/\s+/g, ' ');

const line = (cells: string[]) => `| ${cells.join(' | ')} |`;

const tableOf = ({ header, rows }: Section) =>
  [header.map(literal), header.map(() => '---'), ...rows.map((row) => row.map(literal))].map(line).join('\n');

export function markdownOf(title: string, paragraphs: string[], sections: Section[]): string {
  const body = sections.flatMap((section) => [
    `## ${literal(section.title)}`,
    literal(section.note ?? ''),
    tableOf(section),
  ]);
  return `${[`# ${literal(title)}`, ...paragraphs.map(literal), ...body].filter(Boolean).join('\n\n')}\n`;
}
