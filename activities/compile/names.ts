/** A short name made from words on the screen, which is not yet a key of `taken`. */
export function freeName(words: string, fallback: string, separator: '-' | '_', taken: object): string {
  const slug = words
    .toLowerCase()
    .match(/\p{L}[\p{L}\p{N}]*/gu)
    ?.slice(0, 3)
    .join(separator);
  const stem = Array.from(slug ?? fallback)
    .slice(0, 30)
    .join('');
  let name = stem;
  for (let count = 2; name in taken; count++) name = `${stem}${separator}${count}`;
  return name;
}
