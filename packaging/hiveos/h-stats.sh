#!/usr/bin/env bash
# Sourced by HiveOS's agent, so it never exits. Sets `khs` and `stats`. Its jq is 1.5.
# shellcheck disable=SC2034

# shellcheck source=/dev/null
source "$(dirname "${BASH_SOURCE[0]}")/h-manifest.conf"

khs=0
stats=null
if corella_status=$(curl --silent --fail --max-time 5 --noproxy '*' \
  "http://127.0.0.1:$CUSTOM_API_PORT/api/v1/status"); then
  # In decimals, since the agent does not read 7e-05.
  khs=$(jq .graphs_per_second <<<"$corella_status" | LC_ALL=C awk '{ printf "%.9f", $1 / 1000 }')
  stats=$(jq --compact-output '
    def from_hex: explode | reduce .[] as $digit (0; 16 * . + $digit - (if $digit > 57 then 87 else 48 end));
    {
      hs: [.workers[].graphs_per_second],
      hs_units: "hs",
      temp: [.workers[] | .celsius // 0 | . + 0.5 | floor],
      fan: [.workers[] | .fan_percent // 0 | . + 0.5 | floor],
      bus_numbers: [.workers[].pci_address | if . then split(":")[-2] | from_hex else null end],
      uptime: (.seconds | floor),
      ar: [.shares.accepted, .shares.rejected],
      algo: ((if .algorithm // "" | startswith("CR") then "cuckaroo" else "cuckatoo" end) + "\(.edge_bits)"),
      ver: .version
    }' <<<"$corella_status")
fi
