import { workerTotals, type PoolSize } from '../../config/workers';

/** A thing in a cluster's picture. One with parts is drawn as a frame around them. */
export interface Box {
  /** Needed only to be the end of a link. */
  readonly id?: string;
  readonly label: string;
  readonly parts?: readonly Box[];
}

/** What a construct builds, as far as a reviewer cares. All of it is plain text, not escaped. */
export interface Topology {
  readonly boxes?: readonly Box[];
  readonly links?: readonly (readonly [from: string, to: string, label?: string])[];
  /** The size of each pool, in words. */
  readonly workers?: Readonly<Record<string, string>>;
  /** What the internet can reach. */
  readonly open?: readonly string[];
  /** Each tag on each shared resource. */
  readonly tags?: readonly string[];
}

export const INTERNET: Box = { id: 'internet', label: 'Internet' };

/** One frame for each distinct label, around the parts that have it. */
export function framed<Item>(
  items: readonly Item[],
  label: (item: Item) => string,
  parts: (inside: Item[]) => Box[],
): Box[] {
  return [...new Set(items.map(label))]
    .sort()
    .map((name) => ({ label: name, parts: parts(items.filter((item) => label(item) === name)) }));
}

export const range = (least: number, most: number): string =>
  least === most ? `${least}` : `${least} to ${most}`;

/** The vCPUs of all pools, in words. */
export function vCpusIn(pools: readonly PoolSize[]): string {
  const { minVCpus, maxVCpus, uncounted } = workerTotals(pools);
  return [range(minVCpus, maxVCpus), ...uncounted].join(', without ');
}
