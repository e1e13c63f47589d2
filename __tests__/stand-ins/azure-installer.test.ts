import { X509Certificate } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { ACCOUNT, filesIn } from '../support/azure';
import { writeFiles } from '../support/scratch';
import { describeWithShared, SHARED } from '../support/tools';
import { azure, CONFIG, workspace } from './azure-workspace';

describeWithShared('against the recorded 4.18 installer', () => {
  test.each(['public-default', 'byo-vnet-internal-udr', 'manual-credentials', 'zero-compute'])(
    '%s',
    async (name) => {
      const folder = join(SHARED, 'cases/azure-4.18', name);
      const recorded = (path: string) => readFileSync(join(folder, path), 'utf8');
      const [afterConfig, afterManifests, afterIgnition, inBootstrap] = recorded('files.txt')
        .split('\n\n')
        .map((section) =>
          section
            .trim()
            .split('\n')
            .slice(1)
            .map((line) => line.split(' ').at(-1)!)
            .sort(),
        );
      const { dir, run, read, pin, files } = workspace(recorded('install-config.yaml'));

      await run('create install-config');
      expect(files()).toEqual(afterConfig);
      pin();
      rmSync(join(dir, 'install-config.yaml'));
      await run('create manifests');
      expect(files()).toEqual(afterManifests);
      for (const kind of ['manifests', 'openshift'])
        for (const path of readdirSync(join(folder, kind)).map((file) => `${kind}/${file}`))
          expect({ path, manifest: parse(read(path)) }).toEqual({
            path,
            manifest: parse(recorded(path)),
          });

      await run('create ignition-configs');
      expect(files()).toEqual(afterIgnition);
      expect(read('metadata.json')).toBe(recorded('metadata.json'));
      const withoutCa = (text: string) => text.trim().replace(/base64,[^"]+/, '');
      for (const file of ['master.ign', 'worker.ign'])
        expect(withoutCa(read(file))).toBe(withoutCa(recorded(file)));
      const isManifest = (path: string) => /^\/opt\/openshift\/(manifests|openshift)\//.test(path);
      expect(
        Object.keys(filesIn(JSON.parse(read('bootstrap.ign'))))
          .filter(isManifest)
          .sort(),
      ).toEqual(inBootstrap!.filter(isManifest));

      const stream = JSON.parse((await run('coreos print-stream-json')).stdout);
      const real = JSON.parse(recorded('stream-azure.json'));
      expect(stream.stream).toBe(real.stream);
      for (const architecture of ['x86_64', 'aarch64'])
        expect(stream.architectures[architecture]['rhel-coreos-extensions']).toEqual(
          real.architectures[architecture]['rhel-coreos-extensions'],
        );
    },
  );
});

test('a pinned infra ID is silently ignored while install-config.yaml is on disk', async () => {
  const { run, read, pin } = workspace(CONFIG);
  await run('create install-config');
  pin();
  expect((await run('create ignition-configs')).code).toBe(0);
  expect(JSON.parse(read('metadata.json')).infraID).toMatch(/^demo-(?!x7k2p)\w{5}$/);
});

test('a folder keeps its certificates, which last 24 hours, and another folder gets its own', async () => {
  const [first, second] = [workspace(CONFIG), workspace(CONFIG)];
  await Promise.all([first, second].map(({ run }) => run('create ignition-configs')));
  const signer = ({ read } = first) =>
    filesIn(JSON.parse(read('bootstrap.ign')))['/opt/openshift/tls/kubelet-signer.crt']!;
  const [before, metadata] = [signer(), first.read('metadata.json')];
  const { validFrom, validTo } = new X509Certificate(before);
  expect(Date.parse(validTo) - Date.parse(validFrom)).toBe(24 * 3600_000);
  expect(signer(second)).not.toBe(before);

  writeFiles(first.dir, { 'install-config.yaml': CONFIG });
  await first.run('create ignition-configs');
  expect(signer()).toBe(before);
  expect(first.read('metadata.json')).not.toBe(metadata);
});

test('edits to the manifests carry into bootstrap.ign, with no credentials', async () => {
  const { dir, run, read, credentials } = workspace(CONFIG);
  await run('create manifests');
  writeFiles(dir, { 'manifests/extra.yaml': 'kind: Extra' });
  rmSync(join(dir, 'openshift/99_openshift-cluster-api_master-machines-0.yaml'));
  rmSync(credentials);
  await run('create ignition-configs');
  const files = filesIn(JSON.parse(read('bootstrap.ign')));
  expect(files['/opt/openshift/manifests/extra.yaml']).toBe('kind: Extra');
  expect(Object.keys(files).filter((path) => path.includes('master-machines'))).toHaveLength(2);
  expect(read('cluster-api/01_azure-client-secret.yaml')).toContain(ACCOUNT.clientSecret);
});

test('bad input exits 3 and leaves install-config.yaml, and a wait without a kubeconfig exits 1', async () => {
  const { dir, run } = workspace({ ...CONFIG, credentialsMode: 'Mint' });
  expect(await run('create manifests')).toMatchObject({
    code: 3,
    stderr: expect.stringContaining('credentialsMode'),
  });
  expect(existsSync(join(dir, 'install-config.yaml'))).toBe(true);
  expect((await run('wait-for bootstrap-complete')).code).toBe(1);
});

test('the bootstrap wait exits 5 when no machine has booted', async () => {
  const { run } = workspace(CONFIG);
  await run('create ignition-configs');
  azure.machines.timeoutMs = 0;
  expect((await run('wait-for bootstrap-complete')).code).toBe(5);
});
