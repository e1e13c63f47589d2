import { refuseFile } from '../../../../../config/source/text-file';
import type { SourceNode } from '../../../../../config/source/tree';
import type { OldState } from '../state';
import { valuesOf, type EntryPoint } from './entry-point';
import { fscloud } from './fscloud';
import { fullyConfigurable } from './fully-configurable';
import { quickstart } from './quickstart';
import { rootModule } from './root-module';

export const ENTRY_POINTS: readonly EntryPoint[] = [
  rootModule,
  fscloud,
  fullyConfigurable,
  quickstart,
];

export const knownTo = (entry: EntryPoint, names: readonly string[]): string[] =>
  names.filter((name) => entry.inputs.includes(name));

function knowingMost(inputs: SourceNode): EntryPoint[] {
  const names = Object.keys(valuesOf(inputs));
  const most = Math.max(...ENTRY_POINTS.map((entry) => knownTo(entry, names).length));
  return ENTRY_POINTS.filter((entry) => knownTo(entry, names).length === most);
}

/** Refuses to guess: the same inputs give a private cluster in one and a public one in another. */
export function entryPointOf(inputs: SourceNode): EntryPoint {
  const likely = knowingMost(inputs);
  const [chosen, other] = likely.filter((entry) => entry.fits(valuesOf(inputs)));
  if (chosen && !other) return chosen;
  // A value of the wrong type is a mistake for any of them, and is reported first.
  likely[0]?.read(inputs);
  const choices = ENTRY_POINTS.map(({ name, title }) => `--from ${name} for ${title}`);
  refuseFile(
    inputs.file,
    'Cannot tell which part of terraform-ibm-base-ocp-vpc these variables are for, and that decides whether the cluster is public.',
    `Look at the source of your module call, and add ${choices.join(', ')}.`,
  );
}

/** Never refuses, since the state tells whether the cluster is public, and its keys and storage. */
export function entryPointOfRunning(
  inputs: SourceNode,
  module: string,
  state: OldState,
): EntryPoint {
  const likely = knowingMost(inputs);
  return (
    likely.find((entry) => entry.madeCall?.(module, state)) ??
    // Its inputs are the root module's too, so only the address counts for `fscloud`.
    likely.find((entry) => entry !== fscloud && entry.fits(valuesOf(inputs))) ??
    rootModule
  );
}
