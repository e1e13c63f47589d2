import { startIbm, SUBNETS } from '../support/ibm';
import { killDeploy } from '../support/kill';
import { Project, succeeds } from '../support/project';
import { clusterFile, edited, type ClusterFile, type Edit } from '../support/synth';

export type { ClusterFile };

export const STACK = 'roks';
export const KEY = { instanceId: 'kms-instance-1', keyId: 'root-key-1' };

export const example = (name: string): ClusterFile => clusterFile(`examples/ibm-${name}.yaml`);

export const pool = (name: string, more: object = {}) => ({
  name,
  flavor: 'bx2.4x16',
  workersPerZone: 1,
  subnets: 'main',
  ...more,
});

/** The smallest cluster in the stand-in's VPC. */
export const smallest = (more: object = {}): ClusterFile => ({
  ...example('existing-vpc'),
  subnets: { main: structuredClone(SUBNETS.slice(0, 2)) },
  workerPools: [pool('default')],
  ...more,
});

export const poolOf = (file: ClusterFile, name: string) =>
  file.workerPools.find((candidate: { name: string }) => candidate.name === name);

export function dropPool(file: ClusterFile, name: string) {
  file.workerPools.splice(file.workerPools.indexOf(poolOf(file, name)), 1);
}

/** One cluster file in a project of its own, on an account of its own. */
export async function startDeployment(initial: ClusterFile, { kubeApiserver = false } = {}) {
  const ibm = await startIbm({ kubeApiserver });
  const { cloud } = ibm;
  const project = new Project({}, [ibm]);
  let file = initial;
  // A wait that cannot end should fail its test, not outlast it.
  const timeouts = { workers: '40s', checks: '40s' };
  const write = (next: ClusterFile) =>
    project.write({ [`clusters/${STACK}.yaml`]: { timeouts, ...next } });
  const rewrite = (edit: Edit) => {
    const next = edited(file, edit);
    write(next);
    return next;
  };
  write(file);

  const deployment = {
    ibm,
    cloud,
    project,
    edit: (edit: Edit) => void (file = rewrite(edit)),
    apply: () => project.apply(STACK),

    async expectEmptyPlan() {
      const { code, changes, output } = await project.plan(STACK);
      expect({ code, changes, output: code ? output : '' }).toEqual({
        code: 0,
        changes: [],
        output: '',
      });
    },

    /** Edits, plans and applies, then expects an empty plan. Tells what happened. */
    async deploy(edit: Edit = () => {}) {
      deployment.edit(edit);
      const start = cloud.events.length;
      const plan = await project.plan(STACK);
      if (plan.code === 1) throw new Error(plan.output);
      await succeeds(project.terraform(STACK, 'apply', '-input=false', 'plan'));
      const events = cloud.events.slice(start);
      await deployment.expectEmptyPlan();
      return {
        /** What changed in the cloud, without the waits. */
        calls: events.filter((event) => !/^\S+\.(wait|healthy)\b/.test(event)),
        events,
        planned: plan.changes
          .filter(({ type }) => type !== 'terraform_data')
          .map(({ action, address }) => `${action} ${address.replace(/^ibm_\w+\./, '')}`)
          .sort(),
        steps: plan.changes
          .map(({ address }) => address.replace('terraform_data.', ''))
          .filter((name) => !name.includes('_receipt')),
      };
    },

    /** Expects the plan for an edit to fail, undoes the edit and returns the message. */
    async refusal(edit: Edit) {
      rewrite(edit);
      const { code, output } = await project.plan(STACK).finally(() => write(file));
      expect({ code, output }).toMatchObject({ code: 1 });
      return output;
    },

    async destroy() {
      deployment.edit((next) => (next.deletionProtection = false));
      const result = await succeeds(project.destroy(STACK));
      expect(cloud.leftovers()).toEqual([]);
      expect(project.resources(STACK)).toEqual([]);
      return result;
    },
  };
  return deployment;
}

export type Deployment = Awaited<ReturnType<typeof startDeployment>>;

/** Runs `work` on a deployment that is stopped afterwards. */
export async function withDeployment(file: ClusterFile, work: (d: Deployment) => Promise<void>) {
  const deployment = await startDeployment(file);
  await work(deployment).finally(() => deployment.ibm.stop());
}

/** Deploys until all these operations are under way, and kills Terraform. */
export function killAt(d: Deployment, ...operations: string[]) {
  const reached = operations.map((operation) => d.cloud.hang(operation).reached);
  return killDeploy(d.project, STACK, reached);
}
