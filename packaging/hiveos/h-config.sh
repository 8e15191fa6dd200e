#!/usr/bin/env bash
# Sourced by HiveOS. Turns the flight sheet into a config file, and its extra arguments into a
# second file beside it.

# shellcheck source=/dev/null
source "$(dirname "${BASH_SOURCE[0]}")/h-manifest.conf"

(
  umask 077 # the password is in it
  jq -n --arg url "${CUSTOM_URL:-}" --arg user "${CUSTOM_TEMPLATE:-}" \
    --arg pass "${CUSTOM_PASS:-}" --arg algo "${CUSTOM_ALGO:-}" \
    --arg port "$CUSTOM_API_PORT" --arg log "$CUSTOM_LOG_BASENAME.log" \
    '{pool: [$url | splits("[\\s,]+") | select(. != "")], user: $user, pass: $pass, algo: $algo,
      "api-port": $port, "log-file": $log}
     | with_entries(select(.value != ""))' >"$CUSTOM_CONFIG_FILENAME"
  printf '%s\n' "${CUSTOM_USER_CONFIG:-}" >"$CUSTOM_CONFIG_FILENAME.flags"
)
