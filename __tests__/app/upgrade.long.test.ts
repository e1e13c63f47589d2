import { addSharedNetwork, Cluster, STACK, subscription } from '../azure/cluster';
import { succeeds } from '../support/project';
import { describeWithRelease, releasedFile } from '../support/released';
import { describeWithTools } from '../support/tools';
import { upgrade } from './upgrading';

describeWithTools('a cluster that the released code deployed into an existing network', () => {
  describeWithRelease('keeps its security group on the subnets', () => {
    test('until a destroy, which leaves the network as it found it', async () => {
      const azure = await subscription();
      const network = addSharedNetwork(azure);
      const before = azure.ids();
      const cluster = new Cluster(azure, releasedFile('examples/azure-existing-network.yaml'));
      const groups = () =>
        ['cp-subnet', 'app-subnet'].map(
          (name) => azure.get(`${network}/subnets/${name}`)!.properties.networkSecurityGroup?.id,
        );

      await upgrade(cluster.project, STACK);
      expect(groups()).toEqual(Array(2).fill(expect.stringContaining(`${cluster.id}-nsg`)));
      await succeeds(cluster.destroy());
      expect(groups()).toEqual([undefined, undefined]);
      expect(azure.ids()).toEqual(before);
    });
  });
});
