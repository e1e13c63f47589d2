import { SUCCEEDING_A_STATE } from '../core/lost-state';

/** What is said of a cluster whose mark is not that of this state. */
export function foreignMarkMessage(infraID: string): string {
  return [
    `The cluster ${infraID} was created by another state, so this one leaves it alone.`,
    'Use the backend that holds that state, or give a copied file another name and infraID and an empty state.',
    SUCCEEDING_A_STATE,
  ].join(' ');
}
