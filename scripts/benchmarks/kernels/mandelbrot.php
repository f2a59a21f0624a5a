<?php
// Floats in nested loops: the points of a grid that stay in the Mandelbrot set.
function count_inside(int $size): int {
    $inside = 0;
    for ($row = 0; $row < $size; $row++) {
        for ($column = 0; $column < $size; $column++) {
            $real = 2.0 * $column / $size - 1.5;
            $imaginary = 2.0 * $row / $size - 1.0;
            $x = $y = 0.0;
            for ($step = 0; $step < 100 && $x * $x + $y * $y <= 4.0; $step++) {
                $next = $x * $x - $y * $y + $real;
                $y = 2.0 * $x * $y + $imaginary;
                $x = $next;
            }
            if ($step === 100) $inside++;
        }
    }
    return $inside;
}
echo count_inside(480), "\n";
