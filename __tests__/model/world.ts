// What the model test needs to know of a cloud. Nothing in this folder imports the product.
import type { StandIn } from '../support/project';
import type { ClusterFile } from '../support/synth';
import type { Dice } from './dice';

export type { ClusterFile };

/** By name. Each returns what it chose, for the log. */
export type Edits = Record<string, (file: ClusterFile, dice: Dice) => unknown>;

/** A request of a deploy, by its place among the others. */
export interface Spot {
  readonly among: 'writes' | 'requests';
  readonly index: number;
  /** Whether the request takes effect first. */
  readonly isAfter: boolean;
}

/** A function holds the request until it has finished. */
export type Mishap = 'refuse' | 'drop' | (() => Promise<void>);

/** Takes a trap away, and tells the request that it caught, if any. */
export type Disarm = () => string | undefined;

export interface World {
  readonly standIn: StandIn & { stop(): Promise<void> };
  /** The first cluster file. Deletion protection is on, and no edit switches it off. */
  readonly file: ClusterFile;
  /** Whether the first deploy is left undisturbed. */
  readonly startsInstalled: boolean;
  afterInstall?(): void;

  /** What the manual says takes effect. */
  readonly allowedEdits: Edits;
  /** What the manual says is refused, once the thing that it shapes exists. */
  readonly refusedEdits: Edits;
  /** What people do to a cluster that exists. A deploy repairs it, or leaves it alone. */
  readonly changesByHand: Record<string, (dice: Dice) => unknown>;
  hasCluster(): boolean;

  /** Whether each deploy, and not only the first, pauses until a remote state has been saved. */
  readonly waitsForSaves?: boolean;

  trap(spot: Spot, mishap: Mishap): Disarm;
  /** The cluster reads as missing, at the longest until something is written. */
  hideCluster(dice: Dice): Disarm;
  /** The cloud finishes what it was asked for, whether or not anyone still waits. */
  settle?(): void;

  /** Where the stand-in is not as the file says. */
  differences(file: ClusterFile): string[];
  /** The names of all that exists and must never be lost. */
  valuables(): string[];
}

const textOf = (value: unknown) =>
  JSON.stringify(value, (_, part) => {
    if (Array.isArray(part)) return part.toSorted();
    return part && typeof part === 'object'
      ? Object.fromEntries(Object.entries(part).sort())
      : part;
  });

/** Takes `[found, wanted]` by field. The order within lists and mappings has no meaning. */
export function unequal(fields: Record<string, [unknown, unknown]>, prefix = '') {
  return Object.entries(fields).flatMap(([field, pair]) => {
    const [found, wanted] = pair.map(textOf);
    return found === wanted ? [] : `${prefix}${field} is ${found}, and the file says ${wanted}`;
  });
}
