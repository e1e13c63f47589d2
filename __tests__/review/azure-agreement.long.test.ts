import { PULL_SECRET, startAzure } from '../support/azure';
import { Project } from '../support/project';
import { clusterFile, edited } from '../support/synth';
import { describeWithTools } from '../support/tools';
import { agreesWithTerraform } from './agreement';

describeWithTools('an installed cluster in an existing network', () => {
  let azure: Awaited<ReturnType<typeof startAzure>>;
  afterAll(() => azure.stop());

  agreesWithTerraform(async () => {
    azure = await startAzure();
    azure.addDnsZone('dns-rg', 'example.com');
    azure.addVnet('net-rg', 'vnet', { subnets: { cp: '10.0.0.0/24', apps: '10.0.1.0/24' } });
    const project = new Project({}, [azure]);
    project.env.OPENSHIFT_PULL_SECRET = PULL_SECRET;
    const file = edited(clusterFile('clusters/azure-upi.yaml'), (f) => {
      f.subnetSecurityGroup = 'attach';
      // A public cluster may not lose its security group, which only a plan can see.
      f.installConfig.publish = 'Internal';
      Object.assign(f.installConfig.platform.azure, {
        networkResourceGroupName: 'net-rg',
        virtualNetwork: 'vnet',
        controlPlaneSubnet: 'cp',
        computeSubnet: 'apps',
      });
    });
    return { project, file };
  }, [
    ['deletion protection', 'unprotect', (f) => (f.deletionProtection = false)],
    ['allowing the deletion of volumes', 'unprotect', (f) => (f.deleteVolumes = true)],
    ['tags', 'in place', (f) => (f.tags = { team: 'web' })],
    [
      "the installer's mirror",
      'in place',
      (f) => (f.installer = { mirror: 'https://mirror.example.com/ocp' }),
    ],
    ['detaching the security group', 'destroy', (f) => (f.subnetSecurityGroup = 'keep')],
    [
      "the workers' hyperthreading",
      'refused',
      (f) => (f.installConfig.compute[0].hyperthreading = 'Disabled'),
    ],
    [
      "the masters' zones",
      'refused',
      (f) => f.installConfig.controlPlane.platform.azure.zones.pop(),
    ],
    ['a proxy', 'disrupt', (f) => (f.installConfig.proxy = { httpProxy: 'http://proxy:3128' })],
    ['adding a pull secret', 'in place', (f) => (f.pullSecretFile = 'pull-secret.txt')],
    ['going public', 'refused', (f) => (f.installConfig.publish = 'External')],
    ['opening SSH', 'refused', (f) => (f.bootstrap = { sshSourceRanges: ['203.0.113.0/24'] })],
  ]);
});
