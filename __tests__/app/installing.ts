import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { example } from '../ibm/deployment';
import { commitAll } from '../support/git';
import { startIbm } from '../support/ibm';
import { Project, succeeds } from '../support/project';
import { scratchFolder, writeFiles } from '../support/scratch';
import { runStep } from '../support/steps';
import { describeWithTools, REPOSITORY } from '../support/tools';

// Only npm keeps this machine's environment, since it has to reach its registry.
const host = (cwd: string, program: string, ...args: string[]) =>
  execFileSync(program, args, { cwd, encoding: 'utf8', stdio: 'pipe' });

/** The working tree as a repository of its own. */
function repository() {
  const folder = scratchFolder();
  const files = host(
    REPOSITORY,
    'git',
    'ls-files',
    '-z',
    '--cached',
    '--others',
    '--exclude-standard',
  );
  for (const file of files
    .split('\0')
    .filter((path) => path && existsSync(join(REPOSITORY, path)))) {
    cpSync(join(REPOSITORY, file), join(folder, file));
  }
  commitAll(folder);
  return folder;
}

export function tarball() {
  const folder = repository();
  symlinkSync(join(REPOSITORY, 'node_modules'), join(folder, 'node_modules'));
  return join(folder, host(folder, 'npm', 'pack', '--silent').trim());
}

export const gitUrl = () => `git+${pathToFileURL(repository())}`;

export const describeInstall = (from: string, source: () => string) =>
  describeWithTools(`the package, installed from ${from}`, () => {
    const folder = join(scratchFolder({ 'my clusters/package.json': '{}' }), 'my clusters');
    const bin = (project: Project, name: string, ...args: string[]) =>
      succeeds(project.run(join(folder, 'node_modules/.bin', name), args, folder));
    beforeAll(() => void host(folder, 'npm', 'install', '--prefer-offline', source()));

    test('starts a project that synthesizes, and never overwrites it', async () => {
      const project = new Project({});
      await bin(project, 'openshift-cdktf', 'init');
      await bin(project, 'cdktf', 'synth');
      expect(readdirSync(join(folder, 'cdktf.out/stacks'))).toEqual(['azure-upi', 'ibm-roks']);
      const schema = /\$schema=(\S+)/.exec(
        readFileSync(join(folder, 'clusters/ibm-roks.yaml'), 'utf8'),
      );
      expect(existsSync(join(folder, 'clusters', schema![1]!))).toBe(true);

      writeFiles(folder, {
        'clusters/ibm-roks.yaml': { ...example('existing-vpc'), name: 'mine' },
      });
      const { output } = await bin(project, 'openshift-cdktf', 'init', '--ci');
      expect(readFileSync(join(folder, 'clusters/ibm-roks.yaml'), 'utf8')).toContain('name: mine');
      expect(output).toContain('Wrote .github/workflows/deploy.yml');
      // Both sources are folders of this machine.
      expect(output).toContain('CI will not find it');
      expect((await bin(project, 'openshift-cdktf', '--version')).stdout).toMatch(/^\d+\.\d+\.\d+/);
    });

    test('deploys, and its steps find their scripts', async () => {
      const ibm = await startIbm();
      try {
        await bin(
          new Project({}, [ibm]),
          'cdktf',
          'deploy',
          'ibm-roks',
          '--auto-approve',
          '--skip-provider-lock',
        );
        expect(ibm.cloud.pool('batch').autoscaled).toBe(true);
      } finally {
        await ibm.stop();
      }
    });

    test('has all that each step and command needs', async () => {
      const dist = join(folder, 'node_modules/openshift-cdktf/dist/scripts');
      const modules = readdirSync(dist, { recursive: true, encoding: 'utf8' }).filter((path) =>
        /\/.*\.js$/.test(path),
      );
      expect(modules).toContain('clouds/azure/steps/ignition.js');
      const load = 'for (const path of process.argv.slice(1)) require(`./${path}`)';
      await succeeds(new Project({}).run('node', ['-e', load, ...modules], dist));
    });

    test.each(['azure/tag', 'aws/tag'])('starts %s from its bundle', async (step) => {
      const run = runStep(new Project({}), step, {}, folder);
      expect((await run).output).toContain(`Bad input for ${step}`);
    });

    test('exports its constructs, stacks and hooks with their types', async () => {
      const project = new Project({});
      cpSync(join(REPOSITORY, 'examples/compose.ts'), join(folder, 'main.ts'));
      const tsc = join(REPOSITORY, 'node_modules/.bin/tsc');
      await succeeds(
        project.run(tsc, ['--strict', '--skipLibCheck', '--module', 'node20', 'main.ts'], folder),
      );
      await bin(project, 'cdktf', 'synth', '--app', 'node main.js');
      expect(readdirSync(join(folder, 'cdktf.out/stacks'))).toEqual([
        'own-infrastructure',
        'shop-eu-de',
        'shop-us-south',
        'spare-network',
      ]);
    });
  });
