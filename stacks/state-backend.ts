import { TerraformBackend, TerraformRemoteState } from 'cdktf';
import type { Construct } from 'constructs';
import type { Backend } from '../config/backend';
import { isMapping } from '../config/mapping';
import { fromStackFolder } from '../constructs/core/project';

class RemoteState extends TerraformRemoteState {}

/** Any backend of a cluster file. cdktf's classes lack current settings and write absolute paths. */
export class StateBackend extends TerraformBackend {
  constructor(
    scope: Construct,
    private readonly backend: Backend,
  ) {
    super(scope, 'backend', backend.type);
  }

  /** How another stack reads the outputs that it refers to. */
  getRemoteStateDataSource(scope: Construct, id: string): TerraformRemoteState {
    const state = new RemoteState(scope, id, this.backend.type, {});
    state.addOverride('config', this.settingsFor(scope));
    return state;
  }

  protected override synthesizeAttributes(): Record<string, unknown> {
    return this.settingsFor(this);
  }

  private settingsFor(reader: Construct): Record<string, unknown> {
    if (this.backend.type === 'local') return { path: fromStackFolder(reader, this.backend.path) };
    if (this.backend.type === 's3' && this.backend.endpoint) {
      const { type, endpoint, ...settings } = this.backend;
      return snakeCase({ ...settings, ...NOT_AWS, endpoints: { s3: endpoint } });
    }
    const { type, ...settings } = this.backend;
    return snakeCase(settings);
  }
}

const NOT_AWS = {
  skipCredentialsValidation: true,
  skipRegionValidation: true,
  skipRequestingAccountId: true,
  skipMetadataApiCheck: true,
  skipS3Checksum: true,
};

function snakeCase(settings: object): Record<string, unknown> {
  return Object.fromEntries(
    Object.entries(settings).map(([key, value]: [string, unknown]) => [
      key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`),
      isMapping(value) ? snakeCase(value) : value,
    ]),
  );
}
