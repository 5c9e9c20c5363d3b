import { execFileSync } from 'node:child_process';
import os from 'node:os';

/** Re-executes the current script with an empty environment, in a new network namespace that has only loopback. */
export function isolateProcess() {
  if (process.env.SKILLVET_ISOLATED && Object.keys(os.networkInterfaces()).join() === 'lo') return;
  const script =
    'PATH=$PATH:/usr/sbin:/sbin; ip link set lo up && exec env -i SKILLVET_ISOLATED=1 TMPDIR="${TMPDIR:-/tmp}" PATH=/usr/bin:/bin "$@"';
  try {
    execFileSync('unshare', [process.getuid() ? '-rn' : '-n', 'sh', '-c', script, 'sh', ...process.argv], {
      stdio: 'inherit',
    });
  } catch (error) {
    if (error.code === 'ENOENT') console.error('This needs Linux, with `unshare` and `ip` (iproute2).');
    process.exit(error.status ?? 1);
  }
  process.exit(0);
}
