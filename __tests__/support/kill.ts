import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Project, Running } from './project';

/** A line of `terraform apply -json`. */
interface Event {
  type: string;
  change?: { resource: { addr: string }; action: string };
  hook?: { resource: { addr: string }; action: string; id_value?: string };
}

const textOf = (path: string) => (existsSync(path) ? readFileSync(path, 'utf8') : '');
const blockOf = (address: string) => address.replace(/\[.*/s, '');

/** Kills a program once `isDue`, and fails if it ends by itself. */
export async function killWhen(running: Running, isDue: () => boolean, log = () => '') {
  let hasEnded = false;
  const ended = running.finally(() => (hasEnded = true));
  while (!hasEnded && !isDue()) await sleep(50);
  const isLate = hasEnded;
  running.kill();
  const { output } = await ended;
  if (isLate) throw new Error(`It ended before the kill: ${(output + log()).slice(-3000)}`);
}

/** Tells whether all these promises have resolved. */
export function allReached(reached: Promise<unknown>[]) {
  let isReached = false;
  void Promise.all(reached).then(() => (isReached = true));
  return () => isReached;
}

/**
 * Deploys until a stand-in holds these requests, and kills Terraform. It first lets all else finish
 * and reach the local state, so the kill leaves the same behind on a machine of any speed.
 *
 * @param reached one for each resource that is held
 */
export async function killDeploy(project: Project, stack: string, reached: Promise<unknown>[]) {
  await project.prepare(stack);
  const [folder, log] = [project.stackFolder(stack), join(project.folder, 'killed-deploy.log')];
  const needs = dependenciesIn(JSON.parse(textOf(join(folder, 'cdk.tf.json'))));
  const isHeld = allReached(reached);

  function isAtRest() {
    const lines = textOf(log).split('\n').slice(0, -1);
    const events: Event[] = lines.map((line) => JSON.parse(line));
    const lastOf = new Map(
      events
        .filter(({ type }) => /^apply_(start|complete|errored)$/.test(type))
        .map((event) => [event.hook!.resource.addr, event]),
    );
    const unfinished = [...lastOf].filter(([, { type }]) => type !== 'apply_complete');
    if (unfinished.filter(([, { type }]) => type === 'apply_start').length > reached.length) {
      return false;
    }

    const blocked = unfinished.map(([address]) => blockOf(address));
    const stateFile = join(project.folder, 'state', `${stack}.tfstate`);
    const state = existsSync(stateFile) ? textOf(stateFile) : undefined;
    return events.every(({ type, change }) => {
      if (type !== 'planned_change' || !/^(create|replace|update)$/.test(change!.action))
        return true;
      const { addr } = change!.resource;
      const last = lastOf.get(addr);
      if (last && last.type !== 'apply_complete') return true;
      if (!last || last.hook!.action === 'delete') {
        return blocked.some((block) => needs(blockOf(addr)).has(block));
      }
      return state?.includes(last.hook!.id_value ?? '') ?? true;
    });
  }

  const apply = 'exec terraform apply -auto-approve -input=false -json >"$0"';
  const running = project.run('sh', ['-c', apply, log], folder);
  await killWhen(
    running,
    () => isHeld() && isAtRest(),
    () => textOf(log),
  );
}

type Blocks = Record<string, Record<string, unknown>>;

/** Gives all blocks that a block refers to, also by way of others. */
function dependenciesIn({ resource = {}, data = {}, locals = {} }: Record<string, Blocks>) {
  const named = (blocks: Blocks, prefix = '') =>
    Object.entries(blocks).flatMap(([type, byName]) =>
      Object.entries(byName).map(([name, body]) => [`${prefix}${type}.${name}`, body] as const),
    );
  const all = [...named(resource), ...named(data, 'data.'), ...named({ local: locals })];
  const direct = new Map(
    all.map(([block, body]) => [block, JSON.stringify(body).match(/(data\.)?\w+\.[\w-]+/g) ?? []]),
  );
  return (block: string) => {
    const found = new Set<string>(direct.get(block));
    // A set's iterator also visits what is added meanwhile.
    for (const one of found) for (const next of direct.get(one) ?? []) found.add(next);
    return found;
  };
}
