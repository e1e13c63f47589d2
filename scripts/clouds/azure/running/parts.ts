import type { PartName, Wanted } from '../../../../constructs/azure/running/parts';
import { manifests } from './manifests';
import { masters } from './masters';
import { nodes } from './nodes';
import type { Part } from './part';
import { pools } from './pools';
import { version } from './version';

/** In the order in which a deploy applies them. An upgrade may need any of the others first. */
const table: { readonly [Name in PartName]: Part<Wanted[Name]> } = {
  masters,
  nodes,
  manifests,
  pools,
  version,
};

export const parts = Object.entries(table) as [PartName, Part<unknown>][];
