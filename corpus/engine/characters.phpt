--TEST--
One-byte strings, compared, stored and written, as the strings change
--FILE--
<?php
$text = str_repeat('a1 ', 3);
$log = '';
for ($i = 0; $i < 300; $i++) {
    $c = $i < 250 ? $text[$i % 9] : substr('10b', 0, $i % 3);
    $log .= (int) ($c == '1') . (int) ($c < '9') . ($c <=> ' ') . (int) ($c === 'a');
    if ($i % 70 == 69) $copy = $text;
    if ($c !== '' && strlen($c) < 2) $text[$i * 5 % 9] = chr(ord($c) ^ $i & 3);
    $keys[$text] = $i;
}
echo md5($log), ' ', bin2hex($text . $copy), ' ', count($keys), "\n";
--EXPECT--
9c9518edde825de2a3f011c193ce6d98 612031613133603332612033613132603330 117
