--TEST--
The same bit test twice, with other code between
--DESCRIPTION--
known-failure: php 8.5.9
--EXTENSIONS--
opcache
--INI--
opcache.enable=1
opcache.enable_cli=1
opcache.file_update_protection=0
opcache.jit=tracing
opcache.jit_buffer_size=64M
--FILE--
<?php
function tally(array $weights) {
    $sum = 0;
    for ($i = 0; $i < 8; ++$i) {
        $sum += $weights[($i & 2) === 0 ? 0 : 1];
        if (($i & 2) === 0) { $sum += 100; }
    }
    return $sum;
}
$total = 0;
for ($w = 0; $w < 300; $w++) { $total += tally([1, 2]); }
echo $total, "\n";
--EXPECT--
123600
