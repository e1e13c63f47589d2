import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { extract } from 'tar';
import { parse } from 'yaml';
import type { Project } from './project';
import { scratchFolder } from './scratch';
import { REPOSITORY } from './tools';

/** The commit of release 0.1.0, whose cluster files and states every later release must open. */
const RELEASED = 'b015b73';

const git = (...args: string[]) => spawnSync('git', args, { cwd: REPOSITORY });

/** A shallow clone lacks the commit. */
export const describeWithRelease =
  git('cat-file', '-e', `${RELEASED}^{commit}`).status === 0 ? describe : describe.skip;

let folder: string | undefined;

/** A checkout of the released code, which runs on today's packages. */
export function releasedCheckout() {
  if (folder) return folder;
  folder = scratchFolder();
  const file = join(folder, 'released.tar');
  git('archive', '--output', file, RELEASED);
  extract({ file, cwd: folder, sync: true });
  symlinkSync(join(REPOSITORY, 'node_modules'), join(folder, 'node_modules'));
  return folder;
}

/** A cluster file as it was released, such as `clusters/ibm-roks.yaml`. */
export const releasedFile = (path: string) =>
  parse(readFileSync(join(releasedCheckout(), path), 'utf8'), { merge: true });

/** Has a project synthesize and run its steps with the released code, for as long as `work` takes. */
export async function withRelease<Result>(project: Project, work: () => Promise<Result>) {
  const installed = join(project.folder, 'node_modules/openshift-cdktf');
  const install = (checkout: string) => {
    rmSync(installed);
    symlinkSync(checkout, installed);
    // The two releases need different providers.
    rmSync(join(project.folder, 'cdktf.out'), { recursive: true, force: true });
  };
  const { synth } = project;
  install(releasedCheckout());
  project.synth = () => {
    execFileSync('node', [join(installed, 'bin/app.js')], {
      cwd: project.folder,
      env: project.env,
    });
  };
  try {
    return await work();
  } finally {
    project.synth = synth;
    install(REPOSITORY);
  }
}
