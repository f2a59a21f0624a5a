<?php
// Calls in a loop: integrates closures by the midpoint rule.
function midpoint(float $from, float $width, int $index): float {
    return $from + $width * ($index + 0.5);
}

function integrate(Closure $curve, float $from, float $to, int $slices): float {
    $width = ($to - $from) / $slices;
    $area = 0.0;
    for ($i = 0; $i < $slices; $i++) $area += $curve(midpoint($from, $width, $i)) * $width;
    return $area;
}

for ($radius = 1; $radius <= 4; $radius++) {
    echo round(integrate(fn($x) => sqrt($radius * $radius - $x * $x), 0, $radius, 1000000), 6), "\n";
}
