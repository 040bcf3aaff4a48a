// What common programs do with their arguments. Every argument of a program that is not here has the role `any`.

export type Role =
  /** Text that the program does not act on: a message, a pattern, or a file of which it shows only the name. */
  | 'data'
  /** A word that may be anything: a path to write, a URL, or a part of another command. */
  | 'any'
  /** Like `any`, but never a path to write, as the target of `make deploy`. */
  | 'name'
  | 'read'
  | 'write'
  /** A path that is changed with all that it holds. */
  | 'erase'
  /** The sources and, last, the target of a copy. A source that is moved or linked can be changed too. */
  | 'copy'
  | 'move'
  /** The folder that takes the copies, or in which the program works. */
  | 'target'
  | 'directory'
  /** A branch, or files that git changes in the working tree. */
  | 'pathspec'
  /** A file that git shows, perhaps as `revision:file`. */
  | 'revision'
  /** A value that reads a file when it says `@file`. */
  | 'upload'
  | 'host'
  /** A URL, `user@host:path` or a local name. */
  | 'remote'
  /** Source text in a language other than the shell's. */
  | 'code'
  /** A script for `sed`, whose `w` writes a file. */
  | 'sed'
  | 'script'
  /** A program, or a script in a file. All later words are its arguments. */
  | 'command'
  | 'program'
  /** The word that `xargs` replaces. */
  | 'placeholder';

export interface Program {
  operands: Role;
  first?: Role | undefined;
  /** The options that take a value, by the value's role. After `+`, a name stands between option and value. */
  options?: Partial<Record<Role, string>>;
  /** What differs when one of the options in a key is given. A later entry overrules an earlier one. */
  when?: Record<string, Partial<Program>>;
  /** The entry that takes over when the first operand is one of the words in a key. */
  verbs?: Record<string, Program>;
  /** Spellings of one option. */
  same?: readonly string[];
  /** It makes files in the directory where it works. */
  fills?: boolean;
  /** What it takes its standard input for. */
  input?: 'code' | 'patch' | 'arguments';
}

const DATA: Program = { operands: 'data' };
const READ: Program = { operands: 'read' };
const ANY: Program = { operands: 'any' };
const NO_FIRST = { first: undefined };
const wrapper = (data = '', more: Program['options'] = {}): Program => ({
  operands: 'command',
  options: { data, ...more },
});

const SEARCH: Program = {
  first: 'data',
  operands: 'read',
  options: {
    data: '-e -m -A -B -C -g -t -T --regexp --exclude --exclude-dir --glob --iglob --type --type-not --context --max-count',
    read: '-f --file --include',
  },
  when: { '-e -f --regexp --file': NO_FIRST, '--files': { ...NO_FIRST, ...DATA } },
};
const QUERY = { data: '--arg+ --argjson+ --indent -o -I', read: '-f --from-file --rawfile+ --slurpfile+' };
const YQ: Program = {
  first: 'data',
  ...READ,
  options: QUERY,
  when: { '-i --inplace --in-place': { ...NO_FIRST, operands: 'write' } },
};
const REQUEST: Program = { first: 'host', operands: 'upload', options: { write: '-o --output', data: '-a --auth' } };
const FETCH: Program = { first: 'remote', operands: 'data', options: { data: '--depth -o -s -X' } };
const MESSAGE = { data: '-m --message --author --date --trailer -C -c', read: '-F --file' };

const GIT: Program = {
  ...ANY,
  options: { directory: '-C --work-tree', data: '--git-dir --namespace', name: '-c' },
  verbs: {
    'status help branch switch reset cherry-pick revert rev-parse rev-list ls-files ls-tree check-ignore describe shortlog reflog merge-base show-ref for-each-ref':
      DATA,
    'tag merge notes': { ...DATA, options: MESSAGE },
    commit: { ...READ, options: MESSAGE, same: ['--no-verify -n'] },
    add: READ,
    'show diff blame cat-file archive': { operands: 'revision', options: { write: '-o --output', data: '-S -G' } },
    log: {
      ...DATA,
      options: { write: '--output', data: '-S -G --grep', revision: '-L' },
      when: { '-p -u --patch': { operands: 'revision' } },
    },
    grep: SEARCH,
    rebase: { ...DATA, options: { script: '-x --exec' } },
    checkout: { operands: 'pathspec', options: { data: '-b -B --orphan' } },
    restore: {
      operands: 'pathspec',
      options: { data: '-s --source' },
      when: { '-S --staged': DATA, '-W --worktree': { operands: 'pathspec' } },
    },
    rm: { operands: 'pathspec', when: { '--cached -n --dry-run': DATA } },
    clean: { operands: 'pathspec', options: { data: '-e --exclude' }, when: { '-n --dry-run': DATA } },
    mv: { operands: 'move' },
    stash: { operands: 'pathspec', options: MESSAGE, verbs: { 'save list show pop apply drop branch': DATA } },
    'apply am': { ...READ, input: 'patch' },
    'fetch pull ls-remote': FETCH,
    push: { ...FETCH, same: ['--force -f', '--delete -d'] },
    clone: { first: 'remote', operands: 'any', options: { data: '-b -o -c --branch --depth' }, fills: true },
    submodule: { ...ANY, verbs: { foreach: { operands: 'script' } } },
  },
};

