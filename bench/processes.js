import { readdirSync, readFileSync } from 'node:fs';

const TICK_MS = 10;

function readProc(pid, name) {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'utf8');
  } catch {
    // A child may end between being listed and being read.
    return '';
  }
}

const withChildren = (pid) => [pid, ...readProc(pid, `task/${pid}/children`).split(' ').filter(Boolean)];

const sumOver = (service, read) => withChildren(service.process.pid).reduce((sum, pid) => sum + (read(pid) || 0), 0);

/** Resident memory of the service and its children. */
export const memoryMb = (service) =>
  sumOver(service, (pid) => /VmRSS:\s*(\d+)/.exec(readProc(pid, 'status'))?.[1] / 1024);

/** Open files, pipes and sockets of the service itself, which holds a pipe to each child. */
export const descriptors = (service) => readdirSync(`/proc/${service.process.pid}/fd`).length;

/** The user and system time that begin at this field of a process's `stat`. */
function timeAt(pid, field) {
  const [user, system] = readProc(pid, 'stat').split(' ').slice(field);
  return (Number(user) + Number(system)) * TICK_MS;
}

/** Processor time used so far by the service and its living children. */
export const processorMs = (service) => sumOver(service, (pid) => timeAt(pid, 13));

/** Processor time of the programs that this process has run to their end. */
export const endedChildrenMs = () => timeAt('self', 15);

/** Runs `work`, and returns the service's memory at every 50 ms of it. */
export async function watchMemory(service, work) {
  const samples = [memoryMb(service)];
  const timer = setInterval(() => samples.push(memoryMb(service)), 50);
  await work().finally(() => clearInterval(timer));
  return samples;
}
