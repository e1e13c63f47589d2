import type { KeyInUseInput } from '../../../../constructs/ibm/step-inputs';
import { usesAnotherKey } from '../root-key';
import { IbmSession } from '../session';

export async function read(input: KeyInUseInput): Promise<{ isAnother: boolean }> {
  return { isAnother: await usesAnotherKey(new IbmSession(input.region), input) };
}
