import type { WantedVersion } from '../../../../constructs/azure/running/version';
import type { Part } from './part';

export const version: Part<WantedVersion> = {
  fields: (wanted) => ({ ...wanted }),
  apply: () => Promise.resolve(),
};
