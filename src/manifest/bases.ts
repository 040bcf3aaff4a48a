// Finds the manifest that another extends. Nothing is fetched.
import { decodeData } from '../text/decode.js';
import { diskStore } from '../tree/disk.js';
import { ancestors, child, dirname, isInside, relative, resolve } from '../tree/paths.js';
import { FileView } from '../tree/view.js';
import type { Workspace } from '../tree/workspace.js';
import { MANIFEST_FILE, MAX_MANIFEST_BYTES } from './names.js';

export interface BaseFile {
  /** From the repository's root, with links resolved. */
  path: string;
  /** A file of the tree, or else one that git does not track here: in a package, or outside the repository. */
  place: 'tree' | 'package' | 'outside';
  text: string;
}

/** `from` is the base that names it, or null for the repository's own manifest. A fault follows the name in a sentence. */
export type BaseFinder = (name: string, from: BaseFile | null) => BaseFile | { fault: string };

const MANIFEST_NAME = /\.(?:ya?ml|json)$/;

/** A revision holds no packages, so those and other untracked places are read from the disk as they are today. */
export function baseFinder({ view, root, checkout = root }: Workspace): BaseFinder {
  return (name, from) => {
    if (/^[a-z][\w+.-]*:|^git@/i.test(name))
      return { fault: 'is an address, and briefed fetches nothing; install it as a package, or add it as a submodule' };
    const disk = new FileView(diskStore());
    const dir = from ? dirname(resolve(checkout, from.path)) : checkout;
    const local = resolve(dir, name.replaceAll('\\', '/'));
    const isInPackage = from?.place === 'package' || relative(checkout, local).split('/').includes('node_modules');
    const places: [BaseFile['place'], string][] = [
      isInPackage
        ? ['package', local]
        : isInside(checkout, local)
          ? ['tree', resolve(root, relative(checkout, local))]
          : ['outside', local],
    ];
    if (!/^(?:\.\.?)?[/\\]/.test(name))
      for (const above of ancestors(dir)) places.push(['package', resolve(above, `node_modules/${name}`)]);
    for (const [place, named] of places) {
      const [files, top] = place === 'tree' ? [view, root] : [disk, checkout];
      const path = files.isDir(named) ? child(named, MANIFEST_FILE) : named;
      if (!files.isFile(path)) continue;
      if (!MANIFEST_NAME.test(path))
        return { fault: 'must be a YAML file, or a folder or a package that holds a manifest' };
      const bytes = files.size(path) > MAX_MANIFEST_BYTES ? null : files.read(path);
      if (!bytes) return { fault: 'is too large for a manifest, or cannot be read' };
      return { path: relative(top, files.realPath(path)), place, text: decodeData(bytes) };
    }
    return {
      fault: `is no file that git would track, and no installed package with a ${MANIFEST_FILE}; install the package, or run "git submodule update --init"`,
    };
  };
}
