<?php
// Floats in nested arrays: the product of two square matrices.
function make_matrix(int $size, float $scale): array {
    $matrix = [];
    for ($i = 0; $i < $size; $i++) {
        for ($j = 0; $j < $size; $j++) $matrix[$i][$j] = ($i - $j) * $scale / ($i + $j + 1);
    }
    return $matrix;
}

function multiply(array $left, array $right): array {
    $size = count($left);
    $product = [];
    foreach ($left as $row) {
        $sums = [];
        for ($j = 0; $j < $size; $j++) {
            $sum = 0.0;
            for ($k = 0; $k < $size; $k++) $sum += $row[$k] * $right[$k][$j];
            $sums[] = $sum;
        }
        $product[] = $sums;
    }
    return $product;
}

$product = multiply(make_matrix(260, 0.5), make_matrix(260, 1.25));
echo round($product[130][77], 6), "\n";
