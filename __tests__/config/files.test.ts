import { loadClusters } from '../../config/cluster-folder';
import { MAX_FILE_BYTES } from '../../config/source/text-file';
import { scratchFolder } from '../support/scratch';
import { loadCluster, problemsOf, synthCluster } from '../support/synth';

const CLEAN = `kind: ibm-roks
name: demo
region: us-south
openshiftVersion: "4.20"
resourceGroupId: "01234567890123456789012345678901"
vpcId: r006-11111111-2222-3333-4444-555555555555
deletionProtection: false
subnets:
  main:
    - { id: 0717-aaaaaaaa-2222-3333-4444-555555555555, zone: us-south-1 }
workerPools:
  - name: default
    flavor: bx2.4x16
    workersPerZone: 2
    subnets: main
    labels: { build: "1.10", gpu: "True", "2024": "0x10", size: "1e3" }
    taints: [{ key: batch, value: "true", effect: NoSchedule }]
`;

const utf16 = (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le');

describe('a file as people save or type it', () => {
  test.each<[string, string | Buffer]>([
    ['a byte order mark', `\ufeff${CLEAN}`],
    ['CRLF', CLEAN.replaceAll('\n', '\r\n')],
    ['UTF-16', utf16(CLEAN)],
    ['no quotes', CLEAN.replaceAll('"', '')],
    ['quoted numbers and switches', CLEAN.replace(': 2', ': "2"').replace('false', '"false"')],
    ['no for false', CLEAN.replace('false', 'No')],
    [
      'other letter case',
      CLEAN.replace('ibm-roks', 'IBM-ROKS').replace('NoSchedule', 'noschedule'),
    ],
    ['document markers and comments', `# Ours\n---\n${CLEAN}...\n---\n# Nothing\n`],
    ['a commented-out block', `${CLEAN}backend:\n  # type: s3\n`],
    [
      'anchors and merge keys',
      `x-pool: &pool { flavor: bx2.4x16, workersPerZone: 9 }\n${CLEAN.replace('flavor: bx2.4x16', '<<: *pool')}`,
    ],
  ])('%s reads like the clean file', (_, text) => {
    expect(loadCluster(text).config).toEqual(loadCluster(CLEAN).config);
  });

  test('the clean file keeps text that looks like numbers', () => {
    expect(loadCluster(CLEAN).config).toMatchObject({
      openshiftVersion: '4.20',
      workerPools: [{ labels: { build: '1.10', gpu: 'True', 2024: '0x10', size: '1e3' } }],
    });
  });
});

describe('a file that cannot be used', () => {
  const laughs = Array.from(
    { length: 12 },
    (_, n) => `x-${n}: &a${n} [${n ? `*a${n - 1}, `.repeat(9) : 1}]`,
  );

  test.each<[string, string | Buffer, number | undefined, RegExp]>([
    ['an empty file', '# Soon\n', 1, /empty/],
    ['a list', '- kind: ibm-roks\n', 1, /mapping/],
    ['no kind', CLEAN.replace('kind: ibm-roks\n', ''), 1, /Missing.*ibm-roks/],
    ['two documents', `${CLEAN}---\n${CLEAN}`, 19, /second YAML document/],
    ['a repeated key', `${CLEAN}name: other\n`, 18, /Already given on line 2/],
    ['tabs', CLEAN.replace('  main:', '\tmain:'), 9, /spaces/],
    ['a template', CLEAN.replace('demo', '{{ name }}'), 2, /quotes/],
    ['an unknown tag', CLEAN.replace('demo', '!env NAME'), 2, /tag/],
    ['an unknown alias', CLEAN.replace('demo', '*name'), 2, /No anchor/],
    ['Latin-1', Buffer.from(`${CLEAN}# café\n`, 'latin1'), 18, /UTF-8/],
    ['too many bytes', CLEAN + '#'.repeat(MAX_FILE_BYTES), 1, /1024 KiB/],
    ['deep nesting', `x-a: ${'['.repeat(100_000)}${']'.repeat(100_000)}`, 1, /32 levels/],
    ['an alias bomb', laughs.join('\n'), undefined, /aliases expanded/],
    ['a missing install-config', 'kind: azure-upi\ninstallConfig: none.yaml\n', 2, /none.yaml/],
  ])('%s is refused with its cause', (_, text, line, cause) => {
    const [problem] = problemsOf(text);
    expect(`${problem?.message} ${problem?.remedy}`).toMatch(cause);
    if (line) expect(problem?.line).toBe(line);
  });

  test('all mistakes come together, each with its line, field and remedy', () => {
    const text = CLEAN.replace('region', 'regoin')
      .replace(': 2', ': many')
      .replace('NoSchedule', 'NoShedule');
    expect(problemsOf(text)).toEqual(
      expect.arrayContaining(
        [
          { line: 3, field: 'regoin', remedy: 'Did you mean "region"?' },
          { line: 1, field: 'region', message: 'Missing.' },
          { line: 14, field: 'workerPools[0].workersPerZone' },
          {
            line: 17,
            field: 'workerPools[0].taints[0].effect',
            remedy: 'Did you mean "NoSchedule"?',
          },
        ].map((problem) =>
          expect.objectContaining({ file: expect.stringMatching(/test.yaml$/), ...problem }),
        ),
      ),
    );
  });

  test.each([
    `pullSecret: '{"auths":{"q":{"auth":"c2VjcmV0"}}}' x`,
    `pullSecret: {"auths":{"q":{"auth":"c2VjcmV0"}}`,
    `pullSecret: |c2VjcmV0c2VjcmV0`,
    `pullSecret: "c2VjcmV0\\q"`,
  ])('a broken pull secret is not echoed: %#', (line) => {
    const problems = problemsOf('kind: azure-upi\ninstallConfig: i.yaml\n', {
      'clusters/i.yaml': line,
    });
    expect(problems.length).toBeGreaterThan(0);
    expect(JSON.stringify(problems)).not.toContain('c2VjcmV0');
  });
});

describe('a folder of cluster files', () => {
  const load = (files: Record<string, string>, stacks?: string[]) => {
    const folder = scratchFolder(files);
    return loadClusters({ folder, stacks, projectDir: folder }).map(({ stack }) => stack);
  };

  test('.yml counts; hidden and other files do not', () => {
    const files = {
      'a.yml': CLEAN,
      'b.YAML': CLEAN.replace('demo', 'other'),
      '._a.yml': '\0',
      'a.yml~': '',
      'README.md': '',
    };
    expect(load(files)).toEqual(['a', 'b']);
  });

  test('only the selected files are read, and a slip gets a suggestion', () => {
    expect(load({ 'prod.yaml': CLEAN, 'broken.yaml': '[' }, ['prod'])).toEqual(['prod']);
    expect(() => load({ 'prod.yaml': CLEAN }, ['prd'])).toThrow('Did you mean "prod"?');
  });

  test('the mistakes of all files come together', () => {
    expect(() =>
      load({ 'a copy.yaml': CLEAN, 'b.yaml': '', 'c.yaml': CLEAN, 'c.yml': CLEAN }),
    ).toThrow(/cannot be a stack name.*empty.*names the same stack/s);
  });

  test.each([
    '{ type: s3, bucket: b, key: k, region: r }',
    '{ type: azurerm, storageAccountName: a, containerName: c, key: k }',
    '{ type: local, path: ./state/../same.tfstate }',
  ])('two stacks cannot share %s', (backend) => {
    const file = `${CLEAN}backend: ${backend}\n`;
    expect(() => load({ 'a.yaml': file, 'b.yaml': file })).toThrow(
      /b.yaml:18: backend: .*a.yaml keeps/,
    );
  });
});

describe('backend', () => {
  const backendOf = (backend: string) => synthCluster(`${CLEAN}${backend}`).terraform.backend;

  test('is local by default, outside cdktf.out', () => {
    expect(backendOf('')).toEqual({ local: { path: '../../../state/test.tfstate' } });
  });

  test('IBM COS is S3 without the AWS checks, and locked', () => {
    expect(
      backendOf(
        'backend: { type: s3, bucket: b, key: k, region: r, endpoint: "https://cos.example" }',
      ),
    ).toMatchObject({
      s3: {
        endpoints: { s3: 'https://cos.example' },
        use_lockfile: true,
        skip_requesting_account_id: true,
      },
    });
  });

  test.each([
    ['{ type: s3, bucket: b, key: k, region: r, secretKey: hunter2 }', /AWS_SECRET_ACCESS_KEY/],
    ['{ type: http, address: "https://me:hunter2@example.com/state" }', /environment/],
    ['{ type: azurerm, storage_account_name: a, containerName: c, key: k }', /storageAccountName/],
    ['{ type: local, path: ../cdktf.out/state }', /outside cdktf.out/],
    ['{ type: s4 }', /"s3"/],
  ])('%s is refused', (backend, remedy) => {
    const problems = problemsOf(`${CLEAN}backend: ${backend}`);
    expect(problems[0]?.remedy).toMatch(remedy);
    expect(JSON.stringify(problems)).not.toContain('hunter2');
  });
});
