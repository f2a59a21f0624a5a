<?php
// Cuts a text into token objects, with switch and match on strings.
final class Token {
    public function __construct(public string $kind, public string $text, public int $line) {}
}
function is_letter(string $byte): bool {
    return ($byte >= "a" && $byte <= "z") || $byte === "_";
}
function tokenize(string $source): array {
    $tokens = [];
    for ($at = 0, $line = 1, $end = strlen($source); $at < $end;) {
        $byte = $source[$at];
        switch ($byte) {
            case "\n": $line++;
            case " ": $at++; continue 2;
            case "(": case ")": case ";": case "=": case "+":
                $tokens[] = new Token("punctuation", $source[$at++], $line);
                continue 2;
        }
        for ($word = ""; $at < $end && (is_letter($source[$at]) || str_contains("0123456789", $source[$at])); $at++) $word .= $source[$at];
        $kind = match ($word) {
            "if", "while", "return" => "keyword",
            default => is_letter($word[0]) ? "name" : "number",
        };
        $tokens[] = new Token($kind, $word, $line);
    }
    return $tokens;
}

$source = str_repeat("while (count_down) total = total + 125;\nif (ready) return price + 7;\n", 100);
$kinds = [];
for ($round = 0; $round < 200; $round++) {
    foreach (tokenize($source) as $token) $kinds[$token->kind] = ($kinds[$token->kind] ?? 0) + 1;
}
echo json_encode($kinds), "\n";
