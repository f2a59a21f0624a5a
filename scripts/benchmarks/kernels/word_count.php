<?php
// Strings and hash tables: builds a text, splits it byte by byte and counts its words.
function make_text(int $words): string {
    $syllables = ["ka", "lo", "mi", "ne", "ru", "sha", "ti", "vo"];
    $text = "";
    $seed = 7;
    for ($i = 0; $i < $words; $i++) {
        $seed = ($seed * 48271) % 2147483647;
        $text .= $syllables[$seed & 7] . $syllables[($seed >> 3) & 7] . ($seed >> 6) % 10 . " ";
    }
    return $text;
}

function count_words(string $text): array {
    $counts = [];
    $word = "";
    for ($at = 0; $at < strlen($text); $at++) {
        if ($text[$at] === " ") {
            $counts[$word] = ($counts[$word] ?? 0) + 1;
            $word = "";
        } else {
            $word .= $text[$at];
        }
    }
    return $counts;
}

$counts = count_words(make_text(900000));
echo count($counts), " ", max($counts), "\n";
