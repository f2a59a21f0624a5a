<?php
// Scanning and building text: run-length coding, there and back.
function encode(string $text): string {
    $coded = "";
    for ($at = 0; $at < strlen($text); $at = $end) {
        for ($end = $at + 1; $end < strlen($text) && $text[$end] === $text[$at]; $end++);
        $coded .= ($end - $at) . $text[$at];
    }
    return $coded;
}

function decode(string $coded): string {
    $text = "";
    $start = 0;
    for ($at = 0; $at < strlen($coded); $at++) {
        if ($coded[$at] >= "a") {
            $text .= str_repeat($coded[$at], (int) substr($coded, $start, $at - $start));
            $start = $at + 1;
        }
    }
    return $text;
}

$text = "";
for ($run = 0; $run < 20000; $run++) $text .= str_repeat(chr(97 + $run * 7 % 26), 1 + $run * $run % 13);
for ($round = 0; $round < 30; $round++) $text = decode(encode($text));
echo strlen($text), " ", crc32($text), "\n";
