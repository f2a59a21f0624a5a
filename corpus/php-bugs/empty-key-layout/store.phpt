--TEST--
A store under the empty key, which makes a list a map
--DESCRIPTION--
known-failure: php 8.2, php 8.5.9
--FILE--
<?php
function f() {
    $a = [0, 0];
    for ($i = 0; $i < 2; $i++) {
        $a[''] = $a[$i];
    }
    return $a;
}

var_dump(f()['']);
--EXPECT--
int(0)
