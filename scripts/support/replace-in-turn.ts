/** How one cloud replaces its workers. */
export interface Roll<Worker> {
  nameOf(worker: Worker): string;
  /** Whether an earlier run has begun to replace it. */
  isUnderWay(worker: Worker): boolean;
  isHealthy(worker: Worker): boolean;
  /** The worker as it is now. Undefined if it has been scaled away or needs no replacing any more. */
  reread(worker: Worker): Promise<Worker | undefined>;
  /** Returns once the worker is gone and its successor is ready. */
  replace(worker: Worker): Promise<void>;
}

/**
 * Replaces workers one at a time. They are listed once, so that a successor that is outdated too
 * cannot start an endless round.
 */
export async function replaceInTurn<Worker>(
  outdated: readonly Worker[],
  roll: Roll<Worker>,
): Promise<void> {
  // Sick workers go early: their loss costs nothing, and they would hold up the others.
  const rank = (worker: Worker): number =>
    roll.isUnderWay(worker) ? 0 : roll.isHealthy(worker) ? 2 : 1;
  for (const [index, listed] of outdated.toSorted((a, b) => rank(a) - rank(b)).entries()) {
    const worker = await roll.reread(listed);
    if (!worker) continue;
    console.log(`Replacing ${roll.nameOf(worker)}, ${index + 1} of ${outdated.length}.`);
    await roll.replace(worker);
  }
}
