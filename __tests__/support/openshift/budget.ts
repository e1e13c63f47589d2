/** A disruption budget in the namespace `shop` that lets the one pod of an app go nowhere. */
export const exhaustedBudget = (app: string) => ({
  apiVersion: 'policy/v1',
  kind: 'PodDisruptionBudget',
  metadata: { name: app, namespace: 'shop' },
  spec: { minAvailable: 1, selector: { matchLabels: { app } } },
  status: {
    observedGeneration: 1,
    disruptionsAllowed: 0,
    currentHealthy: 1,
    desiredHealthy: 1,
    expectedPods: 1,
  },
});
