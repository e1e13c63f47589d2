import { poolOf } from '../ibm/deployment';
import type { Cloud } from '../support/ibm';
import { isReady } from '../support/ibm/cloud/pools';
import { STACK } from './deploy';
import type { Dice } from './dice';
import { STORAGE_POOL } from './ibm-edits';
import type { ClusterFile, User, World } from './world';

/** IBM publishes a patch, and the file asks for it. */
export function askForPatch(cloud: Cloud, file: ClusterFile, dice: Dice) {
  for (const cluster of cloud.clusters) {
    cluster.version = cluster.version.replace(/\d+$/, (patch) => `${Number(patch) + 1}`);
  }
  return (file.patchVersion = `patch-${dice.below(100_000)}`);
}

export function troublesOn(cloud: Cloud): Pick<World, 'troubles' | 'remedies' | 'endTroubles'> {
  function endCauses() {
    cloud.newWorkers = 'join';
    cloud.isBudgetExhausted = false;
  }

  function endTroubles() {
    endCauses();
    for (const worker of cloud.workers().filter((one) => !isReady(one))) {
      Object.assign(worker, { state: 'deployed', pendingPolls: 0, isAbsent: false });
    }
  }

  /** Most deploys replace no worker, and would not meet the trouble. */
  const duringUpdate =
    (trouble: Partial<Cloud>) =>
    ({ file, dice }: User) => {
      Object.assign(cloud, trouble);
      return dice.chance(70) ? askForPatch(cloud, file, dice) : undefined;
    };

  return {
    endTroubles,
    troubles: {
      'new workers fail': duringUpdate({ newWorkers: 'fail' }),
      'new workers never join': duringUpdate({ newWorkers: 'never join' }),
      'a budget allows no eviction': duringUpdate({ isBudgetExhausted: true }),
      'another flavor under the same name'({ file }) {
        const pool = file.workerPools.find(({ name }: ClusterFile) => name.startsWith('web'));
        return pool && (pool.flavor = pool.flavor === 'cx2.8x16' ? 'mx2.4x32' : 'cx2.8x16');
      },
    },
    remedies: {
      'put right what a wait names': {
        says: /Gave up after \w+ waiting for (.+?): .*?Once that is put right/,
        // The next deploy itself must clear away the successors that failed.
        follow: ([, goal]) => (goal!.startsWith('the successor') ? endCauses() : endTroubles()),
      },
      "recover after the provider's wait for a pool": {
        says: /timeout while waiting for state/,
        async follow(_, user) {
          endTroubles();
          await user.command('recover', STACK);
        },
      },
      'give the pool a new name': {
        says: /workerPools\[(web\w*)\]\.flavor cannot change.*?new name/,
        follow: ([, name], { file, dice }) =>
          (poolOf(file, name!).name = `web${dice.below(100_000)}`),
      },
      "update storage workers by IBM's procedure": {
        says: /holds Data Foundation storage, so replacing/,
        follow() {
          for (const worker of cloud.pool(STORAGE_POOL).workers) {
            worker.version = cloud.cluster().version;
          }
        },
      },
    },
  };
}
