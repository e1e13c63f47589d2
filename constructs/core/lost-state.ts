/** @param found what the cloud has, such as `The cluster demo` */
export function lostStateMessage(found: string, stack: string): string {
  return [
    `${found} exists, but the state does not hold it, so nothing is created.`,
    "If its state is elsewhere, use that backend. If it is another's, or the file is a copy, choose another name.",
    `If the state is lost, run the command recover ${stack} --lost-state.`,
  ].join(' ');
}

/** For a state that finds another's mark on its cluster. */
export const SUCCEEDING_A_STATE =
  'Only if that state is lost, move this one away and run the command recover <stack> --lost-state.';