const PACKAGES: Program = {
  first: 'name',
  operands: 'any',
  options: { name: '-w --workspace -F --filter', directory: '-C --prefix --cwd --dir --directory' },
  verbs: {
    'exec x dlx': wrapper('-p --package -w --workspace', { script: '-c --call' }),
    'run run-script workspace': { first: 'name', operands: 'any' },
    'install i add remove uninstall view info why': { operands: 'name', options: { any: '-t --target' } },
  },
};
const ENVIRONMENTS: Program = {
  ...PACKAGES,
  verbs: {
    ...PACKAGES.verbs,
    'run run-script workspace': wrapper('--with --python -p --extra --group', { read: '--env-file' }),
  },
};
const IN_PLACE: Program = {
  operands: 'program',
  input: 'code',
  options: { code: '-e -E', data: '-I -M -r' },
  when: { '-e -E': ANY, '-n -p': READ, '-i': { operands: 'write' } },
};

const TABLE: Record<string, Program> = {
  'echo printf test [ true false : ls stat du df tree basename dirname realpath readlink which whereis type pwd sleep date seq mktemp export unset set exit return local declare tr man help tldr say notify-send logger pgrep ps':
    DATA,
  'cat bat head tail less more wc diff cmp comm file od hexdump strings cut paste join fold rev nl tac column md5sum sha1sum sha256sum sha512sum shasum cksum base64 zcat source . yamllint shellcheck hadolint actionlint kubeconform':
    READ,
  'grep egrep fgrep zgrep rg ag ack': SEARCH,
  'uniq xxd': { first: 'read', operands: 'write', options: { data: '-f -s -w -l -g' } },
  sort: { ...READ, options: { write: '-o --output', data: '-k -t' } },
  jq: { first: 'data', ...READ, options: QUERY, when: { '-f --from-file': NO_FIRST } },
  yq: { ...YQ, verbs: { 'e eval ea eval-all': YQ } },
  'sed gsed': {
    first: 'sed',
    ...READ,
    options: { sed: '-e --expression', read: '-f --file' },
    when: { '-e -f --expression --file': NO_FIRST, '-i --in-place': { operands: 'write' } },
  },
  'awk gawk mawk': {
    first: 'code',
    ...READ,
    options: { data: '-F -v -i', read: '-f' },
    when: { '-f': NO_FIRST, '-i': { operands: 'write' } },
  },
  prettier: { ...READ, when: { '-w --write': ANY } },
  'tee sponge mkdir mkfifo rmdir': { operands: 'write' },
  'touch truncate': { operands: 'write', options: { data: '-s --size -r -d -t' } },
  'unlink shred chmod chown chgrp rimraf trash': { operands: 'erase' },
  rm: { operands: 'erase', same: ['-r -R --recursive', '-f --force'] },
  dd: { ...DATA, options: { read: 'if', write: 'of' } },
  'cp install': { operands: 'copy', options: { target: '-t --target-directory', data: '-m -o -g' } },
  'mv ln': { operands: 'move', options: { target: '-t --target-directory' } },
  scp: { operands: 'copy', options: { data: '-P -o -i -F', host: '-J' } },
  rsync: {
    operands: 'copy',
    options: { data: '-e -f --exclude --include --filter' },
    when: { '--remove-source-files': { operands: 'move' } },
  },
  tar: {
    ...READ,
    options: { write: '-f --file', directory: '-C --directory', data: '--exclude' },
    when: {
      '-t --list -x --extract': { options: { read: '-f --file', directory: '-C --directory', data: '--exclude' } },
      '-x --extract': { operands: 'write', fills: true },
    },
  },
  zip: { first: 'write', ...READ, options: { data: '-x' }, when: { '-m': { operands: 'erase' } } },
  unzip: {
    first: 'read',
    operands: 'write',
    options: { directory: '-d' },
    fills: true,
    when: { '-l -p -t': { ...READ, fills: false } },
  },
  patch: {
    operands: 'write',
    options: { directory: '-d', data: '-p', read: '-i', write: '-o' },
    fills: true,
    input: 'patch',
  },
  apply_patch: { ...DATA, input: 'patch' },
  git: GIT,

  curl: {
    operands: 'host',
    options: {
      data: '-A -C -e -E -m -r -u -U -w -X -y -Y -z --request --user --user-agent --referer --write-out --data-raw --form-string --proto --range --cacert --cert --key --max-time --connect-timeout --limit-rate --retry --oauth2-bearer --noproxy',
      upload: '-d -F -H --data --data-binary --data-urlencode --json --form --header',
      read: '-b -K -T --cookie --config --upload-file',
      write: '-c -D -o --cookie-jar --dump-header --output',
      directory: '--output-dir',
      host: '-x --proxy --url',
    },
    when: { '-O --remote-name': { fills: true } },
  },
  wget: {
    operands: 'host',
    options: {
      data: '-t -T -w -U -A -R -e -l --header --user-agent --post-data --method --user --password',
      read: '-i --input-file --post-file --body-file',
      write: '-O -o -a --output-document --output-file',
      directory: '-P --directory-prefix',
    },
    fills: true,
    when: { '-O --output-document --spider': { fills: false } },
  },
  ssh: { first: 'host', operands: 'script', options: { data: '-b -c -D -E -F -i -l -L -o -p -R -S -W', host: '-J' } },
  'sftp ftp telnet nc ncat netcat ping ping6 traceroute ssh-keyscan ssh-copy-id': {
    operands: 'host',
    options: { data: '-c -i -o -p -P -q -w -W', script: '-e' },
  },
  'http https xh': { ...REQUEST, verbs: { 'GET POST PUT PATCH DELETE HEAD': REQUEST } },
  openssl: { ...ANY, options: { read: '-in', host: '-connect' } },
  'dig nslookup host whois': { operands: 'host', options: { data: '-t -p' } },

  'sh bash zsh dash ksh ash': { operands: 'program' },
  python: {
    operands: 'program',
    input: 'code',
    options: { code: '-c', command: '-m', data: '-W -X' },
    when: { '-c': ANY },
  },
  'node tsx ts-node': {
    operands: 'program',
    input: 'code',
    options: { code: '-e -p --eval --print', read: '-r --require --import --loader --env-file' },
    when: { '-e -p --eval --print --test': ANY },
  },
  'bun deno': {
    ...PACKAGES,
    input: 'code',
    options: { code: '-e --eval' },
    verbs: { ...PACKAGES.verbs, eval: { operands: 'code' } },
  },
  php: { operands: 'program', input: 'code', options: { code: '-r' } },
  'perl ruby': IN_PLACE,

  env: wrapper('-u --unset', { directory: '-C --chdir', script: '-S --split-string' }),
  sudo: wrapper('-u -g -h -p -C --user --group --host --prompt --close-from', { directory: '-D --chdir' }),
  'doas builtin nohup setsid busybox': wrapper('-u'),
  command: { ...wrapper(), when: { '-v -V': DATA } },
  exec: wrapper('-a'),
  time: wrapper('-f --format', { write: '-o --output' }),
  nice: wrapper('-n --adjustment'),
  stdbuf: wrapper('-i -o -e --input --output --error'),
  timeout: { first: 'data', ...wrapper('-s -k --signal --kill-after') },
  'npx bunx uvx': wrapper('-p --package --from --with', { script: '-c --call' }),
  xargs: {
    ...wrapper('-n -P -L -d -E -s --max-args --max-procs --delimiter --max-chars', {
      read: '-a --arg-file',
      placeholder: '-I -J',
    }),
    input: 'arguments',
  },
  'fd fdfind': { ...DATA, options: { data: '-e -t -d -E --extension --type', command: '-x -X --exec --exec-batch' } },
  watch: { operands: 'script', options: { data: '-n --interval' } },
  'su script flock': { ...ANY, options: { script: '-c --command' } },
  'npm pnpm yarn pip cargo go apt apt-get apk brew dnf gem': PACKAGES,
  'uv poetry pipenv pdm bundle': ENVIRONMENTS,
  'make just task rake gradle gradlew mvn mvnw turbo nx cdk sam serverless sls vercel netlify firebase fly flyctl wrangler gcloud':
    { operands: 'name', options: { directory: '-C --directory' } },
  'pytest vitest jest mocha rspec playwright mypy pyright tsc': { operands: 'name', options: { data: '-k -t -g -m' } },
  'terraform tofu terragrunt': {
    operands: 'name',
    options: { directory: '-chdir' },
    verbs: { fmt: { ...ANY, fills: true, when: { '-check': { ...READ, fills: false } } } },
  },
  'docker podman docker-compose': { operands: 'name', options: { any: '-v --volume --mount' }, verbs: { cp: ANY } },
  gh: {
    operands: 'name',
    options: { data: '-t -b -m -d -n -q -S -l -H -B', upload: '-f --raw-field', any: '-D --dir -O' },
  },
  'kubectl oc helm kustomize': {
    operands: 'name',
    options: { data: '-n -l' },
    verbs: { 'cp create edit pull package': { ...ANY, options: { read: '-f' } } },
  },
};

/** An entry for each name in a table whose keys list several. */
export function byWord<T>(table: Record<string, T>, word: string): T | undefined {
  return Object.entries(table).find(([words]) => words.split(' ').includes(word))?.[1];
}

const BY_NAME = new Map(Object.entries(TABLE).flatMap(([names, one]) => names.split(' ').map((name) => [name, one])));

/** `/usr/bin/python3.12` is `python`. */
export function programNamed(name: string): Program | undefined {
  return BY_NAME.get(name.replace(/^(python|pip)[\d.]+$/, '$1'));
}
