import type { Safeguard } from '../kind';

export const safeguards: Record<string, Safeguard> = {
  deletionProtection: { whileItIs: true, risk: 'A deploy or destroy can now delete the cluster.' },
  forceDeleteStorage: {
    whileItIs: false,
    risk: "A destroy now deletes the cluster's volumes too.",
  },
};
