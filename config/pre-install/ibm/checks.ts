import type { Report } from '../../kind';
import type { Path } from '../../problems';
import { ibmPools, subnetsIn, zoneOfSubnet, type IbmConfig, type IbmPool } from './pools';
import type { IbmPoolPlatform } from './schema';

const PLATFORM = ['installConfig', 'platform', 'ibmcloud'];
const DEFAULTS = [...PLATFORM, 'defaultMachinePlatform'];
const NETWORK_KEYS = [
  'vpcName',
  'networkResourceGroupName',
  'controlPlaneSubnets',
  'computeSubnets',
] as const;

const blockPath = ({ path }: IbmPool): Path => ['installConfig', ...path, 'platform', 'ibmcloud'];
const family = (profile: string): string => profile.replace(/-.*/, '');

function checkZone(zone: string, region: string, path: Path, report: Report): boolean {
  if (new RegExp(`^${region}-[1-9]$`).test(zone)) return true;
  report(path, `This is not a zone of ${region}.`, `Give one such as ${region}-1.`);
  return false;
}

function checkHostFamily(block: IbmPoolPlatform, path: Path, report: Report): void {
  const { type, dedicatedHosts = [] } = block;
  const misfit = dedicatedHosts.find(
    ({ profile }) => profile && type && family(profile) !== family(type),
  );
  if (!misfit) return;
  const message = `A dedicated host with the profile ${misfit.profile} cannot run ${type}.`;
  report([...path, 'type'], message, 'Use a type and hosts of the same family.');
}

/** The installer's rules for one block, before anything is inherited. */
function checkBlock(block: IbmPoolPlatform, region: string, path: Path, report: Report): void {
  const { zones = [], dedicatedHosts: hosts = [] } = block;
  zones.forEach((zone, index) => checkZone(zone, region, [...path, 'zones', index], report));
  if (hosts.length === 0) return;
  if (hosts.length !== zones.length) {
    report(
      [...path, 'dedicatedHosts'],
      `The number of dedicated hosts (${hosts.length}) does not match that of the zones beside them (${zones.length}).`,
      'List zones here, and one host for each, in the same order.',
    );
  }
  if (!block.type) report([...path, 'type'], 'Missing.', 'Dedicated hosts need the type named.');
  hosts.forEach(({ name, profile }, index) => {
    if (name || profile) return;
    report([...path, 'dedicatedHosts', index], 'This host is empty.', 'Give its name or profile.');
  });
  checkHostFamily(block, path, report);
}

/** Hosts pair with zones by position, so other zones would drop or misplace them. */
function checkInheritedHosts(pool: IbmPool, defaults: IbmPoolPlatform, report: Report): void {
  const own = pool.pool.platform?.ibmcloud;
  if (own?.dedicatedHosts?.length || !defaults.dedicatedHosts?.length) return;
  if (own?.zones?.length && own.zones.join() !== defaults.zones?.join()) {
    report(
      [...blockPath(pool), 'zones'],
      `The pool inherits dedicated hosts that are for other zones: ${defaults.zones?.join(', ')}.`,
      'Give the pool dedicatedHosts of its own, or the same zones in the same order.',
    );
  }
  if (own?.type) checkHostFamily(pool.settings, blockPath(pool), report);
}

function checkBootVolume(pool: IbmPool, report: Report): void {
  const { bootVolume = {} } = pool.settings;
  const { profile = 'general-purpose', sizeGiB = 0, iops, bandwidth } = bootVolume;
  const refuse = (key: string, remedy: string): void => {
    const block = pool.pool.platform?.ibmcloud?.bootVolume?.[key] ? blockPath(pool) : DEFAULTS;
    const message = `The ${pool.role} pool's volume profile, ${profile}, does not allow this.`;
    report([...block, 'bootVolume', key], message, remedy);
  };
  if (sizeGiB > (profile === 'sdp' ? 32_000 : 250)) {
    refuse('sizeGiB', 'Give at most 250, or 32000 with profile: sdp.');
  }
  if (iops && profile !== 'sdp' && profile !== 'custom') refuse('iops', 'Use sdp or custom.');
  if (bandwidth && profile !== 'sdp') refuse('bandwidth', 'Use profile: sdp.');
}

