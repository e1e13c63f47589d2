import type { DestroyInput } from '../../../../constructs/azure/step-inputs';
import { API } from '../api-versions';
import { Arm, ArmError } from '../arm';
import { findMasters } from '../machines';
import { run as checkDestroy } from './check-destroy';

/** Powers the masters off if the destroy may go ahead. While they run, they replace what is deleted. */
export async function run(input: DestroyInput): Promise<void> {
  await checkDestroy(input);
  const arm = await Arm.connect(input.cluster);
  const stop = async ({ id }: { id: string }): Promise<void> => {
    try {
      await arm.post(`${id}/powerOff?skipShutdown=true`, API.compute);
    } catch (error) {
      // Azure refuses this for a VM that is deallocated or never started.
      if (!(error instanceof ArmError && error.status === 409)) throw error;
    }
  };
  await Promise.all((await findMasters(arm, input.cluster)).map(stop));
}
