#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the machine that marks. Its usual JDK and Python are
# older than the students' own, so a right program could fail there.
set -euo pipefail
cd "$(dirname "$0")"

if ! javac --release 21 -version; then
    apt-get update
    jdks=$(apt-cache search --names-only '^openjdk-[0-9]+-jdk-headless$' | cut -d ' ' -f 1)
    apt-get install -y "$(sort --version-sort <<<"$jdks" | tail -n 1)"
fi

if ! python3 -c 'import sys; sys.exit(sys.version_info < (3, 12))'; then
    apt-get update
    apt-get install -y software-properties-common
    add-apt-repository -y ppa:deadsnakes/ppa
    apt-get install -y python3.13
    # Only run_autograder looks in this folder. The machine's own programs need its own Python.
    mkdir -p bin
    ln -sf /usr/bin/python3.13 bin/python3
fi
