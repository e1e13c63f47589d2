import { basename } from 'node:path';
import { REAL_INSTALLER } from '../support/azure';
import { examples } from '../support/synth';
import { describeWithTools } from '../support/tools';
import {
  addHub,
  addSharedNetwork,
  ccoctlFiles,
  Cluster,
  shippedExample,
  subscription,
} from './cluster';
import { testExample } from './releases';

// With the imitation these would add little to the topologies, and take as long again.
const describeWithRealInstaller = REAL_INSTALLER ? describeWithTools : describe.skip;

describeWithRealInstaller('each example as it is shipped, with the real installer', () => {
  for (const path of examples('azure-')) {
    const name = basename(path, '.yaml').slice('azure-'.length);
    const file = shippedExample(name);
    testExample(name, `${name} deploys, plans empty and destroys`, async () => {
      const { cloudName, resourceGroupName, virtualNetwork, defaultMachinePlatform } =
        file.installConfig.platform.azure;
      const mirrorHosts = file.installer?.mirror && [new URL(file.installer.mirror).hostname];
      const azure = await subscription({ cloud: cloudName, mirrorHosts });
      if (virtualNetwork) addSharedNetwork(azure);
      if (file.privateDnsLinks) addHub(azure);
      if (resourceGroupName) azure.addGroup(resourceGroupName);
      const set = defaultMachinePlatform?.osDisk?.diskEncryptionSet;
      if (set)
        azure.put(
          `${azure.addGroup(set.resourceGroup)}/providers/Microsoft.Compute/diskEncryptionSets/${set.name}`,
          { location: 'centralus' },
        );
      await new Cluster(azure, file, file.credentialManifests && ccoctlFiles()).liveAndGo();
    });
  }
});
