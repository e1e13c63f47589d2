import type { ITerraformDependable } from 'cdktf';
import type { Construct } from 'constructs';
import { DataIbmResourceGroup } from '../../.gen/providers/ibm/data-ibm-resource-group';
import type { IbmRoksConfig } from '../../config/ibm-roks';
import { subnetName } from '../../config/ibm-roks/check-network';
import { ownKeyInstances } from '../../config/ibm-roks/check-services';
import { TerraformData } from '../../constructs/core/terraform-data';
import { KmsAuthorization } from '../../constructs/ibm/authorizations';
import type { PoolSpec } from '../../constructs/ibm/pool-spec';
import { RegistryStorage } from '../../constructs/ibm/registry-storage';
import { FIRST_DEPLOY } from '../../constructs/ibm/step-inputs';
import { Vpc, type NewSubnet } from '../../constructs/ibm/vpc';

/** What a cluster needs before it is created. Created and existing parts look alike. */
export interface Surroundings {
  readonly resourceGroupId: string;
  readonly vpcId: string;
  readonly storage: RegistryStorage;
  readonly cosCrn?: string;
  readonly pools: readonly PoolSpec[];
  readonly prepared: readonly ITerraformDependable[];
}

export function addSurroundings(scope: Construct, config: IbmRoksConfig): Surroundings {
  const { region, resourceGroup, registryStorage, kmsAuthorization } = config;
  const resourceGroupId =
    config.resourceGroupId ??
    new DataIbmResourceGroup(
      scope,
      'resource_group',
      resourceGroup ? { name: resourceGroup } : { isDefault: true },
    ).id;

  // It must be in the state before anything that `recover` may have to adopt is created.
  const began = new TerraformData(scope, FIRST_DEPLOY, {
    input: '${plantimestamp()}',
    lifecycle: { ignoreChanges: ['input'] },
  });
  const { vpcName = 'unused', tags, accessTags, deletionProtection } = config;
  const shared = { region, resourceGroupId, tags, accessTags, deletionProtection, after: [began] };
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
    description: `Created by openshift-cdktf, state ${began.id}`,
  });

  return {
    resourceGroupId,
    vpcId: config.vpcId ?? vpc.id,
    storage,
    cosCrn: storage.crn ?? registryStorage.crn,
    pools: config.workerPools.map(({ subnets: own, ...pool }) => ({
      ...pool,
      zones: own.map(({ zone, id, group }) => ({
        name: zone,
        subnetId: id ?? vpc.subnetId(`${group}/${zone}`),
      })),
      taints: [...config.taints, ...pool.taints],
      entitlement: pool.entitlement ?? config.entitlement,
    })),
    prepared: [began, vpc.cleanup, vpc.tagged, storage.tagged, ...authorization.done],
  };
}
