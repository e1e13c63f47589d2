import { TerraformStack, type ITerraformDependable } from 'cdktf';
import type { Construct } from 'constructs';
import { DataIbmResourceGroup } from '../../.gen/providers/ibm/data-ibm-resource-group';
import type { IbmRoksConfig, Subnet } from '../../config/ibm-roks';
import { subnetName } from '../../config/ibm-roks/check-network';
import { ownKeyInstances } from '../../config/ibm-roks/check-services';
import { poolKey } from '../../config/ibm-roks/pools';
import { mapValues } from '../../config/mapping';
import { StackDeclarations } from '../core/declarations';
import { hcl } from '../core/expression';
import { RecordedValue } from '../core/pin';
import { KmsAuthorization } from './authorizations';
import type { RoksSubnet } from './cluster-members';
import { FIRST_DEPLOY } from './names';
import { Pause } from './pause';
import { poolMark } from './pool-mark';
import type { PoolSpec } from './pool-spec';
import { AccountRecord } from './protection';
import { RegistryStorage } from './registry-storage';
import { Vpc, type NewSubnet } from './vpc';

/** What a cluster needs before it is created. Created and existing parts look alike. */
export interface Prerequisites {
  readonly resourceGroupId: string;
  readonly vpcId: string;
  readonly storage: RegistryStorage;
  readonly cosCrn?: string;
  readonly pools: readonly PoolSpec[];
  readonly subnets: Readonly<Record<string, readonly RoksSubnet[]>>;
  /** What the cluster's creation waits for. */
  readonly done: readonly ITerraformDependable[];
  /** No part of `done`: a refused edit of the network would then hide the cluster's own refusal. */
  readonly networkTagged: readonly ITerraformDependable[];
}

export function addPrerequisites(scope: Construct, config: IbmRoksConfig): Prerequisites {
  const { region, resourceGroup, registryStorage, kmsAuthorization } = config;
  const resourceGroupId =
    config.resourceGroupId ??
    new DataIbmResourceGroup(
      scope,
      'resource_group',
      resourceGroup ? { name: resourceGroup } : { isDefault: true },
    ).id;

  const account = new AccountRecord(scope, 'account', region).record;
  // It must be in the state before anything that `recover` may have to adopt is created.
  const began = new RecordedValue(scope, FIRST_DEPLOY, {
    value: hcl`plantimestamp()`,
    after: [account],
  });
  // Terraform saves a remote state only as a resource finishes, 20 seconds after the first or later.
  const isRemote = (StackDeclarations.of(scope).backend?.type ?? 'local') !== 'local';
  const saved = isRemote
    ? new Pause(scope, 'state_saved', { createDuration: '21s', dependsOn: [began] })
    : began;
  const { vpcName = 'unused', tags, accessTags, deletionProtection } = config;
  const shared = { region, resourceGroupId, tags, accessTags, deletionProtection, after: [saved] };
  const subnets: Record<string, NewSubnet> = {};
  for (const [group, members] of Object.entries(config.subnets)) {
    for (const { zone, cidr } of members) {
      if (cidr)
        subnets[`${group}/${zone}`] = { name: subnetName(vpcName, group, zone), zone, cidr };
    }
  }
  const vpc = new Vpc(scope, 'network', {
    ...shared,
    create: config.createVpc,
    name: vpcName,
    subnets,
    publicGateways: config.publicGateways ?? false,
  });
  const storage = new RegistryStorage(scope, 'registry', {
    ...shared,
    create: registryStorage.cos === 'new',
    name: registryStorage.name ?? `${config.name}_cos`,
  });
  const authorized: typeof ownKeyInstances = (keys) =>
    kmsAuthorization === 'none' ? [] : ownKeyInstances(keys);
  const authorization = new KmsAuthorization(scope, 'kms', {
    service: kmsAuthorization === 'hyper-protect' ? 'hs-crypto' : 'kms',
    instanceIds: authorized(config),
    bootVolumeInstanceIds: authorized({ workerPools: config.workerPools }),
    deletionProtection,
    region,
    since: String(began.recorded),
  });

  const subnetId = ({ zone, id, group }: Subnet): string => id ?? vpc.subnetId(`${group}/${zone}`);
  // The cleanup of a `Vpc` that the user built can finish only once the cluster is gone.
  const usersVpcs = TerraformStack.of(scope)
    .node.findAll()
    .filter((one) => one instanceof Vpc)
    .filter(({ id }) => id === config.vpcId);

  return {
    resourceGroupId,
    vpcId: config.vpcId ?? vpc.id,
    subnets: mapValues(config.subnets, (members, group) =>
      members.map((subnet) => ({ zone: subnet.zone, id: subnetId({ ...subnet, group }) })),
    ),
    storage,
    cosCrn: storage.crn ?? registryStorage.crn,
    pools: config.workerPools.map(({ subnets: own, ...pool }) => ({
      ...pool,
      zones: own.map((subnet) => ({ name: subnet.zone, subnetId: subnetId(subnet) })),
      taints: [...config.taints, ...pool.taints],
      entitlement: pool.entitlement ?? config.entitlement,
      mark: poolMark(scope, `mark_${poolKey(pool.name)}`, began.id, {
        entitlement: pool.entitlement ?? config.entitlement ?? '',
        securityGroups: pool.securityGroups.join(' '),
        workerGroups: config.securityGroups.workers.join(' '),
        registryStorage: `${registryStorage.cos} ${registryStorage.crn ?? ''}`,
      }),
    })),
    done: [
      saved,
      ...[vpc, ...usersVpcs].map(({ cleanup }) => cleanup),
      storage.tagged,
      ...authorization.done,
    ],
    networkTagged: [vpc, ...usersVpcs].map(({ tagged }) => tagged),
  };
}
