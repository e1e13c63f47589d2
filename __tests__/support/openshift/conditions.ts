export const condition = (type: string, isTrue: boolean, message?: string) => ({
  type,
  status: isTrue ? 'True' : 'False',
  message,
  lastTransitionTime: '2026-01-01T00:00:00Z',
});
