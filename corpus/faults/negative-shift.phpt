--TEST--
A shift count that turns negative
--DESCRIPTION--
known-failure: fault negative-shift
--FILE--
<?php
try {
    for ($count = 200; $count > -5; $count--) {
        $shifted = 1 << ($count % 60);
    }
} catch (ArithmeticError $error) {
    echo $count, ': ', $error->getMessage(), "\n";
}
--EXPECT--
-1: Bit shift by negative number
