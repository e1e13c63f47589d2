import type { AzureUpiConfig } from '../../../config/azure-upi/schema';

/** One side of a running cluster that follows the file. Its code is in `scripts/clouds/azure/running`. */
export interface PartSpec<Wanted> {
  /** What the file asks of it. It lands in the state, so it holds no secret. */
  wanted(config: AzureUpiConfig, infraID: string): Wanted;
  /** For `review`, in a few words: what an edit restarts or evicts. */
  disrupts?(now: Wanted, before: Wanted): string | undefined;
  /** What an edit loses for good. */
  destroys?(now: Wanted, before: Wanted): string | undefined;
}
