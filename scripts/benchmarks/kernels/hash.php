<?php
// Ints and bit operations: a xorshift generator that feeds a multiplicative hash.
function mix(int $rounds): int {
    $state = 88172645;
    $hash = 2166136261;
    for ($round = 0; $round < $rounds; $round++) {
        $state ^= ($state << 13) & 0xFFFFFFFF;
        $state ^= $state >> 17;
        $state ^= ($state << 5) & 0xFFFFFFFF;
        $hash = (($hash ^ ($state & 255)) * 16777619) & 0xFFFFFFFF;
    }
    return $hash;
}
echo mix(10000000), "\n";
