// An app of your own: clusters without YAML, one construct by itself, and a hook on a plain stack.
import { App, TerraformOutput, TerraformStack } from 'cdktf';
import { AzureSharedTags, ClusterStack, defineCluster, ibm, IbmRoksStack } from 'openshift-cdktf';

const app = new App();

for (const region of ['us-south', 'eu-de']) {
  const cluster = defineCluster(`shop-${region}`, {
    kind: 'ibm-roks',
    name: `shop-${region}`,
    region,
    openshiftVersion: '4.20',
    createVpc: true,
    subnets: { main: [1, 2].map((n) => ({ zone: `${region}-${n}`, cidr: `10.10.${n}.0/24` })) },
    workerPools: [{ name: 'default', flavor: 'bx2.4x16', workersPerZone: 1, subnets: 'main' }],
  });
  const stack = new IbmRoksStack(app, cluster.stack, cluster);
  new TerraformOutput(stack, 'shop_url', {
    value: `https://shop.${stack.cluster.ingressHostname}`,
  });
}

const network = new ClusterStack(app, 'spare-network');
new ibm.IbmProvider(network, 'ibm', { region: 'us-south' });
new ibm.Vpc(network, 'network', {
  create: true,
  name: 'spare',
  region: 'us-south',
  resourceGroupId: '0123456789abcdef0123456789abcdef',
  subnets: { first: { name: 'spare-1', zone: 'us-south-1', cidr: '10.20.1.0/24' } },
  publicGateways: false,
  tags: [],
  accessTags: [],
  deletionProtection: true,
});

new AzureSharedTags(new TerraformStack(app, 'own-infrastructure'), 'shared_tags', {
  infraID: 'demo-x7k2p',
  installConfig: {
    platform: {
      azure: {
        region: 'centralus',
        networkResourceGroupName: 'network-rg',
        virtualNetwork: 'shared',
      },
    },
  },
});

app.synth();
