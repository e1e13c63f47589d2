import { stringify } from 'yaml';
import { clusterFile, problemsOf, synthCluster } from '../support/synth';

const MARK = 'aHVudGVyMg';
const PULL_SECRET = JSON.stringify({ auths: { 'registry.example.com': { auth: MARK } } });
const upi = clusterFile('clusters/azure-upi.yaml');
const roks = clusterFile('clusters/ibm-roks.yaml');
const aws = clusterFile('examples/pre-install-aws.yaml');

const installing = (more: object, file = upi) => ({
  ...file,
  installConfig: { ...file.installConfig, ...more },
});
const { platform } = upi.installConfig;
const http = (address: string) => ({ ...roks, backend: { type: 'http', address } });

test.each<[string, object]>([
  ['installConfig.metadata.pullSecret', installing({ metadata: { name: 'a', pullSecret: MARK } })],
  [
    'installConfig.platform.azure.pullSecret',
    installing({ platform: { azure: { ...platform.azure, pullSecret: PULL_SECRET } } }),
  ],
  [
    'installConfig.proxy.pullSecret',
    installing({ proxy: { pullSecret: JSON.parse(PULL_SECRET) } }),
  ],
  ['installConfig.sshKey', installing({ sshKey: `ssh-ed25519 AAAA\npullSecret: ${PULL_SECRET}` })],
  ['installConfig.sshKey', installing({ sshKey: `-----BEGIN OPENSSH PRIVATE KEY-----\n${MARK}` })],
  ['installConfig.novel[1]', installing({ novel: ['a', btoa(PULL_SECRET)] })],
  ['installConfig.novel.clientSecret', installing({ novel: { clientSecret: MARK } })],
  ['installConfig.novel', installing({ novel: { [PULL_SECRET]: 1 } })],
  ['installConfig.novel', installing({ novel: `https://me:${MARK}@example.com` }, aws)],
  ['pullSecretFile', { ...upi, pullSecretFile: PULL_SECRET }],
  ['tags.note', { ...upi, tags: { note: PULL_SECRET } }],
  ['backend.address', http(`https://${MARK}@example.com/state`)],
  ['backend.address', http(`https://example.com/state?private_token=${MARK}`)],
  ['backend.address', http(`https://example.com/state?a=b&access_token=${MARK}`)],
  ['backend.address', http(`https://example.com/glpat-${MARK}${MARK}/state`)],
])('a secret in %s is refused there, and not shown', (field, file) => {
  const problems = problemsOf(file);
  expect(problems).toContainEqual(expect.objectContaining({ field }));
  expect(JSON.stringify(problems)).not.toContain(MARK);
});

test('a secret in its place, also through an anchor, is accepted and withheld', () => {
  const proxy = { httpProxy: `http://me:${MARK}@proxy.example.com:3128` };
  const text = stringify(installing({ proxy, pullSecret: 'ALIAS' })).replace('ALIAS', '*secret');
  const stack = synthCluster(`x-secret: &secret '${PULL_SECRET}'\n${text}`);
  expect(JSON.stringify(stack)).not.toContain(MARK);
});

test('what only resembles a secret is accepted', () => {
  const userTags = { token: 'ring', owner: 'team@example.com' };
  expect([
    ...problemsOf(installing({ platform: { azure: { ...platform.azure, userTags } } })),
    ...problemsOf(http('https://example.com/state?key=prod&author=a@example.com')),
  ]).toEqual([]);
});
