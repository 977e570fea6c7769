export const workflowUrl = (webUrl: string | undefined, namespace: string, id: string): string | undefined =>
  webUrl && `${webUrl}/namespaces/${namespace}/workflows/${encodeURIComponent(id)}`;

/** Such as `run-20270102-143005123-9f3c1a`. Ids of one kind sort by age. */
export function newWorkflowId(
  kind: 'run' | 'batch' | 'compile' | 'record' | 'eval' | 'quick' | 'route' | 'feedback' | 'campaign',
): string {
  const stamp = new Date()
    .toISOString()
    .replaceAll(/[-:.Z]/g, '')
    .replace('T', '-');
  return `${kind}-${stamp}-${crypto.randomUUID().slice(0, 6)}`;
}

/** When such an id was made. */
export function startOf(id: string): string | undefined {
  const [, year, month, day, hour, minute, second] = /-(\d{4})(\d\d)(\d\d)-(\d\d)(\d\d)(\d\d)/.exec(id) ?? [];
  return year && `${year}-${month}-${day}T${hour}:${minute}:${second}Z`;
}
