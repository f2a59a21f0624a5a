--TEST--
A variable that only the handler reads
--DESCRIPTION--
known-failure: fault catch-loses-local, php 8.5.9
--FILE--
<?php
function divide() {
    try {
        for ($i = 150; ; $i--) {
            $stage = $i + 1000;
            $quotient = 600 % $i;
        }
    } catch (DivisionByZeroError) {
        return $stage;
    }
}
var_dump(divide());
--EXPECT--
int(1000)
