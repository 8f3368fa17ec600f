/** Saves what the page holds in memory as a file. */
export function download(contents: BlobPart, name: string): void {
  const href = URL.createObjectURL(new Blob([contents]));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  // Safari reads the address some time after the click.
  setTimeout(URL.revokeObjectURL.bind(URL), 60_000, href);
}
