import { jsonMetrics } from './json.ts';
import type { Metric } from './metric.ts';
import { textMetrics } from './text.ts';

export const metrics = new Map<string, Metric>(Object.entries({ ...textMetrics, ...jsonMetrics }));
