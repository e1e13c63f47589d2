import type { Call } from './router';

export const isFromProvider = ({ request: { headers } }: Call) =>
  `${headers['x-original-user-agent']} ${headers['user-agent']}`.includes('terraform-provider-ibm');

/**
 * The imitation tells the cloud when it waits; the real provider just polls. So its first read after
 * a change stands for the wait, and meets the faults that are set for it.
 */
export class Waits {
  private readonly open = new Map<unknown, () => Promise<unknown>>();

  expect(change: Call, key: unknown, wait: () => Promise<unknown>) {
    if (isFromProvider(change)) this.open.set(key, wait);
  }

  async poll(read: Call, key: unknown) {
    if (!isFromProvider(read)) return;
    const wait = this.open.get(key);
    this.open.delete(key);
    await wait?.();
  }
}
