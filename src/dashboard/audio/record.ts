import { openMicrophone } from './microphone.js';

const EXTENSIONS: Record<string, string> = { 'audio/mp4': 'm4a', 'audio/ogg': 'ogg' };

/** Records until `signal` aborts or the microphone is unplugged, in the container that the browser prefers. */
export async function record(signal: AbortSignal, onStart: () => void): Promise<File> {
  const recorder = new MediaRecorder(await openMicrophone(signal), { audioBitsPerSecond: 96_000 });
  const recorded = new Promise<BlobEvent>((resolve) => (recorder.ondataavailable = resolve));
  signal.addEventListener('abort', recorder.stop.bind(recorder));
  recorder.start();
  onStart();
  const { data } = await recorded;
  const [type = ''] = data.type.split(';');
  return new File([data], `recording.${EXTENSIONS[type] ?? 'webm'}`, { type });
}
