import { nameIn } from '../../../../config/azure-upi/names';
import { UserError } from '../../../../config/problems';
import type { azureSteps } from '../../../../constructs/azure/steps';
import type { InputOf } from '../../../../constructs/core/step-descriptor';
import { API } from '../api-versions';
import { Arm } from '../arm';

type Properties = Readonly<Record<string, unknown>>;
type Written = { readonly properties: Properties };

/** Sets some properties of a storage account or a network interface, and keeps the others. */
export async function writeSettings(
  arm: Arm,
  id: string,
  properties: Properties,
): Promise<Written> {
  if (!/\/networkInterfaces\//i.test(id)) return arm.patch(id, API.storage, { properties });
  // An interface is written as a whole.
  const nic = await arm.get<Written>(id, API.network);
  if (!nic) throw new UserError(`${nameIn(id)} reads as missing. Deploy again.`);
  return arm.put(id, API.network, { ...nic, properties: { ...nic.properties, ...properties } });
}

export async function run(input: InputOf<(typeof azureSteps)['write-settings']>): Promise<void> {
  const arm = await Arm.connect(input.cluster);
  for (const { id, properties } of input.resources) {
    console.log(`Setting ${JSON.stringify(properties)} on ${nameIn(id)}.`);
    const written = await writeSettings(arm, id, properties);
    // A policy may change a request instead of refusing it.
    const lost = Object.keys(properties).filter(
      (key) => written.properties[key] !== properties[key],
    );
    if (lost.length === 0) continue;
    throw new UserError(
      `A policy overrules ${lost.join(' and ')} of ${nameIn(id)}. Have it exempted. ${input.advice ?? ''}`,
    );
  }
}
