/** Nothing if the text is not JSON. A number becomes text, and keeps the digits that it was written with. */
export function jsonAsWritten(text: string): unknown {
  const asWritten = (_: string, value: unknown, context?: { source?: string }) =>
    typeof value === 'number' || typeof value === 'boolean' ? context?.source : value;
  try {
    return JSON.parse(text, asWritten);
  } catch {
    return undefined;
  }
}

export function truthOf(text: string): boolean | undefined {
  if (/^(true|yes|y|on|1|x)$/i.test(text)) return true;
  return /^(false|no|n|off|0|)$/i.test(text) ? false : undefined;
}
