import { OUTPUT_FORMATS, type OutputFormat } from '../audio/encoder.js';
import { quote, ServiceError } from '../errors.js';

export const CONTENT_TYPES: Record<OutputFormat, string> = {
  wav: 'audio/wav',
  mp3: 'audio/mpeg',
  ogg: 'audio/ogg',
  aac: 'audio/aac',
  flac: 'audio/flac',
  pcm: 'audio/pcm',
};

export const AUDIO_TYPES = Object.values(CONTENT_TYPES);

export function outputFormat(name: string): OutputFormat {
  const format = OUTPUT_FORMATS.find((candidate) => candidate === name);
  if (format) return format;
  throw new ServiceError(
    'validation_error',
    `The output format must be one of ${OUTPUT_FORMATS.join(', ')}, but is ${quote(name)}.`,
  );
}
