import { IbmSession } from '../session';

export async function read({ region }: { region: string }): Promise<{ account: string }> {
  return { account: await new IbmSession(region).accountId() };
}
