import type { Driver, Frame, FrameContext } from '../../protocol/driver.js';
import { shellTools } from '../../protocol/shell-use.js';
import { dirname, resolve } from '../../tree/paths.js';
import { familyDriver } from '../opencode-family/driver.js';

const family = familyDriver('kilo', { KILO_TELEMETRY_LEVEL: 'off', KILO_DISABLE_CODEBASE_INDEXING: '1' });

export const kiloDriver: Driver = {
  id: 'kilo',
  command: 'kilo',
  distribution: (_, { os, arch }) => ({
    kind: 'npm',
    package: '@kilocode/cli',
    executables: [`node_modules/@kilocode/cli-${os}-${arch}/bin/kilo`],
  }),
  timeoutSeconds: 360,
  ...family,
  shellUse: shellTools({
    bash: { directory: 'workdir' },
    background_process: { directory: 'workdir', background: true },
  }),
  frames: (request, context) => family.frames(request, context).map((frame) => restorePlaceholders(frame, context)),
};

/**
 * Kilo puts a file's text, or a variable's value, in place of a placeholder and leaves no mark. So the text that was
 * sent is laid beside the file's own, to see what stands where each placeholder stood.
 */
function restorePlaceholders(frame: Frame, { read, home }: FrameContext): Frame {
  const path = frame.path ?? '';
  const [lead = '', ...rest] = (read(path) ?? '').split(/(\{(?:env|file):[^}]+\})/);
  if (rest.length === 0 || !frame.text.startsWith(lead)) return frame;
  const imports: Frame[] = [];
  let text = lead;
  let cursor = lead.length;
  for (let index = 0; index < rest.length; index += 2) {
    const [placeholder = '', after = ''] = rest.slice(index, index + 2);
    const target = resolve(dirname(path), placeholder.slice('{file:'.length, -1).replace(/^~(?=\/)/, home));
    const inlined = placeholder.startsWith('{file:') ? (read(target)?.trim() ?? '') : '';
    if (frame.text.startsWith(placeholder, cursor)) cursor += placeholder.length;
    else if (placeholder.startsWith('{env:')) cursor = Math.max(cursor, frame.text.indexOf(after, cursor));
    else if (inlined && frame.text.startsWith(inlined + after, cursor)) {
      imports.push({ path: target, text: inlined, at: text.length });
      cursor += inlined.length;
    }
    if (!frame.text.startsWith(after, cursor)) return frame;
    text += placeholder + after;
    cursor += after.length;
  }
  return { ...frame, text: text + frame.text.slice(cursor), imports };
}
