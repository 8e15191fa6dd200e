#!/usr/bin/env bash
# Started by HiveOS, after h-config.sh.
set -euo pipefail
cd "$(dirname "$0")"
# shellcheck source=/dev/null
source ./h-manifest.conf

# xargs understands quotes as a shell does, and runs none of the text.
if ! words=$(tr -d '\r' <"$CUSTOM_CONFIG_FILENAME.flags" | xargs -r printf '%s\n'); then
  echo "The flight sheet's extra config arguments have an unmatched quote. Mend it." >&2
  exit 2
fi
flags=()
[[ -z $words ]] || mapfile -t flags <<<"$words"

exec bin/corella mine --config "$CUSTOM_CONFIG_FILENAME" --api-port "$CUSTOM_API_PORT" \
  --log-file "$CUSTOM_LOG_BASENAME.log" "${flags[@]}" "$@"
