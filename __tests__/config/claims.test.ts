import { clusterFile, problemsOf } from '../support/synth';

const roks = clusterFile('examples/ibm-existing-vpc.yaml');
const upi = { ...clusterFile('clusters/azure-upi.yaml'), infraID: 'demo-x7k2p' };
const [ONE, OTHER] = ['1', '2'].map((n) => `${n.repeat(8)}-1111-4111-8111-111111111111`);

const withCopy = (file: object, copy: object) => problemsOf(copy, { 'clusters/first.yaml': file });

test.each<[string, object, object]>([
  ['name', roks, { ...roks, tags: ['copy'] }],
  ['name', roks, { ...roks, vpcId: roks.vpcId.replace('1111', '9999') }],
  ['infraID', upi, upi],
  ['infraID', upi, clusterFile('examples/pre-install-azure.yaml')],
])('a second file for one cluster is refused at its %s', (field, file, copy) => {
  expect(withCopy(file, copy)).toMatchObject([
    {
      field,
      file: expect.stringMatching(/test.yaml$/),
      message: expect.stringContaining('first.yaml'),
    },
  ]);
});

test.each<[string, object, object]>([
  ['another name', roks, { ...roks, name: 'other' }],
  [
    'a name that may be in another account',
    ...Array(2).fill(clusterFile('clusters/ibm-roks.yaml')),
  ] as never,
  ['another subscription', { ...upi, subscriptionId: ONE }, { ...upi, subscriptionId: OTHER }],
  ['another cloud', upi, clusterFile('examples/pre-install-aws.yaml')],
])('%s is accepted', (_, file, copy) => {
  expect(withCopy(file, copy)).toEqual([]);
});
