import type { Artifact, Artifacts } from '../core/artifact.js';
import { SkillrailError } from '../core/errors.js';
import type { Journal } from '../store/journal/journal.js';

/** Gives a call access to its run's files. Saved files are appended to `made`. */
export function runArtifacts(journal: Journal, made: Artifact[]): Artifacts {
  return {
    save(name, mediaType, content) {
      const artifact = {
        artifact: journal.keepBytes(content),
        name,
        media_type: mediaType,
        bytes: content.length,
      };
      made.push(artifact);
      return artifact;
    },
    async load({ artifact: hash, name }) {
      const earlier = [...journal.state.calls.values()].flatMap(
        (call) => call.finished?.artifacts ?? [],
      );
      if (![...earlier, ...made].some(({ artifact }) => artifact === hash)) {
        throw new SkillrailError('invalid_input', `The file "${name}" was not made by this run.`, {
          fix: 'Pass the output of the step that makes it, unchanged.',
        });
      }
      return journal.readBytes(hash);
    },
  };
}
