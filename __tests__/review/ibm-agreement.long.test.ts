import { startIbm, SUBNETS, type Ibm } from '../support/ibm';
import { Project } from '../support/project';
import { clusterFile, edited, type Edit } from '../support/synth';
import { describeWithTools } from '../support/tools';
import { agreesWithTerraform } from './agreement';

const started: Ibm[] = [];
afterAll(() => Promise.all(started.map((ibm) => ibm.stop())));

const deployed = (path: string, change: Edit) => async () => {
  const ibm = await startIbm();
  started.push(ibm);
  return { project: new Project({}, [ibm]), file: edited(clusterFile(path), change) };
};

const POOL = { name: 'extra', flavor: 'bx2.4x16', workersPerZone: 1, subnets: 'main' };
const KEY = { instanceId: 'kms-instance-1', keyId: 'root-key-1' };

describeWithTools('a protected cluster in an existing VPC', () => {
  agreesWithTerraform(
    deployed('examples/ibm-existing-vpc.yaml', (f) => {
      f.kms = KEY;
      f.addons = [{ name: 'static-route' }, { name: 'vpc-file-csi-driver' }];
    }),
    [
      ['reordering pools', 'none', (f) => f.workerPools.reverse()],
      ['spelling out a default', 'none', (f) => (f.publicEndpoint = true)],
      ['the readiness level', 'none', (f) => (f.readyWhen = 'MasterNodeReady')],
      ['resizing the default pool', 'in place', (f) => (f.workerPools[0].workersPerZone = 3)],
      ['a label', 'in place', (f) => (f.workerPools[1].labels.team = 'web')],
      ['removing the last taint', 'in place', (f) => delete f.workerPools[1].taints],
      ['autoscaling limits', 'in place', (f) => (f.workerPools[1].autoscaling.max = 8)],
      [
        'a further zone',
        'in place',
        (f) => f.subnets.main.push({ id: SUBNETS[2].id, zone: 'us-south-3' }),
      ],
      ['a further pool', 'in place', (f) => f.workerPools.push(POOL)],
      ['tags', 'in place', (f) => (f.tags = ['env:prod'])],
      ['the next version', 'upgrade', (f) => (f.openshiftVersion = '4.21')],
      ['another KMS key', 'in place', (f) => (f.kms.keyId = 'root-key-2')],
      ['removing a pool', 'destroy', (f) => f.workerPools.pop()],
      ['renaming a pool', 'destroy', (f) => (f.workerPools[1].name = 'jobs')],
      ['retiring the default pool', 'destroy', (f) => (f.workerPools[0].name = 'main')],
      ['removing an add-on', 'destroy', (f) => f.addons.shift()],
      ['removing a storage add-on', 'refused', (f) => f.addons.pop()],
      ['a flavor', 'refused', (f) => (f.workerPools[0].flavor = 'bx2.8x32')],
      ['the size of an autoscaled pool', 'refused', (f) => (f.workerPools[1].workersPerZone = 2)],
      ['a downgrade', 'refused', (f) => (f.openshiftVersion = '4.19')],
      ['a skipped version', 'refused', (f) => (f.openshiftVersion = '4.22')],
      ['following the latest version', 'refused', (f) => (f.openshiftVersion = 'latest')],
      ['a time for deleting', 'in place', (f) => (f.timeouts = { delete: '5h' })],
      ['the name', 'refused', (f) => (f.name = 'other')],
      ['the public endpoint', 'refused', (f) => (f.publicEndpoint = false)],
      ['removing KMS', 'refused', (f) => delete f.kms],
      ['dropping COS', 'refused', (f) => (f.registryStorage = { cos: 'none' })],
      ['the pod range', 'refused', (f) => (f.podSubnet = '172.17.64.0/18')],
      [
        'the pod range, unprotected but with add-ons',
        'refused',
        (f) => Object.assign(f, { podSubnet: '172.17.64.0/18', deletionProtection: false }),
      ],
    ],
  );
});

describeWithTools('an unprotected cluster in a VPC of its own', () => {
  agreesWithTerraform(
    deployed('clusters/ibm-roks.yaml', (f) => (f.deletionProtection = false)),
    [
      ["the VPC's name", 'in place', (f) => (f.vpcName = 'network')],
      ['enabling KMS', 'in place', (f) => (f.kms = KEY)],
      ['the service range', 'replace', (f) => (f.serviceSubnet = '172.22.0.0/16')],
      ["a subnet's range", 'refused', (f) => (f.subnets.main[0].cidr = '10.99.0.0/24')],
      ['dropping a zone that a pool is in', 'refused', (f) => f.subnets.main.pop()],
      [
        'dropping a zone under protection',
        'refused',
        (f) => (f.subnets.main.pop(), (f.deletionProtection = true)),
      ],
    ],
  );
});
