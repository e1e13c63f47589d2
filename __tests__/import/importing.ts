import { join } from 'node:path';
import { parse } from 'yaml';
import { allImporters } from '../../scripts/kinds';
import { importCluster } from '../../scripts/import';
import type { ImportOptions } from '../../scripts/import/importer';
import { scratchFolder, type Files } from '../support/scratch';

export async function importFile(tfvars: string, options?: ImportOptions) {
  const result = await importCluster(allImporters(), tfvars, options);
  return { ...result, file: parse(result.text), said: result.notes.join('\n') };
}

/** Imports variables given as an object, which goes through JSON and so needs no HCL parser. */
export async function imported(
  variables: object,
  { state, files, from }: { state?: object; files?: Files; from?: string } = {},
) {
  const folder = scratchFolder({
    'terraform.tfvars.json': JSON.stringify(variables),
    'old.tfstate': JSON.stringify(state ?? {}),
    ...files,
  });
  return importFile(join(folder, 'terraform.tfvars.json'), {
    state: state && join(folder, 'old.tfstate'),
    from,
  });
}

export const subnets = [1, 2].map((n) => ({
  id: `subnet-${n}`,
  zone: `eu-de-${n}`,
  cidr_block: `10.0.${n}.0/24`,
}));

export const pool = {
  pool_name: 'default',
  machine_type: 'bx2.4x16',
  workers_per_zone: 2,
  subnet_prefix: 'main',
  operating_system: 'RHCOS',
};

export const roks = {
  cluster_name: 'demo',
  region: 'eu-de',
  resource_group_id: 'group',
  vpc_id: 'vpc',
  ocp_version: '4.19',
  vpc_subnets: { main: subnets },
  worker_pools: [pool],
};
