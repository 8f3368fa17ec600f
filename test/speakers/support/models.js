import { Catalogue } from '../../../dist/models/catalogue.js';
import { ModelLibrary } from '../../../dist/models/library.js';
import { readSettings } from '../../../dist/settings/index.js';

const library = new ModelLibrary(readSettings());

/** The installed model for `segment`, `embed` or `denoise`. */
export function loadAid(engine, task, options) {
  const aid = new Catalogue().aids.find((candidate) => candidate.task === task);
  const folders = { directory: library.directoryOf(aid), cacheDirectory: library.cacheDirectoryOf(aid) };
  return engine.loadAnalyzer(aid.family, { ...folders, ...options });
}
