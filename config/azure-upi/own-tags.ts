import { digest } from '../digest';
import { TERRAFORM_TAG } from './names';

/** Its value is drawn by the state that creates a cluster, and proves that the cluster is its own. */
export const STATE_TAG = `${TERRAFORM_TAG}-state`;

/** On the storage account, the cluster's name with its base domain. */
export const DOMAIN_TAG = `${TERRAFORM_TAG}-domain`;

/** Takes the place of `TERRAFORM_TAG` on the group, whose tags a policy may copy to all in it. */
export const GROUP_TAG = `${TERRAFORM_TAG}-group`;

// Forty of them must fit into the 256 characters of a value.
const CODE_LENGTH = 6;

const codeOf = (key: string): string => digest(key.toLowerCase()).slice(-CODE_LENGTH);

/**
 * The value of `TERRAFORM_TAG`. It says which of a resource's tags came from the file, so that one
 * which has left the file can be told from one that someone else added.
 */
export function listOfKeys(keys: readonly string[]): string {
  return `terraform ${keys.map(codeOf).sort().join('')}`.trim();
}

export function isListed(key: string, list: string): boolean {
  const codes: string[] = list.split(' ')[1]?.match(new RegExp(`.{${CODE_LENGTH}}`, 'g')) ?? [];
  return codes.includes(codeOf(key));
}
