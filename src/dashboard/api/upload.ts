import { refusalOf, unreachable } from './errors.js';

interface Options {
  signal?: AbortSignal;
  /** With the share that has been sent, from 0 to 1. */
  onProgress?: (share: number) => void;
}

/** Posts a form. `fetch` would not tell how much of it has been sent. */
export function upload(path: string, fields: Record<string, string | File>, { signal, onProgress }: Options = {}) {
  const form = new FormData();
  for (const [name, value] of Object.entries(fields)) form.set(name, value);
  const sending = new XMLHttpRequest();
  return new Promise<XMLHttpRequest>((resolve, reject) => {
    sending.upload.onprogress = ({ loaded, total }) => onProgress?.(loaded / total);
    sending.onloadend = () => {
      const { status, responseText } = sending;
      if (status === 0) reject(unreachable());
      else if (status >= 300) reject(refusalOf(status, responseText));
      else resolve(sending);
    };
    signal?.addEventListener('abort', sending.abort.bind(sending));
    sending.open('POST', path);
    sending.send(form);
  });
}
