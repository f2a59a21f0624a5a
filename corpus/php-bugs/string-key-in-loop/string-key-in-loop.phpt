--TEST--
An element goes missing after the loop has given its list a string key
--DESCRIPTION--
known-failure: php 8.2, php 8.4, php 8.5.9, php 8.6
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
function f() {
    $a = [1];
    $b = 0;
    while ($b < 100) {
        $c = $a[$b & 0] ?? 0;
        $a[''] = 0;
        $b++;
    }
    return $c;
}

var_dump(f());
?>
--EXPECT--
int(1)
