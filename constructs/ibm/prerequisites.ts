import { dependable, TerraformStack, type ITerraformDependable } from 'cdktf';
import type { Construct } from 'constructs';
import { DataIbmResourceGroup } from '../../.gen/providers/ibm/data-ibm-resource-group';
import type { IbmRoksConfig, Subnet } from '../../config/ibm-roks';
import { subnetName } from '../../config/ibm-roks/check-network';
import { ownKeyInstances } from '../../config/ibm-roks/check-services';
import { poolKey } from '../../config/ibm-roks/pools';
import { mapValues } from '../../config/mapping';
import { hcl } from '../core/expression';
import { RecordedValue } from '../core/pin';
import { KmsAuthorization } from './authorizations';
import type { RoksSubnet } from './cluster-members';
import { MarkedName } from './marked-name';
import { cosNameOf, FIRST_DEPLOY, namesOf } from './names';
import { poolMark } from './pool-mark';
import type { PoolSpec } from './pool-spec';
import { AccountRecord } from './protection';
import { RegistryStorage } from './registry-storage';
import { onceSaved } from './saved-state';
import { markedKind } from './step-inputs';
import { Unrecorded } from './unrecorded';
import { Vpc, type NewSubnet } from './vpc';

/** What a cluster needs before it is created. Created and existing parts look alike. */
export interface Prerequisites {
  readonly resourceGroupId: string;
  readonly vpcId: string;
  readonly storage: RegistryStorage;
  readonly unrecorded: Unrecorded;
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

  // It must be in the state before anything that `recover` may have to adopt is created.
  const began = new RecordedValue(scope, FIRST_DEPLOY, { value: hcl`plantimestamp()` });
  const names = namesOf(config);
  const { vpcName = 'unused', tags, accessTags, deletionProtection } = config;
  const stateId = began.id;
  const isCreated = { vpc: config.createVpc, storage: registryStorage.cos === 'new' };
  const kinds = markedKind.options.filter((kind) => isCreated[kind]);
  const place = { region, resourceGroupId, deletionProtection };
  const unrecorded = new Unrecorded(scope, 'unrecorded', { ...place, began, names });
  const account = new AccountRecord(scope, 'account', unrecorded.account).record;
  // In another account, what the read has seen says nothing of this state.
  unrecorded.checked.dependsOn = [dependable(account)];
  const after = [
    ...onceSaved(scope, 'state_saved', [stateId], [began, account]),
    unrecorded.checked,
  ];
  const shared = { ...place, tags, accessTags, after };
  const subnets: Record<string, NewSubnet> = {};
  for (const [group, members] of Object.entries(config.subnets)) {
    for (const { zone, cidr } of members) {
      if (cidr)
        subnets[`${group}/${zone}`] = { name: subnetName(vpcName, group, zone), zone, cidr };
    }
  }
  const vpc = new Vpc(scope, 'network', {
    ...shared,
    create: isCreated.vpc,
    name: vpcName,
    subnets,
    publicGateways: config.publicGateways ?? false,
  });
  const storage = new RegistryStorage(scope, 'registry', {
    ...shared,
    create: isCreated.storage,
    name: cosNameOf(config),
  });
  const named = kinds.map((kind) => {
    const part = { vpc, storage }[kind];
    const marked = new MarkedName(part, 'name', { resource: part.resource, kind, region, stateId });
    unrecorded.refuseSecondPart(kind, marked.isNew);
    return marked.done;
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
    after: [account],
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
    unrecorded,
    cosCrn: storage.crn ?? registryStorage.crn,
    pools: config.workerPools.map(({ subnets: own, ...pool }) => ({
      ...pool,
      zones: own.map((subnet) => ({ name: subnet.zone, subnetId: subnetId(subnet) })),
      taints: [...config.taints, ...pool.taints],
      entitlement: pool.entitlement ?? config.entitlement,
      mark: poolMark(scope, `mark_${poolKey(pool.name)}`, stateId, {
        entitlement: pool.entitlement ?? config.entitlement ?? '',
        securityGroups: pool.securityGroups.join(' '),
        workerGroups: config.securityGroups.workers.join(' '),
        registryStorage: `${registryStorage.cos} ${registryStorage.crn ?? ''}`,
      }),
    })),
    done: [
      ...after,
      ...named,
      ...[vpc, ...usersVpcs].map(({ cleanup }) => cleanup),
      storage.tagged,
      ...authorization.done,
    ],
    networkTagged: [vpc, ...usersVpcs].map(({ tagged }) => tagged),
  };
}
