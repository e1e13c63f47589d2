import { metadataJson } from '../../config/pre-install/metadata';
import { clusterFile, examples, problemsOf, synthCluster } from '../support/synth';
import { CLUSTER_ID, configOf, fileOn, INFRA_ID, taggedIn } from './fixtures';

const ROLE_ARN = 'arn:aws-us-gov:iam::210987654321:role/dns';
const pool = (name: string, aws?: object) => ({ name, platform: { aws } });
const tagged = (file: object) => taggedIn(synthCluster(file));

describe('a pre-install file', () => {
  it.each(examples('pre-install-'))('%s has an output', (path) => {
    expect(Object.keys(synthCluster(clusterFile(path)).output!)).toHaveLength(1);
  });

  it('may name an install-config beside it, whose secrets it drops', () => {
    const config = configOf(
      [
        'kind: pre-install',
        `infraID: ${INFRA_ID}`,
        `clusterID: ${CLUSTER_ID}   # optional`,
        'installConfig: ../installs/demo/install-config.yaml',
      ].join('\n'),
      {
        'installs/demo/install-config.yaml': fileOn(
          'aws',
          { subnets: ['subnet-1'], userTags: { note: 'hunter2' } },
          { pullSecret: 'hunter2', compute: [{ name: 'worker', note: 'hunter2' }] },
        ).installConfig,
      },
    );
    expect(config.installConfig.platform.aws!.subnets).toEqual(['subnet-1']);
    expect(JSON.stringify(config)).not.toContain('hunter2');
  });

  it('needs no name or domain unless it gives metadata.json', () => {
    const bare = { metadata: undefined, baseDomain: undefined };
    expect(problemsOf(fileOn('aws', {}, bare, { clusterID: undefined }))).toEqual([]);
    expect(problemsOf(fileOn('aws', {}, bare))).toHaveLength(2);
  });

  const endpoint = (url: string) => ({ name: 'ec2', url });
  it.each<[string, object, RegExp]>([
    ['another platform', fileOn('aws', {}, { platform: { gcp: {} } }), /names gcp/],
    ['an infra ID with a slash', fileOn('aws', {}, {}, { infraID: 'a/b' }), /^infraID/],
    ['subnetZones on AWS', fileOn('aws', {}, {}, { subnetZones: { a: 'b' } }), /for ibmcloud/],
    [
      'both forms of subnets',
      fileOn('aws', { subnets: ['subnet-1'], vpc: { subnets: [{ id: 'subnet-2' }] } }),
      /vpc.subnets is given too/,
    ],
    ['a VPC among the subnets', fileOn('aws', { subnets: ['vpc-1'] }), /subnets\[0\]/],
    ['a zone without subnets', fileOn('aws', { hostedZone: 'Z1' }), /needs existing subnets/],
    ['a role without a zone', fileOn('aws', { hostedZoneRole: ROLE_ARN }), /no hostedZone/],
    ['a misspelt key', fileOn('aws', { hostedZones: 'Z1' }), /Did you mean "hostedZone"/],
    [
      'a role given by its ARN',
      fileOn('aws', { defaultMachinePlatform: { iamRole: ROLE_ARN } }),
      /not its ARN/,
    ],
    [
      'a role beside a profile',
      fileOn('aws', {}, { compute: [pool('worker', { iamRole: 'a', iamProfile: 'b' })] }),
      /compute\[0\].*iamProfile is given too/,
    ],
    [
      'an endpoint without TLS',
      fileOn('aws', { serviceEndpoints: [endpoint('http://a')] }),
      /https/,
    ],
    [
      'a repeated endpoint',
      fileOn('aws', { serviceEndpoints: [endpoint('a'), endpoint('b')] }),
      /listed twice/,
    ],
    [
      'the network group as its own',
      fileOn('azure', { resourceGroupName: 'Net', networkResourceGroupName: 'net' }),
      /also the networkResourceGroupName/,
    ],
    [
      'the DNS group as its own',
      fileOn('azure', { resourceGroupName: 'dns', baseDomainResourceGroupName: 'DNS' }),
      /also the baseDomainResourceGroupName/,
    ],
    [
      'a network without its group',
      fileOn('azure', { virtualNetwork: 'vnet' }),
      /GroupName Missing/,
    ],
    ['Stack Hub without its URL', fileOn('azure', { cloudName: 'AzureStackCloud' }), /armEndpoint/],
    ['that URL elsewhere', fileOn('azure', { armEndpoint: 'https://a' }), /Only Azure Stack Hub/],
    ['a closed cloud', fileOn('azure', { cloudName: 'AzureGermanCloud' }), /Use one of/],
  ])('refuses %s', (_name, file, cause) => {
    const problems = problemsOf(file).map((p) => `${p.field} ${p.message} ${p.remedy}`);
    expect(problems).toEqual([expect.stringMatching(cause)]);
  });
});

