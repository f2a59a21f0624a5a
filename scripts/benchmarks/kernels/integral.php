<?php
// Floats through small functions and the maths library: Simpson's rule.
function wave(float $x): float {
    return exp(-$x / 4) * sin($x) + floor($x) / (1 + $x ** 2);
}

function integrate(float $from, float $to, int $strips): float {
    $width = ($to - $from) / $strips;
    $sum = wave($from) + wave($to);
    for ($strip = 1; $strip < $strips; $strip++) {
        $sum += ($strip % 2 === 1 ? 4 : 2) * wave($from + $strip * $width);
    }
    return $sum * $width / 3;
}
printf("%.8f\n", integrate(0.0, 20.0, 2500000));
