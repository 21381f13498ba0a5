import { Type } from 'typebox';
import { Artifact } from '../../core/artifact.js';

export const Path = Type.String({
  minLength: 1,
  maxLength: 1024,
  description: 'From inside the folder that "files" sets in the config.',
});

export const Content = Type.Union([Type.String(), Artifact], {
  description: 'Text, or a file as steps pass them around.',
});
