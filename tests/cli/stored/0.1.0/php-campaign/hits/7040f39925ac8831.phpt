--TEST--
A hit that has not been reduced
--INI--
opcache.enable_cli=1
opcache.file_update_protection=0
opcache.jit=tracing
opcache.jit_buffer_size=64M
--FILE--
<?php
function offtrace_main($offtrace_round) {
    try {
        for ($i = 0; $i < 100; $i++) {
            $a = $i | ($i | ($offtrace_round >= 60 ? 9223372036854775807 : 8));
        }
        var_dump($a);
    } catch (\Throwable $offtrace_error) {
        echo get_class($offtrace_error), "\n";
    }
}

for ($offtrace_round = 0; $offtrace_round < 80; $offtrace_round++) {
    offtrace_main($offtrace_round);
}
