import { existsSync, mkdirSync, readFileSync, realpathSync, statSync, symlinkSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { messageOf, UserError } from '../../config/problems';
import { PROJECT_DIR } from '../../constructs/core/context';
import { ProjectApp } from '../project/app';
import { readStack, stacksIn, type StackFiles } from '../project/stack-output';
import { selection } from '../support/environment';
import { runProgram } from '../support/run-program';

export interface Side {
  readonly stacks: ReadonlyMap<string, StackFiles>;
  /** What limits the comparison. */
  readonly notes: readonly string[];
}

const NOTHING: Side = { stacks: new Map(), notes: [] };

/** The stacks of an output folder that `STACKS` selects. */
export function readOutput(outdir: string): Map<string, StackFiles> {
  const { stacks } = selection();
  const names = stacksIn(outdir).filter((name) => stacks?.includes(name) ?? true);
  return new Map(names.map((name) => [name, readStack(outdir, name)]));
}

/** Runs a project's own app, so that its constructs count. Writes only below `scratch`. */
export async function synthesizeSide(
  label: string,
  project: string,
  scratch: string,
  clustersDir = selection().folder,
): Promise<Side> {
  if (!existsSync(join(project, 'cdktf.json'))) return NOTHING;
  const app = new ProjectApp(project, clustersDir);
  const outdir = join(scratch, 'cdktf.out');
  // The context keeps the relative paths in the output those of an ordinary synth.
  const how = { outdir, context: { [PROJECT_DIR]: scratch } };
  try {
    await app.runFor(selection().stacks, how);
  } catch (error) {
    // A file that was added or removed is on one side only, and the other may have none left.
    const { stacks = app.fileStacks } = selection();
    const present = stacks.filter((name) => app.fileStacks.includes(name));
    const failure = new UserError(`${label} does not synthesize:\n${messageOf(error)}`);
    if (!app.isStock || (present.length > 0 && present.length === stacks.length)) throw failure;
    if (present.length === 0) return NOTHING;
    await app.run({ ...how, stacks: present }).catch(() => Promise.reject(failure));
  }
  // cdktf's default backend names the project's folder, which differs between the sides.
  const folder = JSON.stringify(realpathSync(project) + sep).slice(0, -1);
  const stacks = [...readOutput(outdir)].map(
    ([name, files]) =>
      [name, { ...files, terraform: files.terraform.replaceAll(folder, '"') }] as const,
  );
  return { stacks: new Map(stacks), notes: [] };
}

/** The stacks of an earlier output folder, or of a git ref. */
export async function baseSide(base: string, scratch: string): Promise<Side> {
  const isFolder = existsSync(base) && statSync(base).isDirectory();
  const found = await git(['rev-parse', '--verify', '--end-of-options', `${base}^{tree}`]).catch(
    () => undefined,
  );
  const isOutput = isFolder && (!found || existsSync(join(base, 'manifest.json')));
  if (isOutput) return { stacks: readOutput(base), notes: [] };
  if (!found) {
    throw new UserError(
      `${base} is neither a git ref nor a folder. In a shallow clone, fetch it first.`,
    );
  }

  const top = await git(['rev-parse', '--show-toplevel']);
  const clustersDir = relative('.', selection().folder) || '.';
  if (relative(top, resolve(clustersDir)).startsWith('..')) {
    throw new UserError(
      'CLUSTERS_DIR is outside the repository, so a git ref does not hold it. Give an earlier cdktf.out folder as --base.',
    );
  }

  // With an index of its own, git leaves the repository and the working tree alone.
  const tree = join(scratch, 'tree');
  mkdirSync(tree, { recursive: true });
  const options = { cwd: top, env: { ...process.env, GIT_INDEX_FILE: join(scratch, 'index') } };
  await git(['read-tree', found], options);
  await git(['checkout-index', '--all', `--prefix=${tree}/`], options);
  const project = join(tree, relative(top, '.'));
  sharePackages(resolve('.'), project, top);

  const side = await synthesizeSide(base, project, scratch, clustersDir);
  const [before, after] = [project, '.']
    .map((folder) => join(folder, 'package-lock.json'))
    .map((file) => existsSync(file) && readFileSync(file, 'utf8'));
  if (!before || before === after) return side;
  const note =
    "The packages differ, but both sides ran on today's. To see what the upgrade changes, give the base's own cdktf.out as --base.";
  return { ...side, notes: [note] };
}

function sharePackages(from: string, to: string, top: string): void {
  const [installed, link] = [join(from, 'node_modules'), join(to, 'node_modules')];
  if (existsSync(installed) && existsSync(to) && !existsSync(link))
    symlinkSync(installed, link, 'junction');
  if (relative(top, from) !== '') sharePackages(dirname(from), dirname(to), top);
}

async function git(args: string[], options = {}): Promise<string> {
  const { ok, stdout, stderr } = await runProgram('git', args, options);
  if (!ok) throw new UserError(`git ${args[0]} failed: ${stderr.trim()}`);
  return stdout.trim();
}
