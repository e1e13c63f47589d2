import { startAws, type Aws } from '../support/aws';
import { Project } from '../support/project';
import { clusterFile, edited, type ClusterFile } from '../support/synth';
import { describeWithTools } from '../support/tools';
import { agreesWithTerraform } from './agreement';

describeWithTools('shared resources on AWS', () => {
  let aws: Aws;
  afterAll(() => aws.stop());
  const platform = (f: ClusterFile) => f.installConfig.platform.aws;

  agreesWithTerraform(async () => {
    aws = await startAws();
    const account = aws.account();
    const subnets = [await account.subnet(), await account.subnet()];
    await account.role('shared-workers');
    const file = edited(clusterFile('examples/pre-install-aws.yaml'), (f) => {
      f.installConfig.platform.aws = {
        region: 'us-east-1',
        subnets: subnets.map(({ name }) => name),
      };
    });
    return { project: new Project({}, [aws]), file };
  }, [
    ['a field that only the installer reads', 'none', (f) => (f.installConfig.fips = true)],
    ['the cluster ID', 'in place', (f) => (f.clusterID = '87654321-1234-4234-8234-123456789abc')],
    [
      'a further role',
      'in place',
      (f) => (platform(f).defaultMachinePlatform = { iamRole: 'masters' }),
    ],
    ['dropping a subnet', 'destroy', (f) => platform(f).subnets.pop()],
    ['dropping the role', 'destroy', (f) => delete f.installConfig.compute],
    ['the infra ID', 'refused', (f) => (f.infraID = 'demo-b4c5d')],
  ]);
});
