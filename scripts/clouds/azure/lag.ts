import { NotYet, poll, type Patience } from '../../support/poll';
import { ArmError } from './arm';

/** Repeats a request for as long as Azure refuses it only because an earlier change has not spread. */
export function repeatWhile<Result>(
  isLagging: (refusal: ArmError) => boolean,
  patience: Patience,
  request: () => Promise<Result>,
): Promise<Result> {
  return poll(patience, () =>
    request().catch((error: unknown) => {
      if (error instanceof ArmError && isLagging(error)) return new NotYet(error.code);
      throw error;
    }),
  );
}
