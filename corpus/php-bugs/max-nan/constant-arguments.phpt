--TEST--
The maximum of NAN and an int, both constants
--DESCRIPTION--
known-failure: php 8.5.9
--FILE--
<?php
var_dump(max(NAN, 0));
--EXPECT--
int(0)
