import type { Call } from './router';

/** Only its client for the containers API is sure to say so. */
export const isFromProvider = ({ request: { headers } }: Call) =>
  `${headers['x-original-user-agent']}`.startsWith('terraform-provider-ibm');

/**
 * The imitation tells the cloud when it waits; the real provider just polls. So the first read after
 * a change stands for the wait, and meets the faults that are set for it.
 */
export class Waits {
  private readonly open = new Map<unknown, () => Promise<unknown>>();

  expect(key: unknown, wait: () => Promise<unknown>) {
    this.open.set(key, wait);
  }

  async poll(key: unknown) {
    const wait = this.open.get(key);
    this.open.delete(key);
    await wait?.();
  }
}
