/**
 * Importing a built-in as an ES module runs every lazy getter on it, which costs milliseconds for each. This takes
 * only the names that are used.
 */
export const cheapBuiltins = {
  name: 'cheap-builtins',
  setup(bundler) {
    bundler.onResolve({ filter: /^node:/ }, ({ path, kind }) =>
      kind === 'import-statement' ? { path, namespace: 'builtin' } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: 'builtin' }, ({ path }) => {
      const names = Object.keys(process.getBuiltinModule(path)).filter((name) => /^[a-z]\w*$/i.test(name));
      return {
        contents: `const builtin = /* @__PURE__ */ process.getBuiltinModule('${path}');
          const pick = (name) => builtin[name];
          export default builtin;
          ${names.map((name) => `export const ${name} = /* @__PURE__ */ pick('${name}');`).join('\n')}`,
      };
    });
  },
};

/** Supplies the entry `command:<name>`, which runs the CLI with that one command. `command:help` has them all. */
export function commandEntries(root, commands) {
  return {
    name: 'command-entries',
    setup(bundler) {
      bundler.onResolve({ filter: /^command:/ }, ({ path }) => ({
        path: path.slice('command:'.length),
        namespace: 'command',
      }));
      // The HTML report draws on nearly everything, so it is a bundle of its own, loaded when it is asked for.
      bundler.onResolve({ filter: /^\.\.\/html\.js$/ }, ({ kind }) =>
        kind === 'dynamic-import' ? { path: './cli-html.cjs', external: true } : undefined,
      );
      // So is the part of the release code that `check` needs when a manifest states a commit or digest.
      bundler.onResolve({ filter: /^\.\.\/release\/stated\.js$/ }, ({ kind }) =>
        kind === 'dynamic-import' ? { path: './cli-stated.cjs', external: true } : undefined,
      );
      // And so is the validator, since many repositories have no manifest.
      bundler.onResolve({ filter: /^zod\/mini$/ }, () => ({ path: './vendor/zod.cjs', external: true }));
      bundler.onLoad({ filter: /./, namespace: 'command' }, ({ path }) => {
        const names = path === 'help' ? commands : [path];
        return {
          resolveDir: root,
          contents: `import { main } from './src/cli/main.ts';
            ${names.map((name) => `import * as ${name} from './src/cli/commands/${name}.ts';`).join('\n')}
            main(process.argv.slice(2), [${names}]);`,
        };
      });
    },
  };
}
