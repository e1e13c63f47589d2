import { chmodSync, mkdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { startIbm } from '../support/ibm';
import { Project } from '../support/project';
import { describeWithTools, REPOSITORY } from '../support/tools';

const FILE = 'clusters/ibm-roks.yaml';
const page = readFileSync(join(REPOSITORY, 'docs/tutorial.md'), 'utf8');
const blocks = [...page.matchAll(/^```(\w+)\n(.*?)\n```$/gms)];

/** A folder in which the package is installed, and no more. */
function installed(project: Project) {
  const bin = join(project.folder, 'node_modules/.bin');
  rmSync(join(project.folder, 'cdktf.json'));
  mkdirSync(bin);
  symlinkSync(join(REPOSITORY, 'node_modules/.bin/cdktf'), join(bin, 'cdktf'));
  project.write({
    'package.json': '{}',
    'node_modules/.bin/openshift-cdktf': `#!/bin/sh\nexec node node_modules/openshift-cdktf/bin/openshift-cdktf.js "$@"\n`,
  });
  chmodSync(join(bin, 'openshift-cdktf'), 0o755);
  for (const role of ['AUTHOR', 'COMMITTER'])
    Object.assign(project.env, {
      [`GIT_${role}_NAME`]: 'test',
      [`GIT_${role}_EMAIL`]: 't@example.com',
    });
  project.env.npm_config_offline = 'true';
  project.env.npm_config_update_notifier = 'false';
  return project;
}

describeWithTools('the tutorial', () => {
  test('works as it is written, prints what it shows, and leaves nothing', async () => {
    const ibm = await startIbm();
    const project = installed(new Project({}, [ibm]));
    let printed = '';
    try {
      for (const [, language, text = ''] of blocks) {
        if (language === 'text') {
          for (const part of text.split('\n…\n')) expect(printed).toContain(part);
        } else if (language === 'diff') {
          const [before = '', after = ''] = text.split('\n').map((line) => line.slice(1));
          const file = readFileSync(join(project.folder, FILE), 'utf8');
          expect(file).toContain(before);
          project.write({ [FILE]: file.replace(before, after) });
          // A block with a <placeholder> is the installation or the key, which the project has.
        } else if (!text.includes('<')) {
          const script = text
            .replace(/^npx cdktf (deploy|destroy) .*/gm, '$& --auto-approve --skip-provider-lock')
            .replace(/^npx openshift-cdktf status$/gm, '$& || test $? = 2');
          const { code, stdout, output } = await project.run('sh', ['-ec', script]);
          expect({ text, code, output: code ? output : '' }).toEqual({ text, code: 0, output: '' });
          printed = stdout;
        }
      }
      expect(ibm.cloud.events).toContain('pool.resize default 2');
      expect(ibm.cloud.leftovers()).toEqual([]);
    } finally {
      await ibm.stop();
    }
  });
});
