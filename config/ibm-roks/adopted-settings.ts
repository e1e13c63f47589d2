import { createHash } from 'node:crypto';
import { DEFAULT_POOL } from './pools';

/** A cluster file, with or without its defaults. */
export interface Adopted {
  readonly adopt?: { readonly workerPools?: Readonly<Record<string, string>> };
  readonly entitlement?: string;
  readonly securityGroups?: { readonly workers?: readonly string[] };
  readonly registryStorage?: { readonly cos?: string; readonly crn?: string };
  readonly workerPools?: readonly {
    readonly name: string;
    readonly entitlement?: string;
    readonly securityGroups?: readonly string[];
  }[];
}

const asText = (ids: readonly string[] = []): string => [...new Set(ids)].sort().join(' ');

/**
 * Stands for what only the old state knows of a running cluster. No plan can compare these
 * settings with the cloud, so an edit before the adoption would be taken for the truth.
 */
export function checksumOf(file: Adopted): string {
  const { adopt, registryStorage: { cos = 'new', crn = '' } = {} } = file;
  const pools = (file.workerPools ?? [])
    .filter(({ name }) => name === DEFAULT_POOL || Object.hasOwn(adopt?.workerPools ?? {}, name))
    .flatMap(({ name, entitlement = file.entitlement ?? '', securityGroups }) => {
      const settings = `${entitlement} ${asText(securityGroups)}`.trim();
      return settings ? `${name} ${settings}` : [];
    });
  const all = [cos, crn, asText(file.securityGroups?.workers), ...pools.sort()];
  return `sha256-${createHash('sha256').update(all.join('\n')).digest('hex').slice(0, 12)}`;
}
