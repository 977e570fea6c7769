import { UsageError } from './errors.ts';
import { areaOf, intersection, type Rect, union } from './geometry.ts';
import type { Monitor } from './screen.ts';

/** `choice` is a monitor's name, its number from 1, or `primary`. */
export function chooseMonitor(monitors: Monitor[], choice: string): Monitor {
  const chosen =
    monitors.find(({ name }) => name === choice) ??
    (choice === 'primary' ? (monitors.find(({ primary }) => primary) ?? monitors[0]) : undefined) ??
    monitors.find((_, index) => String(index + 1) === choice);
  if (chosen) return chosen;
  const known = monitors.map(({ name }, index) => `${index + 1} (${name})`).join(', ');
  throw new UsageError(`This desktop has no monitor "${choice}". Choose primary or one of: ${known}.`);
}

export const desktopBounds = (monitors: Monitor[]): Rect =>
  monitors.map(({ bounds }) => bounds).reduce(union);

/** The monitor that shows most of `area`. */
export function monitorOf(monitors: Monitor[], area: Rect): Monitor | undefined {
  const shown = ({ bounds }: Monitor) => {
    const part = intersection(bounds, area);
    return part ? areaOf(part) : 0;
  };
  return monitors.filter((monitor) => shown(monitor) > 0).toSorted((a, b) => shown(b) - shown(a))[0];
}
