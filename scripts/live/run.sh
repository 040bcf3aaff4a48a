#!/usr/bin/env bash
# Measures compliance of a real model on this machine: llama.cpp's server behind the pi client. It is not part of CI.
#
# Usage: scripts/live/run.sh OUT [more options for "briefed contract run"]
# Needs micromamba, python3 and a build (npm run build). It downloads about 500 MB into LIVE_DIR.
#
#   GGUF     a model file to serve in place of the default, which is downloaded and converted
#   TRIALS   default 5
#   THREADS  default 1
set -euo pipefail

out=${1:?name a folder for the evidence}
here=$(cd "$(dirname "$0")" && pwd)
work=${LIVE_DIR:-$here/../../.build/live}
model=HuggingFaceTB/SmolLM2-135M-Instruct
mkdir -p "$work"

[ -x "$work/env/bin/llama-server" ] || micromamba create -y -q -p "$work/env" -c conda-forge 'llama.cpp=*=cpu*'
gguf=${GGUF:-$work/${model#*/}.gguf}
if [ -z "${GGUF:-}" ] && [ ! -f "$gguf" ]; then
  python3 -m venv "$work/venv"
  "$work/venv/bin/pip" install -q gguf==0.19.0 huggingface_hub numpy
  "$work/venv/bin/python" "$here/to-gguf.py" "$model" "$gguf.part"
  mv "$gguf.part" "$gguf"
fi

# The server demands a key, so the run also shows that the key is forwarded and kept out of the evidence.
LLAMA_API_KEY=$(node -p 'crypto.randomUUID()')
export LLAMA_API_KEY
port=$(node -e 'const server = net.createServer().listen(0, "127.0.0.1", () => { console.log(String(server.address().port)); server.close(); })')
name=$(basename "$gguf" .gguf)
"$work/env/bin/llama-server" --model "$gguf" --alias "$name" --host 127.0.0.1 --port "$port" --jinja \
  --threads "${THREADS:-1}" --parallel 1 --ctx-size 8192 >"$work/server.log" 2>&1 &
server=$!
trap 'kill "$server" 2>/dev/null' EXIT
until node -e 'fetch(process.argv[1]).then((r) => process.exit(r.ok ? 0 : 1), () => process.exit(1))' "http://127.0.0.1:$port/health"; do
  kill -0 "$server" 2>/dev/null || { tail "$work/server.log" >&2; exit 2; }
  sleep 1
done

status=0
node "$here/../../dist/cli.js" contract run --trials "${TRIALS:-5}" --client pi --install --out "$out" \
  --case payments-to-nested-target --model-url "http://127.0.0.1:$port/v1" --model "$name" --key-env LLAMA_API_KEY \
  --timeout 1800 "${@:2}" || status=$?
if grep -rqF -e "$LLAMA_API_KEY" "$out"; then
  echo "the key is in the evidence" >&2
  exit 2
fi
exit "$status"
