<?php
// Breadth-first search over lists of neighbours under string keys.
function distances(array $edges, string $start): array {
    $distance = [$start => 0];
    $queue = [$start];
    while ($queue) {
        $town = array_shift($queue);
        foreach ($edges[$town] as ["to" => $next]) {
            if (isset($distance[$next])) continue;
            $distance[$next] = $distance[$town] + 1;
            $queue[] = $next;
        }
    }
    return $distance;
}

$edges = [];
for ($n = 0; $n < 600; $n++) {
    foreach ([1, 7, 600 - 13] as $stride) $edges["town $n"][] = ["to" => "town " . ($n + $stride) % 600, "toll" => $n % 3];
}
$sum = 0;
for ($n = 0; $n < 2400; $n++) $sum += max(distances($edges, "town " . $n % 600));
echo $sum, "\n";