function checkShape(pool: IbmPool, report: Report): void {
  const path = ['installConfig', ...pool.path];
  if (pool.role === 'master') {
    if (pool.replicas > 0) return;
    return report([...path, 'replicas'], 'There would be no control plane.', 'Give 3.');
  }
  if (pool.pool.name !== 'worker' || pool.path.at(-1) !== 0) {
    const message = 'The installer takes one compute pool on IBM Cloud, named worker.';
    report([...path, 'name'], message, 'Keep one pool, with name: worker.');
  }
  const repeated = pool.settings.zones.find((zone, index, all) => all.indexOf(zone) !== index);
  if (repeated) {
    const block = pool.pool.platform?.ibmcloud?.zones?.length ? blockPath(pool) : DEFAULTS;
    const message = `${repeated} is listed twice, which would give two MachineSets one name.`;
    report([...block, 'zones'], message, 'List each zone once.');
  }
}

/** Whether the zone of each of the pool's subnets is known. */
function checkSubnetZones(config: IbmConfig, pool: IbmPool, report: Report): boolean {
  const { region, [pool.subnetsKey]: names = [] } = config.installConfig.platform.ibmcloud;
  const known = names.map((name, index) => {
    const zone = zoneOfSubnet(config, name);
    if (zone !== undefined) return checkZone(zone, region, ['subnetZones', name], report);
    const likely = new RegExp(`${region}-[1-9]`).exec(name)?.[0] ?? `${region}-1`;
    report(
      [...PLATFORM, pool.subnetsKey, index],
      `The zone of the subnet ${name} is not known.`,
      `Add it to subnetZones in the cluster file, such as "${name}: ${likely}". \`ibmcloud is subnets\` lists the zones.`,
    );
    return false;
  });
  return known.every(Boolean);
}

function checkNetwork(config: IbmConfig, pools: readonly IbmPool[], report: Report): void {
  const { ibmcloud } = config.installConfig.platform;
  const missing = NETWORK_KEYS.filter((key) => !ibmcloud[key]?.length);
  if (missing.length === NETWORK_KEYS.length) return;
  for (const key of missing) {
    report([...PLATFORM, key], 'Missing.', `An existing VPC needs ${NETWORK_KEYS.join(', ')}.`);
  }
  for (const pool of pools) {
    if (missing.includes(pool.subnetsKey) || !checkSubnetZones(config, pool, report)) continue;
    const path = [...PLATFORM, pool.subnetsKey];
    for (const zone of new Set(pool.settings.zones)) {
      const names = subnetsIn(config, pool, zone);
      if (names.length === 0) {
        const remedy = `Add one, or give the ${pool.role} pool zones without it. A pool without zones uses the whole region.`;
        report(path, `No subnet lies in ${zone}.`, remedy);
      } else if (names.length > 1) {
        report(path, `${names.join(' and ')} lie in the same zone, ${zone}.`, 'Keep one a zone.');
      }
    }
  }
}

/** Refuses what would crash the installer, or give other machines than the file describes. */
export function checkIbm(config: IbmConfig, report: Report): void {
  const { region, defaultMachinePlatform: defaults = {} } = config.installConfig.platform.ibmcloud;
  const pools = ibmPools(config);
  checkBlock(defaults, region, DEFAULTS, report);
  for (const pool of pools) {
    checkShape(pool, report);
    checkBlock(pool.pool.platform?.ibmcloud ?? {}, region, blockPath(pool), report);
    checkInheritedHosts(pool, defaults, report);
    checkBootVolume(pool, report);
  }
  checkNetwork(config, pools, report);
}
