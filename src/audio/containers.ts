/** The container that each accepted extension promises, by the name that syrinx-decode knows it. */
export const CONTAINER_BY_EXTENSION: ReadonlyMap<string, string> = new Map([
  ['flac', 'flac'],
  ['m4a', 'm4a'],
  ['mp3', 'mp3'],
  ['ogg', 'ogg'],
  ['opus', 'ogg'],
  ['wav', 'wav'],
  ['webm', 'webm'],
]);

export const UPLOAD_EXTENSIONS: readonly string[] = [...CONTAINER_BY_EXTENSION.keys()];
