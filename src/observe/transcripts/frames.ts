// The text of a transcript is taken apart by the same driver as the text of a request.
import { readText } from '../../clients/model/parts.js';
import { isInstructionLike } from '../../clients/names.js';
import type { Driver, Frame, FrameContext } from '../../protocol/driver.js';
import type { ModelRequest } from '../../protocol/exchange.js';
import type { Told } from '../../protocol/transcript.js';
import { child, toViewPath } from '../../tree/paths.js';
import type { Workspace } from '../../tree/workspace.js';

export function asRequest({ protocols: [protocol] }: Driver, { parts = [] }: Pick<Told, 'parts'>): ModelRequest {
  return { protocol, model: null, stream: false, tools: [], parts, results: [], body: null };
}

/** Their paths are view paths. */
export function framesIn({ view, root, home }: Workspace, driver: Driver, cwd: string, told: Told): Frame[] {
  const inView = (path: string) => toViewPath(path, cwd);
  const context: FrameContext = {
    version: '',
    cwd,
    root,
    home: home ?? '/',
    // A file may have gone since the run.
    isFile: (path) => view.isFile(inView(path)) || isInstructionLike(inView(path)),
    read: (path) => (view.isFile(inView(path)) ? readText(view, inView(path)) : null),
    list: (dir) => view.list(inView(dir)).map(({ name }) => child(dir, name)),
  };
  const place = ({ path, imports, ...frame }: Frame): Frame => ({
    ...frame,
    ...(path !== undefined && { path: inView(path) }),
    ...(imports && { imports: imports.map(place) }),
  });
  return (told.frames ?? driver.frames(asRequest(driver, told), context)).map(place);
}

export function withImports(frames: readonly Frame[]): Frame[] {
  return frames.flatMap((frame) => [frame, ...withImports(frame.imports ?? [])]);
}
