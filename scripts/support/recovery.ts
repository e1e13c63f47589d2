import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, UserError } from '../../config/problems';
import type { LostCluster } from './lost-state';
import {
  BOOKKEEPING_TYPES,
  instancesOf,
  type Terraform,
  type TerraformInstance,
} from './terraform';
import { unfinishedSteps } from './unfinished-steps';
import { writeToState } from './write-to-state';

/** What a kind knows about its cloud. */
export interface Recovery {
  /** Blocks whose refusals would stop the plans that look for what to adopt. */
  readonly refusingBlocks?: readonly string[];
  /** Whether a resource whose creation failed or timed out is there and can be kept. */
  isHealthy(tainted: TerraformInstance): Promise<boolean>;
  /** The import ID of a resource that Terraform plans to create, if this cluster already made it. */
  locate(
    planned: TerraformInstance,
    state: readonly TerraformInstance[],
  ): Promise<string | undefined>;
  /** Whether the cloud kept a located resource although its creation failed. It is then made anew. */
  isBroken?(importId: string): Promise<boolean>;
  /** Values that an import leaves unset, and without which the provider would delete too much. */
  safetyValues?(resource: TerraformInstance): Record<string, unknown> | undefined;
  /** What the cloud has of the file's cluster, such as `The cluster demo`. It needs no state. */
  findExisting?(): Promise<string | undefined>;
  /** Only reads. Throws unless exactly one cluster fits the file. */
  findLost?(): Promise<LostCluster>;
}

/** Brings the state in line with the cloud, which it never changes. Returns the number of repairs. */
export function recoverState(terraform: Terraform, recovery: Recovery): Promise<number> {
  return explainingLock(terraform, async () => {
    const steps = await repeatSteps(terraform);
    const kept = (await untaint(terraform, recovery)) + (await secure(terraform, recovery));
    return (
      steps + kept + (await withoutRefusals(terraform, recovery, () => adopt(terraform, recovery)))
    );
  });
}

export async function explainingLock<Result>(
  terraform: Terraform,
  work: () => Promise<Result>,
): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    const message = messageOf(error);
    if (!message.includes('Error acquiring the state lock')) throw error;
    const id = /ID:\s+(\S+)/.exec(message)?.[1] ?? '<lock ID>';
    throw new UserError(
      `${message}\n\nA deploy is still running, or a killed one left its lock behind. Make sure that the holder named above has stopped, then run this and recover again:\n  terraform -chdir=${terraform.folder} force-unlock ${id}`,
    );
  }
}

async function withoutRefusals<Result>(
  { folder }: Terraform,
  { refusingBlocks = [] }: Recovery,
  work: () => Promise<Result>,
): Promise<Result> {
  if (refusingBlocks.length === 0) return work();
  const file = join(folder, 'cdk.tf.json');
  const original = readFileSync(file, 'utf8');
  type Block = { lifecycle?: { ignore_changes?: unknown } };
  const stack = JSON.parse(original) as { resource: Record<string, Record<string, Block>> };
  for (const [type = '', name = ''] of refusingBlocks.map((address) => address.split('.'))) {
    const block = stack.resource[type]?.[name];
    if (block) block.lifecycle = { ignore_changes: block.lifecycle?.ignore_changes };
  }
  // An error quotes its line, which would otherwise be the whole file.
  writeFileSync(file, JSON.stringify(stack, null, 2));
  try {
    return await work();
  } finally {
    writeFileSync(file, original);
  }
}

async function repeatSteps(terraform: Terraform): Promise<number> {
  const steps = unfinishedSteps(instancesOf(await terraform.state()));
  for (const { address } of steps) {
    await terraform.run('taint', address);
    console.log(`Will run again: ${address}`);
  }
  return steps.length;
}

async function untaint(terraform: Terraform, recovery: Recovery): Promise<number> {
  let repairs = 0;
  for (const resource of instancesOf(await terraform.state())) {
    // A failed step stays tainted, which makes the next deploy run it again.
    if (!resource.tainted || BOOKKEEPING_TYPES.includes(resource.type)) continue;
    if (!(await recovery.isHealthy(resource))) continue;
    await terraform.run('untaint', resource.address);
    console.log(`Kept ${resource.address}`);
    repairs += 1;
  }
  return repairs;
}

/** Completes what was imported by hand, or by a deploy that broke off. */
async function secure(terraform: Terraform, recovery: Recovery): Promise<number> {
  let repairs = 0;
  for (const resource of instancesOf(await terraform.state())) {
    const values = recovery.safetyValues?.(resource) ?? {};
    const unset = Object.entries(values).filter(([name]) => resource.values[name] === null);
    if (unset.length === 0) continue;
    await writeToState(terraform, resource, Object.fromEntries(unset));
    console.log(`Completed ${resource.address}`);
    repairs += 1;
  }
  return repairs;
}

async function adopt(terraform: Terraform, recovery: Recovery): Promise<number> {
  const adopted = new Set<string>();
  // Each adoption makes more values known, which can reveal further resources.
  for (;;) {
    const before = adopted.size;
    const state = instancesOf(await terraform.state());
    const known = new Set([...adopted, ...state.map(({ address }) => address)]);
    const missing = (await terraform.plan()).filter(
      ({ address, type, actions }) =>
        actions.includes('create') && !BOOKKEEPING_TYPES.includes(type) && !known.has(address),
    );
    const ids = await Promise.all(missing.map((planned) => recovery.locate(planned, state)));
    for (const [index, planned] of missing.entries()) {
      const { address } = planned;
      const id = ids[index];
      if (!id) continue;
      const values = recovery.safetyValues?.(planned);
      // In one write, so that no state ever holds the resource without them.
      if (values) await writeToState(terraform, planned, { ...values, id });
      else await terraform.import(address, id);
      if (await recovery.isBroken?.(id)) await terraform.run('taint', address);
      console.log(`Adopted ${address}`);
      adopted.add(address);
    }
    if (adopted.size === before) return before;
  }
}
