#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the machine that marks.
set -euo pipefail
chmod +x "$(dirname "$0")/ttt"
if ! command -v javac || ! command -v python3; then
    apt-get update
    apt-get install -y default-jdk-headless python3
fi
