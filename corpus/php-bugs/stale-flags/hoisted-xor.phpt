--TEST--
A sign test of an xor that is hoisted out of its loop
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
function count_cells() {
    $n = 0;
    for ($i = 0; $i < 4; ++$i) {
        for ($j = 0; $j < 3; ++$j) {
            if ((1 ^ $i) < 0) { break; }
            $n++;
        }
    }
    return $n;
}
$sum = 0;
for ($w = 0; $w < 300; $w++) { $sum += count_cells(); }
echo $sum, "\n";
--EXPECT--
3600
