--TEST--
The largest int, added to itself twice
--DESCRIPTION--
known-failure: php 8.2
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
function f() {
    static $a;
    for ($i = 0; $i < 100; $i++) {
        $b = [[], 0, 0, 9223372036854775807][$i & 3];
        $a += crc32(serialize($b + ($b + $b)));
    }
    return $a;
}

var_dump(f());
--EXPECT--
int(103076839250)
