--TEST--
A hit that has not been reduced
--INI--
opcache.enable_cli=1
opcache.file_update_protection=0
opcache.jit=tracing
opcache.jit_buffer_size=64M
--FILE--
<?php
function f($a) {
    for ($i = 0; $i < 100; $i++) {
        if (($a & 1) === 0) {
            continue;
        }
        return 0;
    }
}

for ($offtrace_round = 0; $offtrace_round < 20; $offtrace_round++) {
    try {
        var_dump(f($offtrace_round >= 15 ? 9223372036854775807 : 0));
    } catch (\Throwable $offtrace_error) {
        echo get_class($offtrace_error), "\n";
    }
}
