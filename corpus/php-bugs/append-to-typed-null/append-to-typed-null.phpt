--TEST--
An append to a null property of the type ?int does not throw
--DESCRIPTION--
known-failure: php 8.4, php 8.5.9, php 8.6
--EXTENSIONS--
opcache
--INI--
opcache.enable_cli=1
opcache.file_update_protection=0
opcache.jit=function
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
class A {
    public ?int $a = null;
}

function f() {
    $b = new A();
    $b->a[] = 0;
}

try {
    var_dump(f());
} catch (Throwable) {
}
?>
--EXPECT--
