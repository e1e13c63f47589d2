import { API_KEY, GROUP_ID, POOL, runningCluster, startIbm, type Ibm } from '../support/ibm';
import { addPool } from '../support/ibm/cloud/pools';
import { Project } from '../support/project';
import { runStep } from '../support/steps';

const ACCOUNT = { region: 'us-south', resourceGroupId: GROUP_ID };

/** Runs a step as Terraform does, for the account's cluster if it has one. */
export function step(ibm: Ibm, name: string, input: object = {}, env: object = {}) {
  const project = new Project({}, [ibm]);
  const target = {
    ...ACCOUNT,
    clusterId: ibm.cloud.clusters[0]?.id ?? 'none',
    endpointType: 'default',
    timeouts: { workers: '1s', checks: '1s' },
  };
  Object.assign(project.env, env);
  return runStep(project, `ibm/${name}`, { ...target, ...input });
}

export async function failure(running: ReturnType<typeof step>) {
  const { code, output } = await running;
  expect({ code, output }).toMatchObject({ code: 1 });
  expect(output).not.toMatch(new RegExp(`${API_KEY}|Warning| at .*\\.ts:\\d`));
  return output;
}

export const inAccount = (work: (ibm: Ibm) => Promise<void>) => async () => {
  const ibm = await startIbm();
  await work(ibm).finally(() => ibm.stop());
};

export const onCluster = (work: (ibm: Ibm) => Promise<void>) =>
  inAccount(async (ibm) => {
    await runningCluster(ibm.cloud);
    await work(ibm);
  });

export function addRetiredPool({ cloud }: Ibm) {
  const labels = { 'openshift-cdktf/pool': 'old' };
  const { hasVolumes } = cloud.pool('default');
  const old = addPool(cloud, cloud.cluster(), { ...structuredClone(POOL), name: 'old', labels });
  cloud.settlePool(Object.assign(old, { hasVolumes }));
}
