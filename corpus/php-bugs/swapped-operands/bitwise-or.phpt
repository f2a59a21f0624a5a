--TEST--
An operand that is no number is met before a string that would warn
--DESCRIPTION--
known-failure: php 8.2, php 8.5.9
--FILE--
<?php
try {
    (array) 0 | ($a = '9 l');
} catch (Throwable) {
}
--EXPECT--
