--TEST--
The negation of a comparison with NAN
--DESCRIPTION--
known-failure: php 8.2, php 8.5.9
--FILE--
<?php
const X = NAN;
var_dump(!(0 < X));
--EXPECT--
bool(true)
