--TEST--
A match whose default arm gives a float
--DESCRIPTION--
known-failure: php 8.5.9
--FILE--
<?php
function f() {
    $a = 0;
    $b = 0.0;
    for ($i = 0; $i < 100; $i++) {
        $c = 0;
        $c = match ($i) {
            0, 0 => 0,
            default => $b - 1,
        };
        $a += $c;
        switch ($i) {
            case 127:
                $d = &$b;
        }
    }
    return $a;
}

var_dump(f());
--EXPECT--
float(-99)
