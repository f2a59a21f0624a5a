--TEST--
$d ^= 4294967296 is lost in a loop
--DESCRIPTION--
known-failure: php 8.4, php 8.5.9, php 8.6
--EXTENSIONS--
opcache
--INI--
opcache.enable_cli=1
opcache.file_update_protection=0
opcache.jit=tracing
opcache.jit_buffer_size=64M
opcache.jit_hot_func=127
opcache.jit_hot_loop=61
opcache.jit_hot_return=8
opcache.jit_hot_side_exit=8
opcache.jit_max_exit_counters=8192
opcache.jit_max_root_traces=1024
opcache.jit_max_side_traces=128
--FILE--
<?php
function f(int $a) {
    $b = 0;
    $c = 1;
    $d = 0;
    $e = 2.0;
    for ($i = 0; $i < 3; $i++) {
        $d ^= 4294967296;
        $e -= 1;
        $b += $a;
        $c = 0;
    }
    return [$c, $d];
}

for ($j = 0; $j < 20; $j++) {
    $u = f(0);
}
var_dump($u[1]);
?>
--EXPECT--
int(4294967296)
