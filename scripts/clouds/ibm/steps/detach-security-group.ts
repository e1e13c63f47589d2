import type { SecurityGroupInput } from '../../../../constructs/ibm/step-inputs';
import { setMembership } from '../security-groups';

export function run(input: SecurityGroupInput): Promise<void> {
  return setMembership(input, 'detached');
}
