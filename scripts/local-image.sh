#!/usr/bin/env bash
# Makes a small container image out of this Linux machine's own programs, with no registry: scripts/local-image.sh NAME
set -euo pipefail
name=${1:?name the image, such as localhost/briefed-test}
root=$(mktemp -d)
trap 'rm -rf "$root"' EXIT
chmod 755 "$root"
mkdir -p "$root"/{usr/{bin,lib,lib64,sbin},etc,tmp}
for folder in bin lib lib64 sbin; do ln -s "usr/$folder" "$root/$folder"; done

add() {
  cp -L "$1" "$root/usr/bin/$2"
  # A script or a static program has no libraries.
  for library in $(ldd "$1" 2>/dev/null | grep -o '/[^ ]*' || true); do
    mkdir -p "$root$(dirname "$library")"
    cp -Lu "$library" "$root$library"
  done
}
for program in bash sh env git cat chmod cp cut dirname echo grep head ls mkdir mv ps rm sed sleep tail touch tr true uname xargs; do
  add "$(PATH=/usr/bin:/bin type -P "$program")" "$program"
done
add "$(node -p process.execPath)" node
# Native clients link against these parts of the C library.
for library in $(PATH=/usr/sbin:/sbin ldconfig -p | grep -Eo '/\S+/lib(dl|m|pthread|rt|util|gcc_s)\.so\.[0-9]+$'); do
  mkdir -p "$root$(dirname "$library")"
  cp -Lu "$library" "$root$library"
done
# Copilot CLI does not start without certificates.
mkdir -p "$root/etc/ssl/certs"
cp -L /etc/ssl/certs/ca-certificates.crt "$root/etc/ssl/certs/"
tar -C "$root" -c . | podman import --quiet --change ENV=PATH=/usr/bin - "$name"