describe('the targets', () => {
  const defaults = { defaultMachinePlatform: { iamRole: 'default' } };

  it('include the default role for a pool with an empty platform, and no role without one', () => {
    const pools = { controlPlane: { name: 'master', platform: {} } };
    expect(tagged(fileOn('aws', defaults, pools))).toEqual(['role default']);
    expect(tagged(fileOn('aws', {}, pools))).toEqual([]);
  });

  it('include subnets in edge zones, in both forms', () => {
    const compute = [pool('edge', { zones: ['us-east-1-nyc-1a'] })];
    const subnets = [{ id: 'subnet-1' }, { id: 'subnet-2', roles: [{ type: 'EdgeNode' }] }];
    for (const aws of [{ vpc: { subnets } }, { subnets: ['subnet-2', 'subnet-1', 'subnet-2'] }]) {
      expect(tagged(fileOn('aws', aws, { compute }))).toEqual(['subnet-1', 'subnet-2']);
    }
  });

  it.each<[string, object[], string[]]>([
    ['is overridden in every pool', [pool('worker', { iamRole: 'OWN' })], ['role own']],
    [
      'goes to the implied worker',
      [pool('edge', { iamRole: 'own' })],
      ['role default', 'role own'],
    ],
    ['is not cleared by ""', [pool('worker', { iamRole: '' })], ['role default', 'role own']],
    [
      "is inherited beside a pool's profile",
      [pool('worker', { iamProfile: 'p' })],
      ['instance profile p', 'role default', 'role own'],
    ],
  ])('follow a default role that %s', (_name, compute, expected) => {
    const controlPlane = pool('master', { iamRole: 'own' });
    expect(tagged(fileOn('aws', defaults, { controlPlane, compute }))).toEqual(expected);
  });

  it('leave out the network on Azure Stack Hub', () => {
    const network = {
      resourceGroupName: 'rg',
      networkResourceGroupName: 'n',
      virtualNetwork: 'vn',
    };
    const hub = { cloudName: 'AzureStackCloud', armEndpoint: 'https://hub.example.com' };
    expect(tagged(fileOn('azure', network))).toEqual(['resource group rg', 'virtual network n/vn']);
    expect(tagged(fileOn('azure', { ...network, ...hub }))).toEqual(['resource group rg']);
  });
});

describe('metadata.json', () => {
  it('carries endpoints, the zone role and custom feature gates', () => {
    const serviceEndpoints = [{ name: 'tagging', url: 'https://tagging.example.com' }];
    const file = fileOn(
      'aws',
      { subnets: ['subnet-1'], hostedZone: 'Z1', hostedZoneRole: ROLE_ARN, serviceEndpoints },
      {
        baseDomain: 'example.com.',
        featureSet: 'CustomNoUpgrade',
        featureGates: ['A=true', 'B=false', 'C=True'],
      },
    );
    expect(JSON.parse(metadataJson(configOf(file))!)).toMatchObject({
      aws: { serviceEndpoints, hostedZoneRole: ROLE_ARN, clusterDomain: 'demo.example.com' },
      featureSet: 'CustomNoUpgrade',
      customFeatureSet: { enabled: ['A', 'C'], disabled: ['B'] },
    });
  });

  it('reads empty Azure fields as left out', () => {
    const blank = fileOn('azure', { cloudName: '', resourceGroupName: '', virtualNetwork: '' });
    expect(metadataJson(configOf(blank))).toBe(metadataJson(configOf(fileOn('azure'))));
  });
});
