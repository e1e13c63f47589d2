/** What is said of a cluster whose mark is not that of this state. `address` holds the state's. */
export function foreignMarkMessage(infraID: string, theirs: string, address: string): string {
  return [
    `The cluster ${infraID} was created by another state, so this one leaves it alone.`,
    'Use the backend that holds that state, or give a copied file another name and infraID and an empty state.',
    `If that state is lost and this one succeeds it, run this in the stack's folder and then deploy: terraform state rm ${address}; terraform import ${address} ${theirs}`,
  ].join(' ');
}
