--TEST--
A variable that one path overwrites and the other returns
--DESCRIPTION--
known-failure: php 8.2, php 8.5.9
--FILE--
<?php
function f() {
    $a = 0;
    $b = 0;
    while (1) {
        $a >= 0 ? 0 : 0;
        $c[] = $a & 0;
        if (!($b >= 152)) {
            $a = $b;
            $b++;
            continue;
        }
        return $a;
    }
}

var_dump(f());
--EXPECT--
int(151)
