#!/bin/sh
# Double-click this to start Glückhaus Cam. If macOS refuses, see docs/laptop.md.
PATH=$PATH:/Library/Frameworks/Python.framework/Versions/Current/bin:/opt/homebrew/bin:/usr/local/bin
exec sh "$(dirname "$0")/run" start "$@"
