import { Type, type Static } from 'typebox';
import { isObject } from './json.js';

/** A file made by a step. Steps pass this handle around; the bytes stay in the store. */
export const Artifact = Type.Object({
  artifact: Type.String({ description: 'The SHA-256 of the content.' }),
  name: Type.String(),
  media_type: Type.String(),
  bytes: Type.Integer(),
});
export type Artifact = Static<typeof Artifact>;

export function isArtifact(value: unknown): value is Artifact {
  return (
    isObject(value) && typeof value.artifact === 'string' && typeof value.media_type === 'string'
  );
}

/** The files of one run. */
export interface Artifacts {
  save(name: string, mediaType: string, content: Uint8Array): Artifact;
  /** Throws for a handle that this run did not make. */
  load(artifact: Artifact): Promise<Uint8Array>;
}
