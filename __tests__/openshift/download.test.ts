import { archiveNames, releaseUrl } from '../../scripts/openshift/download';

describe('the archive for a host', () => {
  test.each([
    ['amd64', 'linux', 'x64', ['linux-amd64', 'linux']],
    ['amd64', 'linux', 'arm64', ['linux-arm64']],
    ['arm64', 'linux', 'x64', ['linux-amd64']],
    ['arm64', 'darwin', 'x64', ['mac-amd64', 'mac']],
    ['amd64', 'darwin', 'arm64', ['mac-arm64']],
  ] as const)('of an %s cluster, on %s %s', (architecture, platform, arch, hosts) => {
    expect(archiveNames({ version: '4.20.2', architecture }, { platform, arch })).toEqual(
      hosts.map((host) => `openshift-install-${host}-4.20.2.tar.gz`),
    );
  });

  test('there is none for Windows', () => {
    const host = { platform: 'win32', arch: 'x64' };
    expect(() => archiveNames({ version: '4.20.2', architecture: 'amd64' }, host)).toThrow(/WSL/);
  });
});

test.each([
  ['4.20.2', undefined, 'https://mirror.openshift.com/pub/openshift-v4'],
  ['5.0.1', undefined, 'https://mirror.openshift.com/pub/openshift-v5'],
  ['5.0.1', 'https://files.test/ocp/', 'https://files.test/ocp'],
])('%s with the mirror %s lies below %s', (version, mirror, site) => {
  expect(releaseUrl({ version, mirror, architecture: 'arm64' })).toBe(
    `${site}/aarch64/clients/ocp/${version}`,
  );
});
