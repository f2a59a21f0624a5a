<?php
// String offsets, arrays and a builtin: the edit distance between two texts.
function edit_distance(string $from, string $to): int {
    $width = strlen($to);
    $previous = range(0, $width);
    for ($i = 0; $i < strlen($from); $i++) {
        $current = [$i + 1];
        for ($j = 0; $j < $width; $j++) {
            $replace = $previous[$j] + ($from[$i] === $to[$j] ? 0 : 1);
            $current[] = min($replace, min($previous[$j + 1], $current[$j]) + 1);
        }
        $previous = $current;
    }
    return $previous[$width];
}
echo edit_distance(str_repeat("a tracing compiler ", 120), str_repeat("the interpreter ", 130)), "\n";
