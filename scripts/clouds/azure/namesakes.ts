import type { InstallConfig } from '../../../config/azure-upi/install-config-schema';
import {
  clusterGroupName,
  credentialsGroupName,
  infraIdPrefix,
  isSame,
} from '../../../config/azure-upi/names';
import type { ClusterRef } from '../../../constructs/azure/step-inputs';
import { API } from './api-versions';
import type { Arm } from './arm';
import { ownersOf } from './inventory';

/** The clusters in the subscription that a deploy of this file may have begun, with a drawn infra ID. */
export async function findNamesakes(arm: Arm, config: InstallConfig): Promise<ClusterRef[]> {
  const { cloudName, region, resourceGroupName } = config.platform.azure;
  const { subscriptionId } = arm;
  const drawn = new RegExp(`^${infraIdPrefix(config.metadata.name)}-[a-z0-9]{5}$`);
  const groups = await arm.list(`/subscriptions/${subscriptionId}/resourcegroups`, API.resources);
  // A deploy creates its two groups side by side, so either may be all that it left.
  const namesOf = (id: string): string[] => [
    clusterGroupName(id, resourceGroupName),
    credentialsGroupName(id),
  ];
  const ids = groups
    .filter(({ location }) => location === region)
    .flatMap(({ name, tags }) =>
      ownersOf(tags).filter((id) => drawn.test(id) && namesOf(id).some((own) => isSame(own, name))),
    );
  return [...new Set(ids)].map((infraID) => ({
    cloudName,
    subscriptionId,
    infraID,
    group: clusterGroupName(infraID, resourceGroupName),
  }));
}
