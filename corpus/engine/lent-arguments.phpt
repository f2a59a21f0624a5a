--TEST--
Builtins that get their arguments uncounted, and then warn, throw or meet other types
--FILE--
<?php
set_error_handler(function (int $level, string $message) { echo $message, "\n"; });
$kept = [];
$text = '';
for ($i = 0; $i < 200; $i++) {
    $word = "word $i";
    $kept[$i % 3] = trim($word);
    $word .= '!';
    $list = [$i, $word];
    $kept[3] = array_values($list);
    $list[] = strtolower(strtoupper($word) . 'X');
    try {
        $text .= str_repeat(substr(strrev($word), 0, 1), $i === 150 ? -1 : $i % 2);
    } catch (ValueError $error) {
        echo $error->getMessage(), "\n";
    }
    $text .= ucfirst($i === 170 ? null : ($i === 180 ? 5 : '')) . (int) "$i apples" % 2;
}
echo json_encode([$kept, $list]), ' ', crc32($text), "\n";
--EXPECT--
str_repeat(): Argument #2 ($times) must be greater than or equal to 0
ucfirst(): Passing null to parameter #1 ($string) of type string is deprecated
[{"0":"word 198","3":[199,"word 199!"],"1":"word 199","2":"word 197"},[199,"word 199!","word 199!x"]] 996346909
