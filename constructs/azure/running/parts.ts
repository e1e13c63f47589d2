import type { AzureUpiConfig } from '../../../config/azure-upi/schema';
import { mapValues } from '../../../config/mapping';
import { manifests } from './manifests';
import { masters } from './masters';
import { nodes } from './nodes';
import type { PartSpec } from './part-spec';
import { pools } from './pools';
import { version } from './version';

const specs = { masters, nodes, manifests, pools, version };

export type PartName = keyof typeof specs;

/** What the file asks of each part of a running cluster. */
export type Wanted = { readonly [Name in PartName]: ReturnType<(typeof specs)[Name]['wanted']> };

const anySpecs: Readonly<Record<string, PartSpec<unknown>>> = specs;

export function wantedOf(config: AzureUpiConfig, infraID: string): Wanted {
  return mapValues(anySpecs, (spec) => spec.wanted(config, infraID)) as Wanted;
}

/** What the parts say of an edit. There is none if the last deploy did not follow the file yet. */
export function effectsOf(effect: 'disrupts' | 'destroys', now: Wanted, before?: Wanted): string[] {
  return (Object.keys(specs) as PartName[]).flatMap(
    (name) => (before?.[name] && anySpecs[name]?.[effect]?.(now[name], before[name])) || [],
  );
}
