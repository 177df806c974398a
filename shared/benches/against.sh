#!/usr/bin/env bash
# Times the simulation against that of another commit, turn and turn about in one run.
# Usage: shared/benches/against.sh COMMIT
set -euo pipefail
cd "$(dirname "$0")/../.."
other=$(mktemp -d)
trap 'rm -rf "$other"' EXIT
git archive "${1:?name a commit to compare with}" | tar -x -C "$other"
mkdir -p "$other/shared/benches"
cp shared/benches/simulation.rs "$other/shared/benches"
grep -q '"simulation"' "$other/shared/Cargo.toml" ||
    printf '[[bench]]\nname = "simulation"\nharness = false\n' >>"$other/shared/Cargo.toml"

build() {
    (cd "$1" && cargo bench -q -p counterstack-shared --bench simulation --no-run --message-format json) |
        sed -n 's/.*"executable":"\([^"]*\)".*/\1/p'
}
ours=$(build .) theirs=$(build "$other")
for _ in $(seq 21); do echo "$("$ours") $("$theirs")"; done |
    awk '{ print $1 / $2 }' | sort -n |
    awk '{ ratio[NR] = $1 } END { printf "This tree takes %.3f times as long (quartiles %.3f and %.3f).\n", ratio[11], ratio[6], ratio[16] }'

# A shared machine's timings are too noisy to show a per cent or two. A count of instructions is not.
if command -v valgrind >/dev/null; then
    count() { valgrind --tool=callgrind --callgrind-out-file="$other/profile" "$1" 2>&1 | sed -n 's/.*Collected : //p'; }
    echo "$(count "$ours") $(count "$theirs")" | awk '{ printf "It runs %.4f times as many instructions.\n", $1 / $2 }'
fi
