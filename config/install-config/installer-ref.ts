/** Which `openshift-install` to run, and where it comes from. */
export interface InstallerRef {
  readonly version: string;
  readonly architecture: 'amd64' | 'arm64';
  readonly path?: string;
  readonly mirror?: string;
  /** The install-config's `osImageStream`. Otherwise the release's default. */
  readonly stream?: string;
}
