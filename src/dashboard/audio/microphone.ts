/** Why this page can have no microphone, if that is so. */
export const MICROPHONE_BARRIER = isSecureContext
  ? undefined
  : 'Browsers give the microphone only to pages on HTTPS or localhost. Ask your operator to turn on TLS, or upload a file.';

const ADVICE: Record<string, string> = {
  NotAllowedError: "The browser has blocked the microphone. Allow it in this site's settings, and try again.",
  NotFoundError: 'No microphone was found. Connect one, and try again.',
  NotReadableError: 'The microphone could not be opened. Close any other program that is using it, and try again.',
};

/** The microphone stays on until `signal` aborts. */
export async function openMicrophone(signal: AbortSignal): Promise<MediaStream> {
  // The browser's clean-up is made for calls, and changes the voice that a clone should match.
  const audio = { channelCount: 1, echoCancellation: false, noiseSuppression: false };
  const stream = await navigator.mediaDevices.getUserMedia({ audio }).catch((cause: unknown) => {
    const { name, message } = cause as DOMException;
    throw new Error(ADVICE[name] ?? message, { cause });
  });
  const release = () => {
    for (const track of stream.getTracks()) track.stop();
  };
  if (signal.aborted) release();
  signal.throwIfAborted();
  signal.addEventListener('abort', release);
  return stream;
}
