import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { extract } from 'tar';
import { parse } from 'yaml';
import type { Project } from './project';
import { scratchFolder } from './scratch';
import { REPOSITORY } from './tools';

/** The commits of the releases, whose cluster files and states every later release must open. */
const COMMITS = { '0.1.0': 'b015b73', '0.2.0': '6e51833' };

export type Release = keyof typeof COMMITS;
export const RELEASES = Object.keys(COMMITS) as Release[];

const git = (...args: string[]) => spawnSync('git', args, { cwd: REPOSITORY });

const hasHistory = Object.values(COMMITS).every(
  (commit) => git('cat-file', '-e', `${commit}^{commit}`).status === 0,
);

/** A shallow clone lacks the commits. With CI=true their tests fail rather than skip. */
export const describeWithRelease =
  hasHistory || process.env.CI === 'true' ? describe : describe.skip;

const checkouts = new Map<Release, string>();

/** A checkout of the released code, which runs on today's packages. */
export function releasedCheckout(release: Release = '0.1.0') {
  if (!hasHistory) throw new Error('This clone lacks the releases. Run: git fetch --unshallow');
  if (!checkouts.has(release)) {
    const folder = scratchFolder();
    const file = join(folder, 'released.tar');
    git('archive', '--output', file, COMMITS[release]);
    extract({ file, cwd: folder, sync: true });
    symlinkSync(join(REPOSITORY, 'node_modules'), join(folder, 'node_modules'));
    checkouts.set(release, folder);
  }
  return checkouts.get(release)!;
}

/** A cluster file as it was released, such as `clusters/ibm-roks.yaml`. */
export const releasedFile = (path: string, release?: Release) =>
  parse(readFileSync(join(releasedCheckout(release), path), 'utf8'), { merge: true });

/** Has a project synthesize and run its steps with the released code, for as long as `work` takes. */
export async function withRelease<Result>(
  project: Project,
  work: () => Promise<Result>,
  release?: Release,
) {
  const installed = join(project.folder, 'node_modules/openshift-cdktf');
  const install = (checkout: string) => {
    rmSync(installed);
    symlinkSync(checkout, installed);
    // The two releases need different providers.
    rmSync(join(project.folder, 'cdktf.out'), { recursive: true, force: true });
  };
  const { synth } = project;
  install(releasedCheckout(release));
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
