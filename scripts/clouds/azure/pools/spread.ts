import type { WorkerPool } from '../../../../config/azure-upi/worker-pools';

export const sumOf = (counts: readonly number[]): number => counts.reduce((a, b) => a + b, 0);

/**
 * The machines for each of a pool's zones. As few as possible come or go, so zones that are
 * uneven stay so while the total is right.
 * @param present each zone's count, or undefined for a new zone
 */
export function countsFor(
  present: readonly (number | undefined)[],
  total: number,
  bounds: WorkerPool['autoscaling'],
): number[] {
  const zones = present.length;
  // As in the installer, the first zones take what does not divide.
  const counts = present.map((count, at) => count ?? Math.floor((total + zones - 1 - at) / zones));
  // The autoscaler does not bring a count back within its bounds.
  if (bounds) return counts.map((count) => Math.min(Math.max(count, bounds.min), bounds.max));

  const excess = zones > 0 ? sumOf(counts) - total : 0;
  for (let moved = 0; moved < Math.abs(excess); moved++) {
    const at =
      excess > 0 ? counts.lastIndexOf(Math.max(...counts)) : counts.indexOf(Math.min(...counts));
    counts[at] = (counts[at] as number) - Math.sign(excess);
  }
  return counts;
}

/** Adds to the smallest zones until there are `total` machines, or each zone has `max`. */
export function toppedUp(counts: readonly number[], total: number, max: number): number[] {
  const reachable = Math.min(total, max * counts.length);
  return countsFor(counts, Math.max(sumOf(counts), reachable), undefined);
}
