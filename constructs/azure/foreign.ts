import { SUCCEEDING_A_STATE } from '../core/lost-state';

/** What is said of a cluster whose mark is not that of this state. `address` holds the state's. */
export function foreignMarkMessage(infraID: string, theirs: string, address: string): string {
  return [
    `The cluster ${infraID} was created by another state, or has passed to one, so this one leaves it alone.`,
    `Use the state in which ${address} has the ID ${theirs}, or give a copied file another name and infraID and an empty state.`,
    SUCCEEDING_A_STATE,
  ].join(' ');
}
