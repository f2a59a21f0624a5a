<?php
// Recursive calls.
function fibonacci(int $n): int {
    return $n < 2 ? $n : fibonacci($n - 1) + fibonacci($n - 2);
}
echo fibonacci(34), "\n";
