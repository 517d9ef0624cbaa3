#!/bin/sh
# Runs the installed Maven if it is new enough. Otherwise downloads a pinned Maven, checks it, and runs that.
# MVNW_REPOURL names a Maven repository to download from instead of Apache's archive.
set -eu

oldest=3.8.7
version=3.9.16
sha512=831a8591fe20c8243b1dbe7d71e3244f31d1665b0804b2e825e38cbbe5ce0cafb8338851f90780735568773e0a6cd07bbec107cda0b896b008b861075358b6f6

installed=$(mvn -B --version 2>/dev/null | sed -n 's/.*Apache Maven \([0-9][0-9.]*\).*/\1/p') || installed=
lowest=$(printf '%s\n%s\n' "$oldest" "${installed:-0}" | sort -t. -k1,1n -k2,2n -k3,3n | head -n 1)
if [ "$lowest" = "$oldest" ]; then
  exec mvn "$@"
fi

cache=${MAVEN_USER_HOME:-$HOME/.m2}/wrapper
home=$cache/apache-maven-$version
if [ ! -x "$home/bin/mvn" ]; then
  archive=apache-maven-$version-bin.tar.gz
  url=https://archive.apache.org/dist/maven/maven-3/$version/binaries/$archive
  if [ -n "${MVNW_REPOURL:-}" ]; then
    url=${MVNW_REPOURL%/}/org/apache/maven/apache-maven/$version/$archive
  fi
  mkdir -p "$cache"
  work=$(mktemp -d "$cache/download.XXXXXX")
  trap 'rm -rf "$work"' EXIT
  echo "Downloading Maven $version" >&2
  if command -v curl >/dev/null; then
    curl -fsSL -o "$work/$archive" "$url"
  else
    wget -q -O "$work/$archive" "$url"
  fi
  actual=$({ sha512sum "$work/$archive" 2>/dev/null || shasum -a 512 "$work/$archive"; } | cut -d ' ' -f 1)
  if [ "$actual" != "$sha512" ]; then
    echo "mvnw: $url has the wrong checksum, so it was not run." >&2
    exit 1
  fi
  tar -xzf "$work/$archive" -C "$work"
  [ -d "$home" ] || mv "$work/apache-maven-$version" "$home"
  rm -rf "$work"
fi
exec "$home/bin/mvn" "$@"
