import { imported, pool, roks, subnets } from './importing';
import { adopting, cluster } from './states';

const NO_KEY = { crk: null, kms_instance_id: null, kms_account_id: null };
const withPool = (more: object) => ({ worker_pools: [{ ...pool, ...more }] });

test.each([
  withPool({ boot_volume_encryption_kms_config: NO_KEY }),
  withPool({ labels: { team: null }, vpc_subnets: null, minSize: null }),
  { kms_config: { crk_id: null, instance_id: null, private_endpoint: null } },
  { worker_pools: [null, pool], tags: [null], access_tags: null },
  { vpc_subnets: { main: [...subnets, { id: null, zone: null, cidr_block: null }], edge: null } },
  { worker_pools_taints: { all: [{ key: null, value: null, effect: null }], default: null } },
  { addons: { 'debug-tool': null }, additional_vpe_security_group_ids: { api: [null] } },
])('%j is the same as leaving it out, also with a state', async (nulls) => {
  expect(await imported({ ...roks, ...nulls })).toEqual(await imported(roks));
  expect(await adopting({ ...roks, ...nulls }, cluster())).toEqual(await adopting(roks, cluster()));
});

test("nulls are left out of Azure's variables too", async () => {
  const azure = { cluster_name: 'demo', base_domain: 'example.com' };
  const nulls = { machine_v6_cidrs: [null], azure_extra_tags: { a: null }, master_count: null };
  expect((await imported({ ...azure, ...nulls })).file).toEqual((await imported(azure)).file);
});

test('an add-on whose settings are all null is still installed', async () => {
  const addons = { 'debug-tool': { version: null, parameters_json: null } };
  expect((await imported({ ...roks, addons })).file.addons).toEqual([{ name: 'debug-tool' }]);
});

test('half a key is refused, so that no encryption is dropped', async () => {
  const key = { boot_volume_encryption_kms_config: { ...NO_KEY, crk: 'key' } };
  await expect(imported({ ...roks, ...withPool(key) })).rejects.toThrow('kms_instance_id: Missing');
});
