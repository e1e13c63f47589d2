import { azureFields } from '../install-config/base-schema';
import { passThrough } from '../install-config/pass-through';

export const azureSchema = passThrough({
  ...azureFields,
  resourceGroupName: azureFields.resourceGroupName.describe(
    'An existing, empty group, tagged as owned: destroying the cluster deletes it.',
  ),
  virtualNetwork: azureFields.virtualNetwork.describe(
    'An existing network, tagged as shared except on Azure Stack Hub.',
  ),
});
