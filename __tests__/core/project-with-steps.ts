import { App } from 'cdktf';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { PROJECT_DIR } from '../../constructs/core/context';
import { ClusterStack } from '../../stacks/cluster-stack';
import { Project } from '../support/project';
import { REPOSITORY } from '../support/tools';

/** A project with the stack `one`, whose real runner finds `code` for every step and read. */
export function projectWithSteps(code: string, build: (stack: ClusterStack) => void) {
  const project = new Project({});
  rmSync(join(project.folder, 'node_modules/openshift-cdktf'));
  project.write({
    'node_modules/openshift-cdktf/step.js': `
      const fs = require('node:fs');
      const load = require(${JSON.stringify(join(REPOSITORY, 'bin/load'))});
      const tables = ${JSON.stringify(join(REPOSITORY, 'scripts/kinds.ts'))};
      const find = () => (${code});
      require.cache[tables] = { loaded: true, exports: { cloudNameOf() {}, stepNamed: find, readNamed: find } };
      load('scripts/step');`,
  });
  project.synth = () => {
    const outdir = join(project.folder, 'cdktf.out');
    const app = new App({ outdir, context: { [PROJECT_DIR]: project.folder } });
    build(new ClusterStack(app, 'one'));
    app.synth();
  };
  return project;
}
