import { UserError } from '../../config/problems';
import { git } from '../support/git';
import { instancesOf, Terraform } from '../support/terraform';
import { fetchRecords, forgetting, saveRecord, type DeployRecord } from './records';
import { isDeployed, refuseLocalStates, type CiStack } from './stacks';

/** An approval or a re-run may come late, and would then undo what was merged since. */
async function newestCommit(): Promise<string> {
  const commit = await git(['rev-parse', 'HEAD']);
  const [newest = ''] = (await git(['ls-remote', 'origin', 'HEAD'])).split(/\s/);
  if (commit === newest) return commit;
  throw new UserError(
    `Nothing was deployed: this run is for ${commit.slice(0, 7)}, and the default branch is at ${newest.slice(0, 7)}. The run for that commit deploys all that is still due. If it has none, start the workflow by hand.`,
  );
}

/** After a rename or an edit of `backend`, an empty state would build the cluster a second time. */
async function refuseLostState(
  now: CiStack,
  all: readonly CiStack[],
  records: readonly DeployRecord[],
  terraform: Terraform,
): Promise<void> {
  // Clusters in two accounts may share a name, so a record whose state a stack still uses tells nothing.
  const unused = records.filter(({ state }) => !all.some((one) => one.state === state));
  const earlier = unused.find(
    ({ stack, clusters }) =>
      stack === now.stack || clusters.some((one) => now.clusters.includes(one)),
  );
  if (!earlier || instancesOf(await terraform.state()).length > 0) return;
  throw new UserError(
    `The state of ${now.stack} is empty, but it was deployed as ${earlier.stack} with another backend. Move the state (see docs/state.md), or if it is lost, run the command recover ${now.stack} --lost-state. Only if ${earlier.clusters.join(', ') || 'what it deployed'} does not exist, or another stack now deploys it, run: ${forgetting(earlier.stack)}`,
  );
}

export async function deploy(now: CiStack, all: readonly CiStack[]): Promise<void> {
  refuseLocalStates([now]);
  const records = await fetchRecords();
  const due = all.filter(
    (other) => now.dependencies.includes(other.stack) && !isDeployed(other, records),
  );
  if (due.length > 0) {
    const names = due.map(({ stack }) => stack).join(', ');
    throw new UserError(`${now.stack} depends on ${names}. Run this again once that is deployed.`);
  }
  const terraform = await Terraform.open(now.folder);
  await refuseLostState(now, all, records, terraform);

  const { stack, state, clusters, digest } = now;
  const record = { stack, state, clusters, commit: await newestCommit() };
  // Without a digest the stack stays due, even if the edit that it fails on is then reverted.
  await saveRecord(record);
  terraform.runAloud('apply', '-auto-approve', '-input=false', '-lock-timeout=10m');
  await saveRecord({ ...record, digest });
}
