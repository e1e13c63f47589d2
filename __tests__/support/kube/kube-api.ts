export interface KubeReply {
  readonly status: number;
  readonly text: string;
}

/** A Kubernetes API with full rights. `path` may have a query. */
export type KubeApi = (
  method: string,
  path: string,
  body?: string,
  contentType?: string,
  /** The API records it as the author of a write. */
  userAgent?: string,
) => Promise<KubeReply>;

export const failureStatus = (code: number, message: string) => ({
  kind: 'Status',
  apiVersion: 'v1',
  status: 'Failure',
  code,
  message,
});
