import { bootstrapPointer } from '../../scripts/openshift/bootstrap-pointer';

test('a certificate or a proxy exception that is given twice is named once', () => {
  const { ignition } = JSON.parse(
    bootstrapPointer('https://store.test/bootstrap.ign', '3.2.0', {
      proxy: { httpsProxy: 'http://proxy:3128', noProxy: 'a.test, b.test,a.test' },
      certificates: ['first', 'second', 'first'],
    }),
  );
  expect(ignition.proxy.noProxy).toEqual(['a.test', 'b.test']);
  expect(
    ignition.security.tls.certificateAuthorities.map(({ source }: { source: string }) =>
      atob(source.split(',')[1]!),
    ),
  ).toEqual(['first\n', 'second\n']);
});
